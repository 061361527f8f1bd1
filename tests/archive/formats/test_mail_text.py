"""Mail as programs really write it."""

import base64

import pytest

# "会議①", and half-width "ｶﾅ", as Windows writes them.
JAPANESE = b"\x1b$B2q5D-!\x1b(I6E\x1b(B ok"


def mail(body=b"Text", **headers):
    headers = {"From": "Ann <ann@example.org>", "Date": "Mon, 29 Jan 2001 10:00:00 +0000"} | headers
    return "".join(f"{name.replace('_', '-')}: {value}\n" for name, value in headers.items()).encode() + b"\n" + body


@pytest.mark.parametrize(
    ("charset", "content", "text"),
    [
        ("ISO-2022-JP", JAPANESE, "会議①ｶﾅ ok"),
        ("Shift_JIS", "会議①".encode("cp932"), "会議①"),
        ("GB2312", "朱镕基".encode("gbk"), "朱镕基"),
        ("ks_c_5601-1987", "똠방".encode("cp949"), "똠방"),
        ("ISO-8859-1", "“£5”".encode("cp1252"), "“£5”"),
    ],
)
def test_letters_beyond_the_named_character_set_are_read(read, shown, charset, content, text):
    subject = f"Re: =?{charset}?B?{base64.b64encode(content).decode()}?="
    archive = read(mail(content, Content_Type=f"text/plain; charset={charset}", Subject=subject), "a.eml")
    assert shown(archive, "subject text") == [(f"Re: {text}", text)]


@pytest.mark.parametrize(("year", "meant"), [("99", 1999), ("00", 2000), ("100", 2000), ("0102", 2002)])
def test_a_year_is_counted_from_1900(read, shown, year, meant):
    assert shown(read(mail(Date=f"3 Jan {year} 10:00:00 +0000"), "a.eml"), "date") == [(f"{meant}-01-03",)]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("\"'Ann O'Roe'\"", "Ann O'Roe"),
        ("\"'Ann Roe' via Harbour list\"", "Ann Roe"),
        (r'"Ann \"Nan\" Roe"', 'Ann "Nan" Roe'),
        ("=?utf-8?q?=22Ann_R=C3=B6e=22?=", "Ann Röe"),
    ],
)
def test_only_quotation_marks_around_a_whole_name_are_dropped(read, shown, written, name):
    assert shown(read(mail(From=f"{written} <ann@example.org>"), "a.eml"), "author") == [(name,)]


def test_flowed_lines_join_only_their_own_kind(read, shown):
    body = b"> Is the ferry \n> running? \nIt is not, and \n From Friday it will be. \n-- \nAnn Roe"
    archive = read(mail(body, Content_Type="text/plain; format=Flowed"), "a.eml")
    assert shown(archive, "text") == [("It is not, and From Friday it will be.",)]
    assert archive.metadata["original text"][0].startswith("> Is the ferry running?")


def test_a_mailbox_from_a_classic_mac_has_all_its_messages(read, shown):
    mailbox = (b"From ann Mon Jan 29 10:00:00 2001\n" + mail() + b"\n\n") * 2
    assert shown(read(mailbox.replace(b"\n", b"\r"), "In.mbox")) == [("2001-01-29", "Ann", "Text")] * 2

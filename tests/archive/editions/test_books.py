"""Whole editions, invented, in the layouts that printed ones have."""

import re
import textwrap

import pytest

from engine.archive.messages import DOUBT, EDITORS_NOTES

DAYS = ["1850-03-04", "1850-03-19", "1850-04-22", "1850-06-03"]
WRITTEN = ["March 4, 1850", "March 19, 1850", "April 22, 1850", "June 3, 1850"]
TEXTS = [
    f"I have been down to the {place} again, and you would not know it, for my new fence is up and the ditch is dug "
    "out as far as the old willows, which we mean to pollard before the sap rises."
    for place in ("lock", "mill", "weir", "ford")
]
EDITORS = (
    "In the spring of that year Roe was much occupied with the drainage of the lower fields, and the correspondence "
    "of those months has little to say of anything else, as the next letters show."
)
NOTICE = "Title: The Letters of Ann Roe\n\nAuthor: {}\n\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n\n\n\n"
LETTER = "LETTER {n}.\n\nSaltby, {date}.\n\nMy dear Tom,\n\n{text}\n\nANN ROE."


def book(form, gap=4, author="Ann Roe", **columns):
    """Four items in one form, wrapped as plain-text editions are. `columns` has four values for each further field."""
    columns = {"n": ["I", "II", "III", "IV"], "date": WRITTEN, "text": TEXTS} | columns
    items = [form.format(**dict(zip(columns, values, strict=True))) for values in zip(*columns.values(), strict=True)]
    lines = (NOTICE.format(author) + ("\n" * (gap + 1)).join(items)).split("\n")
    return "\n".join(
        textwrap.fill(line, 70, subsequent_indent=" " * (len(line) - len(line.lstrip()))) for line in lines
    )


def only(place, value, otherwise=""):
    return [value if other == place else otherwise for other in range(4)]


def notes(archive):
    return archive.metadata[EDITORS_NOTES].tolist()


@pytest.mark.parametrize(
    ("heading", "sender", "recipient"),
    [
        ("_Ann Roe to the Earl of Ulvay._", "Ann Roe", "Earl of Ulvay"),
        ("{n}.--_To_ TOM LANE, _Provost of Ulvay_.", "Ann Roe", "Tom Lane"),
        ("{n}\n\nTO TOM LANE, ESQ.", "Ann Roe", "Tom Lane"),
        ("_Memorandum by Jane Moss._", "Jane Moss", ""),
        ("{n}.", "Ann Roe", ""),
    ],
)
def test_a_heading_gives_the_parties_and_is_no_part_of_the_text(read, shown, heading, sender, recipient):
    archive = read(book(heading + "\n\nSaltby, {date}.\n\n{text}"), "a.txt")
    assert shown(archive, "date author recipient text") == [
        (d, sender, recipient, t) for d, t in zip(DAYS, TEXTS, strict=True)
    ]


def test_a_heading_may_share_its_line_with_the_date(read, shown):
    archive = read(book("ANN ROE TO T.J. LANE. Saltby, {date}.\n\n{text}", gap=2), "a.txt")
    assert shown(archive, "date recipient text") == [(d, "T.J. Lane", t) for d, t in zip(DAYS, TEXTS, strict=True)]
    assert set(archive.metadata["named"]) == {"Saltby"}


@pytest.mark.parametrize(
    ("headings", "date", "recipients"),
    [
        (["A M. CARON, A BREST", "AU MÊME", "A MADAME LE GALL", "A LA MÊME"], "A Morlaix, le {} mars 1850.", "MG"),
        (
            ["An Herrn Caron in Kiel.", "An denselben.", "An Frau Gall.", "An dieselbe."],
            "Husum, den {}. März 1850.",
            "HF",
        ),
    ],
)
def test_french_and_german_headings(read, shown, headings, date, recipients):
    form = "{n}\n\n{heading}\n\n{date}\n\nRien de neuf ici."
    archive = read(book(form, heading=headings, date=map(date.format, (4, 9, 14, 20))), "a.txt")
    names = ["M. Caron", "Madame le Gall"] if recipients == "MG" else ["Herrn Caron", "Frau Gall"]
    assert shown(archive, "author recipient") == [("Ann Roe", names[place // 2]) for place in range(4)]
    assert archive.metadata["number"].tolist() == ["I", "II", "III", "IV"]


def test_two_names_that_take_turns_write_to_each_other(read, shown):
    text = book("{n}. {name}.\n\n{date}.\n\n{text}", n="1234", name=["JOHN ROWE", "MARY ROWE"] * 2, author="John Rowe")
    text = text.replace("Letters of Ann Roe", "Fen Letters")
    assert (
        shown(read(text, "a.txt"), "author recipient") == [("John Rowe", "Mary Rowe"), ("Mary Rowe", "John Rowe")] * 2
    )


def test_two_authors_are_told_apart_by_their_signatures_or_greetings(read, shown):
    form = "{n}\n\n{date}.\n\n{greeting}\n\n{text}\n\n{closing}"
    greetings, closings = ["Dear Sir,"] * 3 + ["Dear Rowe,"], ["Yours, J. R.", "Your Lane.", "John Rowe", "Adieu."]
    text = book(form, author="John Rowe\n        Thomas Lane", greeting=greetings, closing=closings)
    archive = read(text.replace("Letters of Ann Roe", "Fen Letters"), "a.txt")
    assert shown(archive, "author recipient") == [("John Rowe", "Thomas Lane"), ("Thomas Lane", "John Rowe")] * 2


def test_the_title_names_the_writer_where_the_author_is_the_editor(read):
    assert set(read(book(LETTER, author="Edwin Marsh"), "a.txt").messages["author"]) == {"Ann Roe"}


def test_a_namesake_signs_her_own_letter_and_a_pet_name_makes_no_other_writer(read):
    text = book(LETTER.replace("ANN ROE.", "{name}"), name=["ANN ROE.", "NAN.", "CLARA ROE.", "A. ROE."])
    assert read(text, "a.txt").messages["author"].tolist() == ["Ann Roe", "Ann Roe", "Clara Roe", "Ann Roe"]


def test_the_stages_of_a_journey_are_nobodys_names(read, shown):
    stages = [f"{one} to {other}." for one, other in zip("ABCDEFGH", "IJKLMNOP", strict=True)]
    days = (
        f"_{stage.replace(' to', 'ford to')[:-1]}by._\n\nMay {day}, 1850.\n\n{TEXTS[0]}"
        for day, stage in enumerate(stages, 1)
    )
    archive = read(NOTICE.format("Ann Roe") + "\n\n\n".join(days), "a.txt")
    assert set(shown(archive, "author recipient")) == {("Ann Roe", "")}


def test_a_letter_without_a_date_is_still_a_letter_and_a_later_day_continues_one(read, shown):
    later = f"\n\n\nMarch 6.\n\n{TEXTS[3]}"
    datelines = [f"{WRITTEN[0]}.\n\n", "", "Same date.\n\n", f"{WRITTEN[3]}.\n\n"]
    archive = read(book("{n}.\n\n{date}{text}{later}", date=datelines, later=only(0, later)), "a.txt")
    assert archive.metadata["number"].tolist() == ["I", "II", "III", "IV"]
    assert [date for (date,) in shown(archive, "date")][::3] == [DAYS[0], DAYS[3]]
    assert archive.messages["text"][0] == f"{TEXTS[0]}\nMarch 6.\n{TEXTS[3]}"
    assert archive.messages["text"][1] == TEXTS[1]


@pytest.mark.parametrize(
    "form",
    [
        "{n}.\n\nMADAM,--{text}\n\n  A. R.\n\n  SALTBY, _{date}_.",
        "{n}.\n\nMADAM,--{text}\n\n  Saltby, {date}.\n\n  A. R.\n\nP.S. {text}",
        "Dear Tom,\n\n{text}\n\nSaltby, {date}.\n\nANN ROE.",
    ],
)
def test_letters_dated_at_the_foot(read, shown, form):
    found = shown(read(book(form), "a.txt"), "date text")
    assert [date for date, _ in found] == DAYS
    assert all(text in whole and "1850" not in whole for (_, whole), text in zip(found, TEXTS, strict=True))


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ("[7]", "\n\n    [Footnote 7: It was rebuilt [in stone].\n\n    See below.]"),
        ("[7]", "\n\nFOOTNOTES:\n\n[7] It was rebuilt [in stone]. See below."),
        (" [Footnote: It was rebuilt [in stone]. See below.]", ""),
        ("* (* It was rebuilt [in stone]. See below.)", ""),
    ],
)
def test_a_footnote_stands_beside_its_letter_with_the_words_that_it_hangs_on(read, mark, note):
    texts = [TEXTS[0], TEXTS[1].replace("mill", f"mill{mark}"), *TEXTS[2:]]
    archive = read(book("{date}.\n\n{text}{note}", text=texts, note=only(1, note)), "a.txt")
    assert archive.messages["text"].tolist() == TEXTS
    assert notes(archive) == only(1, "“to the mill”: It was rebuilt [in stone]. See below.")


def test_notes_at_the_end_find_their_marks_and_a_long_one_is_whole(read):
    texts = [text.replace(" again", f"[{number}] again") for number, text in enumerate(TEXTS, 1)]
    endnotes = f"\n\n\n\n\nNOTES\n\n[1] One.\n\n[2] Two.\n\nMay 3, 1851.\n\n{TEXTS[0]}\n\n[3] Three.\n[4] Four."
    archive = read(book("{date}.\n\n{text}{notes}", text=texts, notes=only(3, endnotes)), "a.txt")
    assert archive.messages["text"].tolist() == TEXTS
    assert [note.partition(": ")[2][:17] for note in notes(archive)] == ["One.", "Two. May 3, 1851.", "Three.", "Four."]


@pytest.mark.parametrize(
    "between",
    [
        f"\n\n{EDITORS}",
        f"\n\n\n[{EDITORS}]",
        f"\n\n\n\n\nCHAPTER II\n\n{EDITORS}",
        f"\n\n\n     {EDITORS} We know no more.",
    ],
)
def test_the_editors_linking_prose_leads_on_to_the_next_letter(read, between):
    archive = read(book(LETTER + "{after}", after=only(1, between)), "a.txt")
    assert archive.messages["text"].tolist() == [f"My dear Tom,\n{text}\nANN ROE." for text in TEXTS]
    assert [EDITORS in note for note in notes(archive)] == [False, False, True, False]


def test_a_postscript_stays_and_so_does_a_diarists_chapter_without_a_date(read, shown):
    archive = read(book(LETTER + "\n\n\n{text}"), "a.txt")
    assert all(whole.endswith(text) for whole, text in zip(archive.messages["text"], TEXTS, strict=True))
    archive = read(book("{date}.\n\n{text}{after}", after=only(1, f"\n\n\n\n\nCHAPTER II\n\n{TEXTS[0]}")), "a.txt")
    assert archive.messages["text"].tolist() == [*TEXTS[:2], TEXTS[0], *TEXTS[2:]]
    assert "no date" in archive.metadata[DOUBT][2]


def test_in_a_diary_that_nobody_edited_titles_and_brackets_are_the_diarists(read):
    entry = "# {}\n\nRain.\n\n## Evening\n\nA *long* walk.\n\n* boots\n\n[Added later: sun.]\n\nSee my_notes_file.\n\n"
    archive = read("".join(map(entry.format, DAYS)), "a.md")
    assert set(archive.messages["text"]) == {
        "Rain.\nEvening\nA *long* walk.\n* boots\n[Added later: sun.]\nSee my_notes_file."
    }


def test_the_printers_matter_and_the_marks_of_type_are_gone(read):
    marked = TEXTS[0].replace("lock", "_lock_ [Pg 12]").replace("willows", "_wil_lows")
    form = "[Pageheading: THE LOCK]\n\n_Ann Roe to Tom Lane._\n\n{date}.\n\n{text}\n\n[Illustration: A weir\n\nat dusk]"
    assert read(book(form, text=[marked, *TEXTS[1:]]), "a.txt").messages["text"].tolist() == TEXTS


def test_a_word_broken_at_a_lines_end_is_closed_up_if_the_book_has_it_whole(read):
    broken = (
        "We went down to the lock in the rain, where the willows want a pol-\n"
        "lard and the ditch is full, so that for all the rest of to-\n"
        "day nothing was done."
    )
    first = read(book("{date}.\n\n{text}", text=[broken, *TEXTS[1:]]), "a.txt").messages["text"][0]
    assert "a pollard and" in first
    assert "to-day nothing" in first


@pytest.mark.parametrize(
    "front",
    [
        "SALTBY:\nPRINTED FOR THE FAMILY\n\n1907",
        f"PREFACE.\n\nSaltby, May 2, 1850.\n\n{TEXTS[0]}\n\nE. M.",
        "CONTENTS\n\n" + "\n\n".join(f"{n}. TO TOM LANE, {date}.--The fence" for n, date in enumerate(WRITTEN, 1)),
        "DEDICATED TO\n\nA LA LIBRAIRIE NOUVELLE\n\n1879\n\nAll rights are reserved here.",
    ],
)
@pytest.mark.parametrize("back", ["INDEX.\n\nDitch, dug out, 4, 9\n\nMay 3, 1850, 12", f"THE END.\n\n{EDITORS}"])
def test_front_and_back_matter_are_listed_as_left_out(read, shown, front, back):
    text = book("{front}" + LETTER + "{back}", front=only(0, front + "\n" * 5), back=only(3, "\n" * 5 + back))
    archive = read(text, "a.txt")
    assert shown(archive, "date text") == [
        (d, f"My dear Tom,\n{t}\nANN ROE.") for d, t in zip(DAYS, TEXTS, strict=True)
    ]
    assert [reason.split()[2] for reason in archive.left_out["reason"]] == ["before", "after"]


def test_contents_that_are_set_as_the_letters_are_and_have_no_title(read, shown):
    heads = [f"{day}. Roe to Lane.\n\nSaltby, May {day}, 1850." for day in range(1, 13)]
    text = "\n\n\n".join([*(f"{head}\n\nThe fence." for head in heads), *(f"{head}\n\n{TEXTS[0]}" for head in heads)])
    assert shown(read(text, "a.txt"), "date text") == [(f"1850-05-{day:02}", TEXTS[0]) for day in range(1, 13)]


def test_a_month_that_is_set_apart_is_an_entry_and_a_chapters_period_is_not(read, shown):
    period = "CHAPTER I.\n\n_March 4, 1850, to June 3, 1850._\n\nThe lock--The mill.\n\n\n"
    form = "{before}_{date}._--{text}\n\n{text}"
    dates = ["March 4", "March 19", "April 22", "June 3"]
    before = [f"{EDITORS}\n\n{EDITORS}\n\n\n\n\n{period}", "", f"March 1850.\n\n{TEXTS[0]}\n\n\n", ""]
    found = shown(read(book(form, before=before, date=dates), "a.txt"), "date")
    assert [date for (date,) in found] == [*DAYS[:2], "1850-03", *DAYS[2:]]


def test_a_journal_that_several_kept_names_each_beside_the_date(read, shown):
    text = book("[{name}, {date}]\n{text}", name=["Rowe", "Lane"] * 2, author="John Rowe and Thomas Lane")
    archive = read(text.replace("Letters of Ann Roe", "Voyage"), "a.txt")
    assert shown(archive, "author recipient") == [("Rowe", ""), ("Lane", "")] * 2


def test_an_entry_of_one_word_after_a_comma_is_kept(read, shown):
    archive = read("4 March 1850, Rain\n5 March 1850, Hail\n6 March 1850, Fog", "a.txt")
    assert shown(archive, "date text") == [("1850-03-04", "Rain"), ("1850-03-05", "Hail"), ("1850-03-06", "Fog")]


def test_the_hour_below_a_date_is_the_writers(read):
    archive = read(book("{n}.\n\n{date}.\n(_9 P.M., Tuesday._)\n\n{text}"), "a.txt")
    assert archive.messages["text"].tolist() == [f"(9 P.M., Tuesday.)\n{text}" for text in TEXTS]


def test_a_long_remark_in_a_heading_is_a_note(read, shown):
    form = "ANN ROE TO TOM LANE. Saltby, {date}.{remark}\n\n{text}"
    archive = read(book(form, gap=2, remark=only(1, f" ({EDITORS})")), "a.txt")
    assert shown(archive, "date text") == list(zip(DAYS, TEXTS, strict=True))
    assert notes(archive) == only(1, EDITORS)


def test_a_date_in_a_sentence_splits_no_telegram(read):
    assert (
        len(
            read(
                "7 February 1955\nWe advise two things.\nb. That we meet on 8 Feb 1955\nThat is all.", "a.txt"
            ).messages
        )
        == 1
    )


def test_an_address_above_the_date_and_a_counted_heading_belong_to_the_next_letter(read, shown):
    archive = read(book("Quay House\n{date}.\n\n{text}", gap=1), "a.txt")
    assert shown(archive, "date text") == list(zip(DAYS, TEXTS, strict=True))
    archive = read(book("{n} Brief.\n\n{date}.\n\n{text}", n=["Erster", "Zweiter", "Dritter", "Vierter"]), "a.txt")
    assert archive.metadata["number"][1] == "Zweiter Brief"


def test_a_letter_of_the_same_date_and_one_with_a_postmark_below_its_weekday(read, shown):
    datelines = [WRITTEN[0], "Same date", "Sunday--at the very end of it.\n[Post-mark, April 22, 1850]", WRITTEN[3]]
    archive = read(book("{n}.\n\n{date}.\n\n{text}", date=datelines), "a.txt")
    assert [date for (date,) in shown(archive, "date")] == [DAYS[0], DAYS[0], *DAYS[2:]]


def test_a_second_letter_under_one_heading_begins_after_the_signature(read, shown):
    second = f"\n\nSaltby, March 25, 1850.\n\n{TEXTS[0]}"
    found = shown(read(book(LETTER + "{more}", more=only(1, second)), "a.txt"), "date")
    assert [date for (date,) in found] == [*DAYS[:2], "1850-03-25", *DAYS[2:]]


def test_a_poems_title_opens_no_letter_and_names_no_sender(read, shown):
    poem = "\n\nTO MISS MOSS.\n\nThe willows bend,\nThe ditches fill."
    archive = read(book("THE FENCE.\n\nTO TOM LANE.\n\n{date}.\n\n{text}{poem}", gap=2, poem=only(1, poem)), "a.txt")
    assert [date for (date,) in shown(archive, "date")] == DAYS
    headings = ["TO TOM LANE."] * 5 + ["ODE TO SPRING."]
    letters = (f"{heading}\n\nMay {day}, 1850.\n\n{TEXTS[0]}" for day, heading in enumerate(headings, 1))
    assert set(read(NOTICE.format("Ann Roe") + "\n\n\n".join(letters), "a.txt").messages["author"]) == {"Ann Roe"}


def test_a_starred_note_within_a_sentence_leaves_it_whole(read):
    cut = TEXTS[1].replace(" and the ditch", "*\n\n* Of oak.\n\nand the ditch")
    archive = read(book("{date}.\n\n{text}", text=[TEXTS[0], cut, *TEXTS[2:]]), "a.txt")
    assert (archive.messages["text"][1].replace("*", ""), notes(archive)[1]) == (TEXTS[1], "Of oak.")


def test_a_first_entry_may_be_set_otherwise_and_a_later_prefaces_date_opens_none(read, shown):
    entries = [f"_May {day}._--{TEXTS[0]}" for day in range(2, 22)]
    text = "\n\n".join([f"_June 3, 1901._--{EDITORS}", f"May 1, 1850.\n\n{TEXTS[0]}", *entries])
    assert [date for (date,) in shown(read(text, "a.txt"), "date")] == [f"1850-05-{day:02}" for day in range(1, 22)]
    text = "\n\n".join([f"June 3, 1901.\n\n{EDITORS}", *(f"May {day}, 1850.\n\n{TEXTS[0]}" for day in range(1, 22))])
    assert shown(read(text, "a.txt"), "date")[0] == ("1850-05-01",)


@pytest.mark.parametrize("spacing", [(r"\n+", "\n"), (r"\n", "\n\n"), (r"\n", "\r\r\n")])
def test_a_book_without_blank_lines_or_with_one_after_every_line_reads_the_same(read, shown, spacing):
    texts = [text.replace(" again", "[1] again") for text in TEXTS]
    text = book("{n}\n\nTO TOM LANE\n\n{date}.\n\n{text}\n\n  [1] A note.", text=texts)
    archive = read(re.sub(*spacing, text), "a.txt")
    assert shown(archive, "date recipient text") == [(d, "Tom Lane", t) for d, t in zip(DAYS, TEXTS, strict=True)]
    assert all(note.endswith("A note.") for note in notes(archive))


def test_a_letter_that_lost_its_heading_opens_at_its_date_after_a_signature(read, shown):
    form = "{heading}Saltby, {date}.\n\nMy dear Tom,\n\n{text}\n\nANN ROE."
    headings = ["TO TOM LANE.\n\n", "TO TOM LANE.\n\n", "", "TO TOM LANE.\n\n"]
    archive = read(book(form, gap=1, heading=headings), "a.txt")
    assert shown(archive, "date recipient") == list(zip(DAYS, ["Tom Lane", "Tom Lane", "", "Tom Lane"], strict=True))


def test_a_letter_that_lost_its_heading_opens_at_its_date_after_the_usual_space(read, shown):
    archive = read(book("{n}Saltby, {date}.\n\n{text}", n=["I.\n\n", "II.\n\n", "", "IV.\n\n"]), "a.txt")
    assert shown(archive, "date text") == list(zip(DAYS, TEXTS, strict=True))


def test_a_year_between_headed_letters_dates_those_below_it(read, shown):
    form = "{year}LETTER {n}.\n\nSaltby, {date}.\n\n{text}"
    dates = ["March 4, 1850", "March 19", "April 22", "June 3"]
    archive = read(book(form, year=only(2, "1853.\n\n\n\n"), date=dates), "a.txt")
    assert shown(archive, "date text") == list(zip([*DAYS[:2], "1853-04-22", "1853-06-03"], TEXTS, strict=True))


def test_a_date_among_other_words_opens_a_letter_if_a_greeting_follows(read, shown):
    dates = [*WRITTEN[:2], "From my bed, and in haste, April 22, 1850", WRITTEN[3]]
    archive = read(book("{date}.\n\nMy dear Tom,\n\n{text}", gap=1, date=dates), "a.txt")
    assert shown(archive, "date text") == [
        (day, f"My dear Tom,\n{text}") for day, text in zip(DAYS, TEXTS, strict=True)
    ]


def test_a_bracket_that_is_never_closed_swallows_no_entry(read, shown):
    texts = [TEXTS[0], f"[{TEXTS[1]}", f"{TEXTS[2]}]", TEXTS[3]]
    archive = read(book("{date}.\n\n{text}", gap=1, text=texts), "a.txt")
    assert shown(archive, "date text") == list(zip(DAYS, texts, strict=True))


def test_a_long_run_of_letters_does_not_stall_the_reading(read, shown):
    text = "a" * 1_000_000
    assert shown(read(text, "1850-03-04.txt"), "date text") == [("1850-03-04", text)]

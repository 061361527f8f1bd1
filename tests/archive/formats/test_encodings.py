"""From bytes to text."""

import pytest

from engine.archive.formats.encodings import Decoded, decode


@pytest.mark.parametrize(
    ("page", "text"),
    [("mac-roman", "Zürich"), ("cp850", "£5 à Zürich"), ("cp866", "Забастовка"), ("iso8859-2", "Śląsk")],
)
def test_a_rare_code_page_is_never_guessed_and_can_be_chosen(page, text):
    assert decode("a", text.encode(page)).guess != page
    assert decode("a", text.encode(page), page) == Decoded(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_as_it_is_beside_files_whose_encoding_was_chosen(encoding):
    assert decode("a", "The £5 grève".encode(encoding), "cp1251") == Decoded("The £5 grève")


@pytest.mark.parametrize("ending", ["\f", "\x1a", "\0" * 500])
def test_a_page_break_or_padding_makes_no_guess(read, ending):
    archive = read("date,text\n" + "1945-01-29,The strike has spread.\n" * 20 + ending)
    assert archive.messages["text"].tolist() == ["The strike has spread."] * 20
    assert not [remark for remark in archive.remarks if "UTF-8" in remark]

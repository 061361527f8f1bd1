from datetime import date

import pandas as pd
import pytest

from engine.analysis.chronology.day_words import _RELATIVE, day_words
from engine.analysis.chronology.mentions import MentionFinder
from engine.analysis.chronology.quotations import day_of
from engine.analysis.chronology.sentences import Span
from engine.corpus.stop_words import LANGUAGES

THURSDAY = date(1958, 7, 17)


def found(text, written=THURSDAY, languages=("en",), calendar="unknown"):
    mentions = MentionFinder(languages, calendar).find(text, written.toordinal())
    return [(text[one.start : one.end], date.fromordinal(one.day).isoformat(), one.role) for one in mentions]


def row_date(text, written=THURSDAY):
    mentions = MentionFinder(["en"]).find(text, written.toordinal())
    return date.fromordinal(day_of(Span(0, len(text)), mentions, written.toordinal())).isoformat()


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("on the 14th", "1958-07-14"),
        ("on the 28th", "1958-06-28"),
        ("yesterday", "1958-07-16"),
        ("the day before yesterday", "1958-07-15"),
        ("last night", "1958-07-16"),
        ("this morning", "1958-07-17"),
        ("last Tuesday", "1958-07-15"),
        ("on Thursday last", "1958-07-10"),
        ("on Monday", "1958-07-14"),
        ("on the 6th inst", "1958-07-06"),
        ("on the 22d ulto", "1958-06-22"),
        ("on July 14", "1958-07-14"),
        ("on Monday, July 14", "1958-07-14"),
        ("on the 2nd of December", "1957-12-02"),
        ("on 3 May 1954", "1954-05-03"),
        ("on Sept. 30 last", "1957-09-30"),
        ("on 1958-07-01", "1958-07-01"),
    ],
)
def test_a_day_is_resolved_from_the_day_of_writing(words, day):
    assert [mention[1:] for mention in found(f"The mill burned {words}.")] == [(day, "event")]


@pytest.mark.parametrize(
    "text",
    [
        "They marched on the 38th parallel and on the 7th Fleet.",
        "Of those, 14 may be lost, and 3 march with us.",
        "Sales rose in July 14 pct, and in May 3.5 more.",
        "We met every Monday, and on Good Friday.",
        "I am forced to go on Monday.",
        "It burned on February 30.",
        "In 1954, on July 14, it burned.",
        "To this day it stands.",
        "Saltby, July 17th\nThe mill has burned to the ground, and nothing whatever could be saved from it.",
    ],
)
def test_what_names_no_certain_day_is_no_mention(text):
    assert found(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Your letter of the 5th is here.",
        "Yours of July 5 came.",
        "I wrote to you on the 5th.",
        "See my July 5 telegram.",
    ],
)
def test_a_letters_date_dates_no_event(text):
    assert [role for *_, role in found(text)] == ["letter"]
    assert row_date(text) == "1958-07-17"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("The mill burned on July 14.", "1958-07-14"),
        ("Your letter of the 5th says that the mill burned on the 2nd.", "1958-07-02"),
        ("Nothing has come since July 14.", "1958-07-17"),
        ("They reject the July 14 resolution.", "1958-07-17"),
        ("It burned yesterday, and today it fell.", "1958-07-17"),
        ("He writes: “The mill burned yesterday.”", "1958-07-17"),
        ('The "Electra" sank yesterday.', "1958-07-16"),
        ("They will meet on July 20.", "1958-07-17"),
        ("The treaty that was signed on 3 May 1954 is broken.", "1958-07-17"),
    ],
)
def test_a_row_takes_only_the_one_recent_day_that_its_sentence_gives(text, day):
    assert row_date(text) == day


def test_a_letter_that_goes_on_at_a_later_sitting_counts_from_that():
    text = "All is quiet here, and I have nothing at all to add to my last. Saturday 19th. Yesterday the mill burned."
    assert found(text)[-1][:2] == ("Yesterday", "1958-07-18")


@pytest.mark.parametrize(
    ("language", "text", "day"),
    [
        ("fr", "Le moulin a brûlé le 14 juillet.", "1958-07-14"),
        ("fr", "Le moulin a brûlé mardi dernier.", "1958-07-15"),
        ("de", "Die Mühle ist am 14. Juli abgebrannt.", "1958-07-14"),
        ("de", "Die Mühle ist vorgestern abgebrannt.", "1958-07-15"),
        ("es", "El molino ardió el 1 de julio de 1957.", "1957-07-01"),
        ("ru", "Мельница сгорела 14 июля.", "1958-07-14"),
        ("ru", "Вчера сгорела мельница.", "1958-07-16"),
        ("pl", "Młyn spłonął 14 lipca.", "1958-07-14"),
    ],
)
def test_other_languages_name_days_too(language, text, day):
    assert [mention[1:] for mention in found(text, languages=[language])] == [(day, "event")]


@pytest.mark.parametrize("language", _RELATIVE)
def test_every_language_has_its_yesterday_and_its_months(language):
    words = day_words([language])
    yesterday = next(word for word, lag in words.relative.items() if lag == -1)
    july = next(word for word, month in words.months.items() if month == 7)
    days = [day for _, day, _ in found(f"x {yesterday} x 14 {july} x", languages=[language])]
    assert days == ["1958-07-16", "1958-07-14"]


def test_a_date_in_figures_is_found_whatever_the_archives_language():
    assert {found("x 1958-07-14 x", languages=[language])[0][1] for language in LANGUAGES} == {"1958-07-14"}


def test_a_word_that_is_grammar_in_another_of_the_archives_languages_is_no_day():
    assert found("Hier ist es kalt.", languages=["de", "fr"]) == []


def test_a_weekday_of_old_style_dates_is_resolved_only_once_the_calendar_is_known():
    written = date(1666, 9, 4)  # a Tuesday, Old Style
    sundays = [date(1666, 9, day).toordinal() for day in (2, 9, 16, 23)]
    assert MentionFinder(["en"]).calendar_of(["2nd (Lord’s day). Up"] * 4, sundays) == "julian"
    assert MentionFinder(["en"]).calendar_of(["Up"] * 4, sundays) == "unknown"
    assert found("It began on Sunday last.", written, calendar="julian")[0][1] == "1666-09-02"
    assert found("It began on Sunday last.", written) == []


def test_a_batch_gives_each_text_the_mentions_that_the_pattern_alone_finds():
    finder = MentionFinder(["en", "ru"])
    texts = ["", "🔥 \uffff It burned yesterday and on July 14, 1958.", "Nothing.", "é 14 июля, вчера", "today"]
    batch = finder.find_all(pd.Series(texts, dtype="str"), [THURSDAY.toordinal()] * len(texts))
    for text, mentions in zip(texts, batch, strict=True):
        assert [(one.start, one.end) for one in mentions] == [one.span() for one in finder._pattern.finditer(text)]

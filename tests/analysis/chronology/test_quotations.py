import pytest

from engine.analysis.chronology.quotations import Candidate, Passage, Turn, best_candidates, in_order_of_rank
from engine.analysis.chronology.sentences import LONGEST, Span, can_stand_alone, quotable_spans
from engine.corpus.tokens import tokenise

NEWS = "the fire has destroyed half of Tolvern"
PADDING = "the carts went up the hill with the beds and the chairs and the tables of the whole street " * 4


def quotable(text):
    return [text[span.start : span.end] for span in quotable_spans(text) if can_stand_alone(text, span)]


def best(weights, *texts, days=None):
    passages = [
        Passage(n, text, span, frozenset(token.term for token in tokenise(text[span.start : span.end])))
        for n, text in enumerate(texts)
        for span in quotable_spans(text)
    ]
    return [one.words for one in best_candidates(passages, weights, lambda one: days[one.position] if days else 1)]


def test_a_dateline_an_address_a_greeting_and_a_signature_are_never_quoted():
    text = (
        "Tolvern Harbour, near the mill\n12 March 1908\nDear Sir W. Penn,\n"
        "The fire has destroyed half of Tolvern, and the mill of Gen. Howe with it. "
        "Pray believe me, with my regards | Yours very truly | A. Roe"
    )
    assert quotable(text) == ["The fire has destroyed half of Tolvern, and the mill of Gen. Howe with it."]
    wrapped = "It is not true that\nGeneral Howe has destroyed half of Tolvern, with the mill and the pier."
    assert quotable(wrapped) == [wrapped]
    assert quotable("Graz 15/7 98 lieber Hugo, die Mühle ist heute abgebrannt. Es regnet.") == []


@pytest.mark.parametrize(
    "lead",
    [
        "It is not true that",
        "There is no truth in the report that",
        "I do not believe, as some say, that",
        "A rumour came by the boat:",
        "The council demands that",
        "Our enemies are hoping for this news;",
        "Unless it rains,",
        "Nobody here believes Mr.\nRoe, who writes how",
        "The Minister denies each of the following tales:\n\nFirst,",
        "Sir Arth. Haselrigge pretends that at 3 p.m. Mr. W. Roe saw how",
    ],
)
def test_a_denial_a_rumour_a_wish_or_a_condition_is_never_cut_down_to_a_fact(lead):
    assert quotable(text := f"{lead} {NEWS}, and the mill is burnt.") == [text]
    for quoted in quotable(f"{lead} {PADDING}; {NEWS}; and the mill is burnt."):
        assert quoted.startswith(lead.partition(":")[0].rstrip(";"))


@pytest.mark.parametrize(
    "text",
    [
        f"The boat is in and {NEWS}; {PADDING}; but this is false.",
        f"The boat is in and {NEWS}; {PADDING}; or so the carrier pretends.",
        f"The boat is in and {NEWS}; {PADDING}, and the mill too?",
        f"The boat is in and {NEWS}, and so we are lost if the carrier is right, with {PADDING}.",
        f"The boat is in and {NEWS}. This is untrue.",
        f"He told me much. That {NEWS}.",
        f"Their aims are these:\n1. To see {PADDING};\n2. The fire to destroy half of Tolvern by night.",
        "Es ist nicht wahr; Tolvern ist abgebrannt; " + "und die Mühle auch " * 20,
    ],
)
def test_news_that_the_words_around_it_take_back_is_not_quoted(text):
    assert [quoted for quoted in quotable(text) if "Tolvern" in quoted] == []


def test_a_long_sentence_is_quoted_in_the_parts_that_stand_alone():
    text = f"Up early, to the office with the clerk; {PADDING}; {NEWS}."
    spans = list(quotable_spans(text))
    assert [(text[span.start : span.end], span.begins, span.ends) for span in spans] == [
        ("Up early, to the office with the clerk", True, False),
        (f"{NEWS}.", False, True),
    ]
    assert all(span.end - span.start <= LONGEST for span in quotable_spans("the fire at tolvern " * 900))


def test_a_paragraphs_number_is_left_out_and_a_headline_or_another_script_is_quoted():
    assert quotable("All well.\n(2) The fire has destroyed half of Tolvern.") == [
        "The fire has destroyed half of Tolvern."
    ]
    assert quotable("Roe Statement On Doe v. Tolvern") == ["Roe Statement On Doe v. Tolvern"]
    assert best({"罢工": 1}, "天气很好。港口的工人昨天开始罢工。") == ["港口的工人昨天开始罢工。"]


@pytest.mark.parametrize(
    "worse",
    [
        "The Tolvern fire was discussed at length.",
        "If the fire destroyed Tolvern, write to me.",
        "It destroyed Tolvern, that fire of which we spoke.",
        f"{PADDING[:200].capitalize()}. The fire has destroyed much of Tolvern.",
    ],
)
def test_a_plain_early_report_of_a_deed_is_preferred(worse):
    report = "The fire has destroyed half of Tolvern."
    assert best({"fire": 1, "tolvern": 1}, worse, report)[0] == report


def test_the_deed_that_the_terms_name_is_preferred_to_the_people_and_the_first_report_to_a_later_one():
    weights = {"roe": 1, "doe": 1, "landing": 0.5}
    landed = "All the troops have landed at the pier."
    assert best(weights, "Admiral Roe dined with General Doe.", landed)[0] == landed
    assert best(weights, "More of the troops have landed there.", landed, days=[5, 1])[0] == landed


def candidate(words, day, worth=1.0):
    return Candidate(worth, 0, Span(0, 0), words, frozenset(words.split()), day)


def test_a_row_must_add_to_those_before_it_and_a_strong_turn_gives_several():
    turns = [
        Turn(10, lambda: [candidate("fire mill", 100), candidate("tents relief", 103, 0.9)]),
        Turn(9, lambda: [candidate("mill fire", 100), candidate("fire mill", 400)]),
        Turn(5, lambda: [candidate("strike dock", 200)]),
        Turn(1, lambda: [candidate("wreck reef", 300)]),
    ]
    assert [one.words for one in in_order_of_rank(turns)] == ["fire mill", "strike dock", "tents relief", "wreck reef"]


def test_a_turn_is_not_read_before_it_could_be_next():
    turns = [Turn(2, lambda: [candidate("fire", 1)]), Turn(1, lambda: pytest.fail("it was read"))]
    assert next(in_order_of_rank(turns)).words == "fire"

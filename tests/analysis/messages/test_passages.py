from hypothesis import given
from hypothesis import strategies as st

from engine.analysis.messages.passages import best_passage
from engine.corpus.vocabulary import terms_in

WEIGHTS = {"marines": 3.0, "airport": 2.0, "port": 0.1}


def test_the_passage_is_the_sentence_with_the_most_telling_words():
    text = "The port is quiet. " * 40 + "At noon the Marines took the airport. " + "Nothing else. " * 40
    pieces = best_passage(text, terms_in(text, WEIGHTS), WEIGHTS)
    assert {"Marines", "airport"} <= {piece.text for piece in pieces if piece.matches}
    assert (pieces[0].text, pieces[-1].text) == ("… ", " …")
    assert pieces[1].text.startswith(("The ", "At noon"))


@given(st.lists(st.sampled_from(["Marines", "port ", "x" * 90, ". ", " ", "\n", "北京"]), max_size=80).map("".join))
def test_passages_are_the_messages_own_words(text):
    passage = "".join(
        piece.text for piece in best_passage(text, terms_in(text, WEIGHTS), WEIGHTS) if "…" not in piece.text
    )
    assert passage in text
    assert len(passage) <= 280

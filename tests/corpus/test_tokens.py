from itertools import pairwise

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from icu4py.breakers import WordBreaker

from engine.corpus.tokens import same_word, tokenise, tokenise_all


def test_terms_keep_their_order_and_offsets():
    text = "😀 Nasser’s Ely–Collins memo (No. 12), l'État; ЗАБАСТОВКА हड़ताल 北京大学"
    tokens = list(tokenise(text))
    assert [t.term for t in tokens[:8]] == ["nasser", "ely", "collins", "memo", "no", "état", "забастовка", "हड़ताल"]
    assert [text[t.start : t.end] for t in tokens[:3]] == ["Nasser’s", "Ely", "Collins"]
    assert [t.term for t in tokens[8:]] == ["北京", "大学"]


@given(st.lists(st.text(st.sampled_from("ab É’'s.-1 \n\t\u00a0\u202f\x1c北京😀")), min_size=1, max_size=5))
def test_the_bulk_tokeniser_equals_the_plain_one(texts):
    terms, bounds, vocabulary, follows, _ = tokenise_all(pd.Series(texts))
    for number, text in enumerate(texts):
        tokens = list(tokenise(text))
        assert [vocabulary[t] for t in terms[bounds[number] : bounds[number + 1]]] == [t.term for t in tokens]
        expected = [False][: len(tokens)] + [
            not text[a.end : b.start].replace("-", "").strip() for a, b in pairwise(tokens)
        ]
        assert follows[bounds[number] : bounds[number + 1]].tolist() == expected


@given(st.text(st.sampled_from('aB(["“.,;:!?)]”'), max_size=8))
def test_the_short_cut_for_plain_words_agrees_with_unicode(chunk):
    expected = [word.lower() for word in WordBreaker(chunk, "en") if len(word) > 1 and word[0].isalpha()]
    assert [token.term for token in tokenise(chunk)] == expected


def test_a_word_broken_across_lines_is_whole():
    text = "The govern-\n  ment and Anglo-\nAmerican trade, de¬\r\nclin-\ning fast"
    assert [(t.term, text[t.start : t.end]) for t in tokenise(text)][1:] == [
        ("government", "govern-\n  ment"),
        *[(word.lower(), word) for word in ("and", "Anglo", "American", "trade")],
        ("declining", "de¬\r\nclin-\ning"),
        ("fast", "fast"),
    ]


def test_web_addresses_and_entities_are_not_words():
    text = (
        "Salt &amp; pepper (see HTTPS://example.org/Ab?x=cd), www.example.org/ef awww.yes 见http://example.org/gh北京"
    )
    assert [(t.term, text[t.start : t.end].lower()) for t in tokenise(text)] == [
        (word, word) for word in ("salt", "pepper", "see", "awww.yes", "见", "北京")
    ]
    assert tokenise_all(pd.Series([text])).follows.tolist() == [False, False, False, False, True, False]


def test_same_word_joins_endings_only():
    assert all(same_word(*pair) for pair in [("iraq", "iraqi"), ("hungarian", "hungary"), ("un", "un")])
    assert not any(same_word(*pair) for pair in [("iraq", "iran"), ("un", "union"), ("congress", "congo")])


def test_figures_are_counted_by_message():
    texts = pd.Series(["Paid £3.10, 4½d and (12%) on the 3rd", "", "B52 flew", "1,200 1,200"])
    assert tokenise_all(texts).figures.tolist() == [2, 0, 0, 2]

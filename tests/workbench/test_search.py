import math
import re
import sqlite3
import unicodedata

import hypothesis
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.archive.reading import read_archive
from engine.errors import InputError
from engine.runs.folder import RunFolder
from engine.runs.saved_messages import SavedMessages
from engine.runs.search_index import SearchIndex
from engine.workbench import Narrowing, Query, Workbench, series
from engine.workbench.messages import rankings
from engine.workbench.search.answers import search, uses_of_phrase, variants
from engine.workbench.search.concordance import collocates, concordance, episodes_touched
from engine.workbench.search.contrast import Contrast, log_odds_z
from tests.noting import episode_about

TEXTS = [
    "The Soviet\nUnion, a union",
    "A trade union; soviets",
    "Zürich café",
    "हड़ताल जारी",
    "港口的罢工",
    "C++ (a.b) under 783(a)",
    "罢，工 and the widow’s allowance of the Conseil d'État",
    "항구 파업은 ΟΔΟΣ",
]
WORDS = ["fire", "fires", "Fïre", "ship", "port", "the", "of", "1666", "мир", "罢", "工"]


def index_of(texts, folder):
    messages = pd.DataFrame({"date": "1900-01-01", "text": texts})
    run = RunFolder.create(folder / "run", read_archive(messages, engine.Settings()), engine.Settings())
    return SearchIndex(SavedMessages(run))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(TEXTS, tmp_path_factory.mktemp("few"))


@pytest.fixture(scope="module")
def jumble(tmp_path_factory):
    rng = np.random.default_rng(0)
    texts = [
        "".join(rng.choice(WORDS[:-2]) + rng.choice([" ", ", ", "—", "\n"]) for _ in range(rng.integers(1, 9)))
        for _ in range(200)
    ]
    texts = [f"{text} no{number}" for number, text in enumerate(texts)]
    return texts, index_of(texts, tmp_path_factory.mktemp("jumble"))


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("UNION", {0: 2, 1: 1}),
        ("“soviet union”", {0: 1}),
        ("soviet* -trade", {0: 1}),
        ("zurich CAFÉ", {2: 2}),
        ("हड़ताल", {3: 1}),
        ("ताल", {}),
        ("罢工", {4: 1}),
        ('"罢 工"', {4: 1, 6: 1}),  # a listed phrase has a space in any script
        ("罢，工", {6: 1}),
        ("*ion", {0: 2, 1: 1}),
        ("z*ch", {2: 1}),
        ("파업 οδοσ", {7: 2}),
        ("(a.b", {5: 1}),
        ("(783(a) OR zurich)", {2: 1, 5: 1}),
        ('"widow allowance" "conseil état"', {6: 2}),
        ("widow's", {6: 1}),
        ('"widow s" "d etat"', {6: 2}),
        ("zurich OR trade union", {1: 2, 2: 1}),
        ("union NOT (trade OR zurich)", {0: 2}),
        ("trade NEAR/1 soviets", {1: 2}),
        ("trade NEAR/0 soviets", {}),
    ],
)
def test_a_search_counts_and_marks_the_same_hits(index, query, hits):
    assert dict(search(index, Query(query)).to_numpy().tolist()) == hits
    assert {place: len(Query(query).hits_in(TEXTS[place])) for place in hits} == hits


def plain_words(text):
    return re.findall(r"[\w*]+", "".join(c for c in unicodedata.normalize("NFD", text.lower()) if c != "\u0308"))


def fits(word, given):
    return re.fullmatch(given.replace("*", ".*"), word)


def plain_spans(node, words):
    if isinstance(node, list):
        sought = plain_words(" ".join(node))
        rows = [(start, words[start : start + len(sought)]) for start in range(len(words) - len(sought) + 1)]
        return [(start, start + len(sought) - 1) for start, row in rows if all(map(fits, row, sought))]
    operator, one, other = node[0], plain_spans(node[1], words), plain_spans(node[2], words)
    if operator == "OR":
        return one + other
    most = int(operator.removeprefix("NEAR/"))
    return [span for a in one for b in other if 0 <= max(b[0] - a[1], a[0] - b[1]) - 1 <= most for span in (a, b)]


def plain_match(node, words):
    if isinstance(node, list) or node[0].startswith("NEAR"):
        return bool(plain_spans(node, words))
    one, other = (plain_match(side, words) for side in node[1:])
    return {"OR": one or other, "AND": one and other, "": one and other, "NOT": one and not other}[node[0]]


def written(node):
    return f'"{" ".join(node)}"' if isinstance(node, list) else f"({written(node[1])} {node[0]} {written(node[2])})"


PHRASES = st.lists(st.sampled_from([*WORDS, "fir*", "o*", "*ire"]), min_size=1, max_size=2)
PLACED = st.recursive(PHRASES, lambda n: st.tuples(st.sampled_from(["OR", "NEAR/0", "NEAR/2"]), n, n), max_leaves=3)
QUERIES = st.recursive(PLACED, lambda n: st.tuples(st.sampled_from(["OR", "AND", "", "NOT"]), n, n), max_leaves=4)


@hypothesis.settings(max_examples=200)
@given(QUERIES)
def test_a_random_query_gives_the_same_messages_as_a_plain_scan(jumble, node):
    texts, index = jumble
    expected = [place for place, text in enumerate(texts) if plain_match(node, plain_words(text))]
    assert sorted(search(index, Query(written(node)))["position"]) == expected


AWKWARD = [
    "'",
    '"',
    "; DROP TABLE texts; --",
    "MATCH",
    "text:",
    "^",
    "*",
    "{a}",
    "\x00",
    "\ud83d",
    "%",
    "_",
    "?",
    ":word",
]
AWKWARD += ["(", ")", "-", " OR ", " NOT ", " NEAR ", "NEAR/x", " ", "union", "罢"]


@hypothesis.settings(max_examples=300)
@given(st.one_of(st.text(max_size=12), st.lists(st.sampled_from(AWKWARD), max_size=7).map("".join)))
def test_anything_typed_is_searched_or_explained_and_reaches_sql_only_as_text(index, typed):
    index.build()
    statements = set()

    class Watched(sqlite3.Connection):
        def execute(self, statement, parameters):
            statements.add(statement)
            return super().execute(statement, parameters)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite3, "connect", lambda path, connect=sqlite3.connect: connect(path, factory=Watched))
        index.places_of("union")
        try:
            query = Query(typed)
        except InputError as error:
            assert re.search("Type a word|bracket|NEAR", str(error))
        else:
            assert set(search(index, query)["position"]) <= set(range(len(TEXTS)))
            assert all(hit.end > hit.start for hit in query.hits_in(TEXTS[0]))
    assert len(statements) == 1


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("lebanon OR", "word is missing"),
        ("(lebanon OR iraq", "not closed"),
        ("lebanon OR iraq)", "no opening"),
        ("lebanon OR NOT iraq", "each side of any OR"),
        ("a NEAR/x b", "as in NEAR/5"),
        ("(a b) NEAR c", "each side of NEAR"),
        ("(" * 100 + "a OR b" + ")" * 100, "pairs of brackets"),
    ],
)
def test_a_query_that_cannot_be_understood_says_why(query, why):
    with pytest.raises(InputError, match=why):
        Query(query)


def test_the_api_searches_subjects_and_texts_and_a_missing_or_damaged_index_is_built_again(results, small):
    expected = small["id"][(small["subject"] + " " + small["text"]).str.contains(r"\b(?:strike|wreck)\b", case=False)]
    path = results.run.stage("read") / "search-2.sqlite"
    for spoil in (
        lambda: None,
        lambda: path.write_bytes(path.read_bytes()[:9000]),
        lambda: path.write_bytes(b""),
        path.unlink,
    ):
        assert path.exists()
        spoil()
        found = (run := engine.Run(results.run.path)).search("strike OR wreck")
        assert sorted(found["id"]) == sorted(expected)
    assert found.equals(run.messages(found["id"]))
    assert list(run.search("nowhere9").columns) == list(found.columns)


def test_every_listed_phrase_leads_to_a_message(sample_run):
    tables = (sample_run.table(name)["terms"] for name in ("topics", "stories"))
    phrases = {term for table in tables for terms in table for term in terms.split(";") if " " in term}
    assert "widow allowance" in phrases
    assert [term for term in phrases if search(sample_run._results.search_index, Query(f'"{term}"')).empty] == []


def test_a_lemma_finds_and_marks_all_its_forms_so_every_term_leads_to_a_message(small):
    french = pd.DataFrame(
        {"date": ["1908-01-06", "1908-03-02"], "text": ["Les grèves générales", "Des grèves, des yeux"]}
    )
    run = engine.fit(french, engine.Settings(lemmas=True, language="fr", hierarchy=False, max_iter=1))
    assert [len(run.search(query)) for query in ("greve", '"grève général"', "œil", "grève -général")] == [2, 1, 1, 1]

    run = engine.fit(small, engine.Settings(lemmas=True, hierarchy=False, max_iter=3))
    bench, terms = (
        Workbench(run._results),
        {term for terms in run.table("topics")["terms"] for term in terms.split(";")},
    )
    unwritten = {term for term in terms if search(bench.results.search_index, Query(f'"{term}"')).empty}
    assert {" " in term for term in unwritten} == {True, False}
    for term in terms:
        first = rankings.found_by(bench, query := bench.query(f'"{term}"')).positions[:1]
        assert [bool(query.hits_in(f"{m.subject} {m.text}")) for m in bench.messages(first.tolist())] == [True], term


def test_a_phrase_is_counted_by_itself_and_builds_no_index(results, small):
    bench = Workbench(results)
    uses = sum(small[part].str.count(r"(?i)\bcuring\W+yards\b").sum() for part in ("subject", "text"))
    assert uses_of_phrase(bench, "curing yards") == uses > 0
    (results.run.stage("read") / "search-2.sqlite").unlink()
    assert uses_of_phrase(bench, "widow allowance") is None


def test_the_archives_own_spellings_are_offered(results):
    query = Query("wreck Corrisande")
    ((phrase, others),) = [pair for pair in variants(Workbench(results), query).items() if pair[0].text == "Corrisande"]
    assert query.with_alternatives(phrase, list(others)[:1]) == "wreck (Corrisande OR corisande)"


def test_lines_sort_by_their_neighbours_and_lead_to_words_and_episodes(results):
    bench, query = Workbench(results), Query("corisande")
    found = rankings.found_by(bench, query)
    lines = concordance(bench, query, found, "right")
    following = [re.findall(r"\w+", line.right.lower())[:1] for line in lines]
    assert (len(lines), following) == (found.scores.sum(), sorted(following))
    preceding = [re.findall(r"\w+", line.left.lower())[-1:] for line in concordance(bench, query, found, "left")]
    assert preceding == sorted(preceding)
    assert {"wreck", "steamer", "wrecked"} & {word.word for word in collocates(bench, query, lines)[:5]}
    touched = episodes_touched(bench, found)
    assert touched[0].episode is episode_about(bench, "corisande")
    assert not all(episode.stands_out for episode, _, _ in touched)
    for _, story, count in touched:
        assert count == len(rankings.filtered(bench, rankings.messages_of(bench, story), query))


def test_a_trend_is_a_count_or_a_share_of_the_messages_in_view(results, small):
    bench = Narrowing(first="1908-03-09", last="1908-03-22").view(Workbench(results))
    found = {"wreck": rankings.found_by(bench, Query("corisande"))}
    counts, shares = (series.trends(bench, found, shares=shares).table() for shares in (False, True))
    week = small[small["date"].between("1908-03-09", "1908-03-15")]
    matches = (week["subject"] + week["text"]).str.contains("Corisande")
    assert (counts["start"].tolist(), counts["wreck"][0], shares["wreck"][0]) == (
        ["1908-03-09", "1908-03-16"],
        matches.sum(),
        matches.mean(),
    )


def test_log_odds_equal_their_definition():
    ours, theirs, prior = np.array([9.0, 1, 0]), np.array([20.0, 60, 20]), np.array([2.0, 3, 1])
    expected = [
        (math.log((a + p) / (16 - a - p)) - math.log((b + p) / (106 - b - p))) / math.sqrt(1 / (a + p) + 1 / (b + p))
        for a, b, p in zip(ours, theirs, prior, strict=True)
    ]
    assert log_odds_z(ours, theirs, prior).tolist() == pytest.approx(expected)


def test_a_contrast_finds_each_sides_words_whatever_its_size_and_each_count_is_its_passages(results):
    bench = Workbench(results)
    march, summer = (
        Narrowing(first=first, last=last).chosen(bench) for first, last in (("1908-03", "1908-04"), ("1908-04", ""))
    )
    contrast = Contrast.of(bench, march, summer)
    words = contrast.words()
    assert contrast.shared == Narrowing(first="1908-04", last="1908-04").chosen(bench).sum()
    assert "Corisande" in words["word"].head(5).tolist()
    assert "strike" in words["word"].tail(30).tolist()
    for word in words.iloc[[0, 1, -1]].itertuples():
        assert list(map(len, contrast.messages_with(word.word))) == [word.a, word.b]

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.workbench.search import Query, search
from sample_data import ARCHIVE

TEXTS = ["The Soviet\nUnion, a union", "A trade union; soviets", "Zürich café", "हड़ताल जारी", "港口的罢工", "C++ (a.b)"]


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
        ("(a.b", {5: 1}),
    ],
)
def test_a_search_counts_and_marks_the_same_hits(query, hits):
    counts = Query(query).count(pa.array(TEXTS))
    assert {place: count for place, count in enumerate(counts) if count} == hits
    assert {place: len(Query(query).hits_in(TEXTS[place])) for place in hits} == hits


def test_every_listed_term_leads_to_a_message(sample_run):
    listed = {
        term for name in ("topics", "stories") for terms in sample_run.table(name)["terms"] for term in terms.split(";")
    }
    texts = pa.array([*pd.read_csv(ARCHIVE)["text"], "Le Conseil d’État"])
    phrases = [term for term in listed if " " in term]
    assert len(phrases) > 20
    assert [
        term for term in [*phrases, "widow allowance", "conseil état"] if not Query(f'"{term}"').count(texts).any()
    ] == []


@given(st.text(max_size=12))
def test_anything_typed_is_searched_or_explained(written):
    try:
        assert len(Query(written).count(pa.array(TEXTS))) == len(TEXTS)
        assert all(hit.end > hit.start for hit in Query(written).hits_in(TEXTS[0]))
    except InputError as error:
        assert "Type a word" in str(error)


def test_subjects_and_texts_are_searched(results, small):
    expected = (small["subject"] + " " + small["text"]).str.contains(r"\bstrike\b", case=False).to_numpy().nonzero()[0]
    assert sorted(search(results.messages, Query("strike"))["position"]) == expected.tolist()

import hashlib
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from lxml import etree

import engine
from engine.errors import InputError
from engine.jobs.pipeline import fit_saved
from engine.runs.note_files import share_notes
from engine.runs.notes import Notes
from engine.runs.results import Results
from engine.workbench import Narrowing, Ranking, Workbench
from engine.workbench.exports.network import as_gexf
from engine.workbench.people import correspondents, mending, mentions
from engine.workbench.people import index as indexing
from engine.workbench.people.index import index_at_hand, index_of

# Invented. Each is written on the first days of March, among the sample's messages.
LETTERS = [
    (
        "1908-03-01",
        "Ames, Ada",
        "Núñez, Raúl",
        "I dined with Mr. Pierce and Mrs. Pierce, talking about Lady Castlemaine.",
    ),
    ("1908-03-02", "Núñez, Raúl", "Ames, Ada", "I never liked Lady Castlemayne, whatever Mr. Pierce might think."),
    ("1908-03-03", "Ames, Ada", "Núñez, Raúl; Cole, Tom", "They think the old surgeon knows the Duke of York better."),
    ("1908-03-04", "R. Nunez & Sons", "Ames, Ada", "Those other people visited Dr. Pierce, another surgeon."),
    ("1908-03-05", "Ames, Ada", "Núñez, Raúl", "Nothing further happened, except that Mr. Pierce returned."),
    ("1908-09-01", "Núñez, Raúl", "Ames, Ada", "After months of silence, another letter about Mr. Pierce."),
    ("1908-06", "Ames, Ada", "Núñez, Raúl", "Another letter, written during summer."),
]


@pytest.fixture(scope="module")
def fitted(small):
    letters = pd.DataFrame(LETTERS, columns=["date", "author", "recipient", "text"])
    letters = letters.assign(id=[f"letter-{n}" for n in range(len(letters))], subject="")
    return engine.fit(pd.concat([letters, small], ignore_index=True), engine.Settings(hierarchy=False, max_iter=3))


@pytest.fixture
def results(fitted, store):
    fitted.save(store.folder / "people")
    return Results(store.open("people"))


def named(results, form):
    return index_of(Workbench(results)).of(form)


def row_of(run, name):
    return engine.Run(run.path).table("names").set_index("name").loc[name]


def test_the_table_counts_the_messages_that_have_a_form(results):
    row = row_of(results.run, "Mr. Pierce")
    assert row.tolist() == ["person", 5, "Mr. Pierce;Dr. Pierce", "1908-03-01", "1908-09-01", 0, 0]
    assert row_of(results.run, "Mrs. Pierce")["messages"] == 1
    texts = results.messages.columns("text")["text"]
    index = index_of(Workbench(results))
    for name in index.ranked[:40]:
        assert all(any(form in texts[position] for form in name.written) for position in index.positions_of(name))


def test_every_mend_shows_at_once_and_any_one_is_taken_back_alone(results):
    before = engine.Run(results.run.path).table("names")
    assert [name.name for name in mending.near_names(Workbench(results), named(results, "Lady Castlemaine"))] == [
        "Lady Castlemayne"
    ]
    mending.merge(Workbench(results), "Lady Castlemayne", "Lady Castlemaine")
    mending.merge(Workbench(results), "Lady Castlemayne", "Lady Castlemaine")
    assert row_of(results.run, "Lady Castlemayne")["messages"] == 2
    mending.split(Workbench(results), "Dr. Pierce")
    assert (named(results, "Mr. Pierce").messages, named(results, "Dr. Pierce").messages) == (4, 1)
    mending.rename(Workbench(results), "Mr. Pierce", " James  Pierce ")
    mending.reclass(Workbench(results), "Mr. Pierce", "other")
    assert row_of(results.run, "James Pierce")["kind"] == "other"
    mending.delete(Workbench(results), "Mrs. Pierce")
    assert "Mrs. Pierce" not in [name.name for *_, name in index_of(Workbench(results)).mentions_in(0)]
    mending.insert(Workbench(results), "old surgeon", "person")
    assert row_of(results.run, "old surgeon")["messages"] == 1

    mends = mending.mends_of(Workbench(results))
    assert len(mends) == 6
    next(mend for mend in mends if mend.description.startswith("splitting")).undo(results.run)
    assert row_of(results.run, "James Pierce")["messages"] == 5
    for mend in mends:
        mend.undo(results.run)
    assert engine.Run(results.run.path).table("names").equals(before)


def test_an_added_name_takes_the_place_of_a_shorter_one_and_not_of_a_longer(results):
    mending.insert(Workbench(results), "York", "place")
    mending.insert(Workbench(results), "with Mr. Pierce", "other")
    index = index_of(Workbench(results))
    assert [name.name for *_, name in index.mentions_in(2)] == ["Duke of York"]
    assert [name.name for *_, name in index.mentions_in(0)] == ["with Mr. Pierce", "Mrs. Pierce", "Lady Castlemaine"]


@pytest.mark.parametrize("typed", ["", " . ", "Pierc", "mr. pierce", "(", "x" * 300])
def test_a_name_that_no_message_has_is_refused(results, typed):
    with pytest.raises(InputError, match=r"No message has|up to 200"):
        mending.insert(Workbench(results), typed, "person")
    assert mending.mends_of(Workbench(results)) == []


def test_mends_and_tags_hold_after_a_refit_and_in_a_part_that_lacks_some_of_their_names(results, store):
    mending.merge(Workbench(results), "Lady Castlemaine", "Lady Castlemayne")
    mending.rename(Workbench(results), "Mr. Pierce", "The surgeon")
    Workbench(results).notebook.tags.change("gossip", [0, 1], on=True)
    before = engine.Run(results.run.path)
    refit = store.add(results.run, replace(results.settings, tau=2, stop_words=("harbour",)))
    part = store.add_part(results.run, np.arange(results.messages.about["messages"]) > 0, "all but one")
    for run in (refit, part):
        fit_saved(run)
    assert all(engine.Run(refit.path).table(name).equals(before.table(name)) for name in ("names", "tags"))
    assert row_of(part, "The surgeon")["messages"] == 4
    assert row_of(part, "Lady Castlemaine")["forms"] == "Lady Castlemayne"
    tags = Workbench(Results(part)).notebook.tags
    assert (tags.positions_of("gossip").tolist(), tags.elsewhere()) == ([0], {"gossip": 1})


def test_a_run_without_an_index_gets_one_but_no_other_page_waits_for_it(results, monkeypatch):
    expected = engine.Run(results.run.path).table("names")
    files = sorted(results.run.stage("corpus").glob("name*.parquet"))
    files[0].unlink()
    files[1].write_bytes(b"damaged")
    monkeypatch.setattr(indexing, "_INDEXED_ON_THE_SPOT", 0)
    assert index_at_hand(Workbench(results)) is None
    assert mentions.names_table(Workbench(results)).equals(expected)
    assert index_at_hand(Workbench(Results(results.run))).of("Mr. Pierce")


def test_names_are_found_without_their_accents(results):
    found = index_of(Workbench(results)).matching("NUNEZ r")
    assert sorted(name.name for name in found) == ["Núñez, Raúl", "R. Nunez & Sons"]


def test_a_person_leads_to_those_who_speak_of_them_and_to_their_passages(results):
    bench = Workbench(results)
    pierce = named(results, "Mr. Pierce")
    speakers = {name.name: count for name, count in mentions.speakers_of(bench, pierce)}
    assert speakers == {"Ames, Ada": 2, "Núñez, Raúl": 2, "R. Nunez & Sons": 1}
    (first,) = bench.messages(mentions.mentioning(bench, pierce).positions[:1].tolist())
    assert [piece.text for piece in mentions.marks_of_name(bench, pierce).passage(first) if piece.matches] == [
        "Mr. Pierce"
    ]


def test_nobody_is_first_mentioned_in_messages_that_follow_another_with_their_surname(results):
    def newcomers(*positions):
        bench = Workbench(results)
        return [name.name for name in mentions.cast_of(bench, index_of(bench), Ranking.unscored(positions)).newcomers]

    assert newcomers(0, 1) == ["Mr. Pierce"]
    assert newcomers(1, 3) == []
    mending.split(Workbench(results), "Dr. Pierce")
    mending.insert(Workbench(results), "with Mr. Pierce", "other")  # the index now has him first in the second
    assert named(results, "Mr. Pierce").messages == 3
    assert newcomers(1) == []


def test_an_exchange_runs_both_ways_by_date_and_owns_up_to_vague_dates(results):
    def exchange(bench):
        return correspondents.exchange_of(bench, named(results, "Ames, Ada"), named(results, "Núñez, Raúl"))

    pair, messages, (silence,) = exchange(Workbench(results))
    assert (pair.there, pair.back, messages.positions.tolist()) == (4, 2, [0, 1, 2, 4, 6, 5])
    assert (silence.after, silence.days, silence.unplaced) == (3, 180, 1)
    assert exchange(Narrowing(last="1908-03-02").view(Workbench(results))).messages.positions.tolist() == [0, 1]
    mending.merge(Workbench(results), "Núñez, Raúl", "R. Nunez & Sons")
    assert exchange(Workbench(results)).pair.back == 3


def test_the_pairs_the_table_and_the_network_agree_with_a_plain_count(results):
    bench = Workbench(results)
    parties = results.messages.columns("author", "recipient")
    parties = parties.assign(recipient=parties["recipient"].str.split("; ")).explode("recipient")
    plain = parties.query("author != recipient and recipient != ''").groupby(["author", "recipient"]).size().to_dict()
    table = engine.Run(results.run.path).table("correspondents")
    assert table.set_index(["sender", "recipient"])["messages"].to_dict() == plain
    pairs = correspondents.pairs_of(bench)
    assert sum(pair.there + pair.back for pair in pairs) == sum(plain.values())
    assert all(pair.there == plain[pair.first.name, pair.second.name] >= pair.back for pair in pairs)

    graph = etree.parse(io.BytesIO(as_gexf(bench)))
    labels = {node.get("id"): node.get("label") for node in graph.iter("{*}node")}
    edges = {(labels[e.get("source")], labels[e.get("target")]): int(e.get("weight")) for e in graph.iter("{*}edge")}
    assert edges == plain


def test_mends_and_tags_as_they_are_stored_still_open(results):
    stored = [
        {"type": "merge", "forms": ["Mr. Pierce"], "name": "Mr. Pierce", "other": "x", "other_forms": ["Mrs. Pierce"]},
        {"type": "split", "forms": ["Mr. Pierce", "Dr. Pierce"], "form": "Dr. Pierce"},
        {"type": "rename", "forms": ["Mr. Pierce"], "name": "The Pierces"},
        {"type": "reclass", "forms": ["Mr. Pierce"], "kind": "other"},
        {"type": "delete", "forms": ["Dr. Pierce"]},
        {"type": "insert", "forms": ["old surgeon"], "kind": "person"},
    ]
    notes = [{"kind": "index", "field": "index", "value": value} for value in stored]
    digest = hashlib.sha256(f"\n{LETTERS[1][3]}".encode()).hexdigest()[:16]
    notes.append({"kind": "tag", "field": "tag", "value": {"on": True, "ids": ["gone"], "digests": [digest]}})
    numbered = {f"{n:020}": note | {"about": {"name": "mine"}, "version": 1} for n, note in enumerate(notes)}
    share_notes(results.run, Notes.from_json({"notes": numbered, "replaced": {}}))
    assert row_of(results.run, "The Pierces")[["kind", "forms"]].tolist() == ["other", "Mr. Pierce;Mrs. Pierce"]
    assert (named(results, "Dr. Pierce").deleted, named(results, "old surgeon").messages) == (True, 1)
    assert Workbench(results).notebook.tags.positions_of("mine").tolist() == [1]

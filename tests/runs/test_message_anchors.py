"""A note follows its message through edits of the file, and never goes to a message that is only like it."""

import itertools
import json
from dataclasses import replace

import pandas as pd
import pytest

import engine
from engine.archive.reading import read_archive
from engine.jobs import RunFolder, fit_archive, replace_run
from engine.runs.folder import NOTEBOOK
from engine.runs.message_anchors import about_message, find_message
from engine.runs.saved_messages import SavedMessages
from tests.noting import noted, on_message, write

SETTINGS = engine.Settings(hierarchy=False, max_iter=1)
MEETING = "I have the honour to enclose for your information the minutes of this morning's meeting with the {}"
PILOTS, BISHOP = MEETING.format("pilots"), MEETING.format("bishop")
OTHERS = ["The mails are late again.", "Coal is short at the lighthouse.", "A new clerk has come.", "It snows."]
IDS = {
    "none": None,
    "numbers": lambda count: [str(number) for number in range(count)],
    "shelfmarks": lambda count: [f"MS {number}" for number in range(count)],
}


def letters(ids="none", **lookalike):
    """The noted letter is the third, and its lookalike the fourth."""
    rows = [{"date": f"1908-01-0{day}", "author": "Ann", "text": text} for day, text in enumerate(OTHERS, 1)]
    noted_letter = {"date": "1908-02-10", "author": "Ann", "text": PILOTS}
    table = pd.DataFrame([*rows[:2], noted_letter, noted_letter | {"text": BISHOP} | lookalike, *rows[2:]])
    return numbered(table.assign(serial=list("abNLcd")), ids)


def numbered(table, ids):
    return table.assign(id=IDS[ids](len(table))) if IDS[ids] else table


@pytest.fixture
def save(tmp_path):
    numbers = itertools.count()

    def saved(table, as_file=True, settings=SETTINGS):
        table.to_csv(file := tmp_path / "letters.csv", index=False)
        archive = read_archive(file if as_file else table.reset_index(drop=True), settings)
        return SavedMessages(RunFolder.create(tmp_path / str(next(numbers)), archive, settings))

    return saved


def about(saved, serial="N"):
    (message,) = (row for row in saved.rows_at(range(len(saved.ids))) if row.metadata["metadata:serial"] == serial)
    return json.loads(json.dumps(about_message(saved, message)))


def found(saved, described):
    position = find_message(saved, described)
    return None if position is None else saved.rows_at([position])[0].metadata["metadata:serial"]


@pytest.mark.parametrize("renumbered", [False, True])
@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize(
    "lookalike",
    [{}, {"date": "1908-02-11"}, {"author": "Bob"}, {"date": "1908-02-11", "text": PILOTS}],
    ids=["of that day", "of the next day", "by another", "word for word"],
)
def test_a_note_whose_row_is_removed_is_unplaced(save, ids, lookalike, renumbered):
    table = letters(ids, **lookalike)
    without = table.query("serial != 'N'")
    assert found(save(numbered(without, ids) if renumbered else without), about(save(table))) is None


@pytest.mark.parametrize("ids", ["numbers", "shelfmarks"])
def test_a_note_does_not_go_to_a_lookalike_with_another_id_that_was_added_later(save, ids):
    table = letters(ids)
    assert found(save(table.query("serial != 'N'")), about(save(table.query("serial != 'L'")))) is None


def test_a_note_does_not_go_to_a_distant_lookalike_that_comes_to_stand_in_its_row(save):
    for text, rows in ((BISHOP, [0, 1, 5, 3, 4]), (PILOTS, [0, 1, 5])):
        table = letters(date="1908-02-11", text=text).iloc[[0, 1, 2, 4, 5, 3]]
        assert found(save(table.iloc[rows]), about(save(table))) is None


def test_a_note_does_not_go_to_a_duplicate_with_another_id(save):
    table = letters("shelfmarks", text=PILOTS)
    described = about(save(table))
    assert (found(save(table.iloc[::-1]), described), found(save(table.drop(index=2)), described)) == ("N", None)


def test_a_note_does_not_go_to_a_lookalike_in_another_part_of_the_same_files(save, store):
    whole = save(letters()).run
    noted_part, other_part = (store.add_part(whole, letters()["serial"] != serial, "some") for serial in "LN")
    assert found(SavedMessages(other_part), about(SavedMessages(noted_part))) is None


@pytest.mark.parametrize("as_file", [True, False])
def test_swapping_two_such_rows_does_not_swap_their_notes(save, as_file):
    before, after = save(letters(), as_file), save(letters().iloc[[0, 1, 3, 2, 4, 5]], as_file)
    assert [found(after, about(before, serial)) for serial in "NL"] == ["N", "L"]


@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize(
    "correction",
    [{"date": "1909-02-10"}, {"author": "Anne"}, {"text": PILOTS.replace("honour", "honor")}],
    ids=["date", "sender", "text"],
)
def test_a_note_follows_a_correction(save, ids, correction):
    table = letters(ids, text="Nothing of the kind.")
    described = about(save(table))
    table.loc[2, list(correction)] = list(correction.values())
    assert found(save(table), described) == "N"


def test_a_note_follows_its_shelfmark_through_several_corrections_at_once(save):
    table = letters("shelfmarks", text="Nothing of the kind.")
    described = about(save(table))
    table.loc[2, ["date", "text"]] = ["1909-02-10", PILOTS.replace("honour", "honor")]
    assert found(save(table.iloc[::-1]), described) == "N"


def test_a_note_stays_when_the_same_file_is_read_another_way(save):
    table = letters().assign(summary=[f"Summary {number}" for number in range(6)])
    described = about(save(table, settings=replace(SETTINGS, text_column="text")))
    corrected = {"date_corrections": [("1908-02-10", "1909-02-10")], "merged_senders": [("Ann", "Anne")]}
    for changes in ({"text_column": "summary"}, {"text_column": "text", **corrected}):
        assert found(save(table, settings=replace(SETTINGS, **changes)), described) == "N"


def test_a_note_of_format_2_is_described_afresh_while_its_message_is_there(small, tmp_path):
    table = pd.concat([small.iloc[::4].drop(columns="id"), letters().drop(columns="serial")]).fillna("")

    def fit(rows, path):
        rows.to_csv(tmp_path / "letters.csv", index=False)
        return fit_archive(lambda: read_archive(tmp_path / "letters.csv", SETTINGS), SETTINGS, path)

    run = fit(table, tmp_path / "run")
    write(run, on_message(message_id := f"letters.csv:{len(table) - 2}"), note="Mine")
    notebook = json.loads((run.path / NOTEBOOK).read_text())
    for note in notebook["notes"].values():
        del note["about"]["closest"], note["about"]["beside"]
    (run.path / NOTEBOOK).write_text(json.dumps(notebook))
    manifest = json.loads((run.path / "run.json").read_text())
    (run.path / "run.json").write_text(json.dumps(manifest | {"format": 2}))
    assert noted(RunFolder(run.path)) == {message_id: "Mine"}
    assert engine.Run(run.path).messages(message_id)["text"][0] == PILOTS

    replace_run(run.path, lambda path: fit(table[table["text"] != PILOTS], path))
    assert engine.Run(run.path).table("notes")[["note", "placed"]].to_numpy().tolist() == [["Mine", False]]

"""A note is found on both sides of a split or a join, also once the file has been edited."""

import pandas as pd
import pytest

import engine
from engine.archive.reading import read_archive
from engine.runs.kept_mends import with_latest_mends
from engine.runs.message_anchors import about_message, find_message
from engine.runs.saved_messages import SavedMessages
from engine.workbench import MendingDesk

SETTINGS = engine.Settings()
TEXTS = [
    "The mails are late again this week.",
    "Coal is short at the lighthouse.\nThe keeper asks for six tons by the next boat, and for oil and wicks as well.",
    "A new clerk has come from the mainland.",
    "The clerk has come to see that it snows.",
]


@pytest.fixture
def upload(store, tmp_path):
    def uploaded(rows, *, ids=True):
        table = pd.DataFrame({"date": "1908-01-06", "author": list("ABCD"), "text": TEXTS, "id": list("abcd")})
        table.iloc[rows, : 4 if ids else 3].to_csv(tmp_path / "in.csv", index=False)
        return store.add(read_archive(tmp_path / "in.csv", SETTINGS), SETTINGS)

    return uploaded


def mended(store, run, action, message_id, *arguments):
    desk = MendingDesk.of_run(run)
    getattr(desk, action)(desk.message(message_id), *arguments)
    return store.add(with_latest_mends(run), SETTINGS, run.notebook)


def followed(position, written_in, read_in):
    saved = SavedMessages(written_in)
    return find_message(SavedMessages(read_in), about_message(saved, saved.rows_at([position])[0]))


def test_a_note_on_either_piece_of_a_split_is_on_the_whole_and_one_on_the_whole_is_on_the_first(store, upload):
    split = mended(store, whole := upload([0, 1, 2, 3]), "split", "b", 1)
    assert [followed(position, split, whole) for position in range(5)] == [0, 1, 1, 2, 3]
    assert [followed(position, whole, split) for position in range(4)] == [0, 1, 3, 4]


def test_a_note_follows_its_own_id_into_a_join_after_the_file_is_edited(store, upload):
    first = upload([0, 1, 2, 3])
    joined = mended(store, upload([1, 2, 3]), "join", "c")
    assert [followed(position, first, joined) for position in range(4)] == [None, 0, 0, 1]
    assert followed(0, joined, first) == 1


def test_a_note_does_not_go_to_a_join_that_has_only_taken_its_rows_number(store, upload):
    first = upload([2, 0, 1, 3], ids=False)
    joined = mended(store, upload([3, 0, 1, 2], ids=False), "join", "in.csv:3")
    assert followed(0, first, joined) == 2

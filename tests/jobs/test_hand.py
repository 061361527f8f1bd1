import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from engine.archive import File, with_dates
from engine.errors import DateOrderError, InputError
from engine.jobs import Hand, RunStore, VisitorStore, is_packed_run, upload, visitors
from engine.jobs import hand as hand_module
from engine.runs.formats import load_archive
from engine.workbench import KeptMends, MendingDesk

LETTERS = File(
    "letters.csv",
    b"date,from,to,text\n01/02/1945,Ann,Tom,The mill\n03/04/1945,A. Lee,Jo,The ferry\n05/06/1946,Ann,Jo,The bridge\n",
)
MORE = File("more.csv", b"when,writer,recipient,body\n1945-07-20,Bo,Kit,The harvest\n")
PACKED = Path(__file__).parents[1] / "runs" / "format-2.capsule.zip"


def rows(archive, *columns):
    return list(with_dates(archive.messages)[list(columns)].itertuples(index=False, name=None))


def desk_of(hand):
    reading = hand.reading()
    return MendingDesk(reading.corrected(), reading.mends, reading.settings(), reading.kept_mends)


@pytest.fixture
def hand(store):
    """Three letters whose dates have the month first."""
    hand = Hand(store)
    hand.add([LETTERS])
    hand.choose(day_first=False)
    return hand


def test_a_second_file_keeps_the_first_with_its_corrections_and_mends_through_a_restart(hand, tmp_path):
    hand.choose(subject_column="to", recipient_column="to")
    hand.answer("merged_senders", {"A. Lee": "Ann"})
    desk = desk_of(hand)
    desk.change(desk.at(2), "1945-05-06", "Ann", "Jo", carry=False)
    hand.add([MORE])
    upload._shelf_of.cache_clear()
    assert rows(Hand(RunStore(tmp_path)).archive(), "date", "author", "recipient", "subject") == [
        ("1945-01-02", "Ann", "Tom", "Tom"),
        ("1945-03-04", "Ann", "Jo", "Jo"),
        ("1945-05-06", "Ann", "Jo", "Jo"),
        ("1945-07-20", "Bo", "Kit", ""),
    ]


def test_answers_about_a_removed_file_are_set_aside_until_it_comes_back(hand):
    hand.add([MORE])
    hand.choose(subject_column="to")
    hand.answer("merged_senders", {"A. Lee": "Ann"})
    hand.answer("date_orders", {"letters.csv": "day-first"})
    hand.remove("letters.csv")
    assert rows(hand.archive(), "text") == [("The harvest",)]
    hand.add([LETTERS])
    assert rows(hand.archive(), "date", "author", "subject")[2] == ("1945-04-03", "Ann", "Jo")


def test_a_file_is_held_once_and_another_of_its_name_is_numbered(hand):
    hand.add([LETTERS, MORE._replace(name="letters.csv")])
    assert [file.name for file in hand.upload().files] == ["letters.csv", "letters (2).csv"]


def test_a_folder_is_removed_whole_and_no_text_stays_on_disk(hand, store):
    hand.add([File(f"box/1945-01-2{n}.txt", b"A zeppelin passed.", inside=True) for n in (1, 2)])
    assert len(hand.archive().messages) == 5
    hand.remove("box")
    assert len(hand.archive().messages) == 3
    assert not any(b"zeppelin" in path.read_bytes() for path in store.folder.rglob("*") if path.is_file())
    hand.remove("letters.csv")
    assert hand.upload() is None
    assert not (store.folder / ".upload").exists()


def test_a_far_off_date_starts_as_left_out_and_an_answer_outlasts_the_doubt(store):
    def letters(name, dates):
        return File(name, "\n".join(["date,text", *(f"{date},Rain on {date}" for date in dates)]).encode())

    hand = Hand(store)
    hand.add([letters("a.csv", ["1808-01-06", *(f"1908-01-{day}" for day in range(10, 30))])])
    assert len(hand.archive().messages) == 20
    hand.answer("date_corrections", {"1808-01-06": "1808-01-06"})
    assert rows(hand.archive(), "date")[0] == ("1808-01-06",)
    hand.answer("date_corrections", {"1808-01-06": "1908-01-06"})
    hand.add([letters("b.csv", [f"{year}-03-15" for year in range(1800, 1900, 3)])])
    assert rows(hand.archive(), "date")[0] == ("1908-01-06",)
    assert [doubt.date for doubt in hand.reading().doubtful_dates()] == ["1808-01-06"]


def test_the_files_are_parsed_once_whatever_is_corrected_and_even_if_they_are_refused(store, monkeypatch):
    parsed, sort_files = [], upload.sort_files
    monkeypatch.setattr(upload, "sort_files", lambda *given: parsed.append(1) or sort_files(*given))
    Hand(store).add([LETTERS])
    with pytest.raises(DateOrderError):
        Hand(store).archive()
    Hand(store).choose(day_first=True, author_column="to", last_date="1945")
    archive = Hand(store).archive()
    Hand(store).choose(tau=9)
    assert Hand(store).archive() is archive
    assert len(parsed) == 1
    Hand(store).add([File("old.doc", b"?")])
    for _ in range(2):
        with pytest.raises(InputError, match="cannot be read"):
            Hand(store).archive()
    assert len(parsed) == 2


def test_it_becomes_one_run_however_often_it_is_asked_and_then_goes(hand, store):
    hand.choose(tau=6)
    desk = desk_of(hand)
    desk.join(desk.at(1))
    with ThreadPoolExecutor(2) as pool:
        paths = set(pool.map(lambda _: Hand(store).become_run().path, range(2)))
    (run,) = store.runs()
    assert paths == {run.path}
    assert (run.settings.tau, run.settings.day_first) == (6, False)
    assert rows(load_archive(run.stage("read")), "date") == [("1945-01-02",), ("1946-05-06",)]
    assert [mend.kind for mend in KeptMends(run).mends()] == ["join"]
    assert hand.upload() is None
    assert list(store.folder.glob(".mends/*.json")) + list(store.folder.glob(".upload/files/*")) == []


def test_mends_outlast_a_discard_and_a_stale_tab_discards_nothing(hand):
    desk = desk_of(hand)
    desk.join(desk.at(1))
    first = hand.upload().id
    hand.discard(first)
    hand.add([MORE])
    hand.discard(first)
    assert hand.upload().files[0].name == "more.csv"
    hand.remove("more.csv")
    hand.add([LETTERS._replace(name="renamed.csv")])
    hand.choose(day_first=False)
    assert len(hand.archive().messages) == 2


def test_a_saved_run_is_corrected_in_the_same_notebook_and_displaces_no_upload(hand):
    run = hand.become_run()
    hand.add([MORE])
    with pytest.raises(InputError, match="Another upload is in hand"):
        hand.take_run(run)
    hand.remove("more.csv")
    hand.take_run(run)
    hand.choose(author_column="to")
    again = hand.become_run()
    assert rows(load_archive(again.stage("read")), "date", "author")[0] == ("1945-01-02", "Tom")
    assert again.notebook == run.notebook


def test_a_visitors_upload_is_private_and_counts_against_the_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(hand_module, "VISITOR_UPLOAD_BYTES", len(LETTERS.content) + 10)
    monkeypatch.setattr(visitors, "MOST_RUNS_IN_ALL", 2)
    one, two = (Hand(VisitorStore(tmp_path, token)) for token in ("one", "two"))
    one.add([LETTERS])
    assert two.upload() is None
    with pytest.raises(InputError, match="were not added"):
        one.add([MORE])
    assert [file.name for file in one.upload().files] == ["letters.csv"]
    two.add([MORE])
    assert rows(two.archive(), "text") == [("The harvest",)]
    with pytest.raises(InputError, match="demo is full"):
        VisitorStore(tmp_path, "three")


@pytest.mark.parametrize("unpacked", [False, True])
def test_the_command_says_that_a_saved_run_is_one(capsule, tmp_path, unpacked):
    given = PACKED
    if unpacked:
        shutil.unpack_archive(PACKED, given := tmp_path / "mine")
    for command in (["read", given], ["fit", given, "--out", tmp_path / "run"]):
        done = capsule(*command)
        assert done.returncode != 0
        assert done.stdout == ""
        assert f"{given.name} is a saved run" in " ".join(done.stderr.split())


def test_a_packed_run_is_told_by_its_content(tmp_path):
    (tmp_path / "run.json").write_text('[{"date": "1945-01-29", "text": "Five miles."}]')
    letters = Path(shutil.make_archive(str(tmp_path.with_name("running")), "zip", tmp_path))
    assert is_packed_run(PACKED.read_bytes())
    assert not is_packed_run(letters.read_bytes())
    assert not is_packed_run(LETTERS.content)

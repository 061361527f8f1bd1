import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from dashboard.report.document import report_html
from engine.jobs.pipeline import fit_saved
from engine.runs.packing import pack_run
from engine.runs.results import Results
from engine.workbench.bench import Workbench
from engine.workbench.citations import footnote, guess_citing
from engine.workbench.exports import exported_files, exported_table
from engine.workbench.narrowing import Narrowing
from engine.workbench.notebook import Notebook


def write(results, find, **fields):
    for name, value in fields.items():
        book = Notebook(results)
        book.save(find(book), name, value)


def strike(results):
    return next(e for e in results.episodes().itertuples() if "strike" in e.terms)


def test_notes_show_in_the_exports_and_follow_a_refit(results, store):
    episode, message = strike(results), results.messages.ids[3]
    write(results, lambda book: book.event(episode.interval, episode.story), name="The strike", note="=see me")
    write(results, lambda book: book.event(2, None), hidden=True)
    write(results, lambda book: book.message(message), starred=True, note="One\nER  - <b>")
    write(results, lambda book: book.topic("general", "1", ["a"]), name="Roads")
    write(results, lambda book: book.topic("entity", "Ulvay District Office", ["a"]), note="Remote")
    files = exported_files(Workbench(results))
    assert b"The strike,'=see me,False" in files["episodes.csv"]
    assert exported_table(Workbench(results), "events").query("name != '' or hidden")["interval"].tolist() == [
        2,
        episode.interval,
    ]
    assert exported_table(Workbench(results), "topics")["name"][0] == "Roads"
    assert b"N1  - <p>One</p><p>ER - &lt;b&gt;</p>\r\nER  - \r\n" in files["starred.ris"]

    refit = store.add(results.run, replace(results.settings, interval="month", seed=1, hierarchy=False))
    fit_saved(refit)
    book = Notebook(Results(refit))
    assert book.episodes().query("name != ''")[["episode", "name"]].to_numpy().tolist() == [
        [strike(book.results).episode, "The strike"]
    ]
    assert book.events().query("hidden")["start"].tolist() == ["1908-01-01"]
    assert book.messages()["id"].tolist() == [message]
    assert set(book.topics()["name"]) == {""}  # its topic 1 is another topic
    assert "Remote" in set(book.topics()["note"])
    assert len(book.entries("topics")) == 2


def test_a_note_on_a_quiet_episode_finds_it_again_by_its_sender_dates_and_terms(results, store):
    write(results, lambda book: book.quiet_episode(1), name="A lead", note="Follow it up")
    write(results, lambda book: book.quiet_episode(2), hidden=True)
    before = exported_table(Workbench(results), "quiet_episodes")
    assert before.query("name != '' or hidden")["note"].tolist() == ["Follow it up", ""]

    same = store.add(results.run, replace(results.settings, seed=1, hierarchy=False))
    others = ~results.messages.category("author").isin([before["sender"][0]])
    without = store.add_part(results.run, others, "the others")
    for run, expected in ((same, [before["sender"][0]]), (without, [])):
        fit_saved(run)
        assert (
            exported_table(Workbench(Results(run)), "quiet_episodes").query("name == 'A lead'")["sender"].tolist()
            == expected
        )
        assert b"Follow it up" in report_html(Workbench(Results(run)))


def test_two_tabs_do_not_erase_each_other(results):
    tabs, ids = [Notebook(results) for _ in range(2)], results.messages.ids[:40]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda n: tabs[n % 2].save(tabs[n % 2].message(ids[n]), "starred", True), range(40)))
    for tab, words in zip(tabs, ("Mine", "Theirs"), strict=True):
        tab.save(tab.message(ids[0]), "note", words)
    noted = Notebook(results).messages()
    assert (len(noted), noted["note"][0]) == (40, "Mine\n\nTheirs")
    write(results, lambda book: book.message(ids[0]), note="", starred=False)
    assert len(Notebook(results).messages()) == 39


def test_a_footnote_takes_what_the_columns_offer():
    message = {"id": "7", "day": 715_000, "precision": "day", "author": "Ann", "recipient": "Tom", "subject": "Rain"}
    assert footnote(message, guess_citing([])) == "Ann to Tom, “Rain”, 9 August 1958, 7."
    columns = {
        "metadata:source": "Source: Files of J. Roe, 783A.00/6–2058. Secret. Repeated to Cairo.",
        "metadata:Volume": "Volume XI",
        "metadata:document": "101",
    }
    assert footnote(message | columns | {"subject": "From Ann to Tom"}, guess_citing(list(columns))) == (
        "From Ann to Tom, 9 August 1958, Files of J. Roe, 783A.00/6–2058, Volume XI, document 101."
    )


def test_the_parts_of_a_timeline_add_up_and_a_part_can_be_fitted(results, store):
    whole, boxes = results.table("events"), results.messages.category("metadata:box").categories
    parts = [pd.DataFrame(Narrowing("metadata:box", (box,)).events(Workbench(results))) for box in boxes]
    assert sum(part["strength"] for part in parts).to_numpy() == pytest.approx(whole["strength"].to_numpy())
    spring = Narrowing("metadata:box", ("1", "2"), "1908-03", "1908-05")
    part = store.add_part(results.run, spring.chosen(Workbench(results)), "spring")
    fit_saved(part)
    messages = Results(part).messages
    assert set(messages.category("metadata:box")) == {"1", "2"}
    assert len(messages.days) + len(messages.left_out()) == len(results.messages.days)


def repacked(run, change):
    pack_run(run, packed := io.BytesIO())
    with zipfile.ZipFile(packed) as source, zipfile.ZipFile(changed := io.BytesIO(), "w") as target:
        for name, content in ({name: source.read(name) for name in source.namelist()} | change).items():
            target.writestr(name, content)
    return changed


def test_a_packed_run_opens_whole_and_brings_nothing_else(results, store):
    write(results, lambda book: book.event(2, None), note="Mine")
    copy = store.add_packed("a.zip", repacked(results.run, {"../outside.json": "{}", "read/code.py": ""}))
    for name in ("events", "hierarchy", "progress"):
        assert exported_table(Workbench(Results(copy)), name).equals(exported_table(Workbench(results), name))
    assert [path for path in store.folder.parent.rglob("*") if path.name in ("outside.json", "code.py")] == []


@pytest.mark.parametrize("array", [np.array([10**9] * 9), np.array([{"a": 1}]), None])
def test_an_unsound_run_is_refused_and_leaves_nothing(results, store, array):
    if array is None:
        array = np.load(results.run.stage("corpus") / "counts.indices.npy") + 10**6
    np.save(content := io.BytesIO(), array)
    with pytest.raises(engine.InputError, match=r"a\.zip is not a saved run"):
        store.add_packed("a.zip", repacked(results.run, {"corpus/counts.indices.npy": content.getvalue()}))
    assert [path.name for path in store.folder.iterdir()] == ["small"]

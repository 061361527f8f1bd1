from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pytest

import engine
from dashboard.report import document
from dashboard.report.document import report_html
from engine.archive.reading import read_archive
from engine.jobs.pipeline import fit_saved
from engine.workbench import Workbench
from engine.workbench.events.known_events import known_events, save_known_events
from engine.workbench.exports.tables import exported_files, exported_table
from tests.noting import episode_about, noted, on_episode, on_message, write

QUICK = engine.Settings(hierarchy=False, max_iter=3)


def refit(store, run, **changes):
    fit_saved(new := store.add(run, replace(run.settings, hierarchy=False, **changes)))
    return new


def test_notes_show_in_the_exports_and_in_a_refit(results, store):
    run, message = results.run, results.messages.ids[3]
    write(run, on_episode("strike"), name="The strike", note="=see me")
    write(run, lambda bench: bench.notebook.hidings(2, None)["interval"], hidden=True)
    write(run, on_message(message), starred=True, note="One\nER  - <b>")
    write(run, lambda bench: bench.notebook.topic("general", 1, ["a"]), name="Roads")
    write(run, lambda bench: bench.notebook.sender("Ulvay District Office"), note="Remote")
    files = exported_files(bench := Workbench(results))
    assert b"The strike,'=see me,False" in files["episodes.csv"]
    assert [event.interval for event in bench.events if event.hidden] == [2]
    assert bench.topics[1].name == "Roads"
    assert b"N1  - <p>One</p><p>ER - &lt;b&gt;</p>\r\nER  - \r\n" in files["starred.ris"]

    monthly = Workbench.open(refit(store, run, interval="month", seed=1))
    assert [episode for episode in monthly.episodes.values() if episode.name] == [episode_about(monthly, "strike")]
    assert monthly.notebook.messages()["id"].tolist() == [message]
    assert monthly.senders["Ulvay District Office"].note == "Remote"
    # A week is not its month, and this topic 1 is another topic. Both notes stay in sight.
    assert not any(event.hidden for event in monthly.events)
    assert {topic.name for topic in monthly.topics.values()} == {""}
    apart = exported_table(monthly, "notes").query("not placed")
    assert apart[["about", "name", "hidden"]].to_numpy().tolist() == [["1908-01-20", "", True], ["a", "Roads", False]]


def test_all_runs_of_an_archive_share_one_notebook_that_outlives_any_of_them(results, store, small):
    second = refit(store, results.run, seed=1)
    stranger = store.add(read_archive(small.assign(text="Another " + small["text"]), QUICK), QUICK)
    write(results.run, on_episode("strike"), name="The strike")
    save_known_events(Workbench(results), pd.DataFrame({"day": [696_585], "precision": "day", "label": "Mine"}))
    store.delete("small")
    bench = Workbench.open(second)
    assert episode_about(bench, "strike").name == "The strike"
    assert [event.label for event in known_events(bench)] == ["Mine"]
    assert not stranger.reader_files.exists()


def test_a_general_topic_that_comes_out_again_keeps_its_name(results, store):
    terms = Workbench(results).topics[2].terms
    write(results.run, lambda bench: bench.notebook.topic("general", 2, terms), name="Roads")
    again = Workbench.open(refit(store, results.run, tau=3))
    assert [set(topic.terms) >= set(terms[:3]) for topic in again.topics.values() if topic.name] == [True]


def test_a_name_is_the_same_on_the_spike_the_story_and_the_episode(results):
    first = Workbench(results).stories_of(episode_about(Workbench(results), "corisande").episode)[0]
    write(results.run, lambda bench: bench.notebook.event(first.interval, None), name="The wreck")
    bench = Workbench(results)
    stories = bench.stories_of(first.episode)
    assert len(stories) > 1
    assert {bench.notebook.event(story.interval, story.story).entry["name"] for story in stories} == {"The wreck"}
    assert {thing.name for thing in [*stories, bench.episodes[first.episode], bench.events[first.interval]]} == {
        "The wreck"
    }


@pytest.mark.parametrize("kind", ["story", "episode"])
def test_hiding_a_weak_week_leaves_its_episode_and_hiding_the_episode_hides_its_weeks(results, kind):
    episode = episode_about(Workbench(results), "corisande")
    weak = min(Workbench(results).stories_of(episode.episode), key=lambda story: story.strength)
    write(results.run, lambda bench: bench.notebook.hidings(weak.interval, weak.story)[kind], hidden=True)
    bench, whole = Workbench(results), kind == "episode"
    assert bench.stories[weak.story].hidden
    assert {bench.episodes[episode.episode].hidden, bench.stories[episode.story].hidden} == {whole}
    assert bench.events[episode.interval].hidden == whole
    assert bench.notebook.hidings(episode.interval, episode.story)["episode"].entry.get("hidden", False) == whole


def test_notes_on_two_episodes_that_another_fit_joins_are_edited_apart(results):
    stories = Workbench(results).stories_of(episode_about(Workbench(results), "corisande").episode)
    for name, story in zip("AB", stories, strict=False):
        slot = Workbench(results).notebook.hidings(story.interval, story.story)["story"]
        slot._replace(kind="episode").save(results.run, "name", name)
    first, _ = on_episode("corisande")(Workbench(results)).written_parts()
    first.save(results.run, "name", "C")
    assert episode_about(Workbench(results), "corisande").name == "B / C"


def test_a_note_on_a_quiet_episode_finds_it_again_by_its_sender_dates_and_terms(results, store):
    write(results.run, lambda bench: bench.notebook.quiet_episode(1), name="A lead", note="Follow it up")
    write(results.run, lambda bench: bench.notebook.quiet_episode(2), hidden=True)
    before = exported_table(Workbench(results), "quiet_episodes")
    assert before.query("name != '' or hidden")["note"].tolist() == ["Follow it up", ""]

    same = store.add(results.run, replace(results.settings, seed=1, hierarchy=False))
    others = ~results.messages.category("author").isin([before["sender"][0]])
    without = store.add_part(results.run, others, "the others")
    for run, expected in ((same, [before["sender"][0]]), (without, [])):
        fit_saved(run)
        bench = Workbench.open(run)
        assert [quiet.sender for quiet in bench.quiet_episodes.values() if quiet.name == "A lead"] == expected
        assert b"Follow it up" in report_html(bench)


def test_the_report_says_how_many_episodes_it_stops_at(results, monkeypatch):
    monkeypatch.setattr(document, "_EPISODES", 1)
    report = " ".join(report_html(bench := Workbench(results)).decode().split())
    assert len(bench.standing_episodes) > report.count('<section id="event-') == 1
    assert f"Of the {len(bench.standing_episodes)} episodes above it, up to 1 that are not hidden are listed" in report


def test_two_tabs_do_not_erase_each_other(results):
    tabs, ids = [Workbench(results) for _ in range(2)], results.messages.ids[:40]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda n: on_message(ids[n])(tabs[n % 2]).save(results.run, "starred", True), range(40)))
    for tab, words in zip(tabs, ("Mine", "Theirs"), strict=True):
        on_message(ids[0])(tab).save(results.run, "note", words)
    messages = Workbench(results).notebook.messages()
    assert (len(messages), set(messages["note"][0].split("\n\n"))) == (40, {"Mine", "Theirs"})
    write(results.run, on_message(ids[0]), note="", starred=False)
    assert len(Workbench(results).notebook.messages()) == 39


@pytest.fixture
def letters(small):
    return small.iloc[::3].drop(columns="id").reset_index(drop=True)


CHANGES = {
    "a row is inserted": lambda table: pd.concat([table.tail(1).assign(text="A new letter"), table]),
    "the rows are reversed": lambda table: table.iloc[::-1],
    "a word is corrected": lambda table: table.iloc[1:].assign(
        text=table["text"].str.replace(r"^\w+", "New", regex=True)
    ),
    "the senders are renamed": lambda table: table.assign(author=table["author"].str.upper()),
    "nothing changes": lambda table: table,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_note_stays_on_its_letter_when_a_file_without_ids_is_edited(capsule, letters, store, tmp_path, change):
    out, name = store.folder / "run", "letters.csv" if change == "the senders are renamed" else "renamed.csv"
    letters.to_csv(tmp_path / "letters.csv", index=False)
    capsule("fit", tmp_path / "letters.csv", "--out", out, "--no-hierarchy", "--max-iter", 1)
    write(store.open("run"), on_message("letters.csv:10"), note="Mine")
    for file in ("letters.csv", name):
        CHANGES[change](letters).to_csv(tmp_path / file, index=False)
        assert (
            capsule("fit", tmp_path / file, "--out", out, "--no-hierarchy", "--max-iter", 1, "--overwrite").returncode
            == 0
        )
        (message_id,) = engine.Run(out).table("starred")["id"]
        assert engine.Run(out).messages(message_id)["text"][0][-60:] == letters["text"][8][-60:]


def test_a_corrected_file_that_is_uploaded_again_joins_its_notebook(letters, store, tmp_path):
    runs = []
    for name, table in (("a.csv", letters), ("b.csv", letters.iloc[3:]), ("c.csv", letters.iloc[9:])):
        table.to_csv(tmp_path / name, index=False)
        runs.append(store.add(read_archive(tmp_path / name, QUICK), QUICK))
        fit_saved(runs[-1])
    write(runs[0], on_message("a.csv:10"), note="Mine")
    assert [noted(run) for run in runs] == [{"a.csv:10": "Mine"}, {"b.csv:7": "Mine"}, {}]
    (apart,) = exported_table(Workbench.open(runs[2]), "notes").itertuples()
    assert (apart.note, apart.placed, letters["subject"][8] in apart.about) == ("Mine", False, True)


def test_a_note_does_not_cross_to_another_sheet(capsule, letters, store, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for sheet, table in (("Out", letters.iloc[::2]), ("In", letters.iloc[1::2])):
            table.assign(id=range(1, len(table) + 1)).to_excel(book, sheet_name=sheet, index=False)
    runs = []
    for settings in (replace(QUICK, sheet="Out"), replace(QUICK, sheet="In"), replace(QUICK, sheet="Out")):
        runs.append(store.add(read_archive(tmp_path / "book.xlsx", settings), settings))
        fit_saved(runs[-1])
        if len(runs) == 1:
            write(runs[0], on_message("3"), note="Mine")
    assert [noted(run) for run in runs] == [{"3": "Mine"}, {}, {"3": "Mine"}]

    other_sheet = [tmp_path / "book.xlsx", "--sheet", "In", "--no-hierarchy", "--max-iter", 1]
    assert capsule("fit", *other_sheet, "--out", runs[0].path, "--overwrite").returncode == 0
    assert engine.Run(runs[0].path).table("notes")[["note", "placed"]].to_numpy().tolist() == [["Mine", False]]

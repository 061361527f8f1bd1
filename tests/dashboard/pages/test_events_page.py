"""The Events page and the reader, without a browser."""

import re
import shutil
from dataclasses import replace

import pytest

from dashboard.components.messages import _title_and_passage
from engine.archive import File, read_chronology
from engine.jobs import RunStore
from engine.workbench import CHANCE, Workbench
from engine.workbench.events.known_events import known_events, save_known_events, unlisted_episodes, verdicts_on
from engine.workbench.events.storylines import join, messages_in, storyline_of
from engine.workbench.messages.reading import marks_of_words
from sample_data import EVENTS
from tests.dashboard.rendering import Page
from tests.noting import episode_about


@pytest.fixture
def home(sample_home, tmp_path):
    shutil.copytree(RunStore(sample_home).runs()[0].path, tmp_path / "runs" / "sample")
    return tmp_path


@pytest.fixture
def bench(home):
    return Workbench.open(RunStore(home).open("sample"))


def title(page):
    return re.search("<h2[^>]*>(.*?)</h2>", page.markup)[1]


def button(page, label):
    return next(button for button in page.app.button if button.label == label)


def line_about(bench, term):
    return storyline_of(bench, episode_about(bench, term).episode)


@pytest.mark.parametrize("address", [{}, {"interval": 60}, {"storyline": 1}, {"list": "quiet"}], ids=str)
def test_the_reader_meets_no_story_and_no_step(home, address):
    page = Page(home, "events", **address)
    ours = re.sub("Step|“.*?”", "", page.text)  # a decay, and the archive's own words
    assert re.findall(r"(?i)\b(?:story|stories|steps?)\b", ours) == []


def test_a_storys_address_opens_it_and_every_other_of_its_episode_and_its_week_can_be_reached(home, bench):
    episode = max(bench.episodes, key=lambda number: len(bench.stories_of(number)))
    wanted = {story.story for story in bench.stories_of(episode)}
    reached = {min(wanted)}
    for number in sorted(wanted):
        page = Page(home, "events", story=number)
        assert f"{bench.stories[number].messages} message" in page.text
        offered = {target.get("story") for _, target in page.links}
        assert {story.story for story in bench.stories_in(bench.stories[number].interval)} <= offered
        reached |= offered
    assert len(wanted) > 1
    assert wanted <= reached


def test_the_ranked_list_says_how_long_it_is_and_turns_to_the_episode_that_is_open(home, bench):
    page = Page(home, "events")
    assert len(bench.episodes) > 25
    assert f"{len(bench.episodes)} episodes" in page.text
    page.follow({"lines": 2})
    assert '<span class="number">26</span>' in page.markup
    last = bench.episodes[len(bench.episodes)]
    page.open("events", story=last.story)
    assert f'aria-current="true"><span class="number">{last.episode}</span>' in page.markup


@pytest.mark.parametrize("view", [{}, {"view": "days"}, {"view": "breakdown"}, {"within": "nonesuch"}], ids=str)
def test_a_headline_opens_its_message_among_the_episodes_whichever_tab_is_open(home, bench, view):
    page = Page(home, "events", **view)
    page.follow(next(target for text, target in page.links if text.startswith("“")))
    assert 'class="letter"' in page.markup
    assert f"of the {bench.stories[bench.episodes[1].story].messages} in this list" in page.text


def test_next_keeps_to_the_storyline_from_any_of_its_links(home, bench):
    line = line_about(bench, "cholera")
    ids = [message.id for message in bench.messages(messages_in(bench, line).positions.tolist())]
    page = Page(home, "events", storyline=line.storyline)
    linked = {target["message"] for _, target in page.links if "message" in target}
    assert len(linked) > len(line.stories)
    for message in sorted(linked - {ids[-1]}):
        page.follow({"message": message})
        button(page, "Next").click()
        assert page.run().parameters["message"] == ids[ids.index(message) + 1]
    assert button(page.follow({"message": ids[-1]}), "Next").disabled


def test_a_storylines_old_address_shows_what_it_became(home, bench):
    lines = line_about(bench, "cholera"), line_about(bench, "strike")
    join(bench, *lines)
    for line in lines:
        page = Page(home, "events", storyline=line.storyline)
        assert f"{sum(len(line.episodes) for line in lines)} episodes" in page.text
        assert page.markup.count('class="headline"') >= sum(len(line.stories) for line in lines)


def test_a_storyline_that_is_out_of_view_is_not_passed_off_as_another(home, bench):
    page = Page(home, "events", storyline=line_about(bench, "cholera").storyline, to="1908-06")
    assert "What was open is hidden, or has no message here" in page.text
    assert "A storyline ·" not in page.text


def test_known_events_lead_to_their_own_dates_within_the_narrowing(home, bench):
    save_known_events(bench, read_chronology(File(EVENTS.name, EVENTS.read_bytes())).events)
    kept = {
        "run": "sample",
        "list": "known",
        "by": "author",
        "is": "Ulvay District Office",
        "from": "1908",
        "to": "1909",
    }
    page = Page(home, "events", **kept)
    targets = [
        target for text, target in page.links if target.get("interval") and ("found" in text or "mentioned" in text)
    ]
    assert len(targets) > 3
    assert [target["interval"] for target in targets] == [
        event.interval for event in known_events(Workbench.open(bench.run)) if event.date < "1910"
    ]
    for target in targets[:4]:
        assert page.follow(target).parameters == kept | {"interval": str(target["interval"])}
        assert "Only sender Ulvay District Office, from 1908 to 1909" in page.text


def test_a_bar_above_the_line_never_says_that_it_could_be_chance(home, bench):
    """As in a run whose spike is above the line, but divided among stories that are not."""
    number = bench.episodes[1].story
    bench.stories[number] = replace(bench.stories[number], stands_out=False, grade=CHANCE)
    page = Page(home, "events", story=number)
    heading = re.search('class="titled".*', page.markup)[0]
    assert "strength" in heading
    assert "could be chance" not in heading


def test_a_chronology_lists_the_strong_episodes_that_it_lacks(home, bench):
    save_known_events(bench, read_chronology(File("known.csv", b"date,label\n1908-09-22,The dock strike")).events)
    bench = Workbench.open(bench.run)
    unlisted = {episode.episode for episode in unlisted_episodes(bench, verdicts_on(bench, known_events(bench)))}
    assert episode_about(bench, "cholera").episode in unlisted
    assert episode_about(bench, "strike").episode not in unlisted
    assert "not in your list" in Page(home, "events", list="known").text


def test_a_message_with_neither_title_nor_text_is_opened_by_its_date_and_says_where_it_is_from(bench):
    message = replace(bench.messages([0])[0], subject="", text="", file="letters.csv", row=12)
    title, passage = _title_and_passage(message, marks_of_words(bench, {}))
    assert (title, passage.striptags()) == ("", "No text (letters.csv, row 12)")

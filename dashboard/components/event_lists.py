"""The ranked list and the quiet episodes."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.selection import Selection, select
from dashboard.markup import Target, badge, joined, link, tag
from dashboard.wording import GRADE_LABELS, period_title, plural, span, title_of
from engine.analysis.events.grades import CHANCE, FAIR, FIRM, ORDINARY
from engine.jobs.store import RunStore
from engine.jobs.trust import TRUST_FITS
from engine.runs.results import Results
from engine.workbench.notebook import Notebook

_MOST_LISTED = 100
_LISTED_BELOW_CHANCE = 15


def listed_episodes(episodes: pd.DataFrame) -> pd.DataFrame:
    shown = episodes[~episodes["hidden"]]
    return shown.head(min(_MOST_LISTED, int(shown["stands_out"].sum()) + _LISTED_BELOW_CHANCE))


def open_episode(results: Results, selection: Selection) -> int | None:
    stories = results.table("stories")
    inside = (
        stories["interval"] == selection.intervals[0]
        if selection.story is None
        else stories["story"] == selection.story
    )
    return None if selection.quiet else next(iter(stories["episode"][inside]), None)


def show_ranked(store: RunStore, results: Results, episodes: pd.DataFrame, selection: Selection) -> None:
    if episodes.empty:
        st.caption("No two messages of one interval share unusual words. Try a longer interval, or more messages.")
        return
    lines = _episode_lines(results, listed_episodes(episodes), open_episode(results, selection))
    widgets.choices("ranked", lines)
    _point_to_hidden(episodes)
    if episodes["stands_out"].any() and not results.run.has("trust"):
        explanation = f"Fits the model {TRUST_FITS - 1} more times from other random starts, and counts what holds."
        widgets.job_button(store, results.run, "trust", "Check with other seeds", explanation)


def show_by_eventness(results: Results, events: pd.DataFrame, selection: Selection) -> None:
    widgets.choices("ranked", _interval_lines(results, events[~events["hidden"]], selection))


def show_quiet(book: Notebook, selection: Selection) -> None:
    results, every = book.results, book.quiet_episodes()
    quiet = every[~every["hidden"]]
    st.caption("Leads to follow: matters that were unusual for one sender over some months, but made no spike.")
    if results.summary["senders"] and len(quiet):
        senders = sorted(quiet["sender"].unique())
        sender = st.selectbox("Sender", senders, None, placeholder="Any sender", label_visibility="collapsed")
        quiet = quiet if sender is None else quiet[quiet["sender"] == sender]
    if quiet.empty:
        st.caption("None was found.")
    widgets.choices(
        "quiet", (quiet_line(results, e, {}, selection.quiet) for e in quiet.head(_MOST_LISTED).itertuples())
    )
    _point_to_hidden(every)


def _point_to_hidden(episodes: pd.DataFrame) -> None:
    if hidden := int(episodes["hidden"].sum()):
        widgets.linked("hidden", link({"page": "notebook"}, f"{hidden} hidden: see the Notebook"))


def quiet_line(results: Results, episode: Any, page: Target, chosen: int | None = None) -> Markup:
    details = [
        episode.sender if results.summary["senders"] else "",
        span(episode.start, episode.end, results.settings.interval),
    ]
    return widgets.choice(
        {**select(quiet=episode.episode), **page},
        episode.episode,
        title_of(episode, 4),
        joined(" ", [joined(" · ", [*details, plural(episode.messages, "message")]), chance_badge(episode)]),
        current=episode.episode == chosen,
    )


def episode_line(results: Results, episode: Any, *, current: bool = False) -> Markup:
    details = [span(episode.start, episode.end, results.settings.interval), plural(episode.messages, "message")]
    # The list's divider speaks for those that do not stand out.
    graded = grade_badge(episode.grade) if episode.stands_out else None
    badges = [graded, rests_on_badge(episode.rests_on), trust_badge(episode)]
    return widgets.choice(
        select(story=episode.story),
        episode.episode,
        title_of(episode, 4),
        joined(" ", [joined(" · ", details), *badges]),
        current=current,
    )


def grade_badge(grade: str) -> Markup | None:
    return badge(GRADE_LABELS[grade], "good" if grade in (FIRM, FAIR) else "caution") if grade else None


def chance_badge(quiet_episode: Any) -> Markup:
    if pd.isna(quiet_episode.stands_out):
        return badge("not tested against chance")
    return badge("beats chance", "good") if quiet_episode.stands_out else badge(GRADE_LABELS[CHANCE])


def rests_on_badge(rests_on: str) -> Markup | None:
    return badge(f"rests on {rests_on}") if rests_on else None


def trust_badge(episode: Any) -> Markup | None:
    if pd.isna(episode.holds):
        return None
    return badge(
        f"holds in {episode.holds} of {episode.fits} fits", "good" if episode.holds == episode.fits else "caution"
    )


def _episode_lines(results: Results, episodes: pd.DataFrame, current: int | None) -> Iterator[Markup]:
    standing = int(episodes["stands_out"].sum())
    for place, episode in enumerate(episodes.itertuples()):
        if place == standing:
            said = f"An ordinary {results.settings.interval or 'interval'} has" if episode.grade == ORDINARY else ""
            yield tag("div", f"{said or 'Chance alone could give'} a spike as high as these:", css="divider faint")
        yield episode_line(results, episode, current=episode.episode == current)


def _interval_lines(results: Results, events: pd.DataFrame, selection: Selection) -> Iterator[Markup]:
    for rank, event in enumerate(events.nlargest(_MOST_LISTED // 2, "eventness").itertuples(), 1):
        details = joined(
            " · ", [period_title(event.start, results.settings.interval), plural(event.messages, "message")]
        )
        yield widgets.choice(
            select(interval=event.interval),
            rank,
            title_of(event, 4),
            joined(" ", [details, rests_on_badge(event.rests_on)]),
            current=event.interval == selection.intervals[0],
        )

"""The ranked list and the quiet episodes."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.selection import Selection, select
from dashboard.components.storyline_panel import dates_of
from dashboard.markup import badge, joined, link, quoted, tag
from dashboard.state.parameters import Target
from dashboard.wording import GRADE_LABELS, period_title, plural, span, title_of
from engine.jobs import TRUST_FITS, RunStore
from engine.runs.schema import Described, Episode, QuietEpisode
from engine.workbench import CHANCE, FAIR, FIRM, ORDINARY, Workbench
from engine.workbench.events import timeline
from engine.workbench.events.headlines import Headline, headlines_of
from engine.workbench.events.storylines import Storyline
from engine.workbench.messages import rankings

_MOST_LISTED, _MOST_HEADLINES = 100, 40
_LISTED_BELOW_CHANCE = 15


def listed_episodes(bench: Workbench) -> list[Episode]:
    shown = [episode for episode in bench.episodes.values() if episode.messages and not episode.hidden]
    return shown[: min(_MOST_LISTED, sum(episode.stands_out for episode in shown) + _LISTED_BELOW_CHANCE)]


def open_episode(bench: Workbench, selection: Selection) -> int | None:
    if selection.story is not None:
        return bench.stories[selection.story].episode
    inside = bench.stories_in(selection.intervals[0])
    return inside[0].episode if inside and not (selection.quiet or selection.storyline) else None


def show_ranked(store: RunStore, bench: Workbench, selection: Selection) -> None:
    if not (episodes := listed_episodes(bench)):
        st.caption("No two messages of one interval share unusual words. Try a longer interval, or more messages.")
    widgets.choices("ranked", _episode_lines(bench, episodes, open_episode(bench, selection)))
    _point_to_hidden(bench.episodes.values())
    if apart := sum(place is None and "days" in slot.about for place, slot in bench.notebook.everything()):
        said = f"Your notes on {plural(apart, 'event')} that this fit lacks are in the Notebook"
        widgets.linked("apart", link({"page": "notebook"}, said))
    if any(episode.stands_out for episode in episodes) and not bench.run.has("trust"):
        explanation = f"Fits the model {TRUST_FITS - 1} more times from other random starts, and counts what holds."
        widgets.job_button(store, bench.run, "trust", "Check with other seeds", explanation)


def show_by_eventness(bench: Workbench, selection: Selection) -> None:
    lines = []
    for rank, event in enumerate(timeline.ranked(bench.shown_events, "eventness")[: _MOST_LISTED // 2], 1):
        count = plural(len(rankings.messages_of(bench, event)), "message")
        facts = f"{period_title(event.start, bench.interval)} · {count}"
        details, current = (
            joined(" ", [facts, rests_on_badge(event.rests_on)]),
            event.interval == selection.intervals[0],
        )
        lines.append(
            widgets.choice(select(interval=event.interval), rank, title_of(event, 4), details, current=current)
        )
    widgets.choices("ranked", lines)


def show_storylines(bench: Workbench, storylines: Mapping[int, Storyline], selection: Selection) -> None:
    listed = [line for line in storylines.values() if line.name or (len(line.stories) > 1 and line.peak.stands_out)]
    if not listed:
        st.caption("No matter that stands out comes back in a later interval.")
    lines = (
        widgets.choice(
            select(storyline=line.storyline),
            rank,
            title_of(line, 4),
            f"{dates_of(bench, line)} · {plural(len(line.stories), 'step')}",
            current=line.storyline == selection.storyline,
        )
        for rank, line in enumerate(listed[:_MOST_LISTED], 1)
    )
    widgets.choices("storylines", lines)


def show_quiet(bench: Workbench, selection: Selection) -> None:
    quiet = [episode for episode in bench.quiet_episodes.values() if episode.messages and not episode.hidden]
    st.caption("Leads to follow: matters that were unusual for one sender over some months, but made no spike.")
    if bench.senders and quiet:
        senders = sorted({episode.sender for episode in quiet})
        sender = st.selectbox(
            "Sender", senders, None, key="quiet-sender", placeholder="Any sender", label_visibility="collapsed"
        )
        quiet = [episode for episode in quiet if sender in (None, episode.sender)]
    if not quiet:
        st.caption("None was found.")
    widgets.choices("quiet", (quiet_line(bench, episode, {}, selection.quiet) for episode in quiet[:_MOST_LISTED]))
    _point_to_hidden(bench.quiet_episodes.values())


def _point_to_hidden(things: Iterable[Described]) -> None:
    if hidden := sum(thing.hidden for thing in things):
        widgets.linked("hidden", link({"page": "notebook"}, f"{hidden} hidden: see the Notebook"))


def quiet_line(bench: Workbench, episode: QuietEpisode, page: Target, chosen: int | None = None) -> Markup:
    details = [episode.sender if bench.senders else "", span(episode.start, episode.end, bench.interval)]
    return widgets.choice(
        {**select(quiet=episode.episode), **page},
        episode.episode,
        joined(" ", [title_of(episode, 4), chance_badge(episode)]),
        joined(" · ", [*details, plural(episode.messages, "message")]),
        current=episode.episode == chosen,
    )


def episode_line(
    bench: Workbench, episode: Episode, headline: Headline | None = None, *, current: bool = False
) -> Markup:
    """A click opens its peak, so the count is the peak's."""
    count = plural(opened := bench.stories[episode.story].messages, "message")
    facts = [
        span(episode.start, episode.end, bench.interval),
        count if opened == episode.messages else f"{count} at its peak",
    ]
    # The list's divider speaks for those that do not stand out, unless narrowing has mixed them in.
    graded = grade_badge(episode.grade) if episode.stands_out or headline else None
    details = joined(" ", [" · ".join(facts), rests_on_badge(episode.rests_on), trust_badge(episode)])
    title = joined(" ", [title_of(episode, 4), graded, headline and tag("div", quoted(headline), css="quotation")])
    return widgets.choice(select(story=episode.story), episode.episode, title, details, current=current)


def grade_badge(grade: str) -> Markup | None:
    return badge(GRADE_LABELS[grade], "good" if grade in (FIRM, FAIR) else "caution") if grade else None


def chance_badge(quiet_episode: QuietEpisode) -> Markup:
    if quiet_episode.stands_out is None:
        return badge("not tested against chance")
    return badge("beats chance", "good") if quiet_episode.stands_out else badge(GRADE_LABELS[CHANCE])


def rests_on_badge(rests_on: str) -> Markup | None:
    return badge(f"rests on {rests_on}") if rests_on else None


def trust_badge(episode: Episode) -> Markup | None:
    if episode.holds is None:
        return None
    return badge(
        f"holds in {episode.holds} of {episode.fits} fits", "good" if episode.holds == episode.fits else "caution"
    )


def _episode_lines(bench: Workbench, episodes: list[Episode], current: int | None) -> Iterator[Markup]:
    # Narrowed to some senders, the list is by their share, and those that stand out need not come first.
    divide = max((place for place, episode in enumerate(episodes, 1) if episode.stands_out), default=0)
    headlines = headlines_of(bench, episodes[: min(divide, _MOST_HEADLINES)])
    for place, (episode, headline) in enumerate(zip_longest(episodes, headlines)):
        if place == divide:
            said = f"An ordinary {bench.interval or 'interval'} has" if episode.grade == ORDINARY else ""
            yield tag("div", f"{said or 'Chance alone could give'} a spike as high as these:", css="divider faint")
        yield episode_line(bench, episode, headline, current=episode.episode == current)

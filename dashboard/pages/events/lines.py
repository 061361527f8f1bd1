"""What the page's lists and its panel share: a page of lines, an episode's line, and the badges."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from markupsafe import Markup

from dashboard.components import controls, widgets
from dashboard.markup import badge, joined, quoted, tag
from dashboard.pages.events.selection import opening
from dashboard.state.views import EventsView
from dashboard.wording import GRADE_LABELS, plural, span, title_of
from engine.runs.schema import Burst, Episode
from engine.workbench import FAIR, FIRM, Workbench
from engine.workbench.chronology.rows import Row

Thing = TypeVar("Thing")
_PAGE = 25


def page_of(state: EventsView, things: Sequence[Thing], noun: str, current: object) -> tuple[dict[int, Thing], Markup]:
    """Give the open page's things by rank, and the line under them. At first it is the page with `current`."""
    place = next((place for place, thing in enumerate(things) if thing is current), 0)
    state = replace(state, lines=state.lines or 1 + place // _PAGE)
    places, paging = controls.paged(len(things), _PAGE, noun, state, "lines")
    return dict(enumerate(things[places], places.start + 1)), paging


def show_lines(lines: Sequence[Markup], paging: Markup) -> None:
    if lines:
        widgets.linked("list", tag("div", *lines, css="choices"), paging)


def episode_line(bench: Workbench, episode: Episode, headline: Row | None = None, *, current: bool = False) -> Markup:
    """A click opens its peak, so the count is the peak's."""
    at_peak = bench.stories[episode.story].messages
    count = plural(at_peak, "message") + ("" if at_peak == episode.messages else " at its peak")
    facts = f"{span(episode.start, episode.end, bench.interval)} · {count}"
    details = joined(" ", [facts, rests_on_badge(episode), trust_badge(episode)])
    # The list's divider speaks for those that do not stand out, unless narrowing has mixed them in.
    grade = grade_badge(bench, episode.grade) if episode.stands_out or headline else None
    quotation = headline and tag("div", quoted(headline), css="quotation")
    title = joined(" ", [title_of(episode, 4), grade, quotation])
    return widgets.choice(opening(episode), episode.episode, title, details, current=current)


def grade_badge(bench: Workbench, grade: str) -> Markup | None:
    if not grade or bench.summary["ending"] == "stopped":
        return None
    return badge(GRADE_LABELS[grade], "good" if grade in (FIRM, FAIR) else "caution")


def rests_on_badge(burst: Burst) -> Markup | None:
    return badge(f"rests on {burst.rests_on}") if burst.rests_on else None


def trust_badge(episode: Episode) -> Markup | None:
    if episode.holds is None:
        return None
    kind = "good" if episode.holds == episode.fits else "caution"
    return badge(f"holds in {episode.holds} of {episode.fits} fits", kind)

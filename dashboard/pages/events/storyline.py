"""A storyline's chronology, and the reader's changes to it."""

from collections.abc import Callable, Iterable, Mapping

import streamlit as st
from markupsafe import Markup

from dashboard.components import message_dialog, rows, widgets
from dashboard.components.noting import titled
from dashboard.markup import act, fact, joined, link, tag
from dashboard.pages.events.selection import opening
from dashboard.state.views import ChronologyView
from dashboard.wording import dates_of, plural, span, title_of
from engine.runs.schema import Episode
from engine.workbench import Workbench
from engine.workbench.chronology.rows import Row, by_date, storyline_chronology
from engine.workbench.events import storylines
from engine.workbench.events.storylines import Storyline


def show(bench: Workbench, line: Storyline) -> None:
    facts = f"A storyline · {dates_of(bench, line)} · {plural(len(line.episodes), 'episode')}"
    titled(bench, storylines.slot_of(bench, line), title_of(line, 3), facts)
    message_dialog.show(bench.run, storylines.messages_in(bench, line))

    def strike(quotation: str) -> None:
        storylines.strike(Workbench.open(bench.run), line, quotation)

    def removing(row: Row) -> Markup:
        return act("strike", row.quotation, label="Remove", title="Take it out of this storyline's chronology")

    steps = by_date(storyline_chronology(bench, line))
    longer = link(ChronologyView.link(storyline=line.storyline, q=None, rows=50), "A longer chronology, to download ›")
    widgets.linked(
        "chronology",
        fact("Episodes", *(link(opening(one), span(one.start, one.end, bench.interval)) for one in line.episodes)),
        tag("p", joined(" · ", [longer, rows.undo_link(storylines.last_change(bench, line))])),
        rows.suggested_table(bench, steps, removing),
        acts={**rows.acts(bench.run), "strike": strike},
    )
    expander = st.expander("Add or remove an episode, or join two storylines", key="arranging", on_change="rerun")
    if expander.open:
        with expander:
            _offer_changes(bench, line)


def _offer_changes(bench: Workbench, line: Storyline) -> None:
    """The address needs no change afterwards: a storyline's number leads to whatever it has become."""

    def described(episodes: Iterable[Episode]) -> dict[int, str]:
        return {one.episode: f"{span(one.start, one.end, bench.interval)}: {title_of(one, 3)}" for one in episodes}

    def distance(other: Storyline) -> int:
        return max(other.stories[0].interval - line.last_interval, line.stories[0].interval - other.last_interval, 0)

    every = storylines.storylines_of(bench)
    others = sorted((other for other in every.values() if other is not line), key=distance)
    if line.found_as:
        outside = described(episode for other in others for episode in other.episodes)
        _pick("Add an episode", outside, lambda episode: storylines.move_episode(bench, episode, line))
        whole = {
            other.storyline: f"{dates_of(bench, other)}: {title_of(other, 3)}" for other in others if other.found_as
        }
        _pick("Join another storyline", whole, lambda number: storylines.join(bench, line, every[number]))
    if len(line.episodes) > 1:
        _pick(
            "Remove an episode", described(line.episodes), lambda episode: storylines.move_episode(bench, episode, None)
        )


def _pick(label: str, options: Mapping[int, str], action: Callable[[int], None]) -> None:
    """Show a list that acts on a choice at once, and is then blank again."""
    labels = {number: f"{text} (no. {number})" for number, text in options.items()}
    st.selectbox(label, list(labels), None, labels.__getitem__, **widgets.showing(label, None, action))

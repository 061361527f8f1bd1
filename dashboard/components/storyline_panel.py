"""A storyline's chronology, and the reader's changes to it."""

from collections.abc import Callable, Mapping

import streamlit as st
from markupsafe import Markup

from dashboard.components import message_dialog, widgets
from dashboard.components.address import follow
from dashboard.components.noting import titled
from dashboard.components.selection import select
from dashboard.markup import joined, link, quoted, row, table, tag
from dashboard.wording import period, plural, span, title_of
from engine.runs.schema import Episode
from engine.workbench import Ranking, Workbench
from engine.workbench.events.storylines import (
    Step,
    Storyline,
    changed_episodes,
    chronology_of,
    join,
    move_episode,
    slot_of,
    undo_changes,
)

_MOST_OFFERED = 200


def show(bench: Workbench, storylines: Mapping[int, Storyline], number: int) -> None:
    line = storylines[number]
    steps = chronology_of(bench, line)
    facts = f"A storyline · {dates_of(bench, line)} · {plural(len(line.episodes), 'episode')}"
    titled(bench, slot_of(bench, line), title_of(line, 3), facts)
    message_dialog.show(bench.run, Ranking.unscored([step.first_message.position for step in steps]))
    phases = ["", *(step.phase for step in steps)]
    rows = (_step_row(bench, step, opens=step.phase != before) for step, before in zip(steps, phases, strict=False))
    widgets.linked("chronology", table(["Date", "What was written", "First message", ""], rows, "chronology"))
    _offer_changes(bench, storylines, line)


def dates_of(bench: Workbench, line: Storyline) -> str:
    return span(line.stories[0].start, bench.events[line.last_interval].start, bench.interval)


def _step_row(bench: Workbench, step: Step, *, opens: bool) -> Markup:
    story, first = step.story, step.first_message
    when = tag("span", period(story.start, bench.interval), css="whole")
    said = step.headline and link({"message": step.headline.message}, quoted(step.headline), css="headline")
    return row(
        joined("", [tag("div", tag("strong", step.phase)) if opens else None, when]),
        joined("", [said, tag("div", title_of(story, 4), css="faint")]),
        joined("", [link({"message": first.id}, first.author or first.id), tag("div", first.date, css="faint")]),
        link(select(story=story.story), plural(story.messages, "message"), css="link whole"),
    )


def _offer_changes(bench: Workbench, storylines: Mapping[int, Storyline], line: Storyline) -> None:
    def describe(episode: Episode) -> str:
        return f"{span(episode.start, episode.end, bench.interval)}: {title_of(episode, 3)}"

    def distance(other: Storyline) -> int:
        return max(other.stories[0].interval - line.last_interval, line.stories[0].interval - other.last_interval, 0)

    def joining(number: int) -> None:
        join(bench, line, storylines[number])
        follow(select(storyline=min(number, line.storyline)))

    def undo() -> None:
        undo_changes(bench, line)
        follow(select(storyline=line.storyline) if line.found_as else select(story=line.peak.story))

    with (
        expander := st.expander("Add or remove an episode, or join two storylines", key="arranging", on_change="rerun")
    ):
        if not expander.open:
            return
        others = sorted((other for other in storylines.values() if other is not line), key=distance)[:_MOST_OFFERED]
        if line.found_as:
            outside = {episode.episode: describe(episode) for other in others for episode in other.episodes}
            _pick("Add an episode", outside, lambda episode: move_episode(bench, episode, line))
            whole = {
                other.storyline: f"{dates_of(bench, other)}: {title_of(other, 3)}" for other in others if other.found_as
            }
            _pick("Join another storyline", whole, joining)
        if len(line.episodes) > 1:
            inside = {episode.episode: describe(episode) for episode in line.episodes}
            _pick("Remove an episode", inside, lambda episode: move_episode(bench, episode, None))
        if len(line.found_as) > 1 or changed_episodes(bench, line):
            st.button("Undo my changes to it", on_click=widgets.guarded(undo))


def _pick(label: str, options: Mapping[int, str], action: Callable[[int], None]) -> None:
    def picked() -> None:
        chosen, st.session_state[label] = st.session_state[label], None
        if chosen is not None:
            action(chosen)

    labels = {number: f"{text} (no. {number})" for number, text in options.items()}
    st.selectbox(label, list(labels), None, labels.__getitem__, key=label, on_change=widgets.guarded(picked))

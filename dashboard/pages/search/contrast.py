"""The Contrast page: how one group of messages differs from another. It needs no refit."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.charts.trends import trends_figure
from dashboard.components import controls, message_dialog, narrowing, widgets
from dashboard.components.links import topic_link
from dashboard.components.messages import list_messages
from dashboard.components.query_hints import hint_at_operators
from dashboard.components.visit import Visit
from dashboard.markup import row, table, tag, term_bar
from dashboard.state.parameters import Target
from dashboard.state.views import ContrastView, GroupA, Part
from dashboard.wording import column_label, dates_of, period_length, plural, title_of
from engine.workbench import Ranking, Workbench, series
from engine.workbench.events.storylines import main_storylines, storylines_of
from engine.workbench.messages import rankings
from engine.workbench.messages.reading import marks_of_words
from engine.workbench.search.contrast import Contrast, Group, group_of, group_of_storyline

_SHOWN_WORDS = 16
_SHOWN_TOPICS = 5
_FEWEST_FOR_CONFIDENCE = 10
_SURE_Z = 2


def show(visit: Visit, state: ContrastView) -> None:
    whole = visit.workbench()
    widgets.heading(state, whole.run)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        written = controls.text("Among the messages that match", state, "q", placeholder="Any search, or none")
        narrowing.ask(whole, state.part)
    part = narrowing.announce(visit, whole, state.part)
    bench = part.view(whole)
    scope = np.ones(whole.archive["messages"], bool) if bench.chosen is None else bench.chosen
    if written:
        hint_at_operators("q", bench.query(written))
        scope = group_of(bench, rankings.found_by(bench, bench.query(written)))
    left, right = st.columns(2, gap="large")
    with left:
        name_a, first = _ask_group(whole, state.a, "A")
    with right:
        name_b, second = _ask_group(whole, state.b, "B")
    if first is None:
        ways = "sender, any column, tag, period" if whole.groupings else "period"
        widgets.notice(f"Choose group A by {ways} or storyline. Group B is the rest, unless you choose it too.")
        return
    contrast = Contrast.of(bench, first & scope, (~first if second is None else second) & scope)
    names = [f"A: {name_a}", f"B: {name_b or 'all the others'}"]
    sides = contrast.messages()
    if empty := [name for name, side in zip(names, sides, strict=True) if not side]:
        widgets.notice(
            f"{empty[0]} has no message of its own here. Widen the search, the period or the group.", "warning"
        )
        return
    if contrast.shared:
        st.caption(f"{plural(contrast.shared, 'message')} that would be in both groups are left out.")
    if off := bench.off_timeline(np.flatnonzero(scope)):
        st.caption(f"In neither group: {plural(off, 'message')} off the timeline.")
    if min(map(len, sides)) < _FEWEST_FOR_CONFIDENCE:
        widgets.notice("One group has very few messages, so take its words as leads and read the passages.", "warning")
    words = contrast.words()
    _show_words(words, names, sides, state.word)
    if state.word:
        _show_passages(contrast, state, names)
    _show_topics_and_time(contrast, dict(zip(names, sides, strict=True)), words)


def _ask_group(bench: Workbench, group: GroupA, side: str) -> tuple[str, Group | None]:
    """Give the group's name and its messages, or None if nothing is chosen."""
    storylines = storylines_of(bench)
    part = narrowing.of(bench, group)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if part.column:
            # A label is Markdown and a placeholder is not, so the column's heading goes there.
            ask = "Choose" if side == "A" else "All the others, or choose"
            placeholder = f"{ask} by {column_label(part.column)}"
            controls.select_many(f"Group {side}", group, "is_", bench.values_of(part.column), placeholder=placeholder)
        ways = f"Other ways to choose {side}" if part.column else f"Choose group {side}"
        with st.popover(ways, key=f"group-{side.lower()}"), st.container(width=420):
            narrowing.ask_column("Column", bench.groupings, group, "by")
            narrowing.ask_period(group)
            labels = {"": "Any or none"}
            for line in main_storylines(storylines):
                labels[str(line.storyline)] = f"{title_of(line, 3)}, {dates_of(bench, line)}"
            number = controls.select("Storyline", group, "storyline", labels)
    if not number:
        return narrowing.describe(part), part.chosen(bench) if part else None
    line = storylines[int(number)]
    name = ", ".join(filter(None, [narrowing.describe(part), f"the storyline “{title_of(line, 2)}”"]))
    return name, part.chosen(bench) & group_of_storyline(bench, line)


def _show_words(words: pd.DataFrame, names: list[str], sides: list[Ranking], chosen: str) -> None:
    listed = words[words["z"] > 0], words[words["z"] < 0][::-1]
    for side, column, name, messages, own in zip("ab", st.columns(2, gap="large"), names, sides, listed, strict=True):
        buttons = []
        for word in own.head(_SHOWN_WORDS).itertuples():
            target = ContrastView.change(word=word.word, pa=None, pb=None)
            term = word.word if abs(word.z) >= _SURE_Z else tag("span", word.word, css="faint")
            share = abs(word.z) / words["z"].abs().max()
            buttons.append(term_bar(target, term, f"{word.a:,} : {word.b:,}", share, current=word.word == chosen))
        heading = tag("h2", name, " ", tag("span", plural(len(messages), "message"), css="faint"), dir="auto")
        with column:
            widgets.linked(f"words-{side}", heading, tag("div", *buttons, css=f"bars apart side-{side}"))
    st.caption(
        "The words that most surely set each apart, allowing for its size, with their messages in A and in B. "
        "A grey one could be chance. Click a word for its passages."
    )


def _show_passages(contrast: Contrast, state: ContrastView, names: list[str]) -> None:
    bench = contrast.bench
    word = state.word
    sides = contrast.messages_with(word)
    message_dialog.show(bench.run, *sides)
    for side, column, name, ranking in zip("ab", st.columns(2, gap="large"), names, sides, strict=True):
        with column, st.container(height=420 if len(ranking) > 2 else "content", border=False):
            widgets.text(tag("h3", f"“{word}” in {name}", dir="auto"))
            if ranking:
                list_messages(bench, ranking, marks_of_words(bench, {word.lower(): 1}), state, side)
            else:
                st.caption("None of these messages has it.")


def _show_topics_and_time(contrast: Contrast, sides: Mapping[str, Ranking], words: pd.DataFrame) -> None:
    bench = contrast.bench
    topics = contrast.topics()
    left, right = st.columns(2, gap="large")
    with left:
        rows = (
            row(topic_link(bench.topics[t.topic]), f"{t.a:.0%}", f"{t.b:.0%}")
            for t in topics.head(_SHOWN_TOPICS).itertuples()
        )
        widgets.linked("topics", table(["General topics that differ most", "Of A's words", "Of B's words"], rows))
        with st.container(horizontal=True):
            counts = words.rename(columns={"a": "messages_a", "b": "messages_b"})
            widgets.download("Download the words", counts, "contrast.csv")
            widgets.download("Download the topics", topics, "topics.csv")
    with right:
        trends = series.trends(bench, sides, shares=False)
        reading = f"Each point is {period_length(trends.periods)}. Click one to contrast the groups in it alone."

        def to_period(point: widgets.Point) -> Target:
            place = point["point_index"]
            return Part.change(from_=trends.periods.starts[place], to=trends.periods.ends[place])

        widgets.chart(trends_figure(bench, trends, "Messages", [], 280), "both", trends.table(), reading, to_period)

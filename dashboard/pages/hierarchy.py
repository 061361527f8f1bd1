"""The Hierarchy page: SPRITE's tree, and the parent or topic chosen from it."""

from collections.abc import Iterator

import streamlit as st
from markupsafe import Markup

from dashboard.charts.tree import lean_figure, tree_figure
from dashboard.components import hierarchy_fit, widgets
from dashboard.components.links import episode_links, sender_links, topic_link
from dashboard.components.messages import show_messages_of
from dashboard.components.noting import titled
from dashboard.components.topic_parts import show_share
from dashboard.components.visit import Visit, follow, number_in_url
from dashboard.markup import Target, fact, joined, link, tag, term_chips
from dashboard.wording import describe_hierarchy, headline, title_of
from engine.runs.schema import HierarchyTopic, Parent
from engine.workbench import Tree, Workbench, series
from engine.workbench.exports import exported_table

_WHY_BOTH = (
    "The Topics page shows what is left once events and senders' habits are set aside. This is a second model, SPRITE, "
    "which reads every word, crises included, and learns which themes are kin and which side favours each."
)
_SHOWN_TERMS = 15


def show(visit: Visit) -> None:
    bench = visit.workbench()
    widgets.heading("Hierarchy", bench.run)
    st.caption(_WHY_BOTH)
    if bench.run.job("hierarchy").status().active:
        hierarchy_fit.watch(bench.run)
        return
    hierarchy_fit.ask(visit, bench)
    if (tree := bench.tree) is None:
        return
    topic = tree.topics.get(number_in_url("topic", range(1, len(tree.topics) + 1)) or 0)
    parent = tree.parents[topic.parent if topic else number_in_url("parent", range(1, len(tree.parents) + 1)) or 1]

    box, poles = f"topic-{topic.topic}" if topic else f"parent-{parent.parent}", tree.summary["poles"]
    colours = f"colour is its lean, from {poles[0]} (blue) to {poles[1]} (orange)" if poles else "colour is its parent"
    reading = f"Click a topic or a parent. Area is its share of the words, and {colours}. "
    reading += describe_hierarchy(tree.summary, bench.summary["messages"])
    _clickable(bench, tree_figure(tree, box), "tree", box, reading)
    side, panel = st.columns([3, 7] if not poles else [4, 7], gap="medium")
    with side:
        if poles:
            words = (tag("strong", "Words of the side “", s.side, "”") + term_chips(s.terms[:12]) for s in tree.sides)
            widgets.linked("sides", *words)
            reading = "The longer a bar, the more one side favours the topic."
            _clickable(bench, lean_figure(tree, poles), "lean", box, reading)
        else:
            widgets.choices("branches", _branch_lines(tree, box))
    with panel:
        if topic:
            _show_topic(bench, tree, topic)
        else:
            _show_parent(tree, parent)


def _box(kind: str, number: object) -> Target:
    return {"topic": None, "parent": None, kind: int(str(number))}


def _clickable(bench: Workbench, figure: object, name: str, box: str, reading: str) -> None:
    key = f"{name}-{box}"  # each click draws the chart afresh, which undoes Plotly's zoom

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            kind, _, number = str(point.get("id") or f"topic-{point.get('customdata')}").partition("-")
            if kind in ("topic", "parent") and number.isdecimal():
                follow(_box(kind, number))

    table = exported_table(bench, "hierarchy")
    widgets.chart(figure, name, table, reading, drawing=key, on_select=clicked, selection_mode="points")


def _branch_lines(tree: Tree, box: str) -> Iterator[Markup]:
    for number, parent in tree.parents.items():
        title = tag("strong", headline(parent.terms, 4))
        yield widgets.choice(_box("parent", number), "", title, None, current=box == f"parent-{number}")
        yield from (_topic_line(topic, box) for topic in tree.children(parent))


def _topic_line(topic: HierarchyTopic, box: str = "") -> Markup:
    title = joined(" ", [title_of(topic, 5), tag("span", f"{topic.share:.1%}", css="faint")])
    return widgets.choice(_box("topic", topic.topic), topic.topic, title, None, current=box == f"topic-{topic.topic}")


def _show_parent(tree: Tree, parent: Parent) -> None:
    said = f"{parent.share:.1%} of all words. These are the words that it lends to all its topics:"
    widgets.linked(
        "branch",
        tag("h2", f"Parent: {headline(parent.terms, 3)}"),
        tag("p", said, css="faint"),
        term_chips(parent.terms[:_SHOWN_TERMS]),
        *map(_topic_line, tree.children(parent)),
    )
    show_share(series.branch_over_time(tree, tree.children(parent)))


def _show_topic(bench: Workbench, tree: Tree, topic: HierarchyTopic) -> None:
    slot = bench.notebook.topic(f"hierarchy-{tree.saved.number}", topic.topic, topic.terms)
    titled(bench, slot, f"Hierarchy topic {topic.topic}: {title_of(topic, 3)}", f"{topic.share:.1%} of all words")
    widgets.linked(
        "branch",
        term_chips(topic.terms[:_SHOWN_TERMS]),
        fact("Parent", link(_box("parent", topic.parent), headline(tree.parents[topic.parent].terms, 4))),
        sender_links(topic),
        fact("Nearest general topic", topic_link(bench.topics[topic.general_topic])),
        fact("Peaks in", *episode_links(bench, (bench.episodes[number] for number in topic.episodes))),
    )
    show_share(series.branch_over_time(tree, [topic]))
    show_messages_of(bench, topic)

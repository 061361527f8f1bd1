"""The Hierarchy page: SPRITE's tree, and the parent or topic chosen from it."""

from typing import Any

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.charts.tree import lean_figure, tree_figure
from dashboard.components import hierarchy_fit, widgets
from dashboard.components.links import episode_links, sender_links, topic_link
from dashboard.components.messages import show_messages, term_marks
from dashboard.components.noting import titled
from dashboard.components.topic_parts import show_share
from dashboard.components.visit import Visit, follow, number_in_url
from dashboard.markup import Target, fact, joined, link, tag, term_chips
from dashboard.wording import describe_hierarchy, headline, title_of
from engine.runs.saved_hierarchy import SavedHierarchy, latest_hierarchy
from engine.workbench.exports import promised_columns
from engine.workbench.notebook import Notebook

_WHY_BOTH = (
    "The Topics page shows what is left once events and senders' habits are set aside. This is a second model, SPRITE, "
    "which reads every word, crises included, and learns which themes are kin and which side favours each."
)
_SHOWN_TERMS = 15


def show(visit: Visit) -> None:
    book = visit.notebook()
    results = book.results
    widgets.heading("Hierarchy", results.run)
    st.caption(_WHY_BOTH)
    if results.run.job("hierarchy").status().active:
        hierarchy_fit.watch(results.run)
        return
    saved = latest_hierarchy(results.run)
    hierarchy_fit.ask(visit, results, saved)
    if saved is None:
        return
    topics = book.branches(saved.table("hierarchy"), saved.number)
    parents, poles = saved.table("parents"), saved.summary["poles"]
    topic = number_in_url("topic", range(1, len(topics) + 1))
    parent = topics["parent"].iloc[topic - 1] if topic else number_in_url("parent", range(1, len(parents) + 1)) or 1

    box = f"topic-{topic}" if topic else f"parent-{parent}"
    colours = f"colour is its lean, from {poles[0]} (blue) to {poles[1]} (orange)" if poles else "colour is its parent"
    reading = f"Click a topic or a parent. Area is its share of the words, and {colours}. "
    reading += describe_hierarchy(saved.summary, results.summary["messages"])
    _clickable(tree_figure(topics, parents, poles, box), "tree", box, topics, reading)
    side, panel = st.columns([3, 7] if not poles else [4, 7], gap="medium")
    with side:
        if poles:
            _show_sides(saved, topics, poles, box)
        else:
            widgets.choices("branches", _branch_lines(topics, parents, box))
    with panel:
        if topic:
            _show_topic(book, saved, topics.iloc[topic - 1], parents.iloc[parent - 1])
        else:
            _show_parent(saved, parents.iloc[parent - 1], topics[topics["parent"] == parent])


def _box(kind: str, number: object) -> Target:
    return {"topic": None, "parent": None, kind: int(str(number))}


def _clickable(figure: object, name: str, box: str, topics: pd.DataFrame, reading: str) -> None:
    key = f"{name}-{box}"  # each click draws the chart afresh, which undoes Plotly's zoom

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            kind, _, number = str(point.get("id") or f"topic-{point.get('customdata')}").partition("-")
            if kind in ("topic", "parent") and number.isdecimal():
                follow(_box(kind, number))

    widgets.chart(
        figure,
        name,
        promised_columns(topics, "hierarchy"),
        reading,
        drawing=key,
        on_select=clicked,
        selection_mode="points",
    )


def _branch_lines(topics: pd.DataFrame, parents: pd.DataFrame, box: str) -> list[Markup]:
    lines = []
    for parent in parents.itertuples():
        title = tag("strong", headline(parent.terms, 4))
        lines.append(
            widgets.choice(_box("parent", parent.parent), "", title, None, current=box == f"parent-{parent.parent}")
        )
        lines += [_topic_line(topic, box) for topic in topics[topics["parent"] == parent.parent].itertuples()]
    return lines


def _topic_line(topic: Any, box: str = "") -> Markup:
    title = joined(" ", [title_of(topic, 5), tag("span", f"{topic.share:.1%}", css="faint")])
    return widgets.choice(_box("topic", topic.topic), topic.topic, title, None, current=box == f"topic-{topic.topic}")


def _show_sides(saved: SavedHierarchy, topics: pd.DataFrame, poles: list[str], box: str) -> None:
    sides = saved.table("sides").itertuples()
    widgets.linked(
        "sides", *(tag("strong", "Words of the side “", s.side, "”") + term_chips(s.terms[:12]) for s in sides)
    )
    _clickable(
        lean_figure(topics, poles), "lean", box, topics, "The longer a bar, the more one side favours the topic."
    )


def _show_parent(saved: SavedHierarchy, parent: pd.Series, children: pd.DataFrame) -> None:
    widgets.linked(
        "branch",
        tag("h2", f"Parent: {headline(parent['terms'], 3)}"),
        tag(
            "p",
            f"{parent['share']:.1%} of all words. These are the words that it lends to all its topics:",
            css="faint",
        ),
        term_chips(parent["terms"][:_SHOWN_TERMS]),
        *(_topic_line(topic) for topic in children.itertuples()),
    )
    show_share(saved.table("words_over_time"), children["topic"].tolist())


def _show_topic(book: Notebook, saved: SavedHierarchy, topic: pd.Series, parent: pd.Series) -> None:
    general = book.topics().iloc[int(topic["general_topic"]) - 1]
    slot = book.topic(f"hierarchy-{saved.number}", topic["topic"], topic["terms"])
    titled(book, slot, f"Hierarchy topic {topic['topic']}: {title_of(topic, 3)}", f"{topic['share']:.1%} of all words")
    widgets.linked(
        "branch",
        term_chips(topic["terms"][:_SHOWN_TERMS]),
        fact("Parent", link(_box("parent", parent["parent"]), headline(parent["terms"], 4))),
        sender_links(topic),
        fact("Nearest general topic", topic_link(general)),
        fact("Peaks in", *episode_links(book, book.episodes().iloc[[number - 1 for number in topic["episodes"]]])),
    )
    show_share(saved.table("words_over_time"), [topic["topic"]])
    ranked = saved.table("hierarchy_messages")
    show_messages(book, ranked[ranked["topic"] == topic["topic"]], term_marks(book.results, topic))

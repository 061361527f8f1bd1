"""The Hierarchy page: SPRITE's tree, and the parent or topic chosen from it."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.charts.tree import effects_figure, lean_figure, links_figure, tree_figure
from dashboard.components import controls, widgets
from dashboard.components.links import episode_links, sender_links, topic_link
from dashboard.components.messages import show_messages_of
from dashboard.components.noting import titled
from dashboard.components.topic_parts import COMMON, folded, in_address, show_share
from dashboard.components.visit import Visit
from dashboard.markup import fact, joined, link, tag, term_chips, with_share
from dashboard.pages.topics import hierarchy_fit
from dashboard.state.parameters import Target
from dashboard.state.views import HierarchyView
from dashboard.wording import describe_hierarchy, feature_label, headline, title_of
from engine.runs.schema import HierarchyTopic, Parent
from engine.workbench import ASIDE, Tree, Workbench, series
from engine.workbench.exports.tables import exported_table

_WHY_BOTH = (
    "General topics are what is left once events and senders' habits are set aside. This is a second model, SPRITE, "
    "which reads every word, crises included, and learns which themes are kin and which side favours each."
)
_EFFECTS = (
    "×2.0 means that the topic is twice as likely as usual, other things being equal. “Higher” is by one standard "
    "deviation. This shows what goes together, not what causes what."
)
_SHOWN_TERMS = 15
_SHOWN_EFFECTS = 4
_NOTABLE_RATIO = 1.2


def show(visit: Visit, state: HierarchyView) -> None:
    bench = visit.workbench()
    widgets.heading(state, bench.run)
    st.caption(_WHY_BOTH)
    if bench.run.job("hierarchy").status().active:
        hierarchy_fit.watch(bench.run)
        return
    hierarchy_fit.ask(visit, bench)
    if (tree := bench.tree) is None:
        return
    topic = in_address("topic", state.topic, tree.topics)
    numbers = {number: number for number in [*tree.parents, *(own.parent for own in tree.links)]}
    parent = topic.parent if topic else in_address("parent", state.parent, numbers) or tree.branches[0].parent
    box = f"topic-{topic.topic}" if topic else f"parent-{parent}"

    _show_chart(bench, tree, box, state)
    poles = tree.summary["poles"]
    side, panel = st.columns([3, 7] if not poles else [4, 7], gap="medium")
    with side:
        lines = (_topic_line(common, box) for common in tree.common)
        aside = folded(tree.common, *lines, unfolded=bool(topic and topic.common))
        if poles:
            words = (tag("strong", "Words of the side “", s.side, "”") + term_chips(s.terms[:12]) for s in tree.sides)
            widgets.linked("sides", *words)
            reading = "The longer a bar, the more one side favours the topic."
            widgets.chart(lean_figure(tree, poles), "lean", exported_table(bench, "hierarchy"), reading, _clicked)
            widgets.linked("common", aside)
        else:
            widgets.choices("branches", [*_branch_lines(tree, box), aside])
    with panel:
        if topic:
            _show_topic(bench, tree, topic)
            show_messages_of(bench, topic, state.listing)
        elif parent in tree.parents:
            _show_parent(bench, tree, tree.parents[parent])
        else:
            _show_second_parent(bench, tree, parent)


def _show_chart(bench: Workbench, tree: Tree, box: str, state: HierarchyView) -> None:
    views = {"links": "Each topic's parents"} if tree.links else {}
    views["tiles"] = "Tiles"
    if tree.effects:
        views["effects"] = "What each column does"
    view = controls.tabs(state, "view", views) if len(views) > 1 else "tiles"
    about = describe_hierarchy(tree.summary, bench.summary["messages"])
    if view == "effects":
        widgets.chart(effects_figure(tree), "effects", exported_table(bench, "effects"), _EFFECTS)
    elif view == "links":
        reading = f"Click a dot. A line leads to each parent that the model gave a topic, as thick as its part. {about}"
        widgets.chart(links_figure(tree, box), "links", pd.DataFrame(tree.links), reading, _clicked)
    else:
        poles = tree.summary["poles"]
        colour = f"its lean, from {poles[0]} (blue) to {poles[1]} (orange)" if poles else "its parent"
        reading = f"Click a topic or a parent. Area is its share of the words, and colour is {colour}. {about}"
        widgets.chart(tree_figure(tree, box), "tree", exported_table(bench, "hierarchy"), reading, _clicked)


def _box(kind: str, number: int) -> Target:
    return HierarchyView.change(topic=None, parent=None) | {kind: number}


def _clicked(point: widgets.Point) -> Target | None:
    """A tile reports its id, and a dot or a bar its custom data."""
    kind, _, number = str(point.get("id") or point.get("customdata")).partition("-")
    return _box(kind, int(number)) if kind in ("topic", "parent") and number.isdecimal() else None


def _branch_lines(tree: Tree, box: str) -> Iterator[Markup]:
    for parent in tree.branches:
        title = tag("strong", title_of(parent, 4))
        number = parent.parent
        yield widgets.choice(_box("parent", number), "", title, None, current=box == f"parent-{number}")
        yield from (_topic_line(topic, box) for topic in tree.children(parent))


def _topic_line(topic: HierarchyTopic, box: str = "") -> Markup:
    title = joined(" ", [title_of(topic, 5), tag("span", f"{topic.share:.1%}", css="faint")])
    return widgets.choice(_box("topic", topic.topic), topic.topic, title, None, current=box == f"topic-{topic.topic}")


def _show_parent(bench: Workbench, tree: Tree, parent: Parent) -> None:
    children = tree.children(parent)
    facts = f"{sum(topic.share for topic in children):.1%} of all words"
    titled(bench, tree.parent_slot(parent.parent), f"Parent: {title_of(parent, 4)}", facts)
    if not children:
        widgets.notice("No subject is under this parent now. You can move one here.")
        return
    _show_branch(bench, tree, parent.terms, children)


def _show_second_parent(bench: Workbench, tree: Tree, number: int) -> None:
    """It is no topic's first parent, so the tables have no row for it."""
    terms = bench.spelled(tree.linked_terms(number))
    children = [tree.topics[own.topic] for own in tree.links if own.parent == number]
    widgets.text(tag("h2", f"Second parent: {headline(terms, 4)}", dir="auto"))
    _show_branch(bench, tree, terms, children)


def _show_branch(bench: Workbench, tree: Tree, terms: Sequence[str], children: list[HierarchyTopic]) -> None:
    widgets.linked(
        "branch",
        tag("p", "These terms set its topics apart from the others:", css="faint"),
        term_chips(terms[:_SHOWN_TERMS]),
        *map(_topic_line, children),
    )
    show_share(series.branch_over_time(tree, children), bench.interval)


def _show_topic(bench: Workbench, tree: Tree, topic: HierarchyTopic) -> None:
    slot = tree.topic_slot(topic.topic)
    facts = f"{topic.share:.1%} of all words{COMMON if topic.common else ''}"
    titled(bench, slot, f"Hierarchy topic {topic.topic}: {title_of(topic, 3)}", facts)
    widgets.linked(
        "branch",
        term_chips(topic.terms[:_SHOWN_TERMS]),
        None if topic.common else fact("Parent", _parent_link(tree, topic.parent)),
        fact("The model's parents", *_linked_parents(tree, topic)),
        *_effects_on(tree, topic),
        sender_links(topic),
        fact("Nearest general topic", topic_link(bench.topics[topic.general_topic])),
        fact("Peaks in", *episode_links(bench, (bench.episodes[number] for number in topic.episodes))),
    )
    _offer_move(tree, topic)
    show_share(series.branch_over_time(tree, [topic]), bench.interval)


def _offer_move(tree: Tree, topic: HierarchyTopic) -> None:
    places = {number: f"{number}. {title_of(parent, 4)}" for number, parent in tree.parents.items()}
    places[ASIDE] = "Common language"
    places[tree.fitted_place(topic.topic)] += " (the model's choice)"
    place = ASIDE if topic.common else topic.parent
    moving = widgets.showing(f"move-{tree.saved.number}-{topic.topic}", place, partial(tree.move, topic.topic))
    st.selectbox("Move it to another parent", list(places), format_func=places.__getitem__, width=480, **moving)


def _parent_link(tree: Tree, number: int) -> Markup:
    title = title_of(tree.parents[number], 4) if number in tree.parents else headline(tree.linked_terms(number), 4)
    return link(_box("parent", number), title)


def _linked_parents(tree: Tree, topic: HierarchyTopic) -> list[Markup]:
    links = sorted((own for own in tree.links if own.topic == topic.topic), key=lambda own: -own.weight)
    return [with_share(_parent_link(tree, own.parent), own.weight) for own in links] if len(links) > 1 else []


def _effects_on(tree: Tree, topic: HierarchyTopic) -> Iterator[Markup | None]:
    effects = sorted((effect for effect in tree.effects if effect.topic == topic.topic), key=lambda e: e.ratio)
    more = [effect for effect in reversed(effects) if effect.ratio > _NOTABLE_RATIO]
    less = [effect for effect in effects if effect.ratio < 1 / _NOTABLE_RATIO]
    for name, notable in (("More likely with", more), ("Less likely with", less)):
        yield fact(name, *(f"{feature_label(effect)} ×{effect.ratio:.1f}" for effect in notable[:_SHOWN_EFFECTS]))

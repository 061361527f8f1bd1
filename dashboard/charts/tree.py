"""The tree of topics, and their lean."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from dashboard.charts.style import BLUE, ORANGE, finish
from dashboard.markup import chart_text
from dashboard.wording import headline, title_of
from engine.runs.schema import HierarchyTopic, Parent
from engine.workbench import Tree

_LEAN_SCALE = ["rgb(110, 166, 216)", "rgb(232, 232, 228)", "rgb(235, 164, 94)"]
_PARENT_COLOURS = ("#b9d3ea", "#f3d0a8", "#b4dfd0", "#e8c8dc", "#e9e3ac", "#cfd3d8")


def tree_figure(tree: Tree, chosen: str) -> go.Figure:
    """Draw a box, with the id "parent-N" or "topic-N", for each. Its area is its share of the words."""
    topics, parents = list(tree.topics.values()), list(tree.parents.values())
    ids = [f"parent-{n}" for n in tree.parents] + [f"topic-{n}" for n in tree.topics]
    labels = [f"<b>{chart_text(headline(parent.terms, 4))}</b>" for parent in parents]
    labels += [f"<b>{topic.topic}</b> " + chart_text(title_of(topic, 4)).replace(", ", "<br>") for topic in topics]
    both: list[Parent | HierarchyTopic] = [*parents, *topics]
    colours = [_PARENT_COLOURS[(box.parent - 1) % len(_PARENT_COLOURS)] for box in both]
    if tree.summary["poles"]:  # given a colour scale of its own, Plotly paints the tree's root black
        leans = np.array([box.lean for box in both], float)
        reach = max(np.abs(leans[len(parents) :]).max(), 0.3)
        colours = sample_colorscale(_LEAN_SCALE, (0.5 + leans / reach / 2).clip(0, 1).tolist())
    marker: dict[str, object] = {"colors": colours}
    marker["line"] = {
        "width": [3 if box == chosen else 1 for box in ids],
        "color": ["#333" if box == chosen else "white" for box in ids],
    }
    boxes = go.Treemap(
        ids=ids,
        parents=[""] * len(parents) + [f"parent-{topic.parent}" for topic in topics],
        values=[0] * len(parents) + [topic.share for topic in topics],
        labels=labels,
        hovertext=[f"{chart_text(', '.join(box.terms[:8]))}<br>{box.share:.1%} of all words" for box in both],
        hoverinfo="text",
        marker=marker,
        textfont={"color": "#222", "size": 13},
        pathbar_visible=False,
        root_color="rgba(0,0,0,0)",
    )
    return finish(go.Figure(boxes), 400).update_layout(margin={"l": 0, "r": 0, "t": 0, "b": 0})


def lean_figure(tree: Tree, poles: Sequence[str]) -> go.Figure:
    """The topics from one pole to the other. Each bar's customdata is its topic."""
    topics = sorted(tree.topics.values(), key=lambda topic: -(topic.lean or 0))
    bars = go.Bar(
        x=[topic.lean for topic in topics],
        y=[f"{topic.topic}. {chart_text(title_of(topic, 3))}" for topic in topics],
        customdata=[topic.topic for topic in topics],
        marker_color=[ORANGE if (topic.lean or 0) > 0 else BLUE for topic in topics],
        orientation="h",
        hoverinfo="y",
        unselected_marker_opacity=1,
    )
    figure = go.Figure(bars).update_layout(hovermode="y")
    figure.update_xaxes(title=f"← {chart_text(poles[0])}  ·  {chart_text(poles[1])} →", side="top", fixedrange=True)
    figure.update_yaxes(type="category", dtick=1, fixedrange=True)
    return finish(figure, 90 + 20 * len(topics))

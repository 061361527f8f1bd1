"""The tree of topics, their several parents, their lean, and what the covariates do to them."""

import textwrap
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from dashboard.charts.style import BLUE, GREY, ORANGE, SERIES, finish
from dashboard.markup import chart_text
from dashboard.wording import feature_label, headline, title_of
from engine.runs.schema import HierarchyTopic, Parent
from engine.workbench import Tree

_LEAN_SCALE = ["rgb(110, 166, 216)", "rgb(232, 232, 228)", "rgb(235, 164, 94)"]
_PARENT_COLOURS = ("#b9d3ea", "#f3d0a8", "#b4dfd0", "#e8c8dc", "#e9e3ac", "#cfd3d8")
_CHOSEN_TILE = "#c8600a"  # it must show against every tile, and against the page in either theme
# In pixels: about what the plot has on a laptop, and what a parent's border and heading take of its tile.
_TREE_WIDTH = 1192
_TREE_HEIGHT = 367
_FRAME_WIDTH = 13
_FRAME_HEIGHT = 33
_LETTER_PIXELS = 6.3
_LINE_PIXELS = 17
_ROW_PIXELS = 20
_PADDING_PIXELS = 8
_MOST_LINES = 6
_AXIS_LETTERS = 36
_STRONGEST_EFFECT = 2  # in doublings


def tree_figure(tree: Tree, chosen: str) -> go.Figure:
    """Draw a box, with the id "parent-N" or "topic-N", for each subject. Its area is its share of the words."""
    topics = tree.subjects
    parents = tree.branches
    parent_shares = [sum(topic.share for topic in tree.children(parent)) for parent in parents]
    topic_shares = [topic.share for topic in topics]
    ids = [f"parent-{parent.parent}" for parent in parents] + [f"topic-{topic.topic}" for topic in topics]
    boxes: list[Parent | HierarchyTopic] = [*parents, *topics]
    colours = [_PARENT_COLOURS[(box.parent - 1) % len(_PARENT_COLOURS)] for box in boxes]
    if tree.summary["poles"]:  # given a colour scale of its own, Plotly paints the tree's root black
        leans = np.array([box.lean for box in boxes], float)
        reach = max(np.abs(leans[len(parents) :]).max(), 0.3)
        colours = sample_colorscale(_LEAN_SCALE, (0.5 + leans / reach / 2).clip(0, 1).tolist())
    treemap = go.Treemap(
        ids=ids,
        parents=[""] * len(parents) + [f"parent-{topic.parent}" for topic in topics],
        values=[0] * len(parents) + topic_shares,
        labels=_labels(tree, parent_shares),
        hovertext=list(map(_hover, boxes, parent_shares + topic_shares)),
        hoverinfo="text",
        marker_colors=colours,
        marker_line_width=[4 if box == chosen else 1 for box in ids],
        marker_line_color=[_CHOSEN_TILE if box == chosen else "white" for box in ids],
        textfont={"color": "#222", "size": 13},
        pathbar_visible=False,
        root_color="rgba(0,0,0,0)",
    )
    figure = finish(go.Figure(treemap), _TREE_HEIGHT + _FRAME_HEIGHT)
    return figure.update_layout(margin={"l": 0, "r": 0, "t": 0, "b": 0})


def _tile_sizes(shares: Sequence[float], width: float, height: float) -> list[tuple[float, float]]:
    """Give each tile's width and height as Plotly will, by squarifying (Bruls, Huizing and van Wijk, 2000).

    The largest tiles fill a row along the shorter side, for as long as each one more makes them squarer.
    """
    areas = np.maximum(shares, 1e-6)
    areas = areas / areas.sum() * width * height
    waiting = np.argsort(-areas, kind="stable").tolist()
    sizes = [(0.0, 0.0)] * len(shares)
    while waiting:
        side = min(width, height)
        row = [waiting.pop(0)]
        while waiting and _skew(areas[[*row, waiting[0]]], side) <= _skew(areas[row], side):
            row.append(waiting.pop(0))
        depth = areas[row].sum() / side
        for tile in row:
            length = areas[tile] / depth
            sizes[tile] = (depth, length) if width >= height else (length, depth)
        if width >= height:
            width -= depth
        else:
            height -= depth
    return sizes


def _skew(areas: np.ndarray, side: float) -> float:
    """How far from square the worst tile of a row is: the logarithm of its sides' ratio."""
    depth = areas.sum() / side
    return np.abs(np.log(areas / depth**2)).max()


def _labels(tree: Tree, parent_shares: Sequence[float]) -> list[str]:
    """Plotly shrinks a label until it fits, so each is cut to its tile."""
    headings = []
    labels = {}
    tiles = _tile_sizes(parent_shares, _TREE_WIDTH, _TREE_HEIGHT)
    for parent, (width, height) in zip(tree.branches, tiles, strict=True):
        width = max(width - _FRAME_WIDTH, 1)
        height = max(height - _FRAME_HEIGHT, 1)
        headings.append(f"<b>{_shortened(title_of(parent, 5), _letters_in(width))}</b>")
        children = tree.children(parent)
        sizes = _tile_sizes([topic.share for topic in children], width, height)
        for topic, size in zip(children, sizes, strict=True):
            labels[topic.topic] = _label(topic, *size)
    return headings + [labels[topic.topic] for topic in tree.subjects]


def _letters_in(width: float) -> int:
    return max(int((width - _PADDING_PIXELS) / _LETTER_PIXELS), 2)


def _label(topic: HierarchyTopic, width: float, height: float) -> str:
    number = str(topic.topic)
    letters = _letters_in(width)
    most = int(np.clip((height - _PADDING_PIXELS) / _LINE_PIXELS, 1, _MOST_LINES))
    lines = textwrap.wrap(topic.name, letters) or headline(topic.terms, most).split(", ")
    if most == 1:
        lines = [_cut(title_of(topic, 3), letters - len(number) - 1)]
    elif len(f"{number} {lines[0]}") > letters:
        lines.insert(0, "")
    if topic.name and len(lines) > most:
        lines[most - 1] += "…"
    return f"<b>{number}</b> " + "<br>".join(_shortened(line, letters) for line in lines[:most])


def _hover(box: Parent | HierarchyTopic, share: float) -> str:
    lines = [*textwrap.wrap(box.name, 60, max_lines=4), ", ".join(box.terms[:8]), f"{share:.1%} of all words"]
    return "<br>".join(map(chart_text, lines))


def _cut(text: str, letters: int) -> str:
    if len(text) <= letters:
        return text
    if letters <= 1:
        return ""
    whole_terms = text[: letters + 2].rpartition(", ")[0]
    return whole_terms or text[: max(letters - 2, 1)] + "…"


def _shortened(text: str, letters: int = _AXIS_LETTERS) -> str:
    return chart_text(_cut(text, letters))


def _topic_label(topic: HierarchyTopic) -> str:
    return f"{topic.topic}. {_shortened(title_of(topic, 3))}"


def links_figure(tree: Tree, chosen: str) -> go.Figure:
    """Draw a line from each subject to each of its parents: the first factor's on the left, any second's on the right.

    A dot's customdata is "parent-N" or "topic-N".
    """
    topics = sorted(tree.subjects, key=lambda topic: topic.parent)
    rows = {topic.topic: row for row, topic in enumerate(topics)}
    groups = sorted({(link.factor, link.parent) for link in tree.links})
    figure = go.Figure()

    def add_dot(box: str, x: float, y: float, label: str, colour: str) -> None:
        figure.add_scatter(
            x=[x],
            y=[y],
            mode="markers+text",
            text=label,
            textposition="middle left" if x < 0 else "middle right",
            customdata=[box],
            marker={"color": colour, "size": 16 if box == chosen else 11},
            hoverinfo="none",
            unselected_marker_opacity=1,
        )

    for factor, number in groups:
        peers = [other for own, other in groups if own == factor]
        y = (peers.index(number) + 0.5) * len(rows) / len(peers) - 0.5
        x, end = (-1, 0) if factor == 1 else (1.7, 0.7)
        colour = SERIES[(number - 1) % len(SERIES)]
        for link in tree.links:
            if link.parent == number and link.topic in rows:
                figure.add_scatter(
                    x=[x, end],
                    y=[y, rows[link.topic]],
                    mode="lines",
                    line={"width": 0.5 + 4 * link.weight, "color": colour},
                    opacity=1 if chosen in (f"topic-{link.topic}", f"parent-{number}") else 0.4,
                    hoverinfo="skip",
                )
        known = tree.parents.get(number)
        title = title_of(known, 4) if known else headline(tree.linked_terms(number), 4)
        add_dot(f"parent-{number}", x, y, f"<b>{_shortened(title)}</b>", colour)
    for topic in topics:
        add_dot(f"topic-{topic.topic}", 0, rows[topic.topic], _topic_label(topic), GREY)
    figure.update_xaxes(visible=False, range=(-1.9, 2.6 if groups[-1][0] > 1 else 1), fixedrange=True)
    figure.update_yaxes(visible=False, range=(len(rows) - 0.5, -0.5), fixedrange=True)
    return finish(figure, 40 + _ROW_PIXELS * max(len(rows), 6))


def lean_figure(tree: Tree, poles: Sequence[str]) -> go.Figure:
    """The subjects from one pole to the other. Each bar's customdata is "topic-N"."""
    topics = sorted(tree.subjects, key=lambda topic: -(topic.lean or 0))
    bars = go.Bar(
        x=[topic.lean for topic in topics],
        y=[_topic_label(topic) for topic in topics],
        customdata=[f"topic-{topic.topic}" for topic in topics],
        marker_color=[ORANGE if (topic.lean or 0) > 0 else BLUE for topic in topics],
        orientation="h",
        hoverinfo="y",
        unselected_marker_opacity=1,
    )
    figure = go.Figure(bars).update_layout(hovermode="y")
    figure.update_xaxes(title=f"← {chart_text(poles[0])}  ·  {chart_text(poles[1])} →", side="top", fixedrange=True)
    figure.update_yaxes(type="category", dtick=1, fixedrange=True)
    return finish(figure, 90 + _ROW_PIXELS * len(topics))


def effects_figure(tree: Tree) -> go.Figure:
    """Draw subject × covariate, with what each multiplies the topic's share by."""
    rows = [[effect for effect in tree.effects if effect.topic == topic.topic] for topic in tree.subjects]
    ratios = np.array([[effect.ratio for effect in row] for row in rows])
    cells = go.Heatmap(
        z=np.log2(ratios.clip(1e-9)),
        y=[_topic_label(topic) for topic in tree.subjects],
        text=[[f"×{ratio:.1f}" for ratio in row] for row in ratios],
        texttemplate="%{text}",
        textfont={"color": "#222", "size": 12},
        hoverinfo="skip",
        colorscale=_LEAN_SCALE,
        zmin=-_STRONGEST_EFFECT,
        zmax=_STRONGEST_EFFECT,
        showscale=False,
        xgap=1,
        ygap=1,
    )
    labels = [chart_text(textwrap.shorten(feature_label(effect), 48, placeholder="…")) for effect in rows[0]]
    figure = go.Figure(cells).update_yaxes(type="category", autorange="reversed", dtick=1, fixedrange=True)
    figure.update_xaxes(side="top", tickvals=list(range(len(labels))), ticktext=labels, fixedrange=True)
    return finish(figure, 160 + _ROW_PIXELS * len(rows))

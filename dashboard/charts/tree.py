"""The tree of topics, their several parents, their lean, and what the covariates do to them."""

import textwrap
from collections.abc import Sequence
from itertools import count, pairwise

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
_TREE_PIXELS = 1192, 367  # about what the plot has on a laptop
_FRAME_PIXELS = 13, 33  # what a parent's border and heading take of its width and height
_LETTER_PIXELS, _LINE_PIXELS, _ROW_PIXELS, _PADDING_PIXELS = 6.3, 17, 20, 8
_MOST_LINES, _AXIS_LETTERS = 6, 36
_STRONGEST_EFFECT = 2  # in doublings


def tree_figure(tree: Tree, chosen: str) -> go.Figure:
    """Draw a box, with the id "parent-N" or "topic-N", for each subject. Its area is its share of the words."""
    topics, parents = tree.subjects, tree.branches
    shares = [sum(topic.share for topic in tree.children(parent)) for parent in parents]
    shares += [topic.share for topic in topics]
    ids = [f"parent-{parent.parent}" for parent in parents] + [f"topic-{topic.topic}" for topic in topics]
    both: list[Parent | HierarchyTopic] = [*parents, *topics]
    colours = [_PARENT_COLOURS[(box.parent - 1) % len(_PARENT_COLOURS)] for box in both]
    if tree.summary["poles"]:  # given a colour scale of its own, Plotly paints the tree's root black
        leans = np.array([box.lean for box in both], float)
        reach = max(np.abs(leans[len(parents) :]).max(), 0.3)
        colours = sample_colorscale(_LEAN_SCALE, (0.5 + leans / reach / 2).clip(0, 1).tolist())
    marker: dict[str, object] = {"colors": colours}
    marker["line"] = {
        "width": [4 if box == chosen else 1 for box in ids],
        "color": [_CHOSEN_TILE if box == chosen else "white" for box in ids],
    }
    boxes = go.Treemap(
        ids=ids,
        parents=[""] * len(parents) + [f"parent-{topic.parent}" for topic in topics],
        values=[0] * len(parents) + shares[len(parents) :],
        labels=_labels(tree, shares[: len(parents)]),
        hovertext=[_hover(box, share) for box, share in zip(both, shares, strict=True)],
        hoverinfo="text",
        marker=marker,
        textfont={"color": "#222", "size": 13},
        pathbar_visible=False,
        root_color="rgba(0,0,0,0)",
    )
    return finish(go.Figure(boxes), _TREE_PIXELS[1] + _FRAME_PIXELS[1]).update_layout(
        margin={"l": 0, "r": 0, "t": 0, "b": 0}
    )


def _tile_sizes(shares: Sequence[float], width: float, height: float) -> list[tuple[float, float]]:
    """Give each tile's width and height as Plotly will: rows of the largest left, each as near to squares as can be."""
    areas = np.maximum(shares, 1e-6)
    areas = areas / areas.sum() * width * height
    left, sizes = np.argsort(-areas, kind="stable").tolist(), dict[int, tuple[float, float]]()
    while left:
        side = min(width, height)
        skews = (np.abs(np.log(areas[left[:n]] * (side / areas[left[:n]].sum()) ** 2)).max() for n in count(1))
        taken = next((n for n, (now, then) in enumerate(pairwise(skews), 1) if n == len(left) or then > now))
        row, left = left[:taken], left[taken:]
        depth, upright = areas[row].sum() / side, width >= height
        sizes |= {at: (depth, areas[at] / depth) if upright else (areas[at] / depth, depth) for at in row}
        width, height = (width - depth, height) if upright else (width, height - depth)
    return [sizes[at] for at in range(len(shares))]


def _labels(tree: Tree, shares: Sequence[float]) -> list[str]:
    """Plotly shrinks a label until it fits, so each is cut to its tile. `shares` are the parents'."""
    headings, labels = [], {}
    for parent, (width, height) in zip(tree.branches, _tile_sizes(shares, *_TREE_PIXELS), strict=True):
        headings.append(f"<b>{_shortened(title_of(parent, 5), _letters_in(width - _FRAME_PIXELS[0]))}</b>")
        children = tree.children(parent)
        inside = max(width - _FRAME_PIXELS[0], 1), max(height - _FRAME_PIXELS[1], 1)
        for topic, size in zip(children, _tile_sizes([topic.share for topic in children], *inside), strict=True):
            labels[topic.topic] = _label(topic, *size)
    return headings + [labels[topic.topic] for topic in tree.subjects]


def _letters_in(width: float) -> int:
    return max(int((width - _PADDING_PIXELS) / _LETTER_PIXELS), 2)


def _label(topic: HierarchyTopic, width: float, height: float) -> str:
    number, letters = str(topic.topic), _letters_in(width)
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
    return (text[: letters + 2].rpartition(", ")[0] or text[: max(letters - 2, 1)] + "…") if letters > 1 else ""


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
    dots = []
    for factor, number in groups:
        peers = [other for own, other in groups if own == factor]
        y = (peers.index(number) + 0.5) * len(rows) / len(peers) - 0.5
        x, end, position = (-1.0, 0.0, "middle left") if factor == 1 else (1.7, 0.7, "middle right")
        colour = SERIES[(number - 1) % len(SERIES)]
        for link in (link for link in tree.links if link.parent == number and link.topic in rows):
            lit = chosen in (f"topic-{link.topic}", f"parent-{number}")
            line = {"width": 0.5 + 4 * link.weight, "color": colour}
            figure.add_scatter(
                x=[x, end],
                y=[y, rows[link.topic]],
                mode="lines",
                line=line,
                opacity=1 if lit else 0.4,
                hoverinfo="skip",
            )
        known = tree.parents.get(number)
        title = title_of(known, 4) if known else headline(tree.linked_terms(number), 4)
        dots.append((x, y, f"<b>{_shortened(title)}</b>", position, colour, f"parent-{number}"))
    dots += [(0.0, rows[t.topic], _topic_label(t), "middle right", GREY, f"topic-{t.topic}") for t in topics]
    xs, ys, labels, positions, colours, ids = zip(*dots, strict=True)
    figure.add_scatter(
        x=xs,
        y=ys,
        mode="markers+text",
        text=labels,
        textposition=positions,
        customdata=ids,
        marker={"color": colours, "size": [16 if box == chosen else 11 for box in ids]},
        hoverinfo="none",
        unselected={"marker_opacity": 1},
    )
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

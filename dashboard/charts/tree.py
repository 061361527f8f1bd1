"""The tree of topics, their lean, and a topic's share over time."""

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from dashboard.charts.style import BLUE, ORANGE, finish
from dashboard.markup import chart_text
from dashboard.wording import headline, title_of

_LEAN_SCALE = ["rgb(110, 166, 216)", "rgb(232, 232, 228)", "rgb(235, 164, 94)"]
_PARENT_COLOURS = ("#b9d3ea", "#f3d0a8", "#b4dfd0", "#e8c8dc", "#e9e3ac", "#cfd3d8")


def tree_figure(topics: pd.DataFrame, parents: pd.DataFrame, poles: list[str] | None, chosen: str) -> go.Figure:
    """A box's id is "parent-N" or "topic-N". Its area is its share of the words."""
    ids = [f"parent-{n}" for n in parents["parent"]] + [f"topic-{n}" for n in topics["topic"]]
    labels = [f"<b>{chart_text(headline(terms, 4))}</b>" for terms in parents["terms"]]
    labels += [
        f"<b>{topic.topic}</b> " + chart_text(title_of(topic, 4)).replace(", ", "<br>") for topic in topics.itertuples()
    ]
    both = pd.concat([parents, topics])
    colours = [_PARENT_COLOURS[(n - 1) % len(_PARENT_COLOURS)] for n in both["parent"]]
    if poles:  # given a colour scale of its own, Plotly paints the tree's root black
        reach = max(float(topics["lean"].abs().max()), 0.3)
        colours = sample_colorscale(_LEAN_SCALE, (0.5 + both["lean"] / reach / 2).clip(0, 1).tolist())
    marker: dict[str, object] = {"colors": colours}
    marker["line"] = {
        "width": [3 if box == chosen else 1 for box in ids],
        "color": ["#333" if box == chosen else "white" for box in ids],
    }
    tree = go.Treemap(
        ids=ids,
        parents=[""] * len(parents) + [f"parent-{n}" for n in topics["parent"]],
        values=[0] * len(parents) + topics["share"].tolist(),
        labels=labels,
        hovertext=[
            f"{chart_text(', '.join(box.terms[:8]))}<br>{box.share:.1%} of all words" for box in both.itertuples()
        ],
        hoverinfo="text",
        marker=marker,
        textfont={"color": "#222", "size": 13},
        pathbar_visible=False,
        root_color="rgba(0,0,0,0)",
    )
    return finish(go.Figure(tree), 400).update_layout(margin={"l": 0, "r": 0, "t": 0, "b": 0})


def lean_figure(topics: pd.DataFrame, poles: list[str]) -> go.Figure:
    """The topics from one pole to the other. Each bar's customdata is its topic."""
    topics = topics.sort_values("lean", ascending=False)
    bars = go.Bar(
        x=topics["lean"].tolist(),
        y=[f"{topic.topic}. {chart_text(title_of(topic, 3))}" for topic in topics.itertuples()],
        customdata=topics["topic"].tolist(),
        marker_color=[ORANGE if lean > 0 else BLUE for lean in topics["lean"]],
        orientation="h",
        hoverinfo="y",
        unselected_marker_opacity=1,
    )
    figure = go.Figure(bars).update_layout(hovermode="y")
    figure.update_xaxes(title=f"← {chart_text(poles[0])}  ·  {chart_text(poles[1])} →", side="top", fixedrange=True)
    figure.update_yaxes(type="category", dtick=1, fixedrange=True)
    return finish(figure, 90 + 20 * len(topics))

"""What the charts share."""

import plotly.graph_objects as go

BLUE, ORANGE, GREY, PALE = "#2f74b5", "#d97a1e", "#9aa3ad", "rgba(47, 116, 181, 0.42)"
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
SERIES = (BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#8c8c8c")
# For marks that can be clicked: the others must not fade when one is.
STEADY = {"hoverinfo": "text", "unselected_marker_opacity": 1}


def finish(figure: go.Figure, height: int) -> go.Figure:
    figure.update_layout(height=height, margin={"l": 8, "r": 8, "t": 24, "b": 8}, showlegend=False)
    figure.update_xaxes(title_font_size=13, tickfont_size=13)
    figure.update_yaxes(title_font_size=13)
    return figure

"""What the charts share."""

import plotly.graph_objects as go

BLUE, ORANGE, GREY, PALE = "#2f74b5", "#d97a1e", "#9aa3ad", "rgba(74, 147, 217, 0.48)"
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
SERIES = (BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#8c8c8c")
# For marks that can be clicked: the others must not fade when one is.
STEADY = {"hoverinfo": "text", "unselected_marker_opacity": 1}
# Plotly would write "Sep 2". The range is of the milliseconds between ticks.
_DAYS = [{"dtickrange": [86_400_000, 14 * 86_400_000], "value": "%-d %b %Y"}]
LEGEND = {"orientation": "h", "y": -0.12, "font_size": 14}


def finish(figure: go.Figure, height: int) -> go.Figure:
    figure.update_layout(height=height, margin={"l": 8, "r": 8, "t": 24, "b": 8}, showlegend=False)
    figure.update_xaxes(title_font_size=13, tickfont_size=13)
    figure.update_xaxes(tickformatstops=_DAYS, selector={"type": "date"})
    figure.update_yaxes(title_font_size=13, tickfont_size=13)
    return figure

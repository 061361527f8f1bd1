"""Pairs of correspondents over time. A row each stays legible where a web of hundreds of names would not."""

import json
from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.style import BLUE, DAY_MILLISECONDS, ORANGE, STEADY, finish, midway
from dashboard.markup import chart_text
from dashboard.state.parameters import Target
from dashboard.wording import period_names
from engine.workbench.people.correspondents import Pair
from engine.workbench.periods import Periods

_ROW_PIXELS = 44
_LONE_ROW_PIXELS = 110
_LETTER_PIXELS = 7
_LONGEST_NAME = 38
_TALLEST = 0.48  # of a row


def pairs_figure(pairs: Sequence[Pair], periods: Periods, counts: pd.DataFrame, targets: Sequence[Target]) -> go.Figure:
    """`counts` is from `traffic`. With `targets`, each row is labelled with a link. A bar's customdata is its row."""
    spans = list(zip(periods.first_days.tolist(), periods.last_days.tolist(), strict=True))
    middles = np.array([midway(*span) if periods.unit else sum(span) / 2 for span in spans])
    widths = (periods.last_days - periods.first_days + 1) * (DAY_MILLISECONDS if periods.unit else 1)
    # By the root, so that one letter still shows beside a hundred.
    heights = _TALLEST * np.sqrt(counts["messages"] / max(counts["messages"].max(), 1))
    table = pairs_table(pairs, periods, counts)
    names = np.array(period_names(periods))[counts["period"]]
    hover = names + ": " + table["messages"].astype(str) + " from " + table["sender"].map(chart_text).astype(str)
    figure = go.Figure(layout={"barmode": "overlay", "hovermode": "closest"})
    for back, colour in ((False, BLUE), (True, ORANGE)):
        way = (counts["back"] == back).to_numpy()
        own = counts[way]
        figure.add_bar(
            x=middles[own["period"]].tolist(),
            y=(heights[way] * (1 if back else -1)).tolist(),
            base=own["pair"].tolist(),
            width=(0.9 * widths[own["period"]]).tolist(),
            customdata=own["pair"].tolist(),
            hovertext=hover[way].tolist(),
            marker={"color": colour, "line_width": 0},
            **STEADY,
        )
    labels = [_label(place, pairs[place], target) for place, target in enumerate(targets)]
    first, last = spans[0][0] - 0.5, spans[-1][1] + 0.5
    reach = [midway(day, day) for day in np.clip([first, last], 1, None)] if periods.unit else [first, last]
    figure.update_xaxes(type="date" if periods.unit else "linear", range=reach, side="top", showgrid=True)
    rows = {"tickvals": list(range(len(pairs))), "range": [len(pairs) - 0.5, -0.5]}
    figure.update_yaxes(showticklabels=False, zeroline=False, fixedrange=True, **rows)
    finish(figure, 40 + (_ROW_PIXELS * len(pairs) if targets else _LONE_ROW_PIXELS))
    longest = min(max(len(name.name) for pair in pairs for name in (pair.first, pair.second)), _LONGEST_NAME) + len(
        " 10,000"
    )
    return figure.update_layout(annotations=labels, margin={"l": _LETTER_PIXELS * longest if targets else 8})


def pairs_table(pairs: Sequence[Pair], periods: Periods, counts: pd.DataFrame) -> pd.DataFrame:
    starts, ends = periods.starts, periods.ends
    rows = []
    for place, back, period, messages in counts[["pair", "back", "period", "messages"]].itertuples(index=False):
        sender, recipient = pairs[place][:2][:: -1 if back else 1]
        rows.append((sender.name, recipient.name, starts[period], ends[period], messages))
    return pd.DataFrame(rows, columns=["sender", "recipient", "start", "end", "messages"])


def _label(place: int, pair: Pair, target: Target) -> dict[str, object]:
    lines = []
    for name, count, colour in ((pair.first.name, pair.there, BLUE), (pair.second.name, pair.back, ORANGE)):
        short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        lines.append(f'{chart_text(short)} <span style="color:{colour}"><b>{count:,}</b></span>')
    at = {"x": 0, "xref": "paper", "xanchor": "right", "xshift": -6, "y": place, "align": "right", "showarrow": False}
    return at | {"text": "<br>".join(lines), "name": json.dumps(target), "captureevents": True, "font": {"size": 13}}

"""A chart of trends whose points can be clicked."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from dashboard.components import widgets
from dashboard.components.visit import follow
from dashboard.markup import Target
from engine.workbench.series import Trends


def show_trends(
    figure: go.Figure, name: str, trends: Trends, reading: str, target: Callable[[str, Target], Target]
) -> None:
    """`target` says where a click leads, given its line's name and the parameters that narrow to its period."""
    state = st.session_state
    key = f"{name}-{state.setdefault('trend-clicks', 0)}"  # a chart reports no second click on the same point

    def clicked() -> None:
        state["trend-clicks"] += 1
        for point in state[key].selection.points[:1]:
            place, periods = point["point_index"], trends.periods
            period = {"from": periods.starts[place], "to": periods.ends[place]}
            follow(target(trends.values.columns[point["curve_number"]], period))

    widgets.chart(figure, name, trends.table(), reading, drawing=key, on_select=clicked, selection_mode="points")

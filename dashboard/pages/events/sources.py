"""Where an event's messages come from: by day, and by any column."""

from dataclasses import replace

import streamlit as st

from dashboard.charts.senders import days_figure
from dashboard.components import widgets
from dashboard.markup import bar, link, row, table, tag
from dashboard.state.parameters import Target
from dashboard.wording import column_label
from engine.runs.schema import Described
from engine.workbench import Narrowing, Ranking, Workbench, series
from engine.workbench.bench import blank_of
from engine.workbench.messages import rankings

_SHOWN_SENDERS, _SHOWN_VALUES = 12, 15


def show_days(bench: Workbench, ranking: Ranking) -> None:
    days = series.senders_by_day(bench, ranking, _SHOWN_SENDERS)
    reading = "A dot is one sender's messages of one day. The larger it is, the more of the event they carry."
    widgets.chart(days_figure(days, dated=bench.interval is not None), "senders-by-day", days, reading)


def show_breakdown(bench: Workbench, event: Described, part: Narrowing, here: Target) -> None:
    """Split all of an event's messages in the period: narrowed to one source, any event would seem to be all its."""
    ranking = rankings.messages_of(replace(part, values=()).view(Workbench(bench.results)), event)
    if not ranking:
        widgets.notice("It has no message in this period.")
        return
    if part.values:
        st.caption("These shares are of the whole event, not only of the messages that it is narrowed to.")
    columns = sorted(bench.archive["categories"], key=lambda name: name != "recipient")
    if not columns:
        widgets.notice("This archive has no column to group messages by. Add one, such as a sender or a place.")
        return
    column = widgets.url_choice(st.selectbox, "By", "split", columns, format_func=column_label, width=300)
    shares = series.shares_by(bench, column, ranking)
    top = shares.iloc[0]
    if top["share"] > 0.5 and top["value"] != blank_of(column):
        said = f"One {column_label(column)}, {top['value']}, accounts for {top['share']:.0%} of this event"
        unusual = top["usual"] < 0.5
        advice = ": the spike may say more about that source than about the world." if unusual else "."
        widgets.notice(f"{said}, and {top['usual']:.0%} of the archive{advice}", "warning" if unusual else "info")
    rows = (
        row(
            link(
                {"by": column, "is": own.value, "view": None, **here},
                own.value,
                current=column == part.column and own.value in part.values,
            ),
            f"{own.messages:,}",
            tag("div", f"{own.share:.0%}", **bar(own.share)),
            f"{own.usual:.0%}",
        )
        for own in shares.head(_SHOWN_VALUES).itertuples()
    )
    widgets.linked(
        "breakdown",
        table([column_label(column).title(), "Messages", "Share of the event", "Share of the archive"], rows),
    )
    widgets.download("Download the whole breakdown", shares, "breakdown.csv")

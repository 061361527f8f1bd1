"""Narrow a page to a period, or to some senders, recipients or values of any other column."""

from datetime import date
from typing import Any

import streamlit as st

from dashboard.components import controls, widgets
from dashboard.components.address import go
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.state.parameters import State, Target
from dashboard.state.views import FitView, Part
from dashboard.wording import column_label, plural
from engine.errors import InputError
from engine.runs.schema import Event
from engine.workbench import Narrowing, Workbench


def to_period(bench: Workbench, first: Event, last: Event) -> Target:
    end = date.fromordinal(last.last_day).isoformat() if bench.interval else last.start
    return Part.change(from_=first.start, to=end)


def ask(bench: Workbench, part: Part) -> None:
    popover = st.popover("Narrow", key="narrow", on_change="rerun")
    if popover.open:  # there may be thousands of senders to list
        with popover, st.container(width=420):
            ask_period(part)
            if column := ask_column("Column", bench.groupings, part, "by"):
                controls.select_many("Only these", part, "is_", bench.values_of(column))


def ask_period(part: Part) -> None:
    with st.container(horizontal=True):
        controls.text("From", part, "from_", placeholder="YYYY, or YYYY-MM-DD")
        controls.text("To", part, "to", placeholder="YYYY, or YYYY-MM-DD")


def ask_column(label: str, columns: list[str], state: State, field: str, **options: Any) -> str | None:
    """Offer the columns that messages can be grouped by, if there are any."""
    labels = {column: column_label(column) for column in columns}
    return controls.select(label, state, field, labels, **options) if labels else None


def of(bench: Workbench, part: Part) -> Narrowing:
    """A date that cannot be read is explained, and then ignored."""
    columns = bench.groupings
    column = part.by if part.by in columns else next(iter(columns), None)
    values = tuple(value for value in part.is_ if column and value in bench.values_of(column))
    narrowing = Narrowing(column, values, part.from_.strip(), part.to.strip())
    try:
        narrowing.days(bench)
    except InputError as error:
        widgets.notice(error.remark.plain, "error")
        return Narrowing(column, values)
    return narrowing


def describe(narrowing: Narrowing) -> str:
    values = f"{column_label(narrowing.column or '')} {' or '.join(narrowing.values)}" if narrowing.values else ""
    ends = {"from": narrowing.first, "to": narrowing.last}
    period = " ".join(f"{name} {day}" for name, day in ends.items() if day)
    return ", ".join(filter(None, [values, period]))


def announce(visit: Visit, bench: Workbench, part: Part) -> Narrowing:
    """Say what the page is narrowed to, if anything, and give that."""
    narrowing = of(bench, part)
    if not narrowing:
        return narrowing
    chosen = narrowing.chosen(bench)
    description = describe(narrowing)
    said = f"Only {description}: {plural(int(chosen.sum()), 'message')}."
    if unsure := int(narrowing.unsure(bench).sum()):
        said += f" Not included: {unsure:,} without a date exact enough to place."
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        everything = link(Part.cleared(), "Show everything")
        widgets.linked("narrowed", tag("div", joined(" ", [said, everything]), css="notice"))
        if st.button("Fit this part alone", disabled=not chosen.any(), help="Finds its own events, in a new run."):
            go(FitView.link(run=visit.store.add_part(bench.run, chosen, description).path.name, of="run"))
    return narrowing

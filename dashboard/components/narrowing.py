"""Narrow a page to a period, or to some senders, recipients or values of any other column."""

from datetime import date

import streamlit as st

from dashboard.components import widgets
from dashboard.components.visit import Visit
from dashboard.markup import Target, joined, link, tag
from dashboard.wording import column_label, plural
from engine.errors import InputError
from engine.runs.schema import Event
from engine.workbench import Narrowing, Workbench

_CLEARED = dict.fromkeys(("by", "is", "from", "to"))


def to_period(bench: Workbench, first: Event, last: Event) -> Target:
    return {"from": first.start, "to": date.fromordinal(last.last_day).isoformat() if bench.interval else last.start}


def ask(bench: Workbench) -> None:
    with (popover := st.popover("Narrow", key="narrow", on_change="rerun")):
        if popover.open:  # there may be thousands of senders to list
            with st.container(width=420):
                ask_period()
                ask_values(bench)


def ask_period(prefix: str = "") -> None:
    """A `prefix` on the parameters' names lets a page have several narrowings."""
    with st.container(horizontal=True):
        widgets.url_text("From", f"{prefix}from", placeholder="YYYY, or YYYY-MM-DD")
        widgets.url_text("To", f"{prefix}to", placeholder="YYYY, or YYYY-MM-DD")


def ask_values(bench: Workbench) -> None:
    if columns := bench.archive["categories"]:
        column = widgets.url_choice(st.selectbox, "Column", "by", columns, format_func=column_label)
        widgets.url_choices("Only these", "is", bench.values_of(column))


def in_url(bench: Workbench, prefix: str = "") -> Narrowing:
    """A date that cannot be read is explained, and then ignored."""
    columns, given = bench.archive["categories"], st.query_params
    column = given[f"{prefix}by"] if given.get(f"{prefix}by") in columns else next(iter(columns), None)
    values = tuple(value for value in given.get_all(f"{prefix}is") if column and value in bench.values_of(column))
    narrowing = Narrowing(column, values, *(given.get(prefix + end, "").strip() for end in ("from", "to")))
    try:
        narrowing.days(bench)
    except InputError as error:
        widgets.notice(error.remark.plain, "error")
        return Narrowing(column, values)
    return narrowing


def parameters() -> Target:
    """Give the narrowing in the URL, for a link to carry to another page."""
    return {name: st.query_params.get_all(name) for name in _CLEARED}


def describe(narrowing: Narrowing) -> str:
    values = narrowing.values and f"{column_label(narrowing.column or '')} {' or '.join(narrowing.values)}"
    ends = [("from", narrowing.first), ("to", narrowing.last)]
    return ", ".join(filter(None, [values or "", " ".join(f"{name} {day}" for name, day in ends if day)]))


def announce(visit: Visit, bench: Workbench, narrowing: Narrowing) -> None:
    if not narrowing:
        return
    chosen, description = narrowing.chosen(bench), describe(narrowing)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        said = f"Only {description}: {plural(int(chosen.sum()), 'message')}."
        if unsure := int(narrowing.unsure(bench).sum()):
            said += f" Not included: {unsure:,} without a date exact enough to place."
        widgets.linked("narrowed", tag("div", joined(" ", [said, link(_CLEARED, "Show everything")]), css="notice"))
        if st.button("Fit this part alone", disabled=not chosen.any(), help="Finds its own events, in a new run."):
            visit.go("fit", run=visit.store.add_part(bench.run, chosen, description).path.name)

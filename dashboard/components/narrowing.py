"""Narrow a page to a period, or to some senders, recipients or values of any other column."""

import streamlit as st

from dashboard.components import widgets
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.wording import column_label, plural
from engine.errors import InputError
from engine.workbench import Narrowing, Workbench

_CLEARED = dict.fromkeys(("by", "is", "from", "to"))


def ask(bench: Workbench) -> None:
    with (popover := st.popover("Narrow", key="narrow", on_change="rerun")):
        if not popover.open:  # there may be thousands of senders to list
            return
        with st.container(horizontal=True, width=420):
            widgets.url_text("From", "from", placeholder="1958, or 1958-07-14")
            widgets.url_text("To", "to", placeholder="1960, or 1960-12")
        if columns := bench.archive["categories"]:
            column = widgets.url_choice(st.selectbox, "Column", "by", columns, format_func=column_label, width=420)
            widgets.url_choices("Only these", "is", bench.values_of(column), width=420)


def in_url(bench: Workbench) -> Narrowing:
    """A date that cannot be read is explained, and then ignored."""
    columns, parameters = bench.archive["categories"], st.query_params
    column = parameters["by"] if parameters.get("by") in columns else next(iter(columns), None)
    values = tuple(value for value in parameters.get_all("is") if column and value in bench.values_of(column))
    narrowing = Narrowing(column, values, parameters.get("from", "").strip(), parameters.get("to", "").strip())
    try:
        narrowing.days(bench)
    except InputError as error:
        widgets.notice(error.remark.plain, "error")
        return Narrowing(column, values)
    return narrowing


def announce(visit: Visit, bench: Workbench, narrowing: Narrowing) -> None:
    if not narrowing:
        return
    chosen = narrowing.chosen(bench)
    parts = [(column_label(narrowing.column or ""), " or ".join(narrowing.values))]
    parts += [("from", narrowing.first), ("to", narrowing.last)]
    description = ", ".join(f"{name} {value}" for name, value in parts if value)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        said = f"Only {description}: {plural(int(chosen.sum()), 'message')}."
        widgets.linked("narrowed", tag("div", joined(" ", [said, link(_CLEARED, "Show everything")]), css="notice"))
        if st.button("Fit this part alone", disabled=not chosen.any(), help="Finds its own events, in a new run."):
            visit.go("fit", run=visit.store.add_part(bench.run, chosen, description).path.name)

"""Narrow a page to a period, or to some senders, recipients or values of any other column."""

import streamlit as st

from dashboard.components import widgets
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.wording import column_label, plural
from engine.errors import InputError
from engine.runs.results import Results
from engine.workbench.narrowing import Narrowing

_CLEARED = dict.fromkeys(("by", "is", "from", "to"))


def ask(results: Results) -> None:
    with (popover := st.popover("Narrow", key="narrow", on_change="rerun")):
        if not popover.open:  # there may be thousands of senders to list
            return
        with st.container(horizontal=True, width=420):
            widgets.url_text("From", "from", placeholder="1958, or 1958-07-14")
            widgets.url_text("To", "to", placeholder="1960, or 1960-12")
        if columns := results.messages.about["categories"]:
            column = widgets.url_choice(st.selectbox, "Column", "by", columns, format_func=column_label, width=420)
            values = [value for value in results.messages.category(column).categories if value]
            widgets.url_choices("Only these", "is", values, width=420)


def in_url(results: Results) -> Narrowing:
    """A date that cannot be read is explained, and then ignored."""
    columns, parameters = results.messages.about["categories"], st.query_params
    column = parameters["by"] if parameters.get("by") in columns else next(iter(columns), None)
    given = parameters.get_all("is") if column else []
    values = tuple(value for value in given if column and value in results.messages.category(column).categories)
    narrowing = Narrowing(column, values, parameters.get("from", "").strip(), parameters.get("to", "").strip())
    try:
        narrowing.days(results)
    except InputError as error:
        widgets.notice(error.remark.plain, "error")
        return Narrowing(column, values)
    return narrowing


def announce(visit: Visit, results: Results, narrowing: Narrowing) -> None:
    if not narrowing:
        return
    chosen = narrowing.chosen(results)
    parts = [f"{column_label(narrowing.column or '')} {' or '.join(narrowing.values)}"] * bool(narrowing.values)
    parts += [f"from {narrowing.first}"] * bool(narrowing.first) + [f"to {narrowing.last}"] * bool(narrowing.last)
    description = ", ".join(parts)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        said = f"Only {description}: {plural(int(chosen.sum()), 'message')}."
        widgets.linked("narrowed", tag("div", joined(" ", [said, link(_CLEARED, "Show everything")]), css="notice"))
        if st.button("Fit this part alone", disabled=not chosen.any(), help="Finds its own events, in a new run."):
            visit.go("fit", run=visit.store.add_part(results.run, chosen, description).path.name)

"""A chronology's rows, suggested or her own, as the pages and the reader show them."""

from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.drafts import text_box
from dashboard.markup import act, joined, link, quoted, row, table, tag
from dashboard.state.parameters import Target
from dashboard.state.views import OpenMessage
from dashboard.wording import date_in_words, whose_words
from engine.jobs import RunFolder
from engine.workbench import LastAct, Workbench
from engine.workbench.chronology import own
from engine.workbench.chronology.own import OwnRow
from engine.workbench.chronology.rows import Row


def opening(line: Row | OwnRow) -> Target:
    """Open its message at its passage."""
    assert line.message and line.span
    return OpenMessage.change(message=line.message.id, hit=f"{line.span.start}-{line.span.end}")


def quotation_link(line: Row | OwnRow) -> Markup:
    words = tag("bdi", quoted(line))
    return link(opening(line), words, css="headline") if line.message else tag("div", words, css="quotation")


def date_cell(line: Row | OwnRow) -> Markup:
    return tag("span", date_in_words(line.day, line.precision), css="whole")


def suggested_table(bench: Workbench, rows: Iterable[Row], more: Callable[[Row], object] = lambda _: None) -> Markup:
    """Show it with `acts`. `more` gives a row's further links."""
    taken = own.row_ids(bench)
    lines = []
    for line in rows:
        adding: str = act("add", line.message.id, line.quotation, label="Add", title="Add it to my chronology")
        if own.row_id(line.message, line.quotation) in taken:
            adding = "Added"
        under = joined(" · ", [whose_words(bench, line), more(line), adding])
        lines.append(row(date_cell(line), quotation_link(line) + tag("div", under, css="faint")))
    return table([], lines, "chronology") if lines else Markup()


def undo_link(last: LastAct | None) -> Markup | None:
    return last and act("undo", *last, label=f"Undo {last.description}")


def acts(run: RunFolder) -> widgets.Acts:
    return on_fresh_notes(run, {"add": own.add_passage, "move": own.move, "remove": own.remove})


def on_fresh_notes(run: RunFolder, actions: widgets.Acts) -> widgets.Acts:
    """Hand each action a workbench as of the click, since another tab may have written meanwhile, and add Undo."""

    def act_now(action: Callable[..., object], *arguments: str) -> None:
        action(Workbench.open(run), *arguments)

    undo = {"undo": lambda *last: LastAct(*last).undo(run)}
    return {name: partial(act_now, action) for name, action in actions.items()} | undo


def show_editor(bench: Workbench, line: OwnRow) -> None:
    def redate(written: str) -> None:
        own.redate(Workbench.open(bench.run), line.id, written)

    text_box(bench, line.slot, "note", "In your own words", lines=2)
    if bench.interval:
        options = widgets.showing(f"date-{line.id}", line.date, redate)
        st.text_input("When it happened", placeholder="YYYY-MM-DD, YYYY-MM or YYYY", width=240, **options)

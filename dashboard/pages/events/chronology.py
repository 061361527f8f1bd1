"""The Chronology view: what the archive says happened, in its own words, beside the reader's own chronology."""

from collections.abc import Callable
from datetime import date

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.components import controls, message_dialog, narrowing, rows, widgets
from dashboard.components.messages import show_messages
from dashboard.components.query_hints import hint_at_operators
from dashboard.components.visit import Visit
from dashboard.markup import link, tag
from dashboard.pages.events import own_rows
from dashboard.report.document import chronology_html
from dashboard.report.word import as_word
from dashboard.state.views import ChronologyView, EventsView
from dashboard.wording import date_in_words, dates_of, plural, title_of
from engine.workbench import Ranking, Workbench
from engine.workbench.chronology import days
from engine.workbench.chronology import rows as chronologies
from engine.workbench.chronology.rows import Row
from engine.workbench.events.storylines import main_storylines, storyline_at, storylines_of

_COUNTS = {str(count): f"{count} rows" for count in (20, 50, 200, chronologies.MOST_ROWS)}
_ORDERS = {"date": "By date", "rank": "Most important first"}
_PAGE = 50


def show(visit: Visit, state: ChronologyView) -> None:
    whole = visit.workbench()
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading(state, whole.run)
        narrowing.ask(whole, state.part)
    with st.container(key="notices"):
        bench = narrowing.announce(visit, whole, state.part).view(whole)
    suggested, own = st.columns([3, 2], gap="large")
    with own:
        own_rows.show(whole, state)
    with suggested:
        if not _show_day(bench, state):
            _show_suggested(bench, state)


def _show_suggested(bench: Workbench, state: ChronologyView) -> None:
    widgets.text(tag("h2", "From the archive"))
    with st.container(horizontal=True, vertical_alignment="center"):
        hidden = {"label_visibility": "collapsed"}
        controls.text("Search", state, "q", placeholder="Only sentences with these words", **hidden)
        if not state.q.strip():
            controls.select("Storyline", state, "storyline", _storylines(bench, state), **hidden)
        count = int(controls.select("How many", state, "rows", _COUNTS, width=120, **hidden))
    with st.spinner("Reading the messages"):
        subject, ranked = _chosen(bench, state, count)
    if not ranked:
        message_dialog.show(bench.run)
        widgets.notice("There is no sentence to quote. Widen the choice.")
        return
    order = controls.tabs(state, "sort", _ORDERS)
    ordered = chronologies.by_date(ranked) if order == "date" else ranked
    message_dialog.show(bench.run, Ranking.unscored(list(dict.fromkeys(row.message.position for row in ordered))))
    places, paging = controls.paged(len(ordered), _PAGE, "row", state.listing)
    listed = rows.suggested_table(bench, ordered[places], lambda row: _episode_link(bench, row))
    widgets.linked("suggested", listed, paging, acts=rows.acts(bench.run))

    def cited(make: Callable[[Workbench], bytes | pd.DataFrame]) -> Callable[[], bytes | pd.DataFrame]:
        return lambda: make(Workbench.open(bench.run))  # the footnote's parts may have been typed since

    def page(now: Workbench) -> bytes:
        return chronology_html(now, subject, chronologies.by_date(ranked))

    with st.container(horizontal=True):
        widgets.download("These rows for Word", cited(lambda now: as_word(page(now))), "chronology.docx")
        widgets.download("As a web page", cited(page), "chronology.html")
        widgets.download("As a table", cited(lambda now: chronologies.chronology_table(now, ranked)), "chronology.csv")


def _storylines(bench: Workbench, state: ChronologyView) -> dict[str, str]:
    lines = {str(line.storyline): line for line in main_storylines(storylines_of(bench))}
    if state.storyline.isdecimal() and (chosen := storyline_at(bench, int(state.storyline))):
        lines = {number: line for number, line in lines.items() if line is not chosen} | {state.storyline: chosen}
    named = {number: f"{title_of(line, 3)} ({dates_of(bench, line)})" for number, line in lines.items()}
    return {"": "Every matter"} | named


def _chosen(bench: Workbench, state: ChronologyView, count: int) -> tuple[str, list[Row]]:
    """Give what the chronology is of, and its rows by rank."""
    if written := state.q.strip():
        query = bench.query(written)
        hint_at_operators("q", query)
        return written, chronologies.search_chronology(bench, query, count)
    if state.storyline.isdecimal() and (line := storyline_at(bench, int(state.storyline))):
        return title_of(line, 3), chronologies.storyline_chronology(bench, line, count)
    return bench.run.name, chronologies.archive_chronology(bench, count)


def _episode_link(bench: Workbench, row: Row) -> Markup | None:
    episode = bench.episodes.get(row.episode)
    return link(EventsView.link(story=episode.story), title_of(episode, 2)) if episode else None


def _show_day(bench: Workbench, state: ChronologyView) -> bool:
    """List the messages that speak of the day in the address, if it has one."""
    try:
        day = date.fromisoformat(state.day).toordinal()
    except ValueError:
        return False
    ranking = days.speaking_of(bench, day)
    counted = tag("span", f"{plural(len(ranking), 'message')} with this day", css="faint")
    widgets.linked(
        "day",
        tag("div", tag("h2", date_in_words(day, "day")), counted, css="titled"),
        link(state.change(day=None), "‹ The whole chronology"),
        rows.suggested_table(bench, chronologies.day_chronology(bench, day)),
        acts=rows.acts(bench.run),
    )
    show_messages(bench, ranking, days.marks_of_day(bench, day), state.listing)
    return True

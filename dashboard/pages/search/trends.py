"""The Trends page: several searches on one chart."""

import streamlit as st

from dashboard.charts.style import SERIES
from dashboard.charts.trends import trends_figure
from dashboard.components import controls, narrowing, widgets
from dashboard.components.query_hints import hint_at_operators
from dashboard.components.visit import Visit
from dashboard.markup import fact, joined, link, tag, term_target
from dashboard.state.parameters import Target
from dashboard.state.views import Part, SearchView, TrendsView
from dashboard.wording import off_the_timeline, period_length, plural
from engine.errors import InputError
from engine.workbench import Ranking, Workbench, series
from engine.workbench.messages import rankings

_SCALES = {"share": "Share of the messages", "count": "Number of messages"}


def show(visit: Visit, state: TrendsView) -> None:
    whole = visit.workbench()
    widgets.heading(state, whole.run)
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "Searches, with semicolons between them"
        written = controls.text("Searches", state, "q", placeholder=hint, label_visibility="collapsed")
        scale = controls.segments("Scale", state, "as_", _SCALES)
        narrowing.ask(whole, state.part)
    part = narrowing.announce(visit, whole, state.part)
    bench = part.view(whole)
    episodes = [episode for episode in bench.standing_episodes if not episode.hidden and episode.terms]
    queries = list(dict.fromkeys(query.strip() for query in written.split(";") if query.strip()))
    if not queries:
        idea = "; ".join(dict.fromkeys(str(term_target(episode.terms[0])["q"]) for episode in episodes[:3]))
        invitation = joined(" ", ["Try", link(state.change(q=idea), idea)]) if idea else None
        widgets.linked("ideas", tag("p", "Each search is written as on the Search page. ", invitation))
        return
    if len(queries) > len(SERIES):
        raise InputError(f"A chart takes up to {len(SERIES)} searches. Join some with OR, or leave some out.")
    if not bench.shown_events:
        raise InputError("The archive has nothing in that period. Choose other dates.")
    hint_at_operators("q", *map(bench.query, queries))
    found = {query: rankings.found_by(bench, bench.query(query)) for query in queries}
    trends = series.trends(bench, found, shares=scale == "share")
    divided = f", divided by all the messages{' in view' if part else ''} of that time" if scale == "share" else ""
    reading = (
        f"Each point is the messages of {period_length(trends.periods)} that match{divided}. Click one to read them. "
        "Dotted lines mark leading episodes."
    )

    def to_search(point: widgets.Point) -> Target:
        place = point["point_index"]
        period = Part.change(from_=trends.periods.starts[place], to=trends.periods.ends[place])
        return SearchView.link(q=queries[point["curve_number"]]) | period

    figure = trends_figure(bench, trends, _SCALES[scale], episodes, 420)
    widgets.chart(figure, "trends", trends.table(), reading, to_search)
    links = (link(SearchView.link(q=query), f"{query} ({_counted(bench, found[query])})") for query in queries)
    widgets.linked("searches", fact("Read them", *links))


def _counted(bench: Workbench, found: Ranking) -> str:
    return ", ".join(filter(None, [plural(len(found), "message"), off_the_timeline(bench, found)]))

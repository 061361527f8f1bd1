"""The Trends page: several searches on one chart."""

import streamlit as st

from dashboard.charts.style import SERIES
from dashboard.charts.trends import trends_figure
from dashboard.components import narrowing, widgets
from dashboard.components.query_hints import hint_at_operators
from dashboard.components.visit import Visit
from dashboard.markup import fact, joined, link, tag, term_target
from dashboard.pages.search.trend_chart import show_trends
from dashboard.wording import off_the_timeline, period_length, plural
from engine.errors import InputError
from engine.workbench import Ranking, Workbench, series
from engine.workbench.messages import rankings

_SCALES = {"share": "Share of the messages", "count": "Number of messages"}


def show(visit: Visit) -> None:
    whole = visit.workbench()
    widgets.heading("Trends", whole.run)
    with st.container(horizontal=True, vertical_alignment="center"):
        hidden = {"label_visibility": "collapsed"}
        written = widgets.url_text("Searches", "q", placeholder="Searches, with semicolons between them", **hidden)
        options = {"required": True, "format_func": _SCALES.__getitem__, **hidden}
        scale = widgets.url_choice(st.segmented_control, "Scale", "as", list(_SCALES), **options)
        narrowing.ask(whole)
    narrowing.announce(visit, whole, part := narrowing.in_url(whole))
    bench = part.view(whole)
    episodes = [episode for episode in bench.standing_episodes if not episode.hidden and episode.terms]
    if not (queries := list(dict.fromkeys(filter(None, map(str.strip, written.split(";")))))):
        idea = "; ".join(dict.fromkeys(str(term_target(episode.terms[0])["q"]) for episode in episodes[:3]))
        invitation = joined(" ", ["Try", link({"q": idea}, idea)]) if idea else None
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
    there = {"page": "search", **narrowing.parameters()}
    figure = trends_figure(bench, trends, _SCALES[scale], episodes, 420)
    show_trends(figure, "trends", trends, reading, lambda query, period: {**there, **period, "q": query})
    links = (link({**there, "q": query}, f"{query} ({_counted(bench, found[query])})") for query in queries)
    widgets.linked("searches", fact("Read them", *links))


def _counted(bench: Workbench, found: Ranking) -> str:
    return ", ".join(filter(None, [plural(len(found), "message"), off_the_timeline(bench, found)]))

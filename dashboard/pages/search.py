"""The Search page: a word or a phrase in context, over time, and in the model."""

from collections.abc import Iterator

import streamlit as st
from markupsafe import Markup

from dashboard.charts.style import BLUE
from dashboard.charts.timeline import volume_figure
from dashboard.components import narrowing, widgets
from dashboard.components.links import episode_links, sender_link, topic_links
from dashboard.components.messages import show_filterable
from dashboard.components.visit import Visit
from dashboard.markup import fact, tag, term_chips, with_share
from dashboard.wording import plural
from engine.workbench import Query, Workbench, rankings, series, tallies
from engine.workbench.reading import Marks

_SYNTAX = (
    'Every word must occur. Put a phrase in "quotation marks", end a word with * for any ending, or put - before '
    "a word to leave it out."
)
_IDEAS = 8


def show(visit: Visit) -> None:
    bench = visit.workbench()
    widgets.heading("Search", bench.run)
    with st.container(horizontal=True, vertical_alignment="center"):
        written = widgets.url_text("Search", "q", placeholder="A word, or a phrase", label_visibility="collapsed")
        narrowing.ask(bench)
    part = narrowing.in_url(bench)
    narrowing.announce(visit, bench, part)
    if not written:
        leading = [episode.terms[0] for episode in list(bench.episodes.values())[:_IDEAS] if len(episode.terms)]
        invitation = " Or start from one of these:" if leading else None
        widgets.linked("ideas", tag("p", _SYNTAX, invitation), term_chips(dict.fromkeys(leading)))
        return
    query = Query(written)
    with st.spinner("Searching"):
        found = rankings.found_by(bench := part.view(bench), written)
    if not found:
        widgets.notice(f"No message has that. {_SYNTAX}")
        return
    counted = tag("strong", plural(len(found), "message")), f", {plural(int(found.scores.sum()), 'hit')}"
    widgets.linked("found", tag("p", *counted), *_in_the_model(bench, query))
    frequency, reading = series.hits_over_time(bench, found), "How many messages have it, over time."
    widgets.chart(volume_figure(frequency, bench.interval, BLUE), "frequency", frequency, reading)
    show_filterable(bench, found, Marks(query.hits_in, {}), searchable=False)


def _in_the_model(bench: Workbench, query: Query) -> Iterator[Markup | None]:
    if not (uses := tallies.uses_of_words(bench, query)):
        yield tag("p", "The model does not count this: it is too rare or too common.", css="faint")
    for use in uses:
        whose = f" of “{use.word}”" if len(set(query.words)) > 1 else ""
        yield fact(f"Events{whose}", *episode_links(bench, use.episodes))
        yield fact(f"General topics{whose}", *topic_links(use.topics))
        yield fact(f"Habitual users{whose}", *(with_share(sender_link(name), share) for name, share in use.senders))

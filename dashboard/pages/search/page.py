"""The Search page: a word or a phrase in context, over time, and in the model."""

from collections.abc import Iterator

import streamlit as st
from markupsafe import Markup

from dashboard.charts.style import BLUE
from dashboard.charts.timeline import volume_figure
from dashboard.components import controls, narrowing, tags, widgets
from dashboard.components.breakdown import show_breakdown
from dashboard.components.links import episode_links, sender_link, topic_links
from dashboard.components.messages import show_filterable
from dashboard.components.query_hints import hint_at_operators
from dashboard.components.visit import Visit
from dashboard.markup import fact, joined, link, row, table, tag, term_chips, with_share
from dashboard.pages.search import views as search_views
from dashboard.state.parameters import Target
from dashboard.state.views import ChronologyView, ContrastView, OpenMessage, Part, SearchView, TrendsView
from dashboard.wording import off_the_timeline, plural
from engine.runs.schema import Message
from engine.workbench import Query, Ranking, Workbench, series, tallies
from engine.workbench.exports.tables import found_table
from engine.workbench.messages import rankings
from engine.workbench.messages.reading import Marks, marks_of_rare_words, similar_to
from engine.workbench.search.answers import variants
from engine.workbench.search.query import query_for
from engine.workbench.search.related import related_words

_SYNTAX = {
    "fire city": "Both words",
    '"great fire"': "The phrase",
    "burn*, *burg": "Any letters in place of the star",
    "fire OR smoke": "Either word",
    "fire -ship": "The first and not the second. NOT does the same",
    "fire NEAR/5 city": "At most five words between them",
    "(fire OR smoke) city": "Either of those in brackets, and the other word",
}
_VIEWS = {
    "messages": "Messages",
    "lines": "In context",
    "words": "Words near it",
    "breakdown": "Breakdown",
    "episodes": "Episodes",
}
_OFF_THE_TIMELINE = "They have no date, one too vague for the interval, or no word that the model counts."
_IDEAS = 8
_LIKES = 50


def show(visit: Visit, state: SearchView) -> None:
    bench = visit.workbench()
    widgets.heading(state, bench.run)
    with st.container(horizontal=True, vertical_alignment="center"):
        written = controls.text("Search", state, "q", placeholder="A word, or a phrase", label_visibility="collapsed")
        narrowing.ask(bench, state.part)
    part = narrowing.announce(visit, bench, state.part)
    if not written and (message := bench.message(state.like)):
        _show_likes(part.view(bench), message, state)
        return
    if not written:
        leading = [episode.terms[0] for episode in list(bench.episodes.values())[:_IDEAS] if len(episode.terms)]
        invitation = tag("p", "Or start from one of these:", css="faint") if leading else None
        widgets.linked("ideas", invitation, term_chips(dict.fromkeys(leading)), _syntax())
        return
    query = bench.query(written)
    bench = part.view(bench)
    hint_at_operators("q", query)
    with st.spinner("Searching. A run's first search may have to index it."):
        found = rankings.found_by(bench, query)
    if not found:
        widgets.notice("No message has that.")
        widgets.linked("found", *_spellings(bench, query), _syntax())
        return
    off = off_the_timeline(bench, found)
    counted = [
        tag("strong", plural(len(found), "message")),
        off and tag("span", off, title=_OFF_THE_TIMELINE),
        plural(int(found.scores.sum()), "hit"),
    ]
    others = [
        link(TrendsView.link(), "Its trend"),
        link(ChronologyView.link(), "Its chronology"),
        link(ContrastView.link(), "Contrast two groups"),
    ]
    summary = tag("p", joined(", ", counted), " · ", joined(" · ", others))
    widgets.linked("found", summary, *_spellings(bench, query), _related(bench, query, found))
    chart = st.container()  # filled last, since the browser takes longest over it
    with (line := st.container(horizontal=True, vertical_alignment="center")):
        view = controls.tabs(state, "view", _VIEWS)
    if view == "lines":
        search_views.show_lines(bench, query, found, state)
    elif view == "words":
        search_views.show_collocates(bench, query, found, state)
    elif view == "breakdown":
        narrowed_by = part.column if part.values else None
        show_breakdown(bench, Ranking.unscored(found.positions.tolist()), state, "those found", narrowed_by=narrowed_by)
    elif view == "episodes":
        search_views.show_episodes(bench, query, found, state)
    else:
        show_filterable(bench, found, Marks(query.hits_in, {}), state.listing, line, searchable=False)
    with line:
        widgets.download("Download all", lambda: found_table(bench, found), "found.csv")
        tags.offer(bench, found)
    widgets.linked("in-the-model", *_in_the_model(bench, query))
    with chart:
        _show_frequency(bench, found)


def _show_likes(bench: Workbench, message: Message, state: SearchView) -> None:
    likes = similar_to(bench, message, _LIKES)
    which = link(OpenMessage.change(message=message.id), (message.subject or message.text or "No text")[:90])
    whose = joined(", ", [message.listed_date, message.author])
    widgets.linked("found", tag("p", "The messages that share most rare words with ", which, " (", whose, ")"))
    line = st.container(horizontal=True, vertical_alignment="center")
    show_filterable(bench, likes, marks_of_rare_words(bench, message), state.listing, line)
    with line:
        tags.offer(bench, likes)


def _related(bench: Workbench, query: Query, found: Ranking) -> Markup | None:
    words = related_words(bench, query, found)
    links = (link(SearchView.change(q=f"{query.written} OR {query_for(word)}"), word) for word in words)
    return fact("Add a word that goes with it", *links)


def _syntax() -> Markup:
    return table(["Write", "For messages with"], (row(*example) for example in _SYNTAX.items()), "brief")


def _spellings(bench: Workbench, query: Query) -> Iterator[Markup | None]:
    for phrase, others in variants(bench, query).items():
        links = []
        for word, count in others.items():
            widened = SearchView.change(q=query.with_alternatives(phrase, [word]))
            links.append(joined(" ", [link(widened, word), tag("span", f"{count:,}", css="faint")]))
        if len(others) > 1:
            links.append(link(SearchView.change(q=query.with_alternatives(phrase, list(others))), "all of these"))
        yield fact(f"Add other spellings of “{phrase.text}”", *links)


def _show_frequency(bench: Workbench, found: Ranking) -> None:
    def to_period(point: widgets.Point) -> Target:
        first, last = point["customdata"].split()
        return Part.change(from_=first, to=last)

    frequency = series.hits_over_time(bench, found)
    reading = "How many messages have it. Click a bar for its hits."
    widgets.chart(volume_figure(frequency, bench.interval, BLUE), "frequency", frequency, reading, to_period)


def _in_the_model(bench: Workbench, query: Query) -> Iterator[Markup | None]:
    if not (uses := tallies.uses_of_words(bench, query)):
        yield tag("p", "The model does not count this: it is too rare or too common.", css="faint")
    for use in uses:
        whose = f" of “{use.word}”" if len(set(query.words)) > 1 else ""
        yield fact(f"Events{whose}", *episode_links(bench, use.episodes))
        yield fact(f"General topics{whose}", *topic_links(use.topics))
        yield fact(f"Habitual users{whose}", *(with_share(sender_link(name), share) for name, share in use.senders))

"""The ways to look at a search's results, besides the list of its messages."""

import pandas as pd
import streamlit as st

from dashboard.components import controls, message_dialog, widgets
from dashboard.markup import badge, joined, link, row, table, tag
from dashboard.state.views import EventsView, Listing, OpenMessage, SearchView
from dashboard.wording import dates_of, period, title_of
from engine.workbench import Query, Ranking, Workbench
from engine.workbench.events.storylines import storylines_of
from engine.workbench.search.concordance import (
    COLLOCATE_REACH,
    MOST_READ_MESSAGES,
    Order,
    collocates,
    concordance,
    episodes_touched,
    storylines_touched,
)
from engine.workbench.search.query import Phrase

_ORDERS: dict[Order, str] = {"date": "By date", "left": "By the word to the left", "right": "By the word to the right"}
_LINES = 40
_ROWS = 20


def show_lines(bench: Workbench, query: Query, found: Ranking, state: SearchView) -> None:
    lines = concordance(bench, query, found, controls.segments("Sort", state, "sort", _ORDERS))
    _say_if_sampled(found)
    message_dialog.show(bench.run, Ranking.unscored(list(dict.fromkeys(line.message.position for line in lines))))
    places, paging = controls.paged(len(lines), _LINES, "line", state.listing)
    rows = []
    for message, left, hit, right, offset, _ in lines[places]:
        target = OpenMessage.change(message=message.id, hit="subject" if offset is None else offset)
        after = joined("", [link(target, tag("mark", hit)), right])
        rows.append(
            row(message.listed_date, message.author, tag("span", tag("span", left), css="before"), after, target=target)
        )
    widgets.linked("lines", table(["Date", "Sender", "", ""], rows, "lines"), paging)

    def lines_table() -> pd.DataFrame:
        cells = [
            (message.id, message.date, message.author, left, hit, right, bench.notebook.footnote(message))
            for message, left, hit, right, *_ in lines
        ]
        return pd.DataFrame(cells, columns=["id", "date", "author", "left", "hit", "right", "footnote"])

    widgets.download("Download the lines", lines_table, "lines.csv")


def show_collocates(bench: Workbench, query: Query, found: Ranking, state: SearchView) -> None:
    words = collocates(bench, query, concordance(bench, query, found))
    st.caption(f"Words within {COLLOCATE_REACH} of a hit more often than their use elsewhere explains, surest first.")
    _say_if_sampled(found)
    hits = " OR ".join(dict.fromkeys(f'"{phrase.text}"' for phrase in query.phrases))
    places, paging = controls.paged(len(words), _ROWS, "word", state.listing)
    rows = []
    for word, lines, times_usual in words[places]:
        near = f'NEAR/{COLLOCATE_REACH - 1} "{word}"'
        if not query.can_be_near:
            narrower = f"({query.written}) (({hits}) {near})"
        elif isinstance(query.tree, Phrase):
            narrower = f"{query.written} {near}"
        else:
            narrower = f"({query.written}) {near}"
        target = state.change(q=narrower, view=None)
        rows.append(row(link(target, word), f"{lines:,}", f"{times_usual:,.1f}", target=target))
    widgets.linked("collocates", table(["Word", "Hits that it is near", "Times its usual rate"], rows, "brief"), paging)
    widgets.download("Download the words", pd.DataFrame(words), "words.csv")


def show_episodes(bench: Workbench, query: Query, found: Ranking, state: SearchView) -> None:
    touched = episodes_touched(bench, found)
    left, right = st.columns([3, 2], gap="large")
    with left:
        places, paging = controls.paged(len(touched), _ROWS, "episode", state.listing)
        rows = []
        for episode, story, messages in touched[places]:
            target = EventsView.link(story=story.story) | Listing.change(within=query.written)
            title = joined(" ", [link(target, title_of(story, 4)), None if episode.stands_out else badge("weak")])
            when = tag("span", period(story.start, bench.interval), css="whole")
            rows.append(row(when, title, f"{messages:,} of {story.messages:,}", target=target))
        widgets.linked("touched", table(["Date", "Episode", "Messages found there"], rows), paging)
        cells = [(episode.episode, story.start, title_of(story, 10), messages) for episode, story, messages in touched]
        widgets.download(
            "Download the episodes",
            pd.DataFrame(cells, columns=["episode", "start", "title", "messages"]),
            "episodes.csv",
        )
    with right:
        widgets.text(tag("h3", "Storylines"))
        lines = storylines_touched(bench, storylines_of(bench), touched)
        choices = (
            widgets.choice(EventsView.link(storyline=line.storyline), "", title_of(line, 4), dates_of(bench, line))
            for line in lines
        )
        widgets.choices("touched-storylines", choices)


def _say_if_sampled(found: Ranking) -> None:
    if len(found) > MOST_READ_MESSAGES:
        st.caption(
            f"From {MOST_READ_MESSAGES:,} of the {len(found):,} messages, evenly over time. Narrow it to see all."
        )

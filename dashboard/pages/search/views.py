"""The ways to look at a search's results, besides the list of its messages."""

import pandas as pd
import streamlit as st

from dashboard.components import message_dialog, narrowing, widgets
from dashboard.components.storyline_panel import dates_of
from dashboard.markup import badge, bar, joined, link, row, table, tag
from dashboard.wording import column_label, period, title_of
from engine.workbench import Query, Ranking, Workbench, series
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
_LINES, _ROWS = 40, 20


def show_lines(bench: Workbench, query: Query, found: Ranking) -> None:
    options = {"required": True, "format_func": _ORDERS.__getitem__, "label_visibility": "collapsed"}
    lines = concordance(
        bench, query, found, widgets.url_choice(st.segmented_control, "Sort", "sort", list(_ORDERS), **options)
    )
    _say_if_sampled(found)
    message_dialog.show(bench.run, Ranking.unscored(list(dict.fromkeys(line.message.position for line in lines))))
    places, paging = widgets.page_of(len(lines), _LINES, "line")
    rows = []
    for message, left, hit, right, offset, _ in lines[places]:
        target = {"message": message.id, "hit": "subject" if offset is None else offset}
        after = joined("", [link(target, tag("mark", hit)), right])
        rows.append(
            row(message.listed_date, message.author, tag("span", tag("span", left), css="before"), after, target=target)
        )
    widgets.linked("lines", table(["Date", "Sender", "", ""], rows, "lines"), paging)
    cells = (
        (line.message.id, line.message.date, line.message.author, line.left, line.hit, line.right) for line in lines
    )
    widgets.download(
        "Download the lines", pd.DataFrame(cells, columns=["id", "date", "author", "left", "hit", "right"]), "lines.csv"
    )


def show_collocates(bench: Workbench, query: Query, found: Ranking) -> None:
    words = collocates(bench, query, concordance(bench, query, found))
    st.caption(f"Words within {COLLOCATE_REACH} of a hit more often than their use elsewhere explains, surest first.")
    _say_if_sampled(found)
    hits = " OR ".join(dict.fromkeys(f'"{phrase.text}"' for phrase in query.phrases))
    places, paging = widgets.page_of(len(words), _ROWS, "word")
    rows = []
    for word, lines, times_usual in words[places]:
        target = {"q": f'({query.written}) (({hits}) NEAR/{COLLOCATE_REACH - 1} "{word}")', "view": None}
        if query.can_be_near:
            whole = query.written if isinstance(query.tree, Phrase) else f"({query.written})"
            target["q"] = f'{whole} NEAR/{COLLOCATE_REACH - 1} "{word}"'
        rows.append(row(link(target, word), f"{lines:,}", f"{times_usual:,.1f}", target=target))
    widgets.linked("collocates", table(["Word", "Hits that it is near", "Times its usual rate"], rows, "brief"), paging)
    widgets.download("Download the words", pd.DataFrame(words), "words.csv")


def show_breakdown(bench: Workbench, found: Ranking) -> None:
    if not (columns := bench.archive["categories"]):
        widgets.notice("This archive has no column to group messages by.")
        return
    column = widgets.url_choice(st.selectbox, "By", "split", columns, format_func=column_label, width=300)
    shares = series.shares_by(bench, column, Ranking.unscored(found.positions.tolist()))
    places, paging = widgets.page_of(len(shares), _ROWS, "value")
    # Narrowing to a value would give up one on another column, and show more messages than are counted here.
    linked = not st.query_params.get("is") or st.query_params.get("by", columns[0]) == column
    rows = (
        row(
            link({"by": column, "is": part.value, "view": None}, part.value) if linked else part.value,
            f"{part.messages:,}",
            tag("div", f"{part.share:.0%}", **bar(part.share)),
            f"{part.usual:.0%}",
        )
        for part in shares[places].itertuples()
    )
    headings = [column_label(column).title(), "Messages", "Share of those found", "Share of the archive"]
    widgets.linked("breakdown", table(headings, rows), paging)
    widgets.download("Download the breakdown", shares, "breakdown.csv")


def show_episodes(bench: Workbench, query: Query, found: Ranking) -> None:
    touched = episodes_touched(bench, found)
    there = {"page": "events", **narrowing.parameters()}
    left, right = st.columns([3, 2], gap="large")
    with left:
        places, paging = widgets.page_of(len(touched), _ROWS, "episode")
        rows = []
        for episode, story, messages in touched[places]:
            target = {**there, "story": story.story, "within": query.written}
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
            widgets.choice({**there, "storyline": line.storyline}, "", title_of(line, 4), dates_of(bench, line))
            for line in lines
        )
        widgets.choices("touched-storylines", choices)


def _say_if_sampled(found: Ranking) -> None:
    if len(found) > MOST_READ_MESSAGES:
        st.caption(
            f"From {MOST_READ_MESSAGES:,} of the {len(found):,} messages, evenly over time. Narrow it to see all."
        )

"""The open event, story or quiet episode: its terms, senders and messages."""

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.components import event_sources, widgets
from dashboard.components.event_lists import chance_badge, grade_badge, rests_on_badge, trust_badge
from dashboard.components.links import sender_link, sender_links, topic_links
from dashboard.components.messages import show_filterable, term_marks
from dashboard.components.noting import titled
from dashboard.components.selection import Selection, select
from dashboard.markup import badge, fact, joined, link, tag, term_chips
from dashboard.wording import period, period_title, plural, span, title_of
from engine.analysis.messages.relations import event_messages
from engine.analysis.terms import SHOWN_TERMS
from engine.runs.results import Results
from engine.workbench import tallies
from engine.workbench.narrowing import Narrowing
from engine.workbench.notebook import Notebook

_VIEWS = {"messages": "Messages", "days": "Senders by day", "breakdown": "Breakdown"}
_ZOOM_INTERVALS = 12
_LISTED_STEPS = 6


def show(book: Notebook, selection: Selection, part: Narrowing) -> None:
    results = book.results
    view = st.query_params["view"] if st.query_params.get("view") in _VIEWS else "messages"
    shown, ranked, lines = _quiet(book, selection.quiet) if selection.quiet else _event(book, selection)
    if part.values:
        ranked = ranked[part.of_column(results)[ranked["position"]]]
    weights = ranked["relevance" if "relevance" in ranked else "match"].to_numpy(float)
    views = (link({"view": name}, label, css="", current=name == view) for name, label in _VIEWS.items())
    widgets.linked(
        "event",
        *lines,
        fact(
            "General topics", *topic_links(book, tallies.general_words(results, ranked["position"].to_numpy(), weights))
        ),
    )
    with (line := st.container(horizontal=True, vertical_alignment="center")):
        widgets.linked("views", tag("div", *views, _zoom_link(results, selection), css="views"))
    if view == "messages" or ranked.empty:
        show_filterable(book, ranked, term_marks(results, shown), line)
    elif view == "days":
        event_sources.show_days(results, ranked["position"].to_numpy(), weights)
    else:
        event_sources.show_breakdown(results, ranked["position"].to_numpy(), weights)


def _event(book: Notebook, selection: Selection) -> tuple[pd.Series, pd.DataFrame, list[Markup | None]]:
    results, interval, story = book.results, selection.intervals[0], selection.story
    event, stories = book.events().iloc[interval], book.stories()
    if story is None:
        shown, ranked = event, event_messages(results.corpus, results.model, interval)
    else:
        shown, members = stories.iloc[story], results.table("story_messages")
        ranked = members[members["story"] == story]
    when = period_title(event["start"], results.settings.interval)
    facts = [when] * bool(shown["name"]) + [plural(shown["messages"], "message"), f"strength {shown['strength']:,.0f}"]
    if shown.get("last_interval", interval) > interval:
        reach = span(event["start"], results.corpus.starts[shown["last_interval"]], results.settings.interval)
        facts.insert(-1, reach)
    facts += [f"eventness {event['eventness']:.2f}"] * (story is None)
    grade = shown.get("grade") or ("" if shown["stands_out"] else results.levels.grade_below(shown["strength"]))
    badges = [grade_badge(grade), rests_on_badge(shown["rests_on"])]
    details = joined(" ", [" · ".join(facts), *badges, badge("hidden") if shown["hidden"] else None])
    titled(book, book.event(interval, story), shown["name"] or when, details, shown["note"], shown["name"])
    lines = [
        _story_tabs(results, stories[stories["interval"] == interval], story),
        term_chips(shown["terms"][:SHOWN_TERMS]),
        sender_links(shown),
        None if story is None else _course(results, shown),
    ]
    return shown, ranked, lines


def _quiet(book: Notebook, number: int) -> tuple[pd.Series, pd.DataFrame, list[Markup | None]]:
    results = book.results
    episode, ranked = book.quiet_episodes().iloc[number - 1], results.table("quiet_messages")
    title = "A quiet episode" + f": {episode['sender']}" * bool(results.summary["senders"])
    facts = [span(episode["start"], episode["end"], results.settings.interval), plural(episode["messages"], "message")]
    badges = [chance_badge(episode), badge("hidden") if episode["hidden"] else None]
    details = joined(" ", [" · ".join([title] * bool(episode["name"]) + facts), *badges])
    titled(book, book.quiet_episode(number), episode["name"] or title, details, episode["note"], episode["name"])
    lines = [
        term_chips(episode["terms"][:SHOWN_TERMS]),
        fact("Sender", sender_link(episode["sender"])) if results.summary["senders"] else None,
    ]
    return episode, ranked[ranked["episode"] == number], lines


def _story_tabs(results: Results, stories: pd.DataFrame, chosen: int | None) -> Markup | None:
    if stories.empty:
        return None
    tabs = []
    for story in stories.itertuples():
        label = [tag("span", f"Story {story.rank}: ", css="faint"), title_of(story, 3)]
        tabs.append(link(select(story=story.story), *label, css="tab", current=story.story == chosen))
    whole = f"Whole {results.settings.interval or 'interval'}, by relevance"
    tabs.append(link(select(interval=stories["interval"].iloc[0]), whole, css="tab", current=chosen is None))
    return tag("div", *tabs, css="tabs")


def _zoom_link(results: Results, selection: Selection) -> Markup:
    starts = results.corpus.starts
    first = max(min(selection.intervals) - _ZOOM_INTERVALS, 0)
    last = min(max(selection.intervals) + _ZOOM_INTERVALS, len(starts) - 1)
    # The zoomed timeline may have another top event, so the open one is pinned.
    pinned = {} if selection.quiet or selection.story is not None else {"interval": selection.intervals[0]}
    return link({"from": starts[first], "to": starts[last], **pinned}, "Zoom to this period")


def _course(results: Results, story: pd.Series) -> Markup:
    """The story's episode from start to end."""
    stories = results.table("stories")
    episode = next(results.episodes().iloc[[story["episode"] - 1]].itertuples())
    course = stories[stories["episode"] == episode.episode].drop_duplicates("interval")
    strongest = course.index.isin(course.nlargest(_LISTED_STEPS, "strength").index)
    listed = course[strongest | course["interval"].isin([episode.first_interval, story["interval"]])]
    steps = [
        link(
            select(story=step.story),
            period(step.start, results.settings.interval) + " (peak)" * (step.interval == episode.interval),
            current=step.interval == story["interval"],
        )
        for step in listed.itertuples()
    ]
    unlisted = len(course) - len(listed)
    more = tag("span", f"and {unlisted} weaker on the timeline", css="faint") if unlisted else None
    label = tag("span", f"Episode {episode.episode}: ", css="faint")
    return tag("p", label, joined(" ", [joined(" → ", steps), more, trust_badge(episode)]))

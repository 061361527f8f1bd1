"""The open episode, whole interval, quiet episode or previewed spike: its terms, senders and messages."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from dashboard.charts.senders import days_figure
from dashboard.components import controls, message_dialog, rows, widgets
from dashboard.components.breakdown import show_breakdown
from dashboard.components.links import chance_badge, name_link, sender_link, topic_links
from dashboard.components.messages import show_filterable
from dashboard.components.narrowing import to_period
from dashboard.components.noting import titled
from dashboard.markup import badge, fact, joined, link, tag, term_chips, with_share
from dashboard.pages.events.lines import grade_badge, rests_on_badge, trust_badge
from dashboard.pages.events.selection import opening, select
from dashboard.state.views import EventsView, PeopleView
from dashboard.wording import dates_of, period, period_title, plural, span, title_of
from engine.runs.schema import Event, QuietEpisode, Story
from engine.workbench import SHOWN_TERMS, Narrowing, Ranking, Workbench, series, tallies
from engine.workbench.chronology.rows import digest_of
from engine.workbench.events.preview import Previewed, previewed_messages
from engine.workbench.events.storylines import storyline_of
from engine.workbench.events.timeline import course_of, intervals_of
from engine.workbench.messages import rankings
from engine.workbench.messages.reading import marks_of
from engine.workbench.people.index import index_at_hand
from engine.workbench.people.mentions import cast_of

Shown = Event | Story | QuietEpisode
_VIEWS = {"messages": "Messages", "days": "Senders by day", "breakdown": "Breakdown"}
_ZOOM_INTERVALS = 12
_SHOWN_SENDERS = 12


def show(bench: Workbench, state: EventsView, shown: Shown, part: Narrowing) -> None:
    ranking = _messages_of(bench, shown)
    if isinstance(shown, Previewed):
        _show_previewed_title(bench, shown, ranking)
    elif isinstance(shown, QuietEpisode):
        _show_quiet_title(bench, shown)
    else:
        _show_title(bench, shown, ranking)
    parts: list[Markup | None] = [term_chips(shown.terms[:SHOWN_TERMS])]
    if isinstance(shown, Story):
        parts = [rows.suggested_table(bench, digest_of(bench, [shown])), *parts, _course(bench, shown)]
    widgets.linked("event", *parts, _same_time(bench, shown), acts=rows.acts(bench.run))

    with (line := st.container(horizontal=True, vertical_alignment="center")):
        view = controls.tabs(state, "view", _VIEWS)
    if view == "messages" or not ranking:
        show_filterable(bench, ranking, marks_of(bench, shown), state.listing, line)
    else:
        message_dialog.show(bench.run, ranking)
        if view == "days":
            _show_days(bench, ranking)
        else:
            _show_breakdown(bench, state, shown, part)
    senders = (with_share(sender_link(sender), share) for sender, share in tallies.senders_of_messages(bench, ranking))
    topics = topic_links(tallies.topics_of_messages(bench, ranking))
    widgets.linked("related", fact("Senders", *senders), fact("General topics", *topics))


def show_cast(bench: Workbench, shown: Shown) -> None:
    if (index := index_at_hand(bench)) is None:
        widgets.linked("cast", fact("People and places", link(PeopleView.link(), "open People to index them")))
        return
    cast = cast_of(bench, index, _messages_of(bench, shown))
    groups = zip(("People", "Places", "First mentioned here"), cast, strict=True)
    widgets.linked("cast", *(fact(label, *map(name_link, names)) for label, names in groups))


def _messages_of(bench: Workbench, shown: Shown) -> Ranking:
    return previewed_messages(bench, shown) if isinstance(shown, Previewed) else rankings.messages_of(bench, shown)


def _show_title(bench: Workbench, shown: Event | Story, ranking: Ranking) -> None:
    event = bench.events[shown.interval]
    unit = bench.interval or "interval"
    when = period_title(event.start, bench.interval)
    count = plural(len(ranking), "message")
    strength = f"strength {shown.strength:,.0f}"
    if isinstance(shown, Story):
        story = shown.story
        grade = shown.grade
        lasts = shown.last_interval > shown.interval
        dates = lasts and span(event.start, bench.events[shown.last_interval].start, bench.interval)
        if round(shown.strength) != round(event.strength):  # the bar is of all the interval's words
            strength += f" (the whole {unit}: {event.strength:,.0f})"
        facts = [count, dates, strength]
        # In a run saved by an earlier version, a bar can be above the line and its leading story under it.
        if event.stands_out and shown.rank == 1 and not shown.stands_out:
            grade = ""
    else:
        story = None
        grade = "" if event.stands_out else bench.levels.grade_below(event.strength)
        if len(ranking) > event.messages:
            count += f" ({event.messages:,} of this {unit}, and later ones that it touches)"
        facts = [count, strength, f"eventness {event.eventness:.2f}"]
    badges = [grade_badge(bench, grade), rests_on_badge(shown), shown.hidden and badge("hidden")]
    details = joined(" ", [joined(" · ", [shown.name and when, *facts]), *badges])

    labels = {
        "episode": "Hide the whole episode",
        "story": "Hide only this part of it",
        "interval": f"Hide this whole {unit}",
    }
    hidings = {labels[kind]: slot for kind, slot in bench.notebook.hidings(event.interval, story).items()}
    slot = bench.notebook.event(event.interval, story)
    scope = f"The name and the note belong to the whole {'episode' if slot.kind == 'episode' else unit}."
    titled(bench, slot, shown.name or when, details, hidings, opening(shown), scope)


def _show_quiet_title(bench: Workbench, quiet: QuietEpisode) -> None:
    title = f"A quiet episode: {quiet.sender}" if bench.senders else "A quiet episode"
    facts = [quiet.name and title, span(quiet.start, quiet.end, bench.interval), plural(quiet.messages, "message")]
    details = joined(" ", [joined(" · ", facts), chance_badge(quiet), quiet.hidden and badge("hidden")])
    slot = bench.notebook.quiet_episode(quiet.episode)
    titled(bench, slot, quiet.name or title, details, {"Hide it from the list": slot})


def _show_previewed_title(bench: Workbench, spike: Previewed, ranking: Ranking) -> None:
    """It has no name or note: until it is fitted there is no episode to keep them on."""
    last = bench.events[spike.interval : spike.interval + len(spike.reach)][-1]
    facts = f"{plural(len(ranking), 'message')} with these words, {span(spike.start, last.start, bench.interval)}"
    if not spike.terms:
        facts = "At this time scale, no word begins to stand out here"
    details = tag("p", f"{facts} · strength {spike.strength:,.0f} ", badge("preview"), css="faint")
    widgets.text(tag("div", tag("h2", period_title(spike.start, bench.interval)), details, css="titled"))


def _course(bench: Workbench, story: Story) -> Markup | None:
    """The episode's peak and the dates on either side of the open one, and then its storyline."""
    if not story.messages:
        return None
    episode = bench.episodes[story.episode]
    course = course_of(bench, story.episode)
    here = [part.interval for part in course].index(story.interval)
    dates: list[str] = []
    for place, part in enumerate(course):
        is_peak = part.interval == episode.interval and len(course) > 1
        if is_peak or abs(place - here) <= 1:
            label = period(part.start, bench.interval) + (" (peak)" if is_peak else "")
            dates.append(link(opening(part), label, current=place == here))
        elif dates[-1:] != ["…"]:
            dates.append("…")
    line = storyline_of(bench, story.episode)
    whole = line and link(opening(line), f"Its storyline, {dates_of(bench, line)} ›", css="link whole")
    return fact(f"Episode {episode.episode}", joined(" ", [joined(" → ", dates), trust_badge(episode)]), whole)


def _same_time(bench: Workbench, shown: Shown) -> Markup | None:
    """Links to the interval's other episodes, to all its messages in the paper's order, and to the time around it."""
    intervals = intervals_of(bench, shown)
    around = bench.events[max(min(intervals) - _ZOOM_INTERVALS, 0) : max(intervals) + _ZOOM_INTERVALS + 1]
    # What is open by default changes with the narrowing, so the link pins it.
    zoom = link(to_period(bench, around[0], around[-1]) | opening(shown), "Zoom to this period")
    if isinstance(shown, Previewed | QuietEpisode):
        return tag("p", zoom)
    links = [link(opening(one), title_of(one, 3)) for one in bench.stories_in(shown.interval) if one is not shown]
    if isinstance(shown, Story):
        links.append(link(select(interval=shown.interval), "All its messages, by relevance"))
    return fact(f"This {bench.interval or 'interval'}", *links, zoom)


def _show_days(bench: Workbench, ranking: Ranking) -> None:
    days = series.senders_by_day(bench, ranking, _SHOWN_SENDERS)
    reading = "A dot is one sender's messages of one day. The larger it is, the more of the event they carry."
    widgets.chart(days_figure(days, dated=bench.interval is not None), "senders-by-day", days, reading)


def _show_breakdown(bench: Workbench, state: EventsView, shown: Shown, part: Narrowing) -> None:
    """Split all of an event's messages in the period: narrowed to one source, any event would seem to be all its."""
    if part.values:
        st.caption("These shares are of the whole event, not only of the messages that it is narrowed to.")
    ranking = _messages_of(replace(part, values=()).view(Workbench(bench.results)), shown)
    state = replace(state, split=state.split or "recipient")
    show_breakdown(bench, ranking, state, "the event", keeping=opening(shown))

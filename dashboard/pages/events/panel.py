"""The open event, story or quiet episode: its terms, senders and messages."""

from collections.abc import Mapping

import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.event_lists import chance_badge, grade_badge, rests_on_badge, trust_badge
from dashboard.components.links import sender_link, topic_links
from dashboard.components.messages import show_filterable
from dashboard.components.narrowing import to_period
from dashboard.components.noting import titled
from dashboard.components.selection import Selection, select
from dashboard.components.storyline_panel import dates_of
from dashboard.markup import badge, fact, joined, link, quoted, tag, term_chips, with_share
from dashboard.pages.events import sources as event_sources
from dashboard.state.parameters import Target
from dashboard.wording import period, period_title, plural, span, title_of
from engine.runs.schema import Described, Story
from engine.workbench import SHOWN_TERMS, Narrowing, Workbench, tallies
from engine.workbench.events.headlines import headlines_of
from engine.workbench.events.storylines import Storyline
from engine.workbench.events.timeline import course_of
from engine.workbench.messages import rankings
from engine.workbench.messages.reading import marks_of

_VIEWS = {"messages": "Messages", "days": "Senders by day", "breakdown": "Breakdown"}
_ZOOM_INTERVALS = 12
_LISTED_STEPS = 2


def show(bench: Workbench, selection: Selection, storylines: Mapping[int, Storyline], part: Narrowing) -> None:
    view = st.query_params["view"] if st.query_params.get("view") in _VIEWS else "messages"
    shown: Described = bench.events[selection.intervals[0]]
    if selection.quiet:
        shown = bench.quiet_episodes[selection.quiet]
    elif selection.story is not None:
        shown = bench.stories[selection.story]
    ranking = rankings.messages_of(bench, shown)
    lines = _quiet(bench, selection.quiet) if selection.quiet else _event(bench, selection, storylines, len(ranking))
    views = (link({"view": name}, label, css="", current=name == view) for name, label in _VIEWS.items())
    widgets.linked("event", *lines)
    with (line := st.container(horizontal=True, vertical_alignment="center")):
        widgets.linked("views", tag("div", *views, _zoom_link(bench, selection), css="views"))
    if view == "breakdown":
        event_sources.show_breakdown(bench, shown, part, _here(selection))
    elif view == "days" and ranking:
        event_sources.show_days(bench, ranking)
    else:
        show_filterable(bench, ranking, marks_of(bench, shown), line)
    senders = (with_share(sender_link(sender), share) for sender, share in tallies.senders_of_messages(bench, ranking))
    topics = topic_links(tallies.topics_of_messages(bench, ranking))
    widgets.linked("related", fact("Senders", *senders), fact("General topics", *topics))


def _here(selection: Selection) -> Target:
    """What is open by default changes with the narrowing and with what is hidden, so those pin it."""
    if selection.quiet or selection.story is not None:
        return select(story=selection.story, quiet=selection.quiet)
    return select(interval=selection.intervals[0])


def _event(
    bench: Workbench, selection: Selection, storylines: Mapping[int, Storyline], messages: int
) -> list[Markup | None]:
    event, unit = bench.events[selection.intervals[0]], bench.interval or "interval"
    story = None if selection.story is None else bench.stories[selection.story]
    shown, when = story or event, period_title(event.start, bench.interval)
    facts = [shown.name and when, plural(messages, "message")]
    if story and story.last_interval > story.interval:
        facts.append(span(event.start, bench.events[story.last_interval].start, bench.interval))
    if not story and messages > event.messages:
        facts[-1] += f" ({event.messages:,} of this {unit}, and later ones that it touches)"
    facts.append(f"strength {shown.strength:,.0f}")
    if not story:
        facts.append(f"eventness {event.eventness:.2f}")
    elif round(story.strength) != round(event.strength):  # the bar is of all the interval's words
        facts[-1] += f" (the whole {unit}: {event.strength:,.0f})"
    grade = (story and story.grade) or ("" if shown.stands_out else bench.levels.grade_below(shown.strength))
    badges = [grade_badge(grade), rests_on_badge(shown.rests_on), badge("hidden") if shown.hidden else None]
    slot = bench.notebook.event(event.interval, selection.story)
    labels = {
        "episode": "Hide the whole episode",
        "story": "Hide this story alone",
        "interval": f"Hide this whole {unit}",
    }
    hidings = {labels[kind]: hiding for kind, hiding in bench.notebook.hidings(event.interval, selection.story).items()}
    scope = f"The name and the note belong to the whole {'episode' if slot.kind == 'episode' else unit}."
    titled(
        bench, slot, shown.name or when, joined(" ", [joined(" · ", facts), *badges]), hidings, _here(selection), scope
    )
    (headline,) = headlines_of(bench, [story]) if story else [None]
    return [
        link({"message": headline.message}, tag("bdi", quoted(headline)), css="headline leading") if headline else None,
        term_chips(shown.terms[:SHOWN_TERMS]),
        _story_tabs(bench, event.interval, selection.story),
        _course(bench, story, storylines) if story and story.messages else None,
    ]


def _quiet(bench: Workbench, number: int) -> list[Markup | None]:
    quiet = bench.quiet_episodes[number]
    title = f"A quiet episode: {quiet.sender}" if bench.senders else "A quiet episode"
    facts = [quiet.name and title, span(quiet.start, quiet.end, bench.interval), plural(quiet.messages, "message")]
    details = joined(" ", [joined(" · ", facts), chance_badge(quiet), badge("hidden") if quiet.hidden else None])
    slot = bench.notebook.quiet_episode(number)
    titled(bench, slot, quiet.name or title, details, {"Hide it from the list": slot})
    return [term_chips(quiet.terms[:SHOWN_TERMS])]


def _story_tabs(bench: Workbench, interval: int, chosen: int | None) -> Markup | None:
    tabs = []
    for story in bench.stories_in(interval):
        label = [tag("span", f"Story {story.rank}: ", css="faint"), title_of(story, 3)]
        tabs.append(link(select(story=story.story), *label, css="tab", current=story.story == chosen))
    whole = f"Whole {bench.interval or 'interval'}, by relevance"
    whole_tab = link(select(interval=interval), whole, css="tab", current=chosen is None)
    return tag("div", *tabs, whole_tab, css="tabs") if tabs else None


def _zoom_link(bench: Workbench, selection: Selection) -> Markup:
    first = max(min(selection.intervals) - _ZOOM_INTERVALS, 0)
    shown = bench.events[first : max(selection.intervals) + _ZOOM_INTERVALS + 1]
    return link({**to_period(bench, shown[0], shown[-1]), **_here(selection)}, "Zoom to this period")


def _course(bench: Workbench, story: Story, storylines: Mapping[int, Storyline]) -> Markup:
    """The story's episode from start to end."""
    episode, course = bench.episodes[story.episode], course_of(bench, story.episode)
    strongest = sorted(course, key=lambda step: -step.strength)[:_LISTED_STEPS]
    listed = {episode.first_interval, story.interval, *(step.interval for step in strongest)}
    steps = [
        link(
            select(story=step.story),
            period(step.start, bench.interval),
            " (peak)" if step.interval == episode.interval else None,
            current=step.interval == story.interval,
        )
        for step in course
        if step.interval in listed
    ]
    unlisted = len(course) - len(steps)
    more = tag("span", f"and {unlisted} more", css="faint") if unlisted else None
    line = next((line for line in storylines.values() if any(own is episode for own in line.episodes)), None)
    whole = line and link(
        select(storyline=line.storyline), f"Its storyline, {dates_of(bench, line)} ›", css="link whole"
    )
    label = tag("span", f"Episode {episode.episode}: ", css="faint")
    return tag("p", label, joined(" · ", [joined(" ", [joined(" → ", steps), more, trust_badge(episode)]), whole]))

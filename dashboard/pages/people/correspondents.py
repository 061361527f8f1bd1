"""Who writes to whom over time, and the exchange of one pair."""

import streamlit as st
from markupsafe import Markup

from dashboard.charts.correspondents import pairs_figure, pairs_table
from dashboard.components import controls, message_dialog, narrowing, tags, widgets
from dashboard.components.links import name_link
from dashboard.components.messages import message_rows
from dashboard.components.visit import Visit
from dashboard.markup import fact, joined, link, table, tag
from dashboard.pages.people import person
from dashboard.state.parameters import Target
from dashboard.state.views import CorrespondentsView, Listing
from dashboard.wording import date_in_words, off_the_timeline, period_length
from engine.workbench import Workbench
from engine.workbench.exports.network import as_gexf
from engine.workbench.exports.tables import found_table
from engine.workbench.messages.reading import NO_MARKS
from engine.workbench.people.correspondents import Exchange, Pair, Silence, exchange_of, letters_of, pairs_of, traffic

_PAIRS = 15
_LETTERS = 20
_LONGEST_SILENCES = 4


def show(visit: Visit, state: CorrespondentsView) -> None:
    whole = visit.workbench()
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading(state, whole.run)
        narrowing.ask(whole, state.part)
    index = person.indexed(whole)
    if letters_of(whole).empty:
        widgets.notice(
            "No message here has both a sender and a recipient. If a column names the recipients, choose it on the "
            "Archive page."
        )
        return
    with st.container():
        bench = narrowing.announce(visit, whole, state.part).view(whole)
    match [index.of(form) for form in state.between]:
        case [one, other] if one and other and one is not other:
            _show_exchange(bench, exchange_of(bench, one, other), state.listing)
        case _:
            with st.container(horizontal=True, vertical_alignment="center"):
                placeholder = "Find a correspondent"
                typed = controls.text(placeholder, state, "find", placeholder=placeholder, label_visibility="collapsed")
                widgets.download("The network, for Gephi", lambda: as_gexf(bench), "correspondents.gexf")
            _show_pairs(bench, pairs_of(bench, index.matching(typed) if typed else None), state.listing)


def _show_pairs(bench: Workbench, pairs: list[Pair], listing: Listing) -> None:
    if not pairs:
        widgets.notice("No pair is left to show. Widen the choice, or clear the name.")
        return
    places, paging = controls.paged(len(pairs), _PAIRS, "pair", listing)
    if not any(pair.back for pair in pairs[places]):
        st.caption(
            "None of these has an answer. If someone is named otherwise as a recipient, merge the two on People."
        )
    _show_traffic(bench, pairs[places], [_opening(pair) for pair in pairs[places]])
    widgets.linked("pairs-paging", paging)


def _show_traffic(bench: Workbench, pairs: list[Pair], targets: list[Target]) -> None:
    periods, counts = traffic(bench, pairs)
    reading = (
        f"A bar is {period_length(periods)}, and all have one scale. Blue, upwards, is from the first name, and "
        f"orange is from the second.{' Click a pair to read it.' * bool(targets)}"
    )
    widgets.chart(
        pairs_figure(pairs, periods, counts, targets),
        "pairs",
        pairs_table(pairs, periods, counts),
        reading,
        (lambda point: targets[point["customdata"]]) if targets else None,
    )


def _opening(pair: Pair) -> Target:
    return CorrespondentsView.change(between=[pair.first.key, pair.second.key])


def _show_exchange(bench: Workbench, exchange: Exchange, listing: Listing) -> None:
    pair, messages, silences = exchange
    ways = [f"{pair.there:,} from {pair.first.name}", f"{pair.back:,} from {pair.second.name}"]
    title = tag("h2", name_link(pair.first), " and ", name_link(pair.second))
    facts = tag("p", joined(" · ", [*ways, off_the_timeline(bench, messages)]), css="faint")
    with st.container(horizontal=True, vertical_alignment="center"):
        back = link(CorrespondentsView.change(between=None), "‹ All pairs")
        widgets.linked("pair", tag("div", title, facts, back, css="titled"))
        tags.offer(bench, messages)
        widgets.download("Download the exchange", lambda: found_table(bench, messages), "exchange.csv")
    if not messages:
        widgets.notice("There is no message between these two here.")
        return
    chart = st.container()  # filled last, since the browser takes longest over it
    message_dialog.show(bench.run, messages)
    longest = sorted(silences, key=lambda silence: -silence.days)[:_LONGEST_SILENCES]
    jumps = (link(Listing.change(p=one.after // _LETTERS + 1), _dates(one)) for one in longest)
    places, paging = controls.paged(len(messages), _LETTERS, "message", listing)
    headings, lines = message_rows(bench, messages[places], NO_MARKS)
    for silence in reversed(silences):
        if places.start <= silence.after < places.stop:
            lines.insert(silence.after - places.start + 1, _silence_row(silence, len(headings)))
    widgets.linked("messages", fact("Longest silences", *jumps), table(headings, lines, "messages"), paging)
    with chart:
        _show_traffic(bench, [pair], [])


def _dates(silence: Silence) -> str:
    return f"{date_in_words(silence.first_day, 'day')} to {date_in_words(silence.last_day, 'day')}"


def _silence_row(silence: Silence, columns: int) -> Markup:
    """The archive's silence need not be theirs, since letters are lost."""
    said = f"{silence.days:,} days pass before the next that the archive has"
    if silence.unplaced:
        unplaced = f"Of the rest, {silence.unplaced:,} might fall here"
        said = f"{silence.days:,} days pass before the next with an exact date. {unplaced}"
    return tag("tr", tag("td", said, colspan=columns), css="silence")

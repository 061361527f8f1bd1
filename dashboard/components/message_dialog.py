"""The reader: one message in full, with where its words come from, its footnote, and what it leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st
from markupsafe import Markup

from dashboard.components import apparatus, mend_panel, noting, rows, tags, widgets
from dashboard.components.address import current, follow, is_leaving, redraw
from dashboard.components.drafts import text_box
from dashboard.components.letter import marked_text
from dashboard.components.links import sender_link, topic_link
from dashboard.markup import act, cited, joined, link, quoted, tag, with_share
from dashboard.state.parameters import State
from dashboard.state.views import EventsView, OpenMessage, Part, PeopleView, SearchView
from dashboard.wording import FAMILIES, column_label, period_title, title_of
from engine.archive import APPARATUS, DOUBT, ORIGINAL_TEXT, place_of
from engine.errors import InputError
from engine.jobs import RunFolder
from engine.runs.schema import METADATA_PREFIX, Message
from engine.workbench import KeptMends, MendingDesk, Ranking, Workbench, parties_in, unfitted_mends
from engine.workbench.chronology.own import own_rows
from engine.workbench.messages import rankings
from engine.workbench.messages.reading import Credits, Marks, credits_of, marks_of_words, similar_to

_SHOWN_ELSEWHERE = {METADATA_PREFIX + name for name in (ORIGINAL_TEXT, *APPARATUS)}
_OFF_TIMELINE = (
    "This message is off the timeline. It has no date, one too vague for the interval, or no word that the fit counts."
)
_COPY = tag("button", "Copy the footnote", css="link", data_copy="footnote")
_SIMILAR = 4


@dataclass(frozen=True)
class _Sought(State):
    """What the page behind the reader is looking for, whichever page it is."""

    word: str = ""
    within: str = ""
    q: str = ""
    name: str = ""


def show(run: RunFolder, *lists: Ranking) -> None:
    """Open the message in the address, if there is one. Previous and Next keep to the first list that has it."""
    if current(OpenMessage).message:
        _dialog(run, lists)


@st.dialog("Message", width="large", on_dismiss=lambda: follow(OpenMessage.cleared()))
def _dialog(run: RunFolder, lists: Sequence[Ranking]) -> None:
    # A click in here runs this function alone, so it reads the address and the notes afresh.
    reader = current(OpenMessage)
    if is_leaving() or not reader.message:
        redraw()
    if reader.mend:
        widgets.linked("mended", link(mend_panel.target(None), "‹ Back to reading"))
        mend_panel.show(MendingDesk.of_run(run))
        return
    bench = Workbench.open(run)
    if (message := bench.message(reader.message)) is None:
        widgets.notice("This run has no such message. Close this, and choose one from the list.", "error")
        return
    credits = credits_of(bench, message)
    letter, margin = st.columns([5, 3], gap="large")
    with margin, st.container(key="reader-margin"):
        widgets.show_refusal()
        _show_controls(bench, message, lists)
        with st.container():
            _show_own_rows(bench, message)
        coloured = st.toggle("Mark habits and general topics too", key="coloured", persist_state="session")
        widgets.linked(
            "margin",
            *(_sources(bench, credits) if credits else [tag("p", _OFF_TIMELINE)]),
            tag("h3", "Footnote"),
            tag("div", tag("div", cited(bench.notebook.citation(message)), css="footnote copied", dir="auto"), _COPY),
            *_similar(bench, message),
        )
        _ask_citing(bench)
    with letter:
        parties = [_sender(bench, message.author), _recipients(message.recipient)]
        families = credits.families if credits else {}
        families = {term: family for term, family in families.items() if coloured or family == "event"}
        widgets.linked(
            "letter",
            tag("h2", message.subject, dir="auto") if message.subject else None,
            tag("p", joined(", ", [apparatus.date_of(message), joined(" ", parties)])),
            apparatus.dating(message),
            _warning(run, message),
            marked_text(bench, message, _sought(bench), families, reader.hit, current(_Sought).name),
            apparatus.editors_notes(message),
            apparatus.mended(message),
            _facts(message),
        )


def _show_controls(bench: Workbench, message: Message, lists: Sequence[Ranking]) -> None:
    slot = bench.notebook.message(message)
    listed = next((ranking for ranking in lists if message.position in ranking.positions), None)
    place, before, after = rankings.neighbours(bench, message, listed)
    if listed:
        st.caption(f"{place + 1:,} of the {len(listed):,} in this list")
    else:
        st.caption("This one is not in the list, so Previous and Next go by date through the archive.")
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, key, other in (("Previous", "Left", before), ("Next", "Right", after)):
            target = OpenMessage.change(message=other)
            st.button(label, shortcut=key, disabled=other is None, on_click=follow, args=(target,))
        noting.choice(bench.run, slot, "starred", st.checkbox, "★ Star")
        if message.text:
            st.button("Mend", key="mend-message", on_click=follow, args=(mend_panel.target(message.id),))
    text_box(bench, slot, "note", "Your note", lines=3, placeholder="Your note, saved as you type")
    tags.of_message(bench, message)


def _warning(run: RunFolder, message: Message) -> Markup | None:
    """The doubt about a message or, if a mend has changed it since the fit, what it is now."""
    doubt = apparatus.cell(message, DOUBT)
    if not (unfitted_mends(run) or (doubt and KeptMends(run).mends())):
        return apparatus.warning(doubt)
    now = MendingDesk.of_run(run).message(message.id)
    if now is None:
        change = "it has been left out"
    elif now.id != message.id:
        change = "it is part of another message"
    elif (written := apparatus.date_and_parties(now)) != apparatus.date_and_parties(message):
        change = f"it is {written}" + ("" if now.text == message.text else ", and its text is cut differently")
    elif now.text != message.text:
        change = "its text is cut differently"
    else:
        return apparatus.warning(apparatus.cell(now, DOUBT))
    return apparatus.warning(f"By your mends {change}. This view and its footnote change when you fit again.")


def _sender(bench: Workbench, author: str) -> Markup | None:
    return (
        joined(" ", ["from", sender_link(author) if author in bench.senders else _parties(author)]) if author else None
    )


def _recipients(recipients: str) -> Markup | None:
    return joined(" ", ["to", _parties(recipients)]) if recipients else None


def _parties(cell: str) -> Markup:
    return joined("; ", (link(PeopleView.link(name=party), party) for party in parties_in(cell)))


def _sought(bench: Workbench) -> Marks:
    sought = current(_Sought)
    if sought.word:
        return marks_of_words(bench, {sought.word.lower(): 1})
    try:
        return Marks(bench.query(sought.within or sought.q, filtering=True).hits_in, {})
    except InputError:  # the page says why
        return marks_of_words(bench, {})


def _show_own_rows(bench: Workbench, message: Message) -> None:
    if message.text:
        adding = act("add", message.id, label="Add the selected passage to my chronology", data_selection="")
        widgets.linked("adding", adding, acts=rows.acts(bench.run))
    for row in own_rows(bench):
        if row.message and row.message.position == message.position:
            removing = act("remove", row.id, label="Remove")
            heading = tag("h3", "In my chronology ", tag("span", removing, css="faint"))
            widgets.linked(
                f"row-{row.id}", heading, tag("div", quoted(row), css="quotation"), acts=rows.acts(bench.run)
            )
            rows.show_editor(bench, row)


def _sources(bench: Workbench, credits: Credits) -> Iterator[Markup]:
    for family, share, leading in credits.sources:
        links = []
        if family == "event":
            for event in (bench.events[interval] for interval in leading):
                label = f"{period_title(event.start, bench.interval)} ({title_of(event, 2)})"
                links.append(link(EventsView.link(interval=event.interval), label))
        elif family == "general":
            topics = {topic.column: topic for topic in bench.topics.values()}
            links = [topic_link(topics[column]) for column in leading]
        name = tag("span", FAMILIES[family], css=f"from-{family}")
        yield tag("p", joined(" ", [with_share(name, share), joined(" · ", links)]))


def _similar(bench: Workbench, message: Message) -> Iterator[Markup]:
    if others := bench.messages(similar_to(bench, message, _SIMILAR).positions.tolist()):
        more = link(SearchView.link(like=message.id, q=None) | Part.cleared(), "More like this")
        yield tag("h3", "Similar messages ", tag("span", more, css="faint"))
    for other in others:
        title = link({"message": other.id}, (other.subject or other.text or "No text")[:90])
        whose = joined(", ", [other.listed_date, other.author])
        yield tag("p", title, " ", tag("span", whose, css="faint"), dir="auto")


def _facts(message: Message) -> Markup:
    facts = [("id", message.id), ("read from", place_of(message.file, message.row))]
    facts += [
        (column_label(name), value)
        for name, value in message.metadata.items()
        if value and name not in _SHOWN_ELSEWHERE
    ]
    return tag("dl", *(tag("dt", name, css="faint") + tag("dd", value, dir="auto") for name, value in facts))


def _ask_citing(bench: Workbench) -> None:
    with (expander := st.expander("The footnote's parts", key="citing", on_change="rerun")):
        if not expander.open:
            return
        st.caption("Each part comes from a column or, where that is blank, from a text of your own.")
        labels = {"": "(none)"} | {column: column_label(column) for column in ["id", *bench.metadata_columns]}
        for part, source in bench.notebook.citing.items():
            slot = bench.notebook.citation_part(part)
            label = "URL" if part == "url" else part.title()
            left, right = st.columns(2, vertical_alignment="bottom")
            with left:
                columns = partial(st.selectbox, format_func=labels.__getitem__)
                noting.choice(bench.run, slot, "column", columns, label, source.column, options=list(labels))
            with right:
                text_box(bench, slot, "text", f"{label} as fixed text", placeholder="Fixed text")

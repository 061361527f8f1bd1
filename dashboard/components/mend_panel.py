"""Mend one message. The address's `mend` is its id, and every change goes straight to disk."""

from collections.abc import Callable, Iterator
from functools import partial

import streamlit as st
from markupsafe import Markup

from dashboard.components import apparatus, widgets
from dashboard.components.address import current
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.state.parameters import Target
from dashboard.state.views import ArchiveView, OpenMessage
from dashboard.wording import plural
from engine.archive import Mend, place_of
from engine.jobs import shown_settings
from engine.runs.schema import Message
from engine.workbench import MendingDesk, unfitted_mends

_NEIGHBOUR_CHARACTERS = 160
_OPTION_CHARACTERS = 50
_TEXT_HEIGHT = 600


def target(message_id: str | None) -> Target:
    """Open a message for mending, or with None stop. A reader that is open stays open behind it."""
    return OpenMessage.change(mend=message_id, message=current(OpenMessage).message)


def say_if_unfitted(visit: Visit) -> None:
    """Say so if the reader's mends are no longer those that the chosen fit was made with."""
    run = visit.chosen_run()
    if run is None or not run.has("tables") or not (mends := unfitted_mends(run)):
        return
    said = f"{plural(len(mends), 'mend')} made or undone since this fit, which has the messages as they were."
    review = link(ArchiveView.link(of="run", mending="mends"), "See the mends")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.linked("unfitted", tag("div", said, " ", review, css="notice warning", role="status"))
        if st.button("Fit again with them", key="fit-mends"):
            visit.refit(run, shown_settings(run))


def show(desk: MendingDesk) -> None:
    widgets.show_refusal()
    message_id = current(OpenMessage).mend
    if (message := desk.message(message_id)) is None:
        widgets.notice("That message is not in the archive now: a mend has left it out, or it is outside the period.")
        show_undoing(desk, [mend for mend in desk.mends if desk.id_of(mend) == message_id], "absent")
        return
    source, controls = st.columns([5, 3], gap="large")
    # The text scrolls by itself, so that the controls stay beside it.
    with source, st.container(height=_TEXT_HEIGHT, key=f"mend-text-{message.position}"):
        widgets.linked("mend-source", *_source(desk, message))
    # A control that was drawn for another message, or before the latest mend, must not act on this one.
    key = f"{message.id}-{hash(tuple(desk.mends))}"
    with controls:
        _ask_first_year(desk, message, key)
        _ask_date_and_parties(desk, message, key)
        _ask_cuts(desk, message, key)
        show_undoing(desk, desk.mends_of(message)[::-1], "panel")


def show_undoing(desk: MendingDesk, mends: list[Mend], key: str, *, naming: bool = False) -> None:
    """List mends, each with its Undo. `naming` says which message each is of."""
    for mend in mends:
        whose = None
        if naming:
            message_id = desk.id_of(mend)
            opening = f"“{mend.message.opening}…”"
            whose = tag("div", link(target(message_id), opening) if message_id else opening, css="faint", dir="auto")
        why = desk.unapplied.get(mend.id)
        unapplied = apparatus.warning(why and f"It does not apply, since {why}.")
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            widgets.linked(f"mend-{key}-{mend.id}", tag("div", mend.description, dir="auto"), whose, unapplied)
            st.button("Undo", key=f"undo-{key}-{mend.id}", on_click=widgets.guarded(partial(desk.undo, mend)))


def _source(desk: MendingDesk, message: Message) -> Iterator[Markup | None]:
    doubted = next((doubt for doubt in desk.doubts if doubt.position == message.position), None)
    later = desk.doubts[desk.doubts.index(doubted) + 1 :] if doubted else desk.doubts
    if later and (following := desk.at(later[0].position)):
        yield tag("p", link(target(following.id), "Next doubt ›"))
    if before := desk.at(message.position - 1):
        yield _neighbour("Before it", before, "…" + before.text[-_NEIGHBOUR_CHARACTERS:])
    yield tag("h2", apparatus.date_and_parties(message), dir="auto")
    heading = apparatus.heading(message)
    yield tag("p", joined(" · ", [heading, place_of(message.file, message.row)]), css="faint", dir="auto")
    yield apparatus.dating(message)
    yield apparatus.warning(doubted and doubted.why)
    paragraphs = (
        tag("p", tag("span", f"{number}  ", css="faint"), paragraph, dir="auto")
        for number, paragraph in enumerate(desk.paragraphs(message), 1)
    )
    yield tag("div", *paragraphs, css="letter")
    yield apparatus.editors_notes(message)
    if after := desk.at(message.position + 1):
        yield _neighbour("After it", after, after.text[:_NEIGHBOUR_CHARACTERS] + "…")


def _neighbour(label: str, message: Message, lines: str) -> Markup:
    name = link(target(message.id), apparatus.date_and_parties(message))
    return tag("div", tag("div", f"{label}: ", name), tag("p", lines, dir="auto"), css="faint")


def _ask_first_year(desk: MendingDesk, message: Message, key: str) -> None:
    if (opener := desk.opener_of(message)) is None:
        return
    entries = plural(desk.carried_from(opener) + 1, "message")
    # It is the first thing to do on the first entry, and seldom wanted on a later one.
    with st.expander("The book's first year", expanded=opener.id == message.id), st.form(f"year-{key}", border=False):
        st.text_input("First year", opener.date[:4], key=f"first-year-{key}", placeholder="YYYY")
        _submit(f"Set it for {entries}", lambda year: desk.set_first_year(opener, year), f"first-year-{key}")


def _ask_date_and_parties(desk: MendingDesk, message: Message, key: str) -> None:
    keys = [f"mended-{name}-{key}" for name in ("date", "sender", "recipient")]

    def save(date: str, sender: str, recipient: str) -> None:
        desk.change(message, date, sender, recipient, carry=st.session_state.get(f"carry-{key}", False))

    with st.form(f"fields-{key}"):
        st.text_input("Date", message.date, key=keys[0], placeholder="n.d. Write 1858-07-14, 1858-07 or 1858")
        if carried := desk.carried_from(message):
            st.checkbox(f"Also move the {plural(carried, 'date')} carried from it", key=f"carry-{key}")
        with st.container(horizontal=True, wrap=False):
            st.text_input("Sender", message.author, key=keys[1])
            st.text_input("Recipient", message.recipient, key=keys[2])
        _submit("Save", save, *keys)
    if any(doubt.position == message.position for doubt in desk.doubts):
        st.button("It is right as it is", key=f"accept-{key}", on_click=widgets.guarded(partial(desk.accept, message)))


def _ask_cuts(desk: MendingDesk, message: Message, key: str) -> None:
    # Whole labels are the options, since a selectbox does not parse Markdown.
    labels = [f"{number}. {text[:_OPTION_CHARACTERS]}" for number, text in enumerate(desk.paragraphs(message), 1)]

    def split(label: str) -> None:
        desk.split(message, labels.index(label))

    def give_to_editor(first: str, last: str) -> None:
        desk.give_to_editor(message, labels.index(first), labels.index(last))

    if len(labels) > 1:
        with st.expander("Split it"), st.form(f"split-{key}", border=False):
            st.selectbox("A new message begins at", labels[1:], key=f"split-at-{key}")
            _submit("Split", split, f"split-at-{key}")
    with st.expander("Part of it is the editor's"), st.form(f"editor-{key}", border=False):
        keys = [f"editor-{end}-{key}" for end in ("from", "to")]
        st.selectbox("From paragraph", labels, len(labels) - 1, key=keys[0])
        st.selectbox("To paragraph", labels, len(labels) - 1, key=keys[1])
        _submit("Mark as the editor's", give_to_editor, *keys)
    st.button(
        "Join it to the one before",
        key=f"join-{key}",
        disabled=message.position == 0,
        on_click=widgets.guarded(partial(desk.join, message)),
    )


def _submit(label: str, act: Callable[..., None], *keys: str) -> None:
    """Show a form's button, which hands `act` the values of these controls."""
    st.form_submit_button(label, on_click=widgets.guarded(lambda: act(*(st.session_state[key] for key in keys))))

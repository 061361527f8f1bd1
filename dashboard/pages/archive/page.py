"""The Archive page: the upload in hand or, without one, what was read for the chosen run."""

from functools import partial

import pandas as pd
import streamlit as st

import sample_data
from dashboard.charts.timeline import sample_figure
from dashboard.components import mend_panel, widgets, work
from dashboard.components.address import follow, go
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.pages.archive import files, frus, mend_list, report, runs, upload
from dashboard.state.views import ArchiveView
from engine.errors import InputError
from engine.jobs import KEPT_HOURS, Hand, RunFolder
from engine.workbench import MendingDesk, Preview

_WHAT_IT_IS = (
    "Give Capsule Explorer your dated letters, diaries or telegrams. It shows when something out of the ordinary was "
    "written about, and takes you to the messages, with your notes and footnotes. Here is what it finds in the sample."
)
_PUBLIC = (
    "This is a public demo. What you upload leaves your computer and is kept on this server, so upload nothing "
    f"confidential. Others cannot see it or your notes, and both are deleted {KEPT_HOURS} hours after you leave."
)
# Mending loads all the text, so a larger archive waits to be asked.
_MENDED_AT_ONCE_CHARACTERS = 50_000_000


def show(visit: Visit, state: ArchiveView) -> None:
    hand = Hand(visit.store)
    in_hand = hand.upload()
    widgets.heading(state)
    try:
        run = visit.chosen_run()
    except InputError as error:
        run = None
        if not in_hand:
            widgets.notice(error.remark.plain, "warning")
    if run and state.of == "run":
        if in_hand:
            widgets.linked("other", link(files.TO_UPLOAD, "‹ Back to the upload in hand"))
        _show_run(visit, run, state)
        return
    # The uploader must keep its place on the page, or it would drop a file that is on its way.
    with st.container():
        if not in_hand:
            widgets.text(tag("h2", "Find the events in an archive"), tag("p", _WHAT_IT_IS, css="lead"))
            widgets.chart(sample_figure(pd.read_csv(sample_data.TIMELINE, keep_default_na=False)), "example")
    if visit.store.public:
        widgets.notice(_PUBLIC, "warning")
    own, other = st.columns([3, 2], gap="large")
    with own:
        files.ask(visit.store, adding=in_hand is not None)
    with other:
        _offer_examples(visit, primary=not in_hand)
        if in_hand and run:
            target = ArchiveView.link(of="run")
            widgets.linked("other", link(target, "What was read from ", tag("bdi", run.name)))
    if in_hand:
        files.show(hand, in_hand, state)
        upload.show(hand, state)
        return
    runs.show_newest(visit.store, run)
    if run:
        _show_run(visit, run, state)


def _offer_examples(visit: Visit, *, primary: bool) -> None:
    st.write("Or look around first: three years of despatches from fifteen offices of an invented island state.")
    with st.container(horizontal=True):
        if st.button("Open the sample", key="open-sample", type="primary" if primary else "secondary"):
            go(work.opening(visit.sample()))
        if not visit.store.public:
            frus.offer(visit.store)


def _show_run(visit: Visit, run: RunFolder, state: ArchiveView) -> None:
    def correct() -> None:
        Hand(visit.store).take_run(run)
        follow(files.TO_UPLOAD)

    preview = Preview.of_run(run)
    columns = joined(", ", (f"{role}: “{name}”" for role, name in preview.columns.items()))
    widgets.text(tag("h2", "What was read from ", run.name), tag("p", columns, css="faint"))
    if preview.columns:
        st.button("Correct the columns", key="correct-columns", on_click=widgets.guarded(correct))
    report.show_summary(preview)
    if preview.characters:
        mend_panel.say_if_unfitted(visit)
        if state.mending or preview.characters <= _MENDED_AT_ONCE_CHARACTERS:
            mend_list.show(partial(MendingDesk.of_run, run), state)
        else:
            st.button("Doubts and mends", on_click=follow, args=(state.change(mending="doubts"),))
    report.show_messages(preview)

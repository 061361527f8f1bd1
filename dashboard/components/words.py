"""Choose words to ignore, beside a list of terms."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from dashboard.components import widgets
from dashboard.components.visit import Visit
from engine.workbench import Workbench


def offer_to_ignore(visit: Visit, bench: Workbench, terms: Sequence[str]) -> None:
    """The choice is kept with the next fit's settings, so it grows as the reader goes from topic to topic."""
    if bench.interval is None:  # counts that came ready-made are used as they are
        return
    ignored = bench.settings.stop_words
    chosen = [word for word in visit.store.next_settings(bench.run).stop_words if word not in ignored]

    def choose(words: list[str]) -> None:
        visit.store.choose(bench.run, stop_words=(*ignored, *words))

    with st.popover("Ignore words"):
        options = list(dict.fromkeys([*terms, *chosen]))
        shown = widgets.showing(f"ignoring-{bench.run.path.name}", chosen, choose)
        st.multiselect("Words that say nothing in this archive", options, width=420, **shown)
        st.caption("A phrase is ignored only where its words stand together.")
        if st.button("Fit again without them", disabled=not chosen):
            visit.refit(bench.run, replace(bench.settings, stop_words=(*ignored, *chosen)))

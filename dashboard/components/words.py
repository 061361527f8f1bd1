"""Which words are counted: on the Fit page, and beside a list of terms."""

import re
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from dashboard.components import widgets
from dashboard.components.visit import Visit
from dashboard.wording import language_name
from engine.jobs import RunFolder
from engine.settings import Settings
from engine.workbench import LANGUAGES, Workbench, stop_words_of


def ask_words(run: RunFolder, earlier: Settings) -> Settings:
    detected = Workbench.open(run).summary["languages"] if run.has("tables") else []
    with st.expander("Words", expanded=bool(st.query_params.get("ignore"))):
        codes = sorted(LANGUAGES, key=language_name)
        language = st.selectbox(
            "Language",
            codes,
            codes.index(earlier.language) if earlier.language else None,
            format_func=language_name,
            placeholder=f"As detected: {', '.join(map(language_name, detected))}" if detected else "As detected",
            key=f"language-{run.path.name}",
        )
        ignored = dict.fromkeys([*earlier.stop_words, *_split(st.query_params.get("ignore", ""))])
        stop = st.text_input(
            "Also ignore these (stop words, with commas between)", ", ".join(ignored), key=f"stop-{run.path.name}"
        )
        keep = st.text_input("Count these, however common", ", ".join(earlier.kept_words), key=f"keep-{run.path.name}")
        phrases = st.checkbox(
            "List set phrases as one term, as with “soviet union”", earlier.phrases, key=f"phrases-{run.path.name}"
        )
        lemmas = st.checkbox(
            "Count a word's forms as one, as with “strike” and “strikes”", earlier.lemmas, key=f"lemmas-{run.path.name}"
        )
        if usual := [language] if language else detected:
            with st.popover("The usual stop words"):
                widgets.text(", ".join(sorted(frozenset().union(*map(stop_words_of, usual)))))
    return replace(
        earlier, language=language, stop_words=_split(stop), kept_words=_split(keep), phrases=phrases, lemmas=lemmas
    )


def offer_to_ignore(visit: Visit, bench: Workbench, terms: Sequence[str]) -> None:
    if bench.interval is None:  # counts that came ready-made are used as they are
        return
    with st.popover("Ignore words"):
        key = f"ignoring-{bench.run.path.name}"
        # The choice grows as the reader goes from topic to topic.
        options = list(dict.fromkeys([*terms, *st.session_state.get(key, [])]))
        label = "Words that say nothing in this archive"
        chosen = st.multiselect(label, options, key=key, persist_state="session", width=420)
        st.caption("A phrase is ignored only where its words stand together.")
        if st.button("Fit again without them", disabled=not chosen):
            visit.refit(bench.run, replace(bench.settings, stop_words=(*bench.settings.stop_words, *chosen)))


def _split(words: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in re.split(r"[,;，、،]", words) if word.strip())

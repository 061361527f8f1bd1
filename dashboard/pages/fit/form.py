"""The settings of the next fit. Each is saved as it is chosen, so the form holds nothing that a reload could lose."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd
import streamlit as st

from dashboard.charts.fitting import decay_figure
from dashboard.components import widgets
from dashboard.wording import DECAY_LABEL, TAU_LABEL, TIME_SCALE_USES, describe_needs, language_name
from engine.jobs import Needs, Resources
from engine.settings import DECAYS, INTERVALS, PRESET_NAMES, SETTINGS, TIME_SCALES, Settings
from engine.workbench import LANGUAGES, Preview, Workbench, decay_weights, default_topics, stop_words_of

_PRESET_LABELS = {"archive": "For real archives", "paper": "As in the paper (for millions of messages)"}
_MOST_DRAWN_LAGS = 500


@dataclass
class NextFit:
    """What is to be fitted: an upload, or a run's messages."""

    key: str
    settings: Settings
    preview: Preview
    choose: Callable[..., None]  # it saves the settings that it is given by name
    needs: Callable[[Settings], Needs]
    start: Callable[[], None]
    earlier: Workbench | None = None

    def bound(self, name: str, **options: Any) -> dict[str, Any]:
        """Give a widget's options, to name a setting, show it and save it."""
        value = getattr(self.settings, name)
        shown = widgets.showing(f"{name}-{self.key}", value, lambda chosen: self.choose(**{name: chosen}))
        return {"label": SETTINGS[name].label, "help": SETTINGS[name].help} | shown | options

    def ask_words(self, name: str) -> None:
        text = ", ".join(getattr(self.settings, name))
        shown = widgets.showing(f"{name}-{self.key}", text, lambda typed: self.choose(**{name: _words_of(typed)}))
        st.text_input(SETTINGS[name].label, placeholder="Words or phrases, with commas between", **shown)


def filled_in(settings: Settings, preview: Preview) -> Settings:
    """Give the interval and the number of topics that suit an archive, where the reader has chosen none."""
    interval = settings.interval or preview.suited_interval()
    topics = settings.topics or default_topics(settings.preset, len(preview.dated))
    return replace(settings, interval=interval, topics=topics)


def ask_settings(fit: NextFit) -> None:
    settings = filled_in(fit.settings, fit.preview)
    fit = replace(fit, settings=settings)
    _ask_kind_of_event(fit)
    form, curve = st.columns([3, 2], gap="large")
    with curve:
        weights = decay_weights(settings.decay, settings.tau, _MOST_DRAWN_LAGS)
        table = pd.DataFrame({"lag": range(len(weights)), "pull": weights})
        reading = "How strongly an event can colour the messages that follow it. If unsure, start with Sudden."
        widgets.chart(decay_figure(weights, settings.interval), "decay", table, reading)
    with form:
        _ask_decay_and_tau(fit)
        if suited := fit.preview.suited_interval():
            about = f"One bar of the timeline. A {suited} suits this archive."
            st.radio(options=INTERVALS, format_func=str.title, horizontal=True, **fit.bound("interval", help=about))
        with st.container(horizontal=True, vertical_alignment="center"):
            # A callback, since a double click's second half cuts short the drawing that the first began.
            kind: Literal["primary", "secondary"] = "secondary" if fit.earlier else "primary"
            st.button("Start the fit", key=f"start-{fit.key}", type=kind, on_click=widgets.guarded(fit.start))
            if fit.earlier and settings != fit.earlier.settings:
                st.button("Undo these changes", type="tertiary", on_click=widgets.guarded(fit.choose))
            st.caption(describe_needs(fit.needs(settings), Resources()))
        with st.expander("Words"):
            _ask_words(fit)
        with st.expander("More settings"):
            _ask_the_rest(fit)


def _ask_kind_of_event(fit: NextFit) -> None:
    def choose_named(name: str | None) -> None:
        if name:
            decay, tau = TIME_SCALES[name]
            fit.choose(decay=decay, tau=tau)

    st.radio(
        "What kind of event are you looking for?",
        list(TIME_SCALES),
        index=None,
        format_func=str.capitalize,
        captions=[TIME_SCALE_USES[name] for name in TIME_SCALES],
        horizontal=True,
        **widgets.showing(f"time-scale-{fit.key}", fit.settings.time_scale, choose_named),
    )


def _ask_decay_and_tau(fit: NextFit) -> None:
    left, right = st.columns(2)
    tau_label = f"{TAU_LABEL}, in {fit.settings.interval or 'interval'}s"
    left.radio(
        options=DECAYS, format_func=str.title, horizontal=True, **fit.bound("decay", label=DECAY_LABEL, help=None)
    )
    right.number_input(step=1, **fit.bound("tau", label=tau_label, help=None))


def _ask_words(fit: NextFit) -> None:
    detected = fit.earlier.summary["languages"] if fit.earlier else []
    st.selectbox(
        options=sorted(LANGUAGES, key=language_name),
        index=None,
        format_func=language_name,
        placeholder=f"As detected: {', '.join(map(language_name, detected))}" if detected else "As detected",
        **fit.bound("language"),
    )
    fit.ask_words("stop_words")
    fit.ask_words("kept_words")
    for name in ("phrases", "lemmas", "include_subject"):
        st.checkbox(**fit.bound(name))
    languages = [fit.settings.language] if fit.settings.language else detected
    if languages:
        with st.popover("The usual stop words"):
            widgets.text(", ".join(sorted({word for language in languages for word in stop_words_of(language)})))


def _ask_the_rest(fit: NextFit) -> None:
    for name in ("topics", "pool_senders_under", "seed", "max_iter"):
        st.number_input(step=1, **fit.bound(name))
    st.radio(options=PRESET_NAMES, format_func=_PRESET_LABELS.__getitem__, **fit.bound("preset"))
    st.checkbox(**fit.bound("hierarchy"))


def _words_of(text: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in re.split(r"[,;，、،]", text) if word.strip())

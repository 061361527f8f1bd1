"""report.html: one file that needs no network and runs no script."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from dashboard.charts.style import BLUE, GREY, PALE
from dashboard.markup import asset, joined, marked, note, row, table, tag
from dashboard.noted import noted_things
from dashboard.wording import (
    EARLIER_MEASURE,
    ENDINGS,
    GRADE_LABELS,
    STRENGTH,
    headline,
    nothing_stands_out,
    period,
    plural,
    span,
    title_of,
)
from engine.analysis.messages.passages import best_passage
from engine.analysis.terms import SHOWN_TERMS
from engine.corpus.phrases import words_of
from engine.corpus.vocabulary import terms_in
from engine.runs.results import Results
from engine.runs.saved_hierarchy import latest_hierarchy
from engine.settings import Settings
from engine.workbench.notebook import Notebook

_EPISODES, _MESSAGES = 20, 5
_LEFT, _WIDTH, _TOP, _BASE, _VOLUME = 50, 940, 20, 200, 45
_HEAD = Markup(
    '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)


def report_html(results: Results) -> bytes:
    book = Notebook(results)
    episodes = book.episodes().query("stands_out and not hidden").head(_EPISODES)
    parts = [
        _HEAD,
        tag("title", f"Events in {results.run.name}"),
        tag("style", Markup(asset("report.css"))),
        tag("h1", "Events in ", tag("bdi", results.run.name)),
        _timeline(results, book.events(), episodes),
        tag(
            "p",
            EARLIER_MEASURE if results.ranked_by_earlier_measure else STRENGTH,
            " Spikes above the dotted line stand out. The numbers are those of the events below.",
            css="faint",
        ),
        tag("h2", "Events"),
        *([_episode(results, episode) for episode in episodes.itertuples()] or [tag("p", nothing_stands_out(results))]),
        *_topics(book),
        *_notes(book),
        *_methods(results),
    ]
    return joined("\n", parts).encode("utf-8")


def _timeline(results: Results, events: pd.DataFrame, episodes: pd.DataFrame) -> Markup:
    chance, step = results.levels.line, _WIDTH / len(events)
    strengths = events["strength"].mask(events["hidden"], 0).to_numpy()
    top, most = max(strengths.max(), chance, 1e-9), max(events["messages"].max(), 1)

    def x(interval: float) -> str:
        return f"{_LEFT + interval * step:.1f}"

    def y(strength: float) -> float:
        return round(_BASE - strength / top * (_BASE - _TOP), 1)

    def bars(heights: np.ndarray, base: int, colour: str) -> Markup:
        strokes = "".join(f"M{x(at + 0.5)} {base}v-{heights[at]:.1f}" for at in np.flatnonzero(heights))
        return tag("path", d=strokes, stroke=colour, stroke_width=f"{max(step * 0.85, 0.7):.2f}")

    def label(text: str, across: object, down: float, anchor: str = "middle") -> Markup:
        return tag("text", text, x=across, y=down, text_anchor=anchor)

    heights, floor = strengths / top * (_BASE - _TOP), _BASE + 8 + _VOLUME
    ticks = np.unique(np.linspace(0, len(events) - 1, 13)[1::2].astype(int))
    peaks = episodes.drop_duplicates("interval")
    shapes = [
        bars(heights * (strengths > chance), _BASE, BLUE),
        bars(heights * (strengths <= chance), _BASE, PALE),
        bars(events["messages"].to_numpy() / most * _VOLUME, floor, GREY),
        tag("path", d=f"M{_LEFT} {y(chance)}h{_WIDTH}", stroke=GREY, stroke_dasharray="2 3"),
        *(label(period(events["start"][at], results.settings.interval), x(at + 0.5), floor + 18) for at in ticks),
        *(label(f"{value:,.0f}", _LEFT - 4, down + 4, "end") for value, down in ((top, _TOP), (most, _BASE + 12))),
        *(
            tag("g", label(name, 0, 0), transform=f"translate(12 {down}) rotate(-90)")
            for name, down in (("Strength", 110), ("Messages", floor - 20))
        ),
        *(
            tag(
                "a",
                label(str(e.episode), x(e.interval + 0.5), y(strengths[e.interval]) - 4),
                href=f"#event-{e.episode}",
            )
            for e in peaks.itertuples()
        ),
    ]
    return tag("svg", *shapes, viewBox=f"0 0 1000 {floor + 26}", role="img", aria_label="Event strength over time")


def _episode(results: Results, episode: Any) -> Markup:
    weights, members = words_of(dict(zip(episode.terms, episode.weights, strict=True))), results.table("story_messages")
    messages = results.messages.at(members["position"][members["story"] == episode.story].head(_MESSAGES).tolist())
    facts = [span(episode.start, episode.end, results.settings.interval), plural(episode.messages, "message")]
    facts += [f"strength {episode.strength:,.0f}", GRADE_LABELS.get(episode.grade, "")]
    facts += [episode.rests_on and f"rests on {episode.rests_on}"]
    facts += [] if pd.isna(episode.holds) else [f"holds in {episode.holds} of {episode.fits} fits"]

    def told(message: Any) -> Markup:
        passage = marked(best_passage(message.text, terms_in(message.text, weights, results.lemmas), weights))
        subject = tag("strong", message.subject) if message.subject not in ("", message.text) else None
        return joined("", [subject, tag("div", passage, dir="auto"), tag("div", message.id, css="faint")])

    rows = (row(tag("span", m.date, css="whole"), m.author, told(m)) for m in messages.itertuples())
    return tag(
        "section",
        tag("h3", f"{episode.episode}. ", tag("bdi", title_of(episode, 4))),
        tag("p", joined(" · ", facts), css="faint"),
        tag("p", "Terms: ", ", ".join(episode.terms[:SHOWN_TERMS])),
        note(episode.note),
        table(["Date", "Sender", "Subject and passage"], rows),
        id=f"event-{episode.episode}",
    )


def _topics(book: Notebook) -> Iterator[Markup]:
    def listing(topics: pd.DataFrame) -> Markup:
        rows = (
            row(t.topic, t.name, joined("", [", ".join(t.terms[:SHOWN_TERMS]), note(t.note)]), f"{t.share:.1%}")
            for t in topics.itertuples()
        )
        return table(["Topic", "Name", "Terms", "Share"], rows)

    yield from (tag("h2", "General topics"), listing(book.topics().query("kind == 'general'")))
    if saved := latest_hierarchy(book.results.run):
        yield tag("h2", "The hierarchy of topics")
        topics = book.branches(saved.table("hierarchy"), saved.number)
        for parent in saved.table("parents").itertuples():
            yield from (tag("h3", headline(parent.terms, 5)), listing(topics[topics["parent"] == parent.parent]))


def _notes(book: Notebook) -> Iterator[Markup | None]:
    if things := list(noted_things(book)):
        yield tag("h2", "Notes")
    for noted in things:
        yield from (tag("p", tag("strong", noted.title), *(f" ({own})" for own in noted.remarks)), note(noted.note))
    if len(messages := book.messages()):
        yield tag("h2", "Starred and noted messages")
    for message in messages.itertuples():
        yield from (tag("p", "★ " * message.starred, message.footnote, dir="auto"), note(message.note))


def _methods(results: Results) -> Iterator[Markup]:
    settings, summary, about = results.settings, results.summary, results.messages.about
    interval = settings.interval or "interval"
    line = "the level of shuffled dates"
    if results.levels.ordinary > results.levels.chance:
        line = f"the strength of the median {interval}"
    standing = int(results.table("episodes")["stands_out"].sum())
    listed = f"Of the {plural(standing, 'episode')} above it, up to {_EPISODES} that are not hidden are listed."
    yield tag("h2", "Methods")
    yield tag(
        "p",
        "Events were found with Capsule (Chaney, Wallach, Connelly and Blei, 2016), as implemented in Capsule "
        f"Explorer {results.run.package_version}, from {plural(summary['messages'], 'message')} and "
        f"{plural(summary['terms'], 'term')}; {plural(len(results.messages.left_out()), 'row')} left out. The fit was "
        f"by {interval}, with {settings.decay} decay over {plural(settings.tau, interval)} (τ), {settings.topics} "
        f"general topics, the “{settings.preset}” priors and seed {settings.seed}. {ENDINGS[summary['ending']]} Events "
        f"are ranked by strength, and stand out above {results.levels.line:,.1f}, {line}. {listed}",
        " The hierarchy is SPRITE (Paul and Dredze, 2015)." * bool(latest_hierarchy(results.run)),
    )
    changed = {name: value for name, value in asdict(settings).items() if value != getattr(Settings(), name)}
    rows = [row("Settings other than the defaults", json.dumps(changed, ensure_ascii=False))]
    rows += [row("Columns", json.dumps(about["columns"], ensure_ascii=False))]
    rows += [row("Part that was fitted", part) for part in about["parts"]]
    yield table(
        ["To repeat the run", ""], rows + [row(f"SHA-256 of {name}", own) for name, own in about["checksums"].items()]
    )

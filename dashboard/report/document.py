"""The report and the chronologies, each as one file that needs no network and runs no script."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dashboard import wording
from dashboard.charts import style
from dashboard.markup import asset, cited, marked, quoted, tag
from dashboard.noted import noted_things
from engine.runs.schema import Episode, Message
from engine.settings import Settings
from engine.workbench import SHOWN_TERMS, Workbench, unfitted_mends
from engine.workbench.chronology.own import own_rows
from engine.workbench.chronology.rows import Row, archive_chronology, by_date, digest_of, storyline_chronology
from engine.workbench.events.storylines import main_storylines, storylines_of
from engine.workbench.exports.citations import Citation
from engine.workbench.messages import rankings
from engine.workbench.messages.reading import marks_of

_EPISODES = 20
_MESSAGES = 5
_STORYLINES = 5
_ROWS = 50
TEMPLATES = Environment(
    loader=PackageLoader("dashboard.report", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals |= {"quoted": quoted, "wording": wording, "style": style, "SHOWN_TERMS": SHOWN_TERMS}
TEMPLATES.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)


def report_html(bench: Workbench) -> bytes:
    def passages(episode: Episode) -> list[tuple[Message, Markup]]:
        leading = rankings.messages_of(bench, episode)[:_MESSAGES]
        marks = marks_of(bench, episode)
        return [(message, marked(marks.passage(message))) for message in bench.messages(leading.positions.tolist())]

    episodes = [episode for episode in bench.standing_episodes if not episode.hidden][:_EPISODES]
    main = main_storylines(storylines_of(bench))
    storylines = [line for place, line in enumerate(main) if place < _STORYLINES or line.name or line.note]
    usual = asdict(Settings())
    return _page(
        "report.html",
        bench,
        title=f"Events in {bench.run.name}",
        own=own_rows(bench),
        chronology=by_date(archive_chronology(bench, _ROWS)),
        storylines=[(line, by_date(storyline_chronology(bench, line))) for line in storylines],
        most_episodes=_EPISODES,
        episodes=episodes,
        digest=lambda episode: digest_of(bench, bench.stories_of(episode.episode)),
        passages=passages,
        noted=list(noted_things(bench)),
        starred=list(bench.notebook.messages().itertuples()),
        changed={name: value for name, value in asdict(bench.settings).items() if value != usual[name]},
    )


def chronology_html(bench: Workbench, subject: str, rows: Sequence[Row]) -> bytes:
    return _page("chronology.html", bench, title=f"A chronology of {subject}", suggested=rows, own=[])


def own_chronology_html(bench: Workbench) -> bytes:
    return _page("chronology.html", bench, title=f"A chronology of {bench.run.name}", suggested=[], own=own_rows(bench))


def _page(template: str, bench: Workbench, **content: object) -> bytes:
    footnotes: list[Markup] = []

    def cite(citation: Citation) -> Markup:
        footnotes.append(cited(citation))
        return tag("sup", tag("a", len(footnotes), href=f"#footnote-{len(footnotes)}"))

    page = TEMPLATES.get_template(template).render(
        bench=bench,
        unfitted_mends=len(unfitted_mends(bench.run)),
        styles=Markup(asset("report.css")),
        cite=cite,
        footnotes=footnotes,
        **content,
    )
    return page.encode("utf-8")

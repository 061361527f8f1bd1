"""report.html: one file that needs no network and runs no script. Its words and layout are in the templates."""

import json
from dataclasses import asdict

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dashboard import wording
from dashboard.charts import style
from dashboard.markup import asset, marked, quoted
from dashboard.noted import noted_things
from engine.runs.schema import Episode, Message
from engine.settings import Settings
from engine.workbench import SHOWN_TERMS, Workbench, unfitted_mends
from engine.workbench.events.headlines import headlines_of
from engine.workbench.events.storylines import chronology_of, main_storylines, storylines_of
from engine.workbench.messages import rankings
from engine.workbench.messages.reading import marks_of

_EPISODES = 20
_MESSAGES = 5
_STORYLINES = 5
_TEMPLATES = Environment(
    loader=PackageLoader("dashboard.report", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"quoted": quoted, "wording": wording, "style": style, "SHOWN_TERMS": SHOWN_TERMS}
_TEMPLATES.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)


def report_html(bench: Workbench) -> bytes:
    def passages(episode: Episode) -> list[tuple[Message, Markup]]:
        leading = rankings.messages_of(bench, episode)[:_MESSAGES]
        marks = marks_of(bench, episode)
        return [
            (message, marked(marks.passage(message.text))) for message in bench.messages(leading.positions.tolist())
        ]

    episodes = [episode for episode in bench.standing_episodes if not episode.hidden][:_EPISODES]
    main = main_storylines(storylines_of(bench))
    storylines = [line for place, line in enumerate(main) if place < _STORYLINES or line.name or line.note]
    usual = asdict(Settings())
    page = _TEMPLATES.get_template("report.html").render(
        bench=bench,
        unfitted_mends=len(unfitted_mends(bench.run)),
        styles=Markup(asset("report.css")),
        most_episodes=_EPISODES,
        episodes=episodes,
        passages=passages,
        headlines=headlines_of(bench, episodes),
        chronologies=[(line, chronology_of(bench, line)) for line in storylines],
        noted=list(noted_things(bench)),
        starred=list(bench.notebook.messages().itertuples()),
        changed={name: value for name, value in asdict(bench.settings).items() if value != usual[name]},
    )
    return page.encode("utf-8")

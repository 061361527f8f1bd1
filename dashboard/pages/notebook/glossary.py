"""The Glossary page."""

import tomllib

from dashboard.components import widgets
from dashboard.components.visit import Visit
from dashboard.markup import asset, tag
from dashboard.state.views import GlossaryView


def show(_: Visit, state: GlossaryView) -> None:
    meanings = tomllib.loads(asset("glossary.toml"))
    widgets.heading(state)
    widgets.text(
        tag("dl", *(tag("dt", word) + tag("dd", meaning) for word, meaning in meanings.items()), css="glossary")
    )

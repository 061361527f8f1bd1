"""The Glossary page."""

from dashboard.components import widgets
from dashboard.components.visit import Visit
from dashboard.markup import glossary, tag
from dashboard.state.views import GlossaryView


def show(_: Visit, state: GlossaryView) -> None:
    widgets.heading(state)
    entries = (tag("dt", word) + tag("dd", meaning) for word, meaning in glossary().items())
    widgets.text(tag("dl", *entries, css="glossary"))

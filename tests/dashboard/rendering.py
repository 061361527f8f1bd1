"""Draw one page without a browser."""

from streamlit.testing.v1 import AppTest


def rendered(home, page, **parameters):
    """The page's elements, as the messages that would be sent to a browser."""
    app = AppTest.from_function(_script, args=(home, page), default_timeout=120)
    app.query_params.update({name: str(value) for name, value in parameters.items()})
    app.run()
    assert not app.exception
    return [node.proto for node in app.main if getattr(node, "proto", None) is not None]


def _script(home, page):
    import importlib

    from dashboard.components import drafts, visit, widgets
    from engine.jobs import RunStore

    for component in (widgets._links_component, drafts._component):
        component.cache_clear()  # each test has a runtime of its own to register them with
    visit.remember_parameters()
    importlib.import_module(f"dashboard.pages.{page}").show(visit.Visit(RunStore(home), None))

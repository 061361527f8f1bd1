"""Draw one view without a browser."""

import html
import json
import re

from streamlit.testing.v1 import AppTest


class Page:
    """A view in one tab. `app` is its AppTest, for Streamlit's own widgets."""

    def __init__(self, home, path, **parameters):
        self.app = AppTest.from_function(_script, args=(home,), default_timeout=120)
        self.open(path, **parameters)

    def open(self, path, **parameters):
        """Go to an address, in the same session."""
        self.app.session_state["test-path"] = path
        self.app.query_params.clear()
        self.app.query_params.update({k: v if isinstance(v, list) else str(v) for k, v in parameters.items()})
        return self.run()

    def run(self):
        """Draw it again, as after `app.button(...).click()`, and arrive wherever that leads."""
        self.app.run()
        assert not self.app.exception, self.app.exception[0].stack_trace
        assert "notice error fault" not in self.markup, "the page failed: the captured log has the traceback"
        return self

    def click(self, label):
        """Follow the first link whose text has `label`."""
        targets = [target for text, target in self.links if label in text]
        assert targets, f"no link has {label!r}: {[text for text, _ in self.links]}"
        return self.follow(targets[0])

    def follow(self, target):
        self.app.session_state["test-link"] = target
        return self.run()

    def download(self, file_name):
        content = self.app.session_state["downloads"][file_name]
        return content() if callable(content) else content

    @property
    def path(self):
        return self.app.session_state["test-path"]

    @property
    def parameters(self):
        given = self.app.session_state["tab"].parameters
        return {name: values[0] if len(values) == 1 else values for name, values in given.items()}

    @property
    def elements(self):
        """The messages that would be sent to a browser."""
        return [node.proto for node in self.app._tree if getattr(node, "proto", None) is not None]

    @property
    def markup(self):
        parts = []
        for element in self.elements:
            if data := getattr(element, "json", ""):
                parts.append(str(json.loads(data)))
            else:
                parts.append(str(getattr(element, "body", "") or getattr(element, "label", "")))
        return "\n".join(parts)

    @property
    def text(self):
        return html.unescape(re.sub("<[^>]*>", "", self.markup))

    @property
    def links(self):
        found = re.findall(r'<(button|tr)[^>]* data-target="([^"]*)"[^>]*>(?=(.*?)</\1>)', self.markup, re.DOTALL)
        plain = [(html.unescape(re.sub("<[^>]*>", "", body)), html.unescape(target)) for _, target, body in found]
        return [(text, json.loads(target)) for text, target in plain]


def _script(home):
    from urllib.parse import parse_qs, urlsplit

    import streamlit as st

    from dashboard.components import address, drafts, widgets
    from dashboard.components.visit import Visit
    from dashboard.server import app
    from dashboard.server.sample import sample_run
    from dashboard.state.views import VIEWS
    from engine.jobs import RunStore

    for component in (widgets._links_component, drafts._component):
        component.cache_clear()  # each test has a runtime of its own to register them with
    if target := st.session_state.pop("test-link", None):
        address.follow(target)
    if address.is_leaving():  # the browser's part
        tab = st.session_state["tab"]
        tab.leaving = False
        destination = urlsplit(tab.destination["address"])
        st.session_state["test-path"] = destination.path.removeprefix("./")
        st.query_params.from_dict(parse_qs(destination.query))
    address.read()
    store = RunStore(home)
    app.show(VIEWS[st.session_state["test-path"]], Visit(store, lambda: sample_run(store)))

import ast
from pathlib import Path

import dashboard
from dashboard.components import widgets

STATEFUL = {"checkbox", "toggle", "radio", "selectbox", "multiselect", "segmented_control", "pills", "slider"}
STATEFUL |= {"text_input", "text_area", "number_input", "date_input", "file_uploader"}


class SessionState(dict):
    to_dict = dict.copy


def test_every_widget_that_holds_a_value_has_a_key():
    """Without one, Streamlit resets a widget whenever its label, default or options change."""
    calls = [
        (f"{path.name}:{node.lineno}", {keyword.arg for keyword in node.keywords})
        for path in Path(dashboard.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in STATEFUL
    ]
    assert len(calls) > 30
    assert [place for place, keywords in calls if not keywords & {"key", None}] == []


def test_a_widget_acts_on_each_change_and_not_when_its_old_value_is_reported_again(monkeypatch):
    state = SessionState()
    acts = []
    monkeypatch.setattr(widgets.st, "session_state", state)
    report = widgets.showing("hidden", False, acts.append)["on_change"]
    for value in (False, True, True, False):
        state["hidden"] = value
        report()
    state.clear()
    report()
    assert acts == [True, False]

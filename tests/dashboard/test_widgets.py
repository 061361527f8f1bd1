import ast
from pathlib import Path

import dashboard

STATEFUL = {"checkbox", "toggle", "radio", "selectbox", "multiselect", "segmented_control", "pills", "slider"}
STATEFUL |= {"text_input", "text_area", "number_input", "date_input", "file_uploader"}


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

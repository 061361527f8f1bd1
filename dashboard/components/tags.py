"""Put the reader's tags on one message or on a whole list, and take them off."""

from collections.abc import Iterable, Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from dashboard.components import rows, widgets
from dashboard.markup import act, fact, joined, tag
from dashboard.wording import plural
from engine.jobs import RunFolder
from engine.runs.schema import Message
from engine.workbench import Ranking, Workbench

_OFFERED = 12


def of_message(bench: Workbench, message: Message) -> None:
    tags = bench.notebook.tags
    own = tags.of_message(message.position)
    _ask(bench.run, "message", [message.position])
    chips = (
        tag("span", tag("bdi", name), act("untag", name, label="×", aria_label=f"Take off {name}"), css="term")
        for name in own
    )
    others = _offers("Tag it", "tag", [name for name in tags.names if name not in own][:_OFFERED])
    widgets.linked(
        "tags", tag("div", joined(" ", chips), css="terms"), others, acts=acts(bench.run, [message.position])
    )


def offer(bench: Workbench, ranking: Ranking) -> None:
    popover = st.popover("Tag all", key="tagging", on_change="rerun", disabled=not ranking)
    if not popover.open:
        return
    tags = bench.notebook.tags
    counts = {name: int(tags.with_any([name])[ranking.positions].sum()) for name in tags.names}
    positions = ranking.positions.tolist()
    with popover, st.container(width=380):
        st.caption(f"For all the {plural(len(ranking), 'message')} here. The Notebook lists your tags.")
        _ask(bench.run, "all", positions)
        widgets.linked(
            "all-tags",
            _offers("Tag them", "tag", [name for name, count in counts.items() if count < len(ranking)]),
            _offers("Take off", "untag", [name for name, count in counts.items() if count]),
            tag("p", rows.undo_link(tags.last_act())),
            acts=acts(bench.run, positions),
        )


def acts(run: RunFolder, positions: Sequence[int]) -> widgets.Acts:
    def change(bench: Workbench, name: str, *, on: bool) -> None:
        bench.notebook.tags.change(name, positions, on=on)

    return rows.on_fresh_notes(run, {"tag": partial(change, on=True), "untag": partial(change, on=False)})


def _offers(label: str, action: str, names: Iterable[str]) -> Markup | None:
    return fact(label, *(act(action, name, label=name, dir="auto") for name in names))


def _ask(run: RunFolder, key: str, positions: Sequence[int]) -> None:
    options = widgets.showing(f"new-tag-{key}", "", acts(run, positions)["tag"])
    st.text_input("A new tag", placeholder="A new tag", label_visibility="collapsed", **options)

"""The hierarchy's settings, and its fit as it runs."""

from dataclasses import replace

import streamlit as st

from dashboard.charts.fitting import climb_chart, climb_table
from dashboard.components import widgets, work
from dashboard.components.address import follow, go, redraw
from dashboard.components.visit import Visit
from dashboard.state.views import HierarchyView
from dashboard.wording import plural
from engine.errors import InputError
from engine.jobs import RunFolder
from engine.runs.schema import HierarchySummary
from engine.settings import Settings, SpriteModel
from engine.workbench import TIME, Tree, Workbench, default_sizes

_NONE = "None"
_COLUMN = "A column"
_SIDES = "Two groups of senders"
_TIME = "Early against late"
_SIDE_LABELS = ("One side", "The other")
_SHAPES: dict[SpriteModel, str] = {
    "full": "Tree: one parent",
    "dag": "DAG: a part in several",
    "factored": "Factored forest: one from each of two sets",
}


@st.fragment(run_every=work.POLL_SECONDS)
def watch(run: RunFolder) -> None:
    job = run.job("hierarchy")
    if not job.status().active:
        redraw()
    work.show_progress(run, "hierarchy")
    if steps := job.progress():
        # The first few are so far below the rest that they would flatten them.
        steps = steps[min(10, len(steps) // 4) :]
        st.vega_lite_chart(climb_table(steps), climb_chart("Fit quality (log likelihood)"))
    st.caption("This fit samples, so its line jitters as it climbs. The other pages can be read meanwhile.")


def ask(visit: Visit, bench: Workbench) -> None:
    """Offer a new fit, with the settings of the tree shown, and the way back to the others."""
    run = bench.run
    earlier = bench.settings
    tree = bench.tree
    status = run.job("hierarchy").status()
    if status.state in ("failed", "interrupted"):
        widgets.notice(status.detail or "The last fit of the hierarchy was interrupted.", "warning")
    if tree:
        _offer_versions(tree)
    shown = f"{run.path.name}-{tree.saved.number if tree else 0}"  # another tree's settings start the boxes afresh
    with st.expander("Other sizes, or a perspective" if tree else "Fit a hierarchy", expanded=not tree):
        usual_topics, usual_parents = default_sizes(bench.summary["messages"], earlier)
        left, middle, right = st.columns([1, 1, 4])
        topics = left.number_input("Topics", value=usual_topics, step=1, key=f"tree-topics-{shown}")
        parents = middle.number_input("Parents", value=usual_parents, step=1, key=f"tree-parents-{shown}")
        with right:
            perspective, sides = _ask_perspective(bench, earlier, shown)
        shapes = _SHAPES | {earlier.sprite_model: _SHAPES.get(earlier.sprite_model, earlier.sprite_model)}
        place = list(shapes).index(earlier.sprite_model)
        shape = st.radio(
            "A topic's parents", list(shapes), place, shapes.__getitem__, key=f"tree-shape-{shown}", horizontal=True
        )
        covariates = _ask_covariates(bench, earlier, shown)
        if st.button("Fit the hierarchy", type="primary", help="The events stay as they are."):
            try:
                sized = replace(earlier, hierarchy=True, hierarchy_topics=topics, parents=parents, sprite_model=shape)
                settings = replace(sized, perspective=perspective, sides=sides, covariates=covariates)
                visit.store.start_hierarchy(run, settings)
            except InputError as error:
                widgets.notice(error.remark.plain, "error")
            else:
                go(HierarchyView.change(topic=None, parent=None))


def _offer_versions(tree: Tree) -> None:
    versions = tree.versions()
    if len(versions) < 2:
        return

    def switch(number: str) -> None:
        tree.switch_to(number)
        follow(HierarchyView.change(topic=None, parent=None))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.selectbox(
            "Tree shown",
            list(versions),
            format_func=lambda number: _describe_version(number, versions[number]),
            label_visibility="collapsed",
            width=520,
            **widgets.showing("tree-version", tree.saved.number, switch),
        )
        stopped = list(versions.values())[-1]["stopped"] and not tree.summary["stopped"]
        said = "The last fit was stopped, so a finished tree is shown." if stopped else "Every tree is kept."
        st.caption(f"{said} Each has its own names and notes.")


def _describe_version(number: str, summary: HierarchySummary) -> str:
    settings = summary["settings"]
    parts = [
        plural(settings["hierarchy_topics"], "topic"),
        plural(settings["parents"], "parent") if summary["has_tree"] else "",
        "" if settings["sprite_model"] == "full" else settings["sprite_model"],
        " against ".join(summary["poles"] or []),
        *settings.get("covariates", []),
        "stopped early" if summary["stopped"] else "",
    ]
    return f"Tree {number}: {', '.join(filter(None, parts))}"


def _ask_covariates(bench: Workbench, earlier: Settings, shown: str) -> tuple[str, ...]:
    senders = [bench.archive["columns"].get("author")] if bench.senders else []
    columns = list(dict.fromkeys(filter(None, [*senders, *bench.perspective_columns(), TIME, *earlier.covariates])))
    label = "Columns that may make a topic more or less likely (numbers or categories)"
    return tuple(st.multiselect(label, columns, earlier.covariates, placeholder="None", key=f"covariates-{shown}"))


def _ask_perspective(
    bench: Workbench, earlier: Settings, shown: str
) -> tuple[str | None, tuple[tuple[str, ...], tuple[str, ...]] | None]:
    columns = bench.perspective_columns()
    offered = {_NONE: True, _COLUMN: columns, _SIDES: bench.senders, _TIME: True}
    kinds = [kind for kind, possible in offered.items() if possible]
    if earlier.sides:
        before = _SIDES
    elif earlier.perspective:
        before = _COLUMN if earlier.perspective in columns else _TIME
    else:
        before = _NONE
    place = kinds.index(before) if before in kinds else 0
    kind = st.radio("Perspective: who leans which way", kinds, place, horizontal=True, key=f"perspective-{shown}")
    if kind == _COLUMN:
        first = columns.index(earlier.perspective) if earlier.perspective in columns else 0
        label = "A column of numbers, or with two values. Blanks are neutral."
        return st.selectbox(label, columns, first, key=f"perspective-column-{shown}"), None
    if kind == _SIDES:
        sides = []
        for half, label, side in zip(st.columns(2), _SIDE_LABELS, earlier.sides or ((), ()), strict=True):
            known = [name for name in side if name in bench.senders]
            sides.append(tuple(half.multiselect(label, list(bench.senders), known, key=f"{label}-{shown}")))
        return None, (sides[0], sides[1])
    return TIME if kind == _TIME else None, None

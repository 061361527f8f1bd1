"""The Coverage view: what the archive holds and lacks, to be read before any conclusion."""

from collections.abc import Iterator

import streamlit as st
from markupsafe import Markup

from dashboard.charts.coverage import coverage_figure
from dashboard.components import controls, widgets
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.state.views import CoverageView, EventsView, Part
from dashboard.wording import column_label, period, plural, span
from engine.workbench import Workbench
from engine.workbench.archive.coverage import Change, Coverage, Gap, Shift, coverage_of

_OPEN_FINDINGS = 6
_OPEN_SCARCE = 60
_READING = "The bluer a cell, the more messages. An orange box is a gap, and a dotted line a change of make-up."


def show(visit: Visit, state: CoverageView) -> None:
    bench = visit.workbench()
    column = None
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading(state, bench.run)
        if labels := {name: f"By {column_label(name)}" for name in bench.archive["categories"]}:
            column = controls.select("Rows", state, "rows", labels, width=260, label_visibility="collapsed")
    st.caption("An event that nobody here wrote about makes no spike, and a change in what was kept can look like one.")
    coverage = coverage_of(bench, column)
    grid, findings = st.columns([7, 3], gap="medium")
    with findings:
        widgets.linked("findings", *_findings(bench, coverage, column))
    with grid:
        table = coverage.grid.rename(columns=lambda first: bench.events[first].start).reset_index(names="value")
        widgets.chart(coverage_figure(bench, coverage), "coverage", table, _READING)


def _findings(bench: Workbench, coverage: Coverage, column: str | None) -> Iterator[Markup]:
    def named(value: str) -> Markup:
        return link(EventsView.link() | Part.change(by=column, is_=value, from_=None, to=None), value)

    def gap_line(gap: Gap) -> Markup:
        dates = span(bench.events[gap.first_interval].start, bench.events[gap.last_interval].start, bench.interval)
        count = plural(gap.messages, "message") if gap.messages else "nothing"
        said = f": {count} from {dates}, where the time around it suggests {gap.expected:,}."
        return tag("p", named(gap.value) if gap.value else "The whole archive", said)

    def moved(shift: Shift) -> Markup:
        return named(shift.value) + f" goes from {shift.before:.0%} to {shift.after:.0%}"

    def change_line(change: Change) -> Markup:
        when = period(bench.events[change.interval].start, bench.interval)
        return tag("p", f"Around {when}, ", moved(change.rises), " of the messages, and ", moved(change.falls), ".")

    yield tag("h3", "Gaps")
    yield _folded(list(map(gap_line, coverage.gaps))) or tag(
        "p", "None is large enough to tell from chance.", css="faint"
    )
    yield tag("h3", "Changes of make-up")
    yield _folded(list(map(change_line, coverage.changes))) or tag("p", "None is sharp.", css="faint")
    if off := bench.off_timeline():
        yield tag("h3", "Off the timeline")
        yield tag(
            "p",
            f"Not counted here: {plural(off, 'message')} with no date, one too vague for the interval, or no word "
            "that the fit counts. A search finds them.",
        )
    if scarce := [named(value) + f" ({count})" for value, count in coverage.scarce.items()]:
        yield tag("h3", "Hardly there")
        yield _folded(scarce, _OPEN_SCARCE, ", ")


def _folded(items: list[Markup], shown: int = _OPEN_FINDINGS, separator: str = "") -> Markup:
    """Show the first few of a list, and fold the rest away under their number."""
    first = joined(separator, items[:shown])
    if rest := items[shown:]:
        return first + tag("details", tag("summary", f"{len(rest):,} more"), joined(separator, rest), css="folded")
    return first

"""The Coverage page: what the archive holds and lacks, to be read before any conclusion."""

from collections.abc import Iterator

import streamlit as st
from markupsafe import Markup

from dashboard.charts.coverage import coverage_figure
from dashboard.components import widgets
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.wording import column_label, period, plural, span
from engine.workbench import Workbench
from engine.workbench.archive.coverage import Coverage, coverage_of

_MOST_SCARCE = 60
_READING = "The bluer a cell, the more messages. An orange box is a gap, and a dotted line a change of make-up."


def show(visit: Visit) -> None:
    bench, column = visit.workbench(), None
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading("Coverage", bench.run)
        if columns := bench.archive["categories"]:
            options = {"format_func": lambda name: f"By {column_label(name)}", "label_visibility": "collapsed"}
            column = widgets.url_choice(st.selectbox, "Rows", "rows", columns, width=260, **options)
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
        return link({"page": "events", "by": column, "is": value}, value)

    def shift(value: str, before: float, after: float) -> Markup:
        return joined(" ", [named(value), f"goes from {before:.0%} to {after:.0%}"])

    yield tag("h3", "Gaps")
    for gap in coverage.gaps:
        dates = span(bench.events[gap.first_interval].start, bench.events[gap.last_interval].start, bench.interval)
        count = plural(gap.messages, "message") if gap.messages else "nothing"
        said = f": {count} from {dates}, where the time around it suggests {gap.expected:,}."
        yield tag("p", named(gap.value) if gap.value else "The whole archive", said)
    if not coverage.gaps:
        yield tag("p", "None is large enough to tell from chance.", css="faint")
    yield tag("h3", "Changes of make-up")
    for change in coverage.changes:
        when = period(bench.events[change.interval].start, bench.interval)
        yield tag("p", f"Around {when}, ", shift(*change.rises), " of the messages, and ", shift(*change.falls), ".")
    if not coverage.changes:
        yield tag("p", "None is sharp.", css="faint")
    if off := bench.off_timeline():
        yield tag("h3", "Off the timeline")
        yield tag(
            "p",
            f"Not counted here: {plural(off, 'message')} with no date, one too vague for the interval, or no word "
            "that the fit counts. A search finds them.",
        )
    if coverage.scarce:
        listed = [joined(" ", [named(value), f"({count})"]) for value, count in coverage.scarce.items()]
        more = f"and {len(listed) - _MOST_SCARCE:,} more" if len(listed) > _MOST_SCARCE else ""
        yield from (tag("h3", "Hardly there"), tag("p", joined(", ", [*listed[:_MOST_SCARCE], more])))

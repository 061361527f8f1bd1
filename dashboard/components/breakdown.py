"""Some messages split by a column, beside the same split of the whole archive."""

from dashboard.components import controls, narrowing, widgets
from dashboard.markup import bar, link, row, table, tag
from dashboard.state.parameters import Target
from dashboard.state.views import EventsView, Part, SearchView
from dashboard.wording import column_label
from engine.workbench import Ranking, Workbench, series
from engine.workbench.bench import blank_of

_ROWS = 20


def show_breakdown(
    bench: Workbench,
    ranking: Ranking,
    state: EventsView | SearchView,
    whole: str,
    *,
    narrowed_by: str | None = None,
    keeping: Target | None = None,
) -> None:
    """A value leads to the page narrowed to it, with the link `keeping`.

    `whole` names the messages. `narrowed_by` is the column, if any, to some of whose values they are limited.
    """
    column = narrowing.ask_column("By", bench.archive["categories"], state, "split", width=300)
    if column is None:
        widgets.notice("This archive has no column to group messages by. Add one, such as a sender or a place.")
        return
    shares = series.shares_by(bench, column, ranking)
    top = shares.iloc[0]
    if top["share"] > 0.5 > top["usual"] and top["value"] != blank_of(column) and column != narrowed_by:
        widgets.notice(
            f"One {column_label(column)}, {top['value']}, accounts for {top['share']:.0%} of {whole}, and "
            f"{top['usual']:.0%} of the archive: this may say more about that source than about the world.",
            "warning",
        )
    places, paging = controls.paged(len(shares), _ROWS, "value", state.listing)
    rows = []
    for part in shares[places].itertuples():
        target = Part.change(by=column, is_=part.value) | state.change(view=None) | (keeping or {})
        # Narrowing by this column would give up the other, and show more messages than are counted here.
        value = link(target, part.value) if narrowed_by in (None, column) else part.value
        share = tag("div", f"{part.share:.0%}", **bar(part.share))
        rows.append(row(value, f"{part.messages:,}", share, f"{part.usual:.0%}"))
    headings = [column_label(column).title(), "Messages", f"Share of {whole}", "Share of the archive"]
    widgets.linked("breakdown", table(headings, rows), paging)
    widgets.download("Download the breakdown", shares, "breakdown.csv")

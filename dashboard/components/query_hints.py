"""Help with a query that may not mean what it says."""

from dashboard.components import widgets
from dashboard.markup import link, tag
from engine.workbench import Query


def hint_at_operators(parameter: str, *queries: Query) -> None:
    """Offer capitals for "or" and the like. The URL's `parameter` holds the queries, with semicolons between them."""
    meant = [query.with_capital_operators() or query.written for query in queries]
    if meant != [query.written for query in queries]:
        said = "In small letters, “or”, “and”, “not” and “near” are looked for as words. Did you mean "
        offer = link({parameter: "; ".join(meant)}, "; ".join(meant))
        widgets.linked(f"hint-{parameter}", tag("div", said, offer, "?", css="notice", role="status"))

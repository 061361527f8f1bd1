import pytest

from dashboard.markup import quoted
from engine.workbench.events.headlines import Headline


@pytest.mark.parametrize(
    ("text", "shown"),
    [("“The pier is gone.", "“The pier is gone.”"), ("“Electra” is aground.", "““Electra” is aground.”")],
)
def test_a_quotation_mark_that_a_headline_never_closes_is_not_doubled(text, shown):
    assert quoted(Headline(text, "1", begins=True, ends=True)) == shown

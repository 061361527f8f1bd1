import pytest

from dashboard import markup
from dashboard.markup import quoted
from engine.analysis.chronology.sentences import Span
from engine.workbench.chronology.rows import Row


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("“The pier is gone.", "“The pier is gone.”"),
        ("“Electra” is aground.", "“‘Electra’ is aground.”"),
        ("It is gone.”", "“It is gone.”"),
    ],
)
def test_a_quotation_mark_that_a_headline_never_closes_is_not_doubled(text, shown):
    assert quoted(Row(0, None, Span(0, len(text)), text)) == shown


def test_a_word_of_the_glossary_is_explained_where_it_stands():
    assert markup.glossary()["Firm, fair, fragile"][:20] in markup.badge("fair")
    assert markup.explained("<b>") == "&lt;b&gt;"

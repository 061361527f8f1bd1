"""The words that an archive uses in the same messages as those of a search."""

import numpy as np

from engine.analysis.messages.relations import association
from engine.corpus.matrices import column_totals, largest
from engine.workbench.bench import Workbench
from engine.workbench.messages.rankings import Ranking
from engine.workbench.search.answers import folded_terms
from engine.workbench.search.query import Query

_SUGGESTED = 10
_FEWEST_MESSAGES = 3
_MOST_READ = 20_000


def related_words(bench: Workbench, query: Query, found: Ranking) -> list[str]:
    """Leave out the query's own words, and any word that would find nothing more."""
    results = bench.results
    rows = results.corpus_rows[found.positions]
    rows = rows[rows >= 0][:_MOST_READ]
    if len(rows) < _FEWEST_MESSAGES:
        return []
    together = column_totals(results.corpus.counts[rows]).messages.astype(float)
    overall = results.document_frequencies.astype(float)
    scores = np.where((together < overall) & (together >= _FEWEST_MESSAGES), association(together, overall), 0)
    terms = folded_terms(bench)
    others = [term for term in largest(scores, 3 * _SUGGESTED).tolist() if not query.hits_in(terms[term])]
    return bench.spelled([results.corpus.vocabulary[term] for term in others[:_SUGGESTED]])

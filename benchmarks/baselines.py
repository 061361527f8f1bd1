"""Other ways to rank intervals: the paper's four baselines, message count and burst."""

import numpy as np
from scipy import sparse

from engine.analysis.events.eventness import eventness
from engine.analysis.events.strength import strength
from engine.capsule.fitting import fit_capsule
from engine.capsule.kernels import Families
from engine.capsule.model import CapsuleModel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, cell_rows, excess_deviance, sum_rows, with_values
from engine.settings import Settings


def message_count(corpus: Corpus) -> Doubles:
    return np.bincount(corpus.intervals, minlength=len(corpus.starts)).astype(float)


def message_deviations(corpus: Corpus, *, tf_idf: bool) -> Doubles:
    """Σ_v w_v |n_dv − mean_v| by message. w is 1, or log(messages / messages with the term)."""
    counts = corpus.counts
    spread = np.maximum(np.bincount(counts.indices, minlength=counts.shape[1]), 1)
    weights = np.log(counts.shape[0] / spread) if tf_idf else np.ones(counts.shape[1])
    means = counts.mean(axis=0)
    beyond_absent = (np.abs(counts.data - means[counts.indices]) - means[counts.indices]) * weights[counts.indices]
    return with_values(counts, beyond_absent).sum(axis=1) + weights @ means


def deviation(corpus: Corpus, *, tf_idf: bool) -> Doubles:
    return np.bincount(corpus.intervals, message_deviations(corpus, tf_idf=tf_idf), len(corpus.starts)).astype(float)


def term_bursts(corpus: Corpus) -> sparse.csr_array:
    """The Poisson deviance of each interval's document frequencies from the corpus's."""
    spread = sum_rows(with_values(corpus.counts, np.ones(corpus.counts.nnz)), corpus.intervals, len(corpus.starts))
    expected = message_count(corpus)[cell_rows(spread)] * spread.sum(axis=0)[spread.indices] / len(corpus.intervals)
    return with_values(spread, excess_deviance(spread.data, expected))


def event_only(corpus: Corpus, settings: Settings) -> CapsuleModel:
    return fit_capsule(corpus, settings, families=Families(general=False, entity=False, event=True)).model


def baseline_rankings(corpus: Corpus, event_only_model: CapsuleModel | None) -> dict[str, Doubles]:
    rankings = {
        "message count": message_count(corpus),
        "word-count deviation": deviation(corpus, tf_idf=False),
        "tf-idf deviation": deviation(corpus, tf_idf=True),
        "burst": strength(term_bursts(corpus)),
    }
    if event_only_model:
        rankings["event-only Capsule"] = eventness(corpus, event_only_model)
    return rankings

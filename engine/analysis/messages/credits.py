"""What the model credits each word of one message to."""

import numpy as np
import pandas as pd
from scipy.special import digamma, softmax

from engine.capsule.model import CapsuleModel, FittedFamily
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, Integers


def word_credits(corpus: Corpus, model: CapsuleModel, row: int) -> pd.DataFrame:
    """Tabulate a message's terms: `uses`, shares of ω by family, and the likeliest `family` and `source` within that.

    The source is a column of the general topics, the sender's number, or the event's interval.
    """
    cells = slice(*corpus.counts.indptr[row : row + 2])
    terms = corpus.counts.indices[cells]
    interval = corpus.intervals[row]
    # The topics that each family offers this message. A family that is switched off has a width of 0, and offers none.
    sources = {
        "general": np.arange(model.general.strengths.shape[1]),
        "entity": corpus.entities[[row]][: model.entity.strengths.shape[1]],
        "event": np.arange(interval, -1, -1)[: model.event.strengths.shape[1]],
    }
    logits = np.vstack([_log_weights(model.families[name], row, ids, terms) for name, ids in sources.items()])
    omega = softmax(logits, axis=0)  # equation 26
    families = np.repeat(list(sources), [len(ids) for ids in sources.values()])
    credits = pd.DataFrame({name: omega[families == name].sum(axis=0) for name in sources})
    family = credits.idxmax(axis=1).to_numpy()
    within_family = np.where(families[:, None] == family, omega, -1)  # source × term
    source = np.concatenate(list(sources.values()))[within_family.argmax(axis=0)]
    credits = credits.assign(uses=corpus.counts.data[cells], family=family, source=source)
    return credits.set_axis([corpus.vocabulary[term] for term in terms])


def _log_weights(family: FittedFamily, row: int, topics: Integers, terms: Integers) -> Doubles:
    """Topic × term: E log strength + E log topic."""
    if not len(topics):
        return np.zeros((0, len(terms)))
    shapes = family.message_counts[row, : len(topics)].astype(float) + family.shape
    log_strengths = digamma(shapes) + np.log(np.maximum(family.strengths[row, : len(topics)] / shapes, 1e-300))
    counts = family.topic_counts[topics]
    totals = counts.sum(axis=1) + family.concentration * counts.shape[1]
    log_topics = digamma(counts[:, terms].toarray().astype(float) + family.concentration) - digamma(totals)[:, None]
    return log_strengths[:, None] + log_topics

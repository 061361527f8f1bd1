"""The poster's three measures."""

import numpy as np

from engine.sprite.documents import Documents
from engine.sprite.fitting import SpriteFit
from engine.sprite.parameters import Array

_COHERENCE_TERMS = 20
_FOLDS = 5


def perplexity(document_topics: Array, topic_terms: Array, held_out: Documents) -> float:
    """Score further tokens of the same documents, from θ (document × topic) and φ (term × topic)."""
    probabilities = np.einsum("ik,ik->i", document_topics[held_out.owners], topic_terms[held_out.terms])
    return float(np.exp(-np.mean(np.log(probabilities), dtype=float)))


def prediction_error(document_topics: Array, values: Array) -> float:
    """The mean absolute error of a linear regression from θ, cross-validated. Infer θ with the values hidden."""
    folds = np.arange(len(values)) % _FOLDS
    errors = np.zeros(len(values))
    for fold in range(_FOLDS):
        test = folds == fold
        weights = np.linalg.lstsq(document_topics[~test].astype(float), values[~test])[0]  # θ sums to 1: no intercept
        errors[test] = np.abs(document_topics[test] @ weights - values[test])
    return float(errors.mean())


def coherence(fit: SpriteFit, documents: Documents) -> float:
    """The topics' mean of Σ_{i>j} log((documents with both + 1) / documents with the higher-ranked)."""
    present = (documents.counts() > 0).astype(float).tocsc()
    scores = []
    for terms in np.argsort(-fit.topic_terms, axis=0)[:_COHERENCE_TERMS].T:
        together = (present[:, terms].T @ present[:, terms]).toarray()
        lower, higher = np.tril_indices(len(terms), -1)
        scores.append(np.log((together[lower, higher] + 1) / np.maximum(together[higher, higher], 1)).sum())
    return float(np.mean(scores))

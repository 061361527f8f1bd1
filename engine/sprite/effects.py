"""What each covariate does to each topic."""

import numpy as np

from engine.corpus.covariates import Covariates
from engine.sprite.parameters import Array


def share_ratios(document_priors: Array, coefficients: Array, covariates: Covariates) -> Array:
    """Compute topic × feature: its expected share if every document had that value, over its share as they are.

    A number is raised by one standard deviation. Coefficients alone would mislead: they can all rise at once.
    """

    def shares(changes: Array) -> Array:
        priors = document_priors * np.exp(changes @ coefficients.T)
        return np.asarray((priors / priors.sum(axis=1, keepdims=True)).mean(axis=0))

    ratios = []
    usual = shares(np.zeros_like(covariates.values))
    for feature, (column, value) in enumerate(covariates.features):
        changes = np.zeros_like(covariates.values)
        if value:
            alternatives = [other == column for other, _ in covariates.features]
            changes[:, alternatives] = -covariates.values[:, alternatives]
        changes[:, feature] += 1
        ratios.append(shares(changes) / usual)
    return np.column_stack(ratios)

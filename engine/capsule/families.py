"""The variational parameters that a family's messages share: its topics, and its strengths' rates."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import digamma, gammaln

from engine.capsule.kernels import Doubles, Floats, add_rows
from engine.capsule.shards import Support


class Prior(NamedTuple):
    """A family's α, s and r."""

    concentration: float
    shape: float
    rate: float


@dataclass
class Topics:
    """q(β), q(η) or q(γ): Dirichlet(concentration + counts). Outside the support the counts are 0."""

    support: Support
    counts: Floats  # pair × column
    concentration: float
    vocabulary_size: int

    def normalisers(self) -> tuple[Doubles, float]:
        """Compute exp −Ψ(Σ parameters) as owner × column, and the ELBO's terms in those sums."""
        totals = np.zeros((self.support.owner_count, self.counts.shape[1]))
        add_rows(self.counts, self.support.owners, totals)
        mass = self.concentration * self.vocabulary_size
        psi = digamma(mass + totals)
        return np.exp(-psi), float(np.sum(gammaln(mass) - gammaln(mass + totals) + totals * psi))

    def as_matrix(self) -> sparse.csr_array:
        """Return the expected counts as topic × term."""
        columns = self.counts.shape[1]
        # The support is sorted by term, so it is the transpose already, with a row for each owner and column.
        owners = (self.support.owners.view(np.int32)[:, None] * columns + np.arange(columns, dtype=np.int32)).ravel()
        starts = np.searchsorted(self.support.terms, np.arange(self.vocabulary_size + 1, dtype=np.uint32)) * columns
        kept = np.where(self.counts > 1e-6, self.counts, 0).ravel()
        shape = (self.support.owner_count * columns, self.vocabulary_size)
        by_term = sparse.csc_array((kept, owners, starts.astype(np.int32)), shape)
        by_term.eliminate_zeros()
        return by_term.tocsr()


class Strengths:
    """The rates of q(θ), q(ζ) or q(ε), and the q(φ), q(ξ) or q(ψ) above them.

    Messages of one group (an entity or an interval) have the same rates, so the tables here are
    group × column, where a column is a general topic or a lag. `parents` says which φ, ξ or ψ each
    entry has, or −1 for an event that would precede the archive. `exposure` is f, or 1.
    """

    def __init__(self, prior: Prior, sizes: NDArray[np.int64], parents: NDArray[np.int64], exposure: Doubles):
        self.prior = prior
        self.exposure = np.where(parents >= 0, exposure, 0.0)
        self.members = np.where(parents >= 0, sizes[:, None], 0)
        self.parents = np.maximum(parents, 0)
        self.counts = np.zeros(parents.shape)  # the sum of the group's message counts
        self.rates = np.ones(parents.shape)
        self.parent_shapes = prior.shape * (1 + self._by_parent(self.members))  # equations 22 to 24
        self.parent_rates = self.parent_shapes.copy()

    @property
    def parent_means(self) -> Doubles:
        return self.parent_shapes / self.parent_rates

    def factors(self) -> Doubles:
        """Return f / rate as group × column, which turns exp Ψ(shape) into f × exp E[log strength]."""
        return self.exposure / self.rates

    def update(self, counts: Doubles) -> None:
        """Update the rates from the expected counts (group × column)."""
        self.counts = counts
        self.rates = self.parent_means[self.parents] + self.exposure  # equations 19 to 21
        self.parent_rates = self.prior.rate + self._by_parent(self._summed_means())  # equations 22 to 24

    def objective(self) -> float:
        """Sum the ELBO's terms in these parameters, the likelihood's −Σ f E[strength] among them."""
        shape = self.prior.shape
        rate = self.prior.rate
        a = self.parent_shapes
        b = self.parent_rates
        log_parent = digamma(a) - np.log(b)
        parents = shape * np.log(rate) - gammaln(shape) + (shape - a) * log_parent - rate * a / b
        parents += gammaln(a) - a * np.log(b) + a
        strengths = self.members * shape * (log_parent[self.parents] - np.log(self.rates))
        strengths += self._summed_means() * (self.rates - (a / b)[self.parents] - self.exposure)
        return float(parents.sum() + strengths.sum())

    def _summed_means(self) -> Doubles:
        return (self.members * self.prior.shape + self.counts) / self.rates

    def _by_parent(self, table: NDArray[np.number]) -> Doubles:
        return np.bincount(self.parents.ravel(), table.ravel()).astype(float)

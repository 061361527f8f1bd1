"""The tokens that SPRITE reads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

# Documents and terms are each cut into this many bands, unless the tokens are too few to share out.
_BANDS = 4
_FEWEST_SHARED_TOKENS = 200_000


@dataclass(frozen=True)
class Documents:
    """Document d is `terms[bounds[d]:bounds[d + 1]]`."""

    terms: NDArray[np.uint32]
    bounds: NDArray[np.int64]
    vocabulary_size: int

    @classmethod
    def from_counts(cls, counts: sparse.csr_array) -> "Documents":
        bounds = np.cumsum(np.append(0, counts.sum(axis=1))).astype(np.int64)
        return cls(np.repeat(counts.indices, counts.data).astype(np.uint32), bounds, counts.shape[1])

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def owners(self) -> NDArray[np.uint32]:
        """Each token's document."""
        return np.repeat(np.arange(len(self), dtype=np.uint32), np.diff(self.bounds))

    @cached_property
    def rounds(self) -> list[list[NDArray[np.uint32]]]:
        """The tokens' numbers, in tiles. The tiles of one round have no document and no term in common."""
        bands = _BANDS if len(self.terms) >= _FEWEST_SHARED_TOKENS else 1
        rows, columns = (_band_numbers(side, bands) for side in (self.owners, self.terms))
        turns = (columns - rows) % bands
        return [
            [np.flatnonzero((turns == turn) & (rows == row)).astype(np.uint32) for row in range(bands)]
            for turn in range(bands)
        ]

    def counts(self) -> sparse.csr_array:
        cells = (self.owners.astype(np.int64), self.terms.astype(np.int64))
        return sparse.csr_array((np.ones(len(self.terms), np.int32), cells), (len(self), self.vocabulary_size))

    def keeping(self, tokens: NDArray[np.bool_]) -> "Documents":
        """The same documents with only these tokens."""
        return Documents(self.terms[tokens], np.cumsum(np.append(0, tokens))[self.bounds], self.vocabulary_size)

    def even_and_odd(self) -> tuple["Documents", "Documents"]:
        even = (np.arange(len(self.terms)) - self.bounds[self.owners]) % 2 == 0
        return self.keeping(even), self.keeping(~even)


def _band_numbers(values: NDArray[np.uint32], bands: int) -> NDArray[np.int8]:
    """Cut the values' range into bands with about as many tokens in each, and give each token's band."""
    uses = np.bincount(values)
    return ((np.cumsum(uses) - uses) * bands // max(len(values), 1)).astype(np.int8)[values]

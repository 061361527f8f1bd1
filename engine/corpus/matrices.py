"""Small operations on sparse count matrices."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.compiling import kernel

Doubles = NDArray[np.float64]
Integers = NDArray[np.int64]


# New values for the cells of some rows, given those rows and their numbers.
Revalue = Callable[[sparse.csr_array, Integers], NDArray[np.number]]
CELLS_AT_ONCE = 4_000_000


def presence(rows: sparse.csr_array, _: Integers) -> Doubles:
    """Count every cell as 1, which turns a sum of rows into a document frequency."""
    return np.ones(rows.nnz)


def sum_rows(
    matrix: sparse.csr_array, groups: Integers, group_count: int, revalue: Revalue | None = None
) -> sparse.csr_array:
    """Sum the rows by group: group × column."""
    rows = np.arange(len(groups))
    members = sparse.csr_array((np.ones(len(rows)), (groups, rows)), (group_count, len(rows)))
    return combine_rows(members, matrix, revalue)


def combine_rows(
    weights: sparse.csr_array, matrix: sparse.csr_array, revalue: Revalue | None = None
) -> sparse.csr_array:
    """weights @ matrix. A large matrix is taken a part at a time, since SciPy would first copy the whole of it."""

    def product(left: sparse.csr_array, part: sparse.csr_array, rows: Integers) -> sparse.csr_array:
        summed = left @ (with_values(part, revalue(part, rows)) if revalue else part)
        summed.sort_indices()
        return summed

    if matrix.nnz <= CELLS_AT_ONCE or not weights.nnz:
        return product(weights, matrix, np.arange(matrix.shape[0]))
    parts = []
    for block in row_blocks(weights, CELLS_AT_ONCE * matrix.shape[0] // matrix.nnz):
        block_weights = weights[block]
        rows, places = np.unique(block_weights.indices, return_inverse=True)
        narrowed = (block_weights.data, places.astype(np.int32), block_weights.indptr.astype(np.int32))
        parts.append(product(sparse.csr_array(narrowed, (block_weights.shape[0], len(rows))), matrix[rows], rows))
    return sparse.vstack(parts, format="csr")


def row_blocks(matrix: sparse.csr_array, cells: int | None = None) -> list[slice]:
    """Cut the rows into runs of about this many cells each."""
    step = max(cells or CELLS_AT_ONCE, 1)
    starts = np.searchsorted(matrix.indptr[:-1], np.arange(0, max(matrix.nnz, 1), step))
    return [slice(*edge) for edge in pairwise(np.unique([0, *starts, matrix.shape[0]]).tolist())]


def sum_dense_rows(table: NDArray[np.floating], groups: Integers, group_count: int) -> Doubles:
    """Sum the rows of a dense table by group: group × column."""
    size = len(groups)
    members = sparse.csc_array((np.ones(size, table.dtype), groups, np.arange(size + 1)), (group_count, size))
    return (members @ table).astype(float)


class TermTotals(NamedTuple):
    """Both are by term."""

    uses: Doubles
    messages: Integers  # its document frequency


def column_totals(matrix: sparse.csr_array) -> TermTotals:
    """Sum each column of message × term, and count its cells. NumPy's way would copy the whole matrix."""
    sums = np.zeros(matrix.shape[1])
    cells = np.zeros(matrix.shape[1], np.int64)
    for first in range(0, matrix.nnz, CELLS_AT_ONCE):
        columns = matrix.indices[first : first + CELLS_AT_ONCE].astype(np.int64)
        sums += np.bincount(columns, matrix.data[first : first + CELLS_AT_ONCE], len(sums))
        cells += np.bincount(columns, minlength=len(cells))
    return TermTotals(sums, cells)


def row_totals(matrix: sparse.csr_array) -> Doubles:
    """Sum each row."""
    return (matrix @ np.ones(matrix.shape[1], matrix.dtype)).astype(float)


def compact(matrix: sparse.csr_array) -> sparse.csr_array:
    """Convert to 32-bit indices, which halve the memory and keep the kernels to one compiled form."""
    return sparse.csr_array((matrix.data, *sparse.safely_cast_index_arrays(matrix, np.int32)), matrix.shape)


def with_values(matrix: sparse.csr_array, values: NDArray[np.number]) -> sparse.csr_array:
    """Give the same cells other values. It shares its indices with `matrix`, so do not change it in place."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def cell_rows(matrix: sparse.csr_array) -> Integers:
    """Return the row of each stored cell."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def values_at(matrix: sparse.csr_array, rows: NDArray[np.integer], columns: NDArray[np.integer]) -> Doubles:
    """matrix[rows, columns]. SciPy's indexing scans each row from its start unless very many cells are wanted."""
    matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
    places = _look_up(matrix.indptr, matrix.indices, np.asarray(rows, np.int64), np.asarray(columns, np.int64))
    return np.where(places >= 0, matrix.data[places], 0).astype(float) if matrix.nnz else np.zeros(len(places))


@kernel
def _look_up(bounds: Integers, indices: Integers, rows: Integers, columns: Integers) -> Integers:
    found = np.full(len(rows), -1)
    for i in range(len(rows)):
        first = np.int64(bounds[rows[i]])
        left = np.int64(bounds[rows[i] + 1] - bounds[rows[i]])
        while left > 1:  # a binary search with no branch to mispredict
            half = left // 2
            first += half * (indices[first + half] <= columns[i])
            left -= half
        if left and indices[first] == columns[i]:
            found[i] = first
    return found


def cells_of_rows(matrix: sparse.csr_array, rows: Integers) -> tuple[Integers, Integers]:
    """The cells of a few rows, and the place in `rows` of each. SciPy's indexing costs far more for so few."""
    firsts = matrix.indptr[rows]
    sizes = matrix.indptr[rows + 1] - firsts
    places = np.repeat(np.arange(len(rows)), sizes)
    earlier = np.cumsum(sizes) - sizes  # the cells of the rows before each
    return np.arange(len(places)) + (firsts - earlier)[places], places


def dense_part(matrix: sparse.csr_array, rows: Integers, columns: Integers) -> Doubles:
    """matrix[rows][:, columns], for distinct columns."""
    cells, places = cells_of_rows(matrix, rows)
    numbers = np.full(matrix.shape[1], len(columns), np.int32)
    numbers[columns] = np.arange(len(columns))
    part = np.zeros((len(rows), len(columns) + 1))  # the last column takes all the others
    part[places, numbers[matrix.indices[cells]]] = matrix.data[cells]
    return part[:, :-1]


def largest_in_row(matrix: sparse.csr_array, row: int, count: int) -> tuple[Integers, Doubles]:
    """The columns and values of a row's largest positive cells, largest first."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    columns = matrix.indices[cells]
    values = matrix.data[cells]
    best = largest(values, count)
    return columns[best], values[best]


def largest(values: NDArray[Any], count: int) -> Integers:
    """Find the indices of the largest positive values, largest first, the earlier first in a tie."""
    places = np.flatnonzero(values > 0)  # first, since many equal zeros make a partition slow
    if len(places) > count > 0:
        positive = values[places]
        places = places[positive >= np.partition(positive, -count)[-count]]
    return places[np.argsort(-values[places], kind="stable")[:count]]


def sum_of_largest(matrix: sparse.csr_array, count: int) -> Doubles:
    """Sum each row's largest positive cells."""
    return _sum_of_largest(matrix.indptr.astype(np.int64), matrix.data, count)


@kernel
def _sum_of_largest(bounds: Integers, values: Doubles, count: int) -> Doubles:
    sums = np.zeros(len(bounds) - 1)
    best = np.empty(count)
    for row in range(len(sums)):
        best[:] = 0
        for value in values[bounds[row] : bounds[row + 1]]:
            place = count - 1
            if value > best[place]:
                while place and value > best[place - 1]:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = value
        sums[row] = best.sum()
    return sums


def excess_deviance(observed: Doubles, expected: Doubles) -> Doubles:
    """The Poisson log likelihood ratio of a count against its expectation, or 0 if it is not above it."""
    above = np.maximum(observed, expected)
    return above * np.log(above / expected) - above + expected

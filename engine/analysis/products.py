"""Some cells of a product of sparse matrices, where the whole would not fit in memory."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.compiling import kernel
from engine.corpus.matrices import Doubles, compact

Layout = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.number]]


def products_at(cells: sparse.csr_array, left: sparse.csr_array, right: sparse.csr_array) -> Doubles:
    """Compute left @ right.T at each stored cell of `cells`."""
    return _products(_layout(cells), _layout(left.astype(float)), _layout(right), left.shape[1])


def _layout(matrix: sparse.csr_array) -> Layout:
    small = compact(matrix)
    return small.indptr, small.indices, small.data


@kernel
def _products(cells: Layout, left: Layout, right: Layout, width: int) -> Doubles:
    cell_bounds, cell_columns, _ = cells
    left_bounds, left_columns, left_values = left
    right_bounds, right_columns, right_values = right
    products = np.zeros(len(cell_columns))
    left_row = np.zeros(width)
    for row in range(len(cell_bounds) - 1):
        stored = range(left_bounds[row], left_bounds[row + 1])
        for place in stored:
            left_row[left_columns[place]] = left_values[place]
        for cell in range(cell_bounds[row], cell_bounds[row + 1]):
            column = cell_columns[cell]
            for place in range(right_bounds[column], right_bounds[column + 1]):
                products[cell] += left_row[right_columns[place]] * right_values[place]
        for place in stored:
            left_row[left_columns[place]] = 0
    return products

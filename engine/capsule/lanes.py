"""Tables whose rows the compiler can take eight values at a time, with no scalar remainder loop.

The loops themselves are plain Numba. Vectors written in LLVM's own code made the E-step 1.2 times as fast, but a whole
iteration at most 1.1 times (the cables, K = 25 and 100), which does not repay being tied to Numba's internals.
"""

import numpy as np
from numpy.typing import NDArray

LANES = 8


def padded(columns: int) -> int:
    """Round a width up to a multiple of LANES."""
    return -(-columns // LANES) * LANES


def aligned_zeros(rows: int, columns: int) -> NDArray[np.float32]:
    """Allocate a table in which no vector straddles two cache lines."""
    room = np.zeros(rows * columns + 2 * LANES, np.float32)
    first = -room.ctypes.data % 64 // room.itemsize
    return room[first : first + rows * columns].reshape(rows, columns)

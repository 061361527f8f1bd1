"""Loops over the general topics, eight at a time.

Left to itself the compiler handles rows this short mostly in its scalar remainder loop.
Rows must be contiguous float32, padded with zeros to a multiple of LANES.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FAST = ("contract", "reassoc")


def padded(columns: int) -> int:
    """Round a width up to a multiple of LANES."""
    return -(-columns // LANES) * LANES


def aligned_zeros(rows: int, columns: int) -> NDArray[np.float32]:
    """Allocate a table in which no vector straddles two cache lines."""
    room = np.zeros(rows * columns + 2 * LANES, np.float32)
    first = -room.ctypes.data % 64 // room.itemsize
    return room[first : first + rows * columns].reshape(rows, columns)


@contextmanager
def _each_vector(context: Any, builder: Any, kinds: Any, arrays: Any, rows: Any) -> Iterator[list[Any]]:
    """Yields, in a loop, a pointer to the next eight values of each array's row."""
    views = [context.make_array(kind)(context, builder, array) for kind, array in zip(kinds, arrays, strict=True)]
    width = builder.extract_value(views[0].shape, 1)
    starts = [builder.gep(view.data, [builder.mul(row, width)]) for view, row in zip(views, rows, strict=True)]
    vectors = [builder.bitcast(start, _VECTOR.as_pointer()) for start in starts]
    with cgutils.for_range(builder, builder.udiv(width, width.type(LANES))) as loop:
        yield [builder.gep(vector, [loop.index]) for vector in vectors]


def _product(builder: Any, first: Any, second: Any) -> Any:
    return builder.fmul(builder.load(first, align=4), builder.load(second, align=4), flags=_FAST)


def _add_to(builder: Any, pointer: Any, value: Any) -> None:
    builder.store(builder.fadd(builder.load(pointer, align=4), value, flags=_FAST), pointer, align=4)


@intrinsic
def dots(_context: Any, a: Any, _i: Any, b: Any, _js: Any) -> Any:
    """Σ a[i] × b[j] for each j. Several at once do not wait for each other's additions."""
    count = len(_js)
    result = types.UniTuple(types.float32, count)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        totals = [cgutils.alloca_once_value(builder, _VECTOR([0.0] * LANES)) for _ in range(count)]
        places, rows = (0, *[2] * count), [values[1], *cgutils.unpack_tuple(builder, values[3])]
        kinds, arrays = [signature.args[p] for p in places], [values[p] for p in places]
        with _each_vector(context, builder, kinds, arrays, rows) as (shared, *others):
            for total, other in zip(totals, others, strict=True):
                _add_to(builder, total, _product(builder, shared, other))
        return context.make_tuple(builder, result, [_sum_of_lanes(builder, builder.load(total)) for total in totals])

    return result(a, types.intp, b, types.UniTuple(types.intp, count)), generate


def _sum_of_lanes(builder: Any, vector: Any) -> Any:
    while (width := vector.type.count) > 1:
        halves = (ir.VectorType(ir.IntType(32), width // 2)(list(range(at, at + width // 2))) for at in (0, width // 2))
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, half) for half in halves))
    return builder.extract_element(vector, ir.IntType(32)(0))


def _splat(builder: Any, value: Any) -> Any:
    vector = _VECTOR(ir.Undefined)
    for lane in range(LANES):
        vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


@intrinsic
def accumulate_counts(_context: Any, _scales: Any, a: Any, a_sums: Any, _i: Any, b: Any, b_sums: Any, _js: Any) -> Any:
    """For each scale and j: a_sums[i] += scale × b[j], and b_sums[j] += scale × a[i]. Row i is read only once."""
    count = len(_scales)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        scales = [_splat(builder, scale) for scale in cgutils.unpack_tuple(builder, values[0])]
        js = cgutils.unpack_tuple(builder, values[6])
        places, rows = (1, 2, *(4, 5) * count), [values[3], values[3], *(j for j in js for _ in range(2))]
        kinds, arrays = [signature.args[p] for p in places], [values[p] for p in places]
        with _each_vector(context, builder, kinds, arrays, rows) as (shared, shared_sums, *others):
            row, total = builder.load(shared, align=4), builder.load(shared_sums, align=4)
            for scale, other, other_sums in zip(scales, others[::2], others[1::2], strict=True):
                total = builder.fadd(total, builder.fmul(scale, builder.load(other, align=4), flags=_FAST), flags=_FAST)
                _add_to(builder, other_sums, builder.fmul(scale, row, flags=_FAST))
            builder.store(total, shared_sums, align=4)

    scales, rows = types.UniTuple(types.float32, count), types.UniTuple(types.intp, count)
    return types.void(scales, a, a_sums, types.intp, b, b_sums, rows), generate

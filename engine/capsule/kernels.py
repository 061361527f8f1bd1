"""The loops over every count and every topic parameter.

Entity and event topics have one column, for which a vectorised inner loop is slower than none.
"""

from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.compiling import inlined, kernel

T = TypeVar("T")
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.uint32]

# A weight this far below its term's largest changes nothing, and a smaller one would give subnormals.
_MIN_WEIGHT = 1e-20
# Most counts have no part in any event. A share this small would not move Ψ, so it is not summed.
_NEGLIGIBLE_SHARE = 1e-14


class Families(NamedTuple, Generic[T]):
    """A value for each family of topics. A family that is switched off has arrays of width 0."""

    general: T
    entity: T
    event: T


class Cells(NamedTuple):
    """A shard's non-zero counts, message by message, and where each finds its topics' weights."""

    bounds: NDArray[np.int64]
    counts: Floats
    general_slots: Indices
    entity_slots: Indices
    event_slots: Indices  # the message's own interval; earlier intervals follow it
    live_lags: NDArray[np.int64]  # by message: τ, or fewer near the start of the archive


@kernel
def e_step(
    cells: Cells,
    message_weights: Families[Floats],
    topic_weights: Families[Floats],
    message_counts: Families[Floats],
    topic_counts: Families[Floats],
) -> Floats:
    """Share each count among the topics by ω (equation 26), and sum the shares by message and by topic.

    The message tables are message × column, and the topic tables pair × column. ω itself is never stored.
    The sums must arrive as zeros. Returns ω's normaliser for each count.
    """
    theta, zeta, epsilon = message_weights
    theta_sums, zeta_sums, epsilon_sums = message_counts
    beta = topic_weights.general
    eta = topic_weights.entity.ravel()
    gamma = topic_weights.event.ravel()
    beta_sums = topic_counts.general
    eta_sums = topic_counts.entity.ravel()
    gamma_sums = topic_counts.event.ravel()
    bounds, counts, general_slots, entity_slots, event_slots, live_lags = cells
    has_entity = zeta.shape[1] > 0
    normalisers = np.empty_like(counts)
    event_parts = np.empty(np.diff(bounds).max(), np.float32)
    # The entities' weights are scattered. Fetched in one loop and put back in another, they evict nothing in between.
    by_count = np.empty(len(counts) if has_entity else 0, np.float32)
    for i in range(len(by_count)):
        by_count[i] = eta[entity_slots[i]]
    for d in range(len(bounds) - 1):
        first = np.uint64(bounds[d])
        last = np.uint64(bounds[d + 1])
        lags = np.uint64(min(live_lags[d], epsilon.shape[1]))
        # A loop for each family: no count waits for the one before, so their memory reads overlap.
        fours = last - (last - first) % np.uint64(4)
        for i in range(first, fours, np.uint64(4)):
            s = general_slots[i:]
            n = normalisers[i:]
            n[0], n[1], n[2], n[3] = _four_dots(theta, d, beta, (s[0], s[1], s[2], s[3]))
        for i in range(fours, last):
            normalisers[i] = _dot(theta, d, beta, general_slots[i])
        if has_entity:
            for i in range(first, last):
                normalisers[i] += zeta[d, 0] * by_count[i]
        from_events = event_parts[: last - first]
        from_events[:] = 0
        for lag in range(lags):
            weight = epsilon[d, lag]
            for i in range(first, last):
                from_events[i - first] += weight * gamma[event_slots[i] + lag]
        for i in range(first, last):
            normalisers[i] += from_events[i - first]

        for i in range(first, fours, np.uint64(4)):
            s = general_slots[i:]
            c = counts[i:]
            n = normalisers[i:]
            scales = (c[0] / n[0], c[1] / n[1], c[2] / n[2], c[3] / n[3])
            _add_four_scaled(theta_sums, d, scales, beta, (s[0], s[1], s[2], s[3]))
            for j in range(4):
                _add_scaled(beta_sums, s[j], scales[j], theta, d)
        for i in range(fours, last):
            _add_scaled(theta_sums, d, counts[i] / normalisers[i], beta, general_slots[i])
            _add_scaled(beta_sums, general_slots[i], counts[i] / normalisers[i], theta, d)
        if has_entity:
            weight = zeta[d, 0]
            total = np.float32(0)
            for i in range(first, last):
                by_count[i] *= counts[i] / normalisers[i] * weight
                total += by_count[i]
            zeta_sums[d, 0] = total
        for i in range(first, last):
            if from_events[i - first] > _NEGLIGIBLE_SHARE * normalisers[i]:
                for lag in range(lags):
                    share = counts[i] / normalisers[i] * (epsilon[d, lag] * gamma[event_slots[i] + lag])
                    gamma_sums[event_slots[i] + lag] += share
                    epsilon_sums[d, lag] += share
    for i in range(len(by_count)):
        eta_sums[entity_slots[i]] += by_count[i]
    # Each sum still lacks its own weight, which is the same for all its counts.
    _multiply(theta_sums.ravel(), theta.ravel())
    _multiply(beta_sums.ravel(), beta.ravel())
    return normalisers


@inlined
def _dot(a: Floats, i: int, b: Floats, j: int) -> np.float32:
    total = np.float32(0)
    for k in range(np.uint64(a.shape[1])):
        total += a[i, k] * b[j, k]
    return total


@inlined
def _four_dots(a: Floats, i: int, b: Floats, js: tuple[int, ...]) -> tuple[np.float32, ...]:
    """Four at once do not wait for each other's additions."""
    first = second = third = fourth = np.float32(0)
    for k in range(np.uint64(a.shape[1])):
        first += a[i, k] * b[js[0], k]
        second += a[i, k] * b[js[1], k]
        third += a[i, k] * b[js[2], k]
        fourth += a[i, k] * b[js[3], k]
    return first, second, third, fourth


@inlined
def _add_scaled(sums: Floats, i: int, scale: float, b: Floats, j: int) -> None:
    for k in range(np.uint64(sums.shape[1])):
        sums[i, k] += scale * b[j, k]


@inlined
def _add_four_scaled(sums: Floats, i: int, scales: tuple[float, ...], b: Floats, js: tuple[int, ...]) -> None:
    p, q, r, s = scales
    for k in range(np.uint64(sums.shape[1])):
        sums[i, k] += p * b[js[0], k] + q * b[js[1], k] + r * b[js[2], k] + s * b[js[3], k]


@kernel
def _multiply(values: Floats, factors: Floats) -> None:
    for i in range(len(values)):
        values[i] *= factors[i]


@kernel
def scale_rows(values: Doubles, factors: Doubles, groups: Indices, out: Floats) -> None:
    """out[i] = values[i] × factors[groups[i]]."""
    for i in range(len(groups)):
        for j in range(values.shape[1]):
            out[i, j] = values[i, j] * factors[groups[i], j]


@kernel
def update_maxima(values: Doubles, factors: Doubles, owners: Indices, terms: Indices, maxima: Doubles) -> None:
    """Multiply each row by its owner's factors, and raise its term's maximum to the row's largest value."""
    if values.shape[1] == 1:
        for i in range(len(terms)):
            values[i, 0] *= factors[owners[i], 0]
            maxima[terms[i]] = max(maxima[terms[i]], values[i, 0])
        return
    for i in range(len(terms) if values.size else 0):
        maximum = maxima[terms[i]]
        for j in range(values.shape[1]):
            values[i, j] *= factors[owners[i], j]
            maximum = max(maximum, values[i, j])
        maxima[terms[i]] = maximum


@kernel
def divide_by_maxima(values: Doubles, terms: Indices, maxima: Doubles, out: Floats) -> None:
    """out[i] = values[i] / maxima[terms[i]], kept above the subnormal range."""
    if values.shape[1] == 1:
        for i in range(len(terms)):
            out[i, 0] = max(values[i, 0] / maxima[terms[i]], _MIN_WEIGHT)
        return
    for i in range(len(terms) if values.size else 0):
        inverse = 1 / maxima[terms[i]]
        for j in range(values.shape[1]):
            out[i, j] = max(values[i, j] * inverse, _MIN_WEIGHT)


@kernel
def add_rows(rows: Floats | Doubles, targets: Indices, sums: Floats | Doubles) -> None:
    """sums[targets[i]] += rows[i], without any padding that `rows` has."""
    if sums.shape[1] == 1:
        for i in range(len(targets)):
            sums[targets[i], 0] += rows[i, 0]
        return
    for i in range(len(targets) if rows.size else 0):
        for j in range(sums.shape[1]):
            sums[targets[i], j] += rows[i, j]


@kernel
def take_rows(table: Floats, rows: Indices, out: Floats) -> Floats:
    """out[i] = table[rows[i]]. NumPy's own calls memmove for each row, even of one column."""
    if table.shape[1] == 1:
        for i in range(len(rows)):
            out[i, 0] = table[rows[i], 0]
        return out
    for i in range(len(rows) if table.size else 0):
        for j in range(table.shape[1]):
            out[i, j] = table[rows[i], j]
    return out

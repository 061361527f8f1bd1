"""Digamma and log-gamma over arrays, from arithmetic alone so that the loop vectorises."""

import math
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from engine.compiling import kernel

_BLOCK = 1024
_LN2 = math.log(2)
_HALF_LN_2PI = math.log(2 * math.pi) / 2
_SQRT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))


def _bit_cast(source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(target))

    return target(source), generate


@intrinsic
def _bits(_context: Any, _value: Any) -> Any:
    return _bit_cast(types.float64, types.int64)


@intrinsic
def _from_bits(_context: Any, _value: Any) -> Any:
    return _bit_cast(types.int64, types.float64)


@njit(inline="always")
def _log(x: float) -> float:
    bits = _bits(x)
    exponent = (bits - _SQRT_HALF_BITS) >> 52
    mantissa = _from_bits(bits - (exponent << 52))
    s = (mantissa - 1.0) / (mantissa + 1.0)
    q = s * s
    series = 1 + q * (1 / 3 + q * (1 / 5 + q * (1 / 7 + q * (1 / 9 + q * (1 / 11 + q * (1 / 13 + q / 15))))))
    return np.int32(exponent) * _LN2 + 2 * s * series


@njit(inline="always")
def _exp(x: float) -> float:
    x = x if x > -600.0 else -600.0
    power = np.int32(np.floor(x / _LN2 + 0.5))
    r = x - power * _LN2
    tail = 1 / 120 + r * (1 / 720 + r * (1 / 5040 + r * (1 / 40320 + r / 362880)))
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * tail))))
    return series * _from_bits((np.int64(power) + 1023) << 52)


@kernel
def exp_digamma(counts: NDArray[np.float32], prior: float, out: NDArray[np.float64]) -> float:
    """Set `out` to exp Ψ(prior + count), and return Σ lnΓ(prior + count) − lnΓ(prior) − count Ψ(prior + count).

    That sum is the part of the ELBO that each Dirichlet or gamma parameter adds by itself.
    """
    # Most counts are too small to move Ψ, whose derivative is below 1 + 1 / prior². Only the others are worked out.
    negligible = np.float32(1e-8 / (1 + prior**-2))
    chosen = np.zeros(_BLOCK + 1, np.float32)
    places = np.empty(_BLOCK + 1, np.uint32)
    values = np.empty(_BLOCK + 1)
    _exp_digamma(chosen[:1], prior, values)
    at_prior = values[0]
    total = 0.0
    for first in range(0, len(counts), _BLOCK):
        block = counts[first : first + _BLOCK]
        results = out[first : first + _BLOCK]
        size = np.uint64(0)
        for i in range(len(block)):
            chosen[size], places[size] = block[i], i
            size += np.uint64(not block[i] <= negligible)
        total += _exp_digamma(chosen[:size], prior, values)
        results[:] = at_prior
        for j in range(size):
            results[places[j]] = values[j]
    return total


# Inlined, since a kernel that is called rounds its sum one way when freshly compiled and another when cached.
@njit(inline="always")
def _exp_digamma(counts: NDArray[np.float32], prior: float, out: NDArray[np.float64]) -> float:
    at_prior = math.lgamma(prior)
    total = 0.0
    for i in range(len(counts)):
        count = np.float64(counts[i])
        x = prior + count
        # Six steps of the recurrence, as one product and its derivative, then Stirling's series.
        u = x * (x + 5)
        product = u * (u + 4) * (u + 6)
        derivative = (2 * x + 5) * (24 + u * (20 + 3 * u))
        z = x + 6
        inverse = 1 / (z * product)
        r = inverse * product
        q = r * r
        log_z = _log(z)
        psi_series = q * (1 / 12 - q * (1 / 120 - q * (1 / 252 - q * (1 / 240 - q / 132))))
        psi = log_z - r / 2 - psi_series - derivative * z * inverse
        gamma_series = r * (1 / 12 - q * (1 / 360 - q * (1 / 1260 - q * (1 / 1680 - q / 1188))))
        log_gamma = (z - 0.5) * log_z - z + _HALF_LN_2PI + gamma_series - _log(product)
        total += log_gamma - at_prior - count * psi
        out[i] = _exp(psi)
    return total


@kernel
def weighted_log_sum(weights: NDArray[np.float32], values: NDArray[np.float32]) -> float:
    """Σ weight × log(value), in float64."""
    total = 0.0
    for i in range(len(values)):
        total += weights[i] * _log(np.float64(values[i]))
    return total

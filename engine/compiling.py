"""How kernels are compiled: serial and without the GIL, so that a plain thread pool runs them side by side."""

from collections.abc import Callable
from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz", "arcp"}}


def kernel(function: Callable[..., Any]) -> Any:
    """Numba caches beside the source or, if that is read-only, in the user's cache folder."""
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither can be written
        return njit(**_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a kernel's helper into its caller, since a call would cost more than its short loop."""
    return njit(forceinline=True, **_OPTIONS)(function)

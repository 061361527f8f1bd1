"""Give memory back to the system between the steps of a large fit."""

import ctypes
import mmap
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pyarrow as pa

_MAPPINGS: WeakValueDictionary[int, mmap.mmap] = WeakValueDictionary()


def mapped_array(path: Path) -> np.ndarray[Any, Any]:
    """Map a saved array. Never change it: it is writable only so that the kernels need no second compiled form."""
    array = np.load(path, mmap_mode="c")
    _MAPPINGS[id(array.base)] = array.base
    return np.asarray(array)


def release_memory() -> None:
    """Arrow and glibc each keep what is freed for reuse, but the next step's arrays are too large to reuse it.

    The pages of mapped files go too, and are read again if the next step wants them.
    """
    pa.default_memory_pool().release_unused()
    with suppress(OSError, AttributeError):  # only glibc has it
        ctypes.CDLL("libc.so.6").malloc_trim(0)
    with suppress(AttributeError):  # Windows has no madvise
        for reference in _MAPPINGS.valuerefs():
            if (mapping := reference()) is not None:
                mapping.madvise(mmap.MADV_DONTNEED)

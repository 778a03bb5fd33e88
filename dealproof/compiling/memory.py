"""Arrays whose memory goes back to the operating system as soon as a search ends."""

import mmap
from contextlib import suppress
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_LARGE = 16_384
"""Items from which an array is worth a system call."""


def zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """A large array is mapped directly, because malloc keeps freed blocks of up to 32 MB for the process."""
    items = prod(shape)
    if items < _LARGE:
        return np.zeros(shape, dtype)
    block = mmap.mmap(-1, items * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # Huge pages spare thousands of page faults, where the system has them.
        block.madvise(mmap.MADV_HUGEPAGE)
    return np.ndarray(shape, dtype, block)

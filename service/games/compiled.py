"""Compiling solver kernels with Numba, and keeping the result between runs."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from service.games.kernel_cache import enable_cache

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Loaded from the cache at the first call, or else compiled then."""
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    enable_cache(dispatcher)
    return cast(F, dispatcher)


def inline(function: F) -> F:
    """A small helper that only kernels call; its body is compiled into them."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))

"""The decorators that compile the solvers' kernels with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import extending, types

from dealproof.compiling.cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])
_intrinsic: Callable[..., Any] = extending.intrinsic
_jitable: Callable[..., Any] = extending.register_jitable


def kernel(function: F) -> F:
    """Loaded from the cache at the first call, or else compiled then."""
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = KernelCache(function)  # What `cache=True` does with Numba's own class.
    return cast(F, dispatcher)


def inline(function: F) -> F:
    """A small helper that only kernels call; its body is compiled into them."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))


def helper(function: F) -> F:
    """For kernels to call. LLVM inlines it, which compiles sooner than `inline`. Python calls it uncompiled."""
    return cast(F, _jitable(forceinline=True, error_model="numpy", no_cfunc_wrapper=True)(function))


def _ones(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, code, __, args: code.ctpop(args[0])


ones: Callable[[int], int] = _intrinsic(_ones)
"""How many bits are set."""

"""Functions that kernels call."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from numba.extending import register_jitable

P = ParamSpec("P")
R = TypeVar("R")


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Compiled once and inlined by LLVM, which takes less time than Numba's inlining. Python calls it uncompiled."""
    return register_jitable(error_model="numpy", no_cfunc_wrapper=True, forceinline=True)(function)

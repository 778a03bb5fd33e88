"""Single machine operations that Numba does not spell. LLVM supplies each on every processor."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, types

from dealproof.compiling.kernels import inline
from dealproof.compiling.kernels import ones as ones

_intrinsic: Callable[..., Any] = extending.intrinsic

# Numba tests every signed index for being negative, so the hot loops index by unsigned numbers. Arithmetic
# keeps a number unsigned only if both sides are.
unsigned = cast(Callable[[int], int], np.uint64)
signed = cast(Callable[[int], int], np.int64)


def _lowest(context: Any, bits: Any) -> Any:
    return types.uint64(types.int64), lambda _, code, __, args: code.cttz(args[0], ir.IntType(1)(0))


def _pick(context: Any, condition: Any, yes: Any, no: Any) -> Any:
    def emit(_: Any, code: Any, __: Any, args: Any) -> Any:
        choice = code.select(*args)
        choice.set_metadata("unpredictable", code.module.add_metadata([]))
        return choice

    return types.uint64(types.boolean, types.uint64, types.uint64), emit


def _lesser_bytes(context: Any, a: Any, b: Any) -> Any:
    def emit(_: Any, code: Any, __: Any, args: Any) -> Any:
        left, right = (code.bitcast(word, ir.VectorType(ir.IntType(8), 8)) for word in args)
        return code.bitcast(code.select(code.icmp_unsigned("<", left, right), left, right), ir.IntType(64))

    return types.int64(types.int64, types.int64), emit


def _as_real(context: Any, word: Any) -> Any:
    return types.float64(types.int64), lambda _, code, __, args: code.bitcast(args[0], ir.DoubleType())


def _as_word(context: Any, real: Any) -> Any:
    return types.int64(types.float64), lambda _, code, __, args: code.bitcast(args[0], ir.IntType(64))


lowest: Callable[[int], int] = _intrinsic(_lowest)
"""The place of the lowest set bit, unsigned."""
pick: Callable[[bool, int, int], int] = _intrinsic(_pick)
"""`yes if condition else no`, unsigned and without a branch: for conditions too random to predict."""
lesser_bytes: Callable[[int, int], int] = _intrinsic(_lesser_bytes)
"""The lesser of two words in each of their eight bytes."""
as_real: Callable[[int], float] = _intrinsic(_as_real)
"""The float that has this word's bits."""
as_word: Callable[[float], int] = _intrinsic(_as_word)
"""The word that has this float's bits, so that one array can hold both."""


@inline
def scatter(key: int, bits: int) -> int:
    """Fibonacci hashing into a table of 2**bits entries."""
    return unsigned(key) * unsigned(0x9E3779B97F4A7C15) >> unsigned(64 - bits)

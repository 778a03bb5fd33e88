"""Single machine operations on words, which Numba does not spell. LLVM supplies each on every processor."""

# mypy: allow-untyped-calls

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending
from numba.core.types import boolean, float64, int64, uint64

from dealproof.compiling.kernels import helper

# Numba tests every signed index for being negative, so the hot loops index by unsigned numbers. Arithmetic
# keeps a number unsigned only if both sides are.
unsigned = cast(Callable[[int], int], np.uint64)
signed = cast(Callable[[int], int], np.int64)
_GOLDEN = 0x9E3779B97F4A7C15


def instruction(signature: Any, emit: Callable[..., Any]) -> Any:
    """The intrinsic that `emit` writes, given LLVM's builder and the operands."""
    typed = wraps(emit)(lambda *_: (signature, lambda _, code, __, operands: emit(code, *operands)))
    return extending.intrinsic(typed)


def _pick(code: Any, condition: Any, yes: Any, no: Any) -> Any:
    choice = code.select(condition, yes, no)
    choice.set_metadata("unpredictable", code.module.add_metadata([]))
    return choice


def _lesser_bytes(code: Any, a: Any, b: Any) -> Any:
    left, right = (code.bitcast(word, ir.VectorType(ir.IntType(8), 8)) for word in (a, b))
    return code.bitcast(code.select(code.icmp_unsigned("<", left, right), left, right), ir.IntType(64))


ones: Callable[[int], int] = instruction(int64(int64), lambda code, bits: code.ctpop(bits))
"""How many bits are set."""
lowest: Callable[[int], int] = instruction(uint64(int64), lambda code, bits: code.cttz(bits, ir.IntType(1)(0)))
"""The place of the lowest set bit, unsigned."""
pick: Callable[[bool, int, int], int] = instruction(uint64(boolean, uint64, uint64), _pick)
"""`yes if condition else no`, unsigned and without a branch: for conditions too random to predict."""
lesser_bytes: Callable[[int, int], int] = instruction(int64(int64, int64), _lesser_bytes)
"""The lesser of two words in each of their eight bytes."""
as_real: Callable[[int], float] = instruction(float64(int64), lambda code, word: code.bitcast(word, ir.DoubleType()))
"""The float that has this word's bits."""
as_word: Callable[[float], int] = instruction(int64(float64), lambda code, real: code.bitcast(real, ir.IntType(64)))
"""The word that has this float's bits, so that one array can hold both."""


@helper
def scatter(key: int, bits: int) -> int:
    """Fibonacci hashing into 2**bits slots."""
    return unsigned(key) * unsigned(_GOLDEN) >> unsigned(64 - bits)


@helper
def split_mix(seed: int, index: int) -> int:
    """SplitMix64's output `index`, which counts from 0. It is unsigned."""
    z = unsigned(seed) + unsigned(index + 1) * unsigned(_GOLDEN)
    z = (z ^ z >> unsigned(30)) * unsigned(0xBF58476D1CE4E5B9)
    z = (z ^ z >> unsigned(27)) * unsigned(0x94D049BB133111EB)
    return z ^ z >> unsigned(31)

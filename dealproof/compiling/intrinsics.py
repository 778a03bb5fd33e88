"""Single machine operations that Numba does not spell. LLVM supplies each on every processor."""

# mypy: allow-untyped-calls

from collections.abc import Callable
from typing import Any, NewType, cast

import numpy as np
from llvmlite import ir
from numba import extending, types

from dealproof.compiling.kernels import helper

_intrinsic: Callable[..., Any] = extending.intrinsic

# Numba tests every signed index for being negative, so the hot loops index by unsigned numbers. Arithmetic
# keeps a number unsigned only if both sides are.
unsigned = cast(Callable[[int], int], np.uint64)
signed = cast(Callable[[int], int], np.int64)
_GOLDEN = 0x9E3779B97F4A7C15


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


def _ones(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, code, __, args: code.ctpop(args[0])


ones: Callable[[int], int] = _intrinsic(_ones)
"""How many bits are set."""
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


Lanes = NewType("Lanes", object)
"""Sixteen bytes as one value, which a processor handles in one instruction."""

_VECTOR = ir.VectorType(ir.IntType(8), 16)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")
extending.register_model(_LanesType)(lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, code: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, code, args[0])
    return code.gep(code.bitcast(array.data, _VECTOR.as_pointer()), [args[1]])


def _load(context: Any, rows: Any, row: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return code.load(_address(context, code, signature, args), align=1)

    return _LANES(rows, types.uint64), emit


def _store(context: Any, rows: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> None:
        code.store(args[2], _address(context, code, signature, args), align=1)

    return types.none(rows, types.uint64, _LANES), emit


def _every(context: Any, byte: Any) -> Any:
    def emit(_: Any, code: Any, __: Any, args: Any) -> Any:
        first = code.insert_element(_VECTOR(None), args[0], ir.IntType(32)(0))
        return code.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 16)(None))

    return _LANES(types.int8), emit


def _add(context: Any, a: Any, b: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda _, code, __, args: code.add(*args)


def _sub(context: Any, a: Any, b: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda _, code, __, args: code.sub(*args)


def _lesser(context: Any, a: Any, b: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda _, code, __, args: code.select(code.icmp_unsigned("<", *args), *args)


def _none_negative(context: Any, lanes: Any) -> Any:
    def emit(_: Any, code: Any, __: Any, args: Any) -> Any:
        signs = code.bitcast(code.icmp_signed("<", args[0], _VECTOR(None)), ir.IntType(16))
        return code.icmp_unsigned("==", signs, signs.type(0))

    return types.boolean(_LANES), emit


load: Callable[[Any, int], Lanes] = _intrinsic(_load)
"""One row of a contiguous array, taken as rows of sixteen bytes."""
store: Callable[[Any, int, Lanes], None] = _intrinsic(_store)
every: Callable[[int], Lanes] = _intrinsic(_every)
"""This byte, sixteen times."""
add: Callable[[Lanes, Lanes], Lanes] = _intrinsic(_add)
sub: Callable[[Lanes, Lanes], Lanes] = _intrinsic(_sub)
lesser: Callable[[Lanes, Lanes], Lanes] = _intrinsic(_lesser)
"""The lesser of each two bytes, read as unsigned."""
none_negative: Callable[[Lanes], bool] = _intrinsic(_none_negative)

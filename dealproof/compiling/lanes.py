"""Sixteen bytes as one value, which a processor handles in one instruction. LLVM supplies each operation on all."""

# mypy: allow-untyped-calls

from collections.abc import Callable
from typing import Any, NewType

from llvmlite import ir
from numba import extending, types

Lanes = NewType("Lanes", object)

_intrinsic: Callable[..., Any] = extending.intrinsic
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

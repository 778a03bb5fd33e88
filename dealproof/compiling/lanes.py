"""Lanes: sixteen bytes as one value, which a processor handles in one instruction."""

# mypy: allow-untyped-calls

from collections.abc import Callable
from typing import Any, NewType

from llvmlite import ir
from numba import extending, types

from dealproof.compiling.intrinsics import instruction

Lanes = NewType("Lanes", object)


class _LanesType(types.Type):
    pass


_LANES, _VECTOR = _LanesType("lanes"), ir.VectorType(ir.IntType(8), 16)
_OF_TWO = _LANES(_LANES, _LANES)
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


def _every(code: Any, byte: Any) -> Any:
    first = code.insert_element(_VECTOR(None), byte, ir.IntType(32)(0))
    return code.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 16)(None))


def _lesser(code: Any, a: Any, b: Any) -> Any:
    return code.select(code.icmp_unsigned("<", a, b), a, b)


def _none_negative(code: Any, lanes: Any) -> Any:
    signs = code.bitcast(code.icmp_signed("<", lanes, _VECTOR(None)), ir.IntType(16))
    return code.icmp_unsigned("==", signs, signs.type(0))


_intrinsic: Callable[..., Any] = extending.intrinsic

load: Callable[[Any, int], Lanes] = _intrinsic(_load)
"""One row of a contiguous array, taken as rows of sixteen bytes."""
store: Callable[[Any, int, Lanes], None] = _intrinsic(_store)
every: Callable[[int], Lanes] = instruction(_LANES(types.int8), _every)
"""This byte, sixteen times."""
add: Callable[[Lanes, Lanes], Lanes] = instruction(_OF_TWO, lambda code, a, b: code.add(a, b))
sub: Callable[[Lanes, Lanes], Lanes] = instruction(_OF_TWO, lambda code, a, b: code.sub(a, b))
lesser: Callable[[Lanes, Lanes], Lanes] = instruction(_OF_TWO, _lesser)
"""The lesser of each two bytes, read as unsigned."""
none_negative: Callable[[Lanes], bool] = instruction(types.boolean(_LANES), _none_negative)

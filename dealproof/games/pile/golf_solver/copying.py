"""One machine operation that only the `when-stuck` pass needs, whose speed is limited by its stores."""

# mypy: allow-untyped-calls

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types


def _copy(context: Any, words: Any, to: Any, source: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> None:
        start, four = context.make_array(words)(context, code, args[0]).data, ir.VectorType(ir.IntType(64), 4)
        to, source = (code.bitcast(code.gep(start, [index]), four.as_pointer()) for index in args[1:])
        code.store(code.load(source, align=8), to, align=8)

    return types.none(words, types.uint64, types.uint64), emit


copy_four: Callable[[Any, int, int], None] = extending.intrinsic(_copy)
"""`words[to : to + 4] = words[source : source + 4]`, as one load and one store."""

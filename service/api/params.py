"""Path and query parameters. Each both reads its value and describes itself, so the two cannot drift apart.

Litestar's own conversion would take `1.23E+14` for a seed, and answer `/practice/abc` with a bare 404.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from service.clock import parse_day
from service.games.errors import BadInput, quoted
from service.games.numbers import parse_whole


@dataclass(frozen=True)
class Param:
    name: str
    description: str
    schema: dict[str, Any]
    parse: Callable[[str], Any]
    default: Any = None
    example: Any = None


def whole(name: str, description: str, allowed: range, default: int | None = None, example: Any = None) -> Param:
    schema = {"type": "integer", "minimum": allowed[0], "maximum": allowed[-1]}
    return Param(name, description, schema, lambda text: parse_whole(text, name, allowed), default, example)


def choice(name: str, description: str, options: Sequence[str], default: str | None = None) -> Param:
    def parse(text: str) -> str:
        if text not in options:
            raise BadInput(f"{name} must be {' or '.join(options)} on this route, not {quoted(text)}")
        return text

    return Param(name, description, {"type": "string", "enum": list(options)}, parse, default)


DATE = Param("date", "From 2000-01-01 to today.", {"type": "string", "format": "date"}, parse_day, None, "2026-01-01")

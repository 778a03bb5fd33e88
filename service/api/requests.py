"""Strict reading of parameters and bodies.

Litestar alone would take `1.23E+14` for a seed and the last of a repeated parameter, and would not name the cause.
"""

import datetime as dt
import re
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache, partial
from typing import Any, TypeAlias
from urllib.parse import parse_qsl, urlencode

import msgspec
from litestar import Request
from litestar.constants import RESERVED_KWARGS
from litestar.datastructures import State
from litestar.exceptions import ClientException, InternalServerException
from litestar.handlers import BaseRouteHandler
from litestar.params import PathParameter, QueryParameter

from dealproof.errors import BadInput, quoted
from dealproof.parsing import parse_day, parse_whole
from service.api.problems import ProblemError

AnyRequest: TypeAlias = Request[object, object, State]

# Ignoring one of these would answer another question than the one asked. Other strays, like cache busters, do no harm.
_OPTIONS = frozenset({"stock_rule", "difficulty", "verdict"})


class _DoesNotApply(Exception):
    """An option that another route takes."""


def _parse_choice(text: str, name: str, choices: Sequence[str]) -> str:
    if text not in choices:
        raise BadInput(f"{name} must be {' or '.join(choices)} on this route, not {quoted(text)}")
    return text


@cache
def _parsers(handler: BaseRouteHandler, kind: type) -> dict[str, Callable[[str], object] | None]:
    """By parameter: what reads a bounded whole number, a choice or a date. Litestar alone reads any other."""
    parsers: dict[str, Callable[[str], object] | None] = {}
    for name, field in handler.parsed_fn_signature.parameters.items():
        declared = field.kwarg_definition
        if not isinstance(declared, PathParameter | QueryParameter):
            if declared is None and name not in RESERVED_KWARGS and name not in handler.resolve_dependencies():
                parsers[name] = None
        elif declared.include_in_schema and isinstance(declared, kind):
            name = declared.name or name
            if field.annotation is int and declared.ge is not None and declared.le is not None:
                parsers[name] = partial(parse_whole, name=name, allowed=range(int(declared.ge), int(declared.le) + 1))
            elif declared.enum and all(isinstance(choice, str) for choice in declared.enum):
                parsers[name] = partial(_parse_choice, name=name, choices=declared.enum)
            else:
                parsers[name] = parse_day if field.annotation is dt.date else None
    return parsers


def _check_stray(name: str, known: frozenset[str]) -> None:
    if name in _OPTIONS:
        raise _DoesNotApply(name)
    if name not in known and (meant := get_close_matches(re.sub(r"\W", "_", name[:40].lower()), known, 1, 0.85)):
        raise BadInput(f"there is no query parameter {quoted(name)}: did you mean {meant[0]}?")


@lru_cache(maxsize=256)
def _checked_query(handler: BaseRouteHandler, query: bytes) -> bytes:
    """The same query, with numbers spelled as Litestar takes them. Most requests have one of a few queries."""
    parsers, pairs = _parsers(handler, QueryParameter), parse_qsl(query.decode("latin-1"), keep_blank_values=True)
    counts, checked = Counter(name for name, _ in pairs), []
    for name, text in pairs:
        if name not in parsers:
            _check_stray(name, _OPTIONS.union(parsers))
        elif parse := parsers[name]:
            if counts[name] > 1:
                raise BadInput(f"{name} is given more than once")
            text = str(parse(text))
        checked.append((name, text))
    return urlencode(checked).encode()


async def check_parameters(request: AnyRequest) -> None:
    """A `before_request` hook. It refuses what Litestar would misread."""
    scope, handler = request.scope, request.route_handler
    try:
        if in_path := scope["path_params"]:
            parsers = _parsers(handler, PathParameter)
            parsed: dict[str, Any] = {
                name: parse(text) if (parse := parsers.get(name)) else text for name, text in in_path.items()
            }
            scope["path_params"] = parsed
        if scope["query_string"]:
            scope["query_string"] = _checked_query(handler, scope["query_string"])
    except _DoesNotApply as error:
        route = f"{request.method} {scope['path_template']}"
        raise ProblemError(400, f"the query parameter {error} does not apply to {route}") from None
    except BadInput as error:
        raise ProblemError(400, str(error)) from None


def _unreadable(cause: object) -> ProblemError:
    return ProblemError(400, f"the body is not valid JSON: {cause}; send plain UTF-8 JSON")


class StrictRequest(AnyRequest):
    """Decodes `data` straight into its type. That stops at the first thing out of place, and so bounds the nesting."""

    async def body(self) -> bytes:
        if self.headers.get("content-encoding", "").lower() not in ("", "identity"):
            detail = "a body with a Content-Encoding is not read; send plain UTF-8 JSON"
            raise ProblemError(415, detail, {"accept-encoding": "identity"})
        try:
            body = await super().body()
        except ClientException:
            limit = self.route_handler.resolve_request_max_body_size()
            raise ProblemError(413, f"the body is over this route's limit of {limit} bytes") from None
        except InternalServerException:
            raise ProblemError(400, "the body was cut short") from None
        if not body:
            raise _unreadable("it is empty")
        return body

    async def json(self) -> Any:
        data = self.route_handler.parsed_fn_signature.parameters.get("data")
        try:
            return msgspec.json.decode(await self.body(), type=data.annotation if data else Any)
        except msgspec.ValidationError as error:
            # Only PySolFC's numbers may be strings, so the message does not suggest one.
            cause = str(error).replace("`int | str`", "`int`")
            raise ProblemError(422, f"the body does not fit this route: {cause}") from None
        except RecursionError:  # Only in a batch's layouts, which may carry any fields.
            raise ProblemError(422, "the body does not fit this route: it is nested too deeply") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise _unreadable(error) from None

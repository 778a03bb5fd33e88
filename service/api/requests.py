"""Strict reading of parameters and bodies.

Litestar alone would take `1.23E+14` for a seed and the last of a repeated parameter, and would not name the cause.
"""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache, partial
from typing import Any, TypeAlias
from urllib.parse import parse_qsl, urlencode

import msgspec
from litestar import Request
from litestar.datastructures import State
from litestar.exceptions import ClientException, InternalServerException
from litestar.handlers import BaseRouteHandler
from litestar.params import PathParameter, QueryParameter

from service.api.problems import ProblemError
from service.clock import parse_day
from service.games.errors import BadInput, quoted
from service.games.numbers import parse_whole

AnyRequest: TypeAlias = Request[object, object, State]

# Ignoring one of these would answer another question than the one asked. Other strays, like cache busters, do no harm.
_OPTIONS = frozenset({"stock_rule", "difficulty", "verdict"})


def _parse_choice(text: str, name: str, choices: Sequence[str]) -> str:
    if text not in choices:
        raise BadInput(f"{name} must be {' or '.join(choices)} on this route, not {quoted(text)}")
    return text


@cache
def _parsers(handler: BaseRouteHandler) -> dict[str, Callable[[str], object]]:
    """For each parameter in the handler's signature: a whole number from `ge` to `le`, one of `enum`, or a date."""
    parsers: dict[str, Callable[[str], object]] = {}
    for name, field in handler.parsed_fn_signature.parameters.items():
        declared = field.kwarg_definition
        if isinstance(declared, PathParameter | QueryParameter) and declared.include_in_schema:
            if declared.ge is not None and declared.le is not None:
                parsers[name] = partial(parse_whole, name=name, allowed=range(int(declared.ge), int(declared.le) + 1))
            elif declared.enum:
                parsers[name] = partial(_parse_choice, name=name, choices=declared.enum)
            else:
                parsers[name] = parse_day if field.annotation is dt.date else str
    return parsers


def _check_stray(request: AnyRequest, name: str, known: frozenset[str]) -> None:
    if name in _OPTIONS:
        raise BadInput(
            f"the query parameter {name} does not apply to {request.method} {request.scope['path_template']}"
        )
    if name not in known and (meant := get_close_matches(re.sub(r"\W", "_", name[:40].lower()), known, 1, 0.85)):
        raise BadInput(f"there is no query parameter {quoted(name)}: did you mean {meant[0]}?")


async def check_parameters(request: AnyRequest) -> None:
    """A `before_request` hook. It leaves Litestar only values that it cannot misread."""
    in_path, query = dict(request.path_params), request.scope["query_string"]
    if not in_path and not query:
        return
    given: dict[str, list[str]] = {}
    for name, text in parse_qsl(query.decode("latin-1"), keep_blank_values=True):
        given.setdefault(name, []).append(text)
    parsers, in_query = _parsers(request.route_handler), {}
    try:
        for name, parse in parsers.items():
            if name in in_path:
                in_path[name] = parse(in_path[name])
            elif texts := given.pop(name, None):
                if len(texts) > 1:
                    raise BadInput(f"{name} is given more than once")
                in_query[name] = parse(texts[0])
        for name in sorted(given):
            _check_stray(request, name, _OPTIONS.union(parsers).difference(in_path))
    except BadInput as error:
        raise ProblemError(400, str(error)) from None
    request.scope["path_params"] = in_path
    request.scope["query_string"] = urlencode(in_query).encode() if query else query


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
        shape = self.route_handler.parsed_fn_signature.parameters["data"].annotation
        try:
            return msgspec.json.decode(await self.body(), type=shape)
        except msgspec.ValidationError as error:
            # Only PySolFC's numbers may be strings, so the message does not suggest one.
            cause = str(error).replace("`int | str`", "`int`")
            raise ProblemError(422, f"the body does not fit this route: {cause}") from None
        except RecursionError:  # Only in a batch's layouts, which may carry any fields.
            raise ProblemError(422, "the body does not fit this route: it is nested too deeply") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise _unreadable(error) from None

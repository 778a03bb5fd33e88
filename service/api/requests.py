"""Strict reading of parameters and bodies.

Litestar alone would take `1.23E+14` for a seed and the last of a repeated parameter, and would not name the cause.
"""

import datetime as dt
import re
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any, TypeAlias
from urllib.parse import parse_qsl, urlencode

import msgspec
from litestar import Request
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
_WANTED = "send plain UTF-8 JSON"


@cache
def _declared(handler: BaseRouteHandler, kind: type[PathParameter | QueryParameter]) -> dict[str, Any]:
    """The route's parameters of that kind, by name. Those that the schema leaves out do not apply to its game."""
    return {
        declared.name or name: field
        for name, field in handler.parsed_fn_signature.parameters.items()
        if isinstance(declared := field.kwarg_definition, kind) and declared.include_in_schema
    }


def _parse(name: str, text: str, field: Any) -> object:
    declared = field.kwarg_definition
    if field.annotation is int:
        return parse_whole(text, name, range(declared.ge, declared.le + 1))
    if declared.enum and text not in declared.enum:
        raise BadInput(f"{name} must be {' or '.join(declared.enum)} on this route, not {quoted(text)}")
    return parse_day(text) if field.annotation is dt.date else text


@lru_cache(maxsize=256)
def _checked_query(handler: BaseRouteHandler, query: bytes) -> bytes:
    """The same query, with numbers spelled as Litestar takes them. Most requests have one of a few queries."""
    fields, pairs = _declared(handler, QueryParameter), parse_qsl(query.decode("latin-1"), keep_blank_values=True)
    for at, (name, text) in enumerate(pairs):
        if name in fields:
            if name in dict(pairs[:at]):
                raise BadInput(f"{name} is given more than once")
            pairs[at] = name, str(_parse(name, text, fields[name]))
        elif name in _OPTIONS:
            raise BadInput(f"the query parameter {name} does not apply to this route")
        elif meant := get_close_matches(re.sub(r"\W", "_", name[:40].lower()), _OPTIONS.union(fields), 1, 0.85):
            raise BadInput(f"there is no query parameter {quoted(name)}: did you mean {meant[0]}?")
    return urlencode(pairs).encode()


async def check_parameters(request: AnyRequest) -> None:
    """A `before_request` hook. It refuses what Litestar would misread."""
    scope: Any = request.scope
    try:
        if in_path := scope["path_params"]:
            fields = _declared(scope["route_handler"], PathParameter)
            scope["path_params"] = in_path | {name: _parse(name, in_path[name], fields[name]) for name in fields}
        if scope["query_string"]:
            scope["query_string"] = _checked_query(scope["route_handler"], scope["query_string"])
    except BadInput as error:
        raise ProblemError(400, str(error)) from None


class StrictRequest(AnyRequest):
    """Decodes `data` straight into its type. That stops at the first thing out of place, and so bounds the nesting."""

    async def body(self) -> bytes:
        if self.headers.get("content-encoding", "").lower() not in ("", "identity"):
            raise ProblemError(415, f"a Content-Encoding is not read; {_WANTED}", {"accept-encoding": "identity"})
        try:
            if body := await super().body():
                return body
        except ClientException:
            limit = self.route_handler.resolve_request_max_body_size()
            raise ProblemError(413, f"the body is over this route's limit of {limit} bytes") from None
        except InternalServerException:
            raise ProblemError(400, "the body was cut short") from None
        raise ProblemError(400, f"the body is not valid JSON: it is empty; {_WANTED}")

    async def json(self) -> Any:
        data = self.route_handler.parsed_fn_signature.parameters["data"]
        try:
            return msgspec.json.decode(await self.body(), type=data.annotation)
        except msgspec.ValidationError as error:
            # Only PySolFC's numbers may be strings, so the message does not suggest one.
            cause = str(error).replace("`int | str`", "`int`")
            raise ProblemError(422, f"the body does not fit this route: {cause}") from None
        except RecursionError:  # Only in a batch's layouts, which may carry any fields.
            raise ProblemError(422, "the body does not fit this route: it is nested too deeply") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ProblemError(400, f"the body is not valid JSON: {error}; {_WANTED}") from None

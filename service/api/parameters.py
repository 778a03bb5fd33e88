"""Strict reading of a path's and a query's parameters.

Litestar alone would take `1.23E+14` for a seed and the last of a repeated parameter, and would not name the cause.
"""

import datetime as dt
import re
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

from litestar.handlers import BaseRouteHandler
from litestar.params import PathParameter, QueryParameter

from dealproof.errors import BadInput, quoted
from dealproof.parsing import parse_day, parse_whole
from service.api.problems import ProblemError
from service.api.requests import AnyRequest

# To ignore a parameter with one of these words would be to answer another question than the one that was asked.
# Each leads to the right form, or if that is empty, to the route's own parameters. Others, like cache busters, pass.
_FORMS = {
    "date day month year yesterday tomorrow": "a day's deal is at /v1/{game}/daily/{date}",
    "number num no n id deal practice level index": "a practice deal is at /v1/{game}/practice/{number}",
    "seed": "a seed's proof is at /v1/{game}/seeds/{seed}",
    "game variant": "the game is in the path, as in /v1/golf/daily",
    "first count offset limit page size skip start from to end last after before min max cursor sort order": "",
    "stock_rule rule difficulty band verdict clearable status kind figures moves layout pysol wrap timezone tz": "",
}
_FORM_OF = {word: form for words, form in _FORMS.items() for word in words.split()}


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


def _refusal(handler: BaseRouteHandler, name: str) -> str | None:
    """Why a parameter that the route does not have may not be ignored. None if it may."""
    own = list(_declared(handler, QueryParameter))
    words = re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", name[:40]).lower())
    # A short word counts only by itself, so that `utm_id` and `no_cache` pass.
    spellings = "_".join(words), *(word for word in words if len(word) > 2)
    meant = next((word for each in spellings for word in get_close_matches(each, [*own, *_FORM_OF], 1, 0.85)), None)
    if meant is None:
        return None
    if "data" in handler.parsed_fn_signature.parameters:
        form = "it reads only its JSON body"
    elif meant in own and meant != "date":
        return f"there is no query parameter {quoted(name)}: did you mean {meant}?"
    else:
        form = _FORM_OF[meant] or f"it takes {', '.join(own) or 'none'}"
    return f"the query parameter {name[:40]} does not apply to this route: {form}"


@lru_cache(maxsize=256)
def _read_query(handler: BaseRouteHandler, query: bytes) -> tuple[bytes, dict[tuple[str, str], str]]:
    """The query with numbers spelled as Litestar takes them, and the refusal of each pair that does not apply.

    Most requests have one of a few queries.
    """
    fields, pairs = _declared(handler, QueryParameter), parse_qsl(query.decode("latin-1"), keep_blank_values=True)
    refusals = {}
    for at, (name, text) in enumerate(pairs):
        if name in fields:
            if name in dict(pairs[:at]):
                raise BadInput(f"{name} is given more than once")
            pairs[at] = name, str(_parse(name, text, fields[name]))
        elif refusal := _refusal(handler, name):
            refusals[name, text] = refusal
    return urlencode(pairs).encode(), refusals


async def check_parameters(request: AnyRequest) -> None:
    """A `before_request` hook. It refuses what Litestar would misread or pass over."""
    scope: Any = request.scope
    if scope["method"] == "OPTIONS":  # If a preflight failed, the page could not read why its request is wrong.
        return
    try:
        if in_path := scope["path_params"]:
            fields = _declared(scope["route_handler"], PathParameter)
            scope["path_params"] = in_path | {name: _parse(name, in_path[name], fields[name]) for name in fields}
        if scope["query_string"]:
            scope["query_string"], refusals = _read_query(scope["route_handler"], scope["query_string"])
            for (name, text), refusal in refusals.items():
                only_repeats_path = in_path.get(name) == text or (name == "game" and f"/v1/{text}/" in scope["path"])
                if not only_repeats_path:
                    raise BadInput(refusal)
    except BadInput as error:
        raise ProblemError(400, str(error)) from None

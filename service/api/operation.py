"""An operation is declared once. Its Litestar handler and its entry in openapi.json both come from that."""

import hmac
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias
from urllib.parse import parse_qsl

import msgspec
from litestar import Request, route
from litestar.exceptions import ClientException, InternalServerException
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp

from service.api.params import Param
from service.api.problems import ProblemError
from service.games.errors import BadInput

AnyRequest: TypeAlias = Request[Any, Any, Any]

# To ignore one of these would pass off an answer to another question. Other strays, like cache busters, do no harm.
_OPTIONS = frozenset({"stock_rule", "difficulty", "verdict"})


@dataclass(frozen=True)
class Operation:
    id: str
    method: str
    path: str
    summary: str
    handler: Callable[..., Awaitable[ASGIApp]]
    """Called with the request, then each parameter by name, and `body` if there is one."""
    answer: Any
    """The type of the JSON answer, or the media types of a text answer."""
    tag: str
    params: tuple[Param, ...] = ()
    body: type[msgspec.Struct] | None = None
    body_limit: int = 16 * 1024
    status: int = 200
    headers: tuple[str, ...] = ()
    problems: dict[int, str] = field(default_factory=dict)
    is_admin: bool = False

    @cached_property
    def in_path(self) -> frozenset[str]:
        return frozenset(param.name for param in self.params if f"{{{param.name}}}" in self.path)


def _check_token(request: AnyRequest, token: str) -> None:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        detail = "this route needs the header 'Authorization: Bearer <admin token>'"
    elif not hmac.compare_digest(given.strip().encode(), token.encode()) or not token:
        detail = "that is not the admin token"
    else:
        return
    raise ProblemError(401, detail, {"www-authenticate": "Bearer"})


def _read_params(request: AnyRequest, operation: Operation) -> dict[str, Any]:
    given: dict[str, list[str]] = {}
    if query := request.scope["query_string"]:
        for name, text in parse_qsl(query.decode("latin-1"), keep_blank_values=True):
            given.setdefault(name, []).append(text)
    for name in operation.in_path:
        given[name] = [request.scope["path_params"][name]]
    values = {}
    for param in operation.params:
        texts = given.pop(param.name, ())
        if len(texts) > 1:
            raise BadInput(f"{param.name} is given more than once")
        values[param.name] = param.parse(texts[0]) if texts else param.default
    if given and (stray := _OPTIONS.intersection(given)):
        raise BadInput(f"the query parameter {min(stray)} does not apply to {operation.method} {operation.path}")
    return values


async def _read_body(request: AnyRequest, operation: Operation) -> Any:
    """Decoding by type stops at the first thing out of field, so the type bounds the nesting too."""
    try:
        raw = await request.body()
    except ClientException:
        raise ProblemError(413, f"the body is over this route's limit of {operation.body_limit} bytes") from None
    except InternalServerException:
        raise ProblemError(400, "the body was cut short") from None
    try:
        return msgspec.json.decode(raw, type=operation.body)
    except msgspec.ValidationError as error:
        raise ProblemError(422, f"the body does not fit this route: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ProblemError(400, f"the body is not valid JSON: {error if raw else 'it is empty'}") from None


def as_handler(operation: Operation, admin_token: str) -> HTTPRouteHandler:
    async def handle(request: AnyRequest) -> ASGIApp:
        if operation.is_admin:
            _check_token(request, admin_token)
        try:
            values = _read_params(request, operation)
        except BadInput as error:
            raise ProblemError(400, str(error)) from None
        if operation.body:
            values["body"] = await _read_body(request, operation)
        return await operation.handler(request, **values)

    methods: Any = ["GET", "HEAD"] if operation.method == "GET" else [operation.method]
    return route(
        operation.path.replace("}", ":str}"),
        http_method=methods,
        name=operation.id,
        status_code=operation.status,
        request_max_body_size=operation.body_limit,
    )(handle)

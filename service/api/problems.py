"""Every error as an RFC 9457 problem that names its cause."""

from http.client import responses
from typing import Annotated

import msgspec
from litestar import Request, Response
from litestar.datastructures import State
from litestar.exceptions import HTTPException
from litestar.openapi import ResponseSpec
from msgspec import UNSET, Meta, Struct, UnsetType

from dealproof.errors import BadInput, BadMove, quoted
from service.calendar.live import DailyRefused
from service.clock import NoSuchDaily
from service.logs import log
from service.store.batches.creation import TooManyBatches, WouldNotFit
from service.store.batches.stored import NoSuchBatch

MEDIA_TYPE = "application/problem+json"
# Python's own phrases for the first two differ from version to version, and it has none for nginx's 499.
_TITLES = responses | {413: "Request Entity Too Large", 422: "Unprocessable Entity", 499: "Client Closed Request"}


class Problem(Struct):
    """An error, as in RFC 9457. `detail` names the cause."""

    type: str
    title: str
    status: int
    detail: str
    move_index: Annotated[int, Meta(description="The move at fault, counted from 0.")] | UnsetType = UNSET


class ProblemError(Exception):
    def __init__(self, status: int, detail: str, headers: dict[str, str] | None = None) -> None:
        self.status = status
        self.detail = detail
        self.headers = headers or {}


def try_later(detail: str, seconds: int, status: int = 503) -> ProblemError:
    return ProblemError(status, detail, {"retry-after": str(seconds)})


def problem(description: str) -> ResponseSpec:
    """For a route's `responses`."""
    return ResponseSpec(Problem, generate_examples=False, description=description, media_type=MEDIA_TYPE)


# Subclasses come before their bases.
_STATUSES = {NoSuchDaily: 404, NoSuchBatch: 404, WouldNotFit: 413, BadInput: 422}


def _as_problem(request: Request[object, object, State], error: Exception) -> ProblemError:
    if isinstance(error, ProblemError):
        return error
    if isinstance(error, TooManyBatches):
        return try_later(str(error), 30, 429)
    if isinstance(error, DailyRefused):
        return try_later(f"this daily is not dealt, because {error}", 10)
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return ProblemError(status, str(error))
    if isinstance(error, HTTPException) and error.status_code < 500:
        path = quoted(request.scope["path"])
        details = {
            404: f"nothing is at {path}: /docs lists the games and their routes",
            405: f"{path} does not take {quoted(request.method)}",
        }
        return ProblemError(error.status_code, details.get(error.status_code, error.detail), error.headers)
    log.error("request failed", route=request.scope.get("path_template"), exc_info=error)
    return ProblemError(500, f"the service failed ({type(error).__name__}) and dealt nothing; its log has more")


def answer_problem(request: Request[object, object, State], error: Exception) -> Response[bytes]:
    """An error is never cached: today's 404 for tomorrow's date turns into a deal at midnight."""
    known = _as_problem(request, error)
    body = Problem("about:blank", _TITLES[known.status], known.status, known.detail[:600])
    if isinstance(error, BadMove):
        body.move_index = error.index
    headers = {"cache-control": "no-store", **known.headers}
    return Response(msgspec.json.encode(body), status_code=known.status, media_type=MEDIA_TYPE, headers=headers)

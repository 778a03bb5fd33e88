"""The routes for batches. Their docstrings are public, in openapi.json."""

import asyncio
import hmac
import re
from typing import Annotated, Any, cast

from litestar import Response, Router, delete, get, post
from litestar.connection import ASGIConnection
from litestar.di import NamedDependency
from litestar.handlers import BaseRouteHandler
from litestar.params import HeaderParameter, PathParameter, QueryParameter
from litestar.response import Stream
from msgspec import Struct
from redis import Redis

from dealproof.errors import quoted
from dealproof.games.fields import VERDICTS, Verdict
from dealproof.parsing import pysol_json
from dealproof.rows import Format
from service.api.backend import Backend
from service.api.batch_results import stream_rows
from service.api.problems import ProblemError, problem
from service.api.replies import NO_STORE, documented, uncached
from service.api.requests import AnyRequest
from service.store.batches import stored as batches
from service.store.batches.creation import CREATE_SECONDS, NewBatch
from service.store.batches.request import MAX_BODY, BatchRequest
from service.store.batches.scripts import MAX_UNFINISHED
from service.store.batches.stored import Batch, NoSuchBatch, StoredBatch
from service.store.connection import connect

PATH = "/v1/batches"
MEDIA_TYPES = {"ndjson": "application/x-ndjson", "csv": "text/csv"}

_MAX_OFFSET = 2**31 - 1
_ID_PATTERN = "^[0-9a-f]{16}$"
_KEY_PATTERN = "^[!-~]([ -~]{0,253}[!-~])?$"
_NO_REDIS = {503: problem("Redis cannot be used.")}
_NO_BATCH = {404: problem("There is no such batch: it never existed, has expired, or Redis lost it."), **_NO_REDIS}

BatchId = Annotated[str, PathParameter(description="The batch's id.", schema_extra={"pattern": _ID_PATTERN})]
IdempotencyKey = Annotated[
    str | None,
    HeaderParameter(
        name="Idempotency-Key",
        description="Your own text, such as a UUID, quoted or not, that makes it safe to send this request again.",
        schema_extra={"pattern": _KEY_PATTERN},
    ),
]


class BatchPage(Struct):
    """Batches, newest first. `next` is the path and query of the following page, or null after the last."""

    batches: list[Batch]
    next: str | None


def _stored(client: Redis, batch_id: str) -> StoredBatch:
    """An id becomes part of a Redis key, so nothing else gets that far."""
    if not re.fullmatch(_ID_PATTERN, batch_id):
        raise NoSuchBatch(f"there is no batch {quoted(batch_id)}: an id is 16 hexadecimal digits")
    return StoredBatch(client, batch_id)


def _unquoted(key: str) -> str:
    """The draft standard writes an Idempotency-Key as a quoted string, and many clients leave the quotes off."""
    inside = re.fullmatch(r'"((?:[^"\\]|\\["\\])+)"', key)
    return re.sub(r"\\(.)", r"\1", inside[1]) if inside else key


@post(
    operation_id="create_batch",
    summary="Have the workers verify many seeds, deals or layouts",
    status_code=202,
    request_max_body_size=MAX_BODY,
    response_headers=[documented("Location", "The path of the batch.")],
    responses={
        413: problem("The body is over 4 MiB, or the batch would not fit in Redis's memory limit."),
        422: problem("The body does not fit, or its Idempotency-Key was used for another request."),
        429: problem(f"{MAX_UNFINISHED} batches are unfinished."),
        **_NO_REDIS,
    },
)
async def create_batch(
    backend: NamedDependency[Backend], data: BatchRequest, key: IdempotencyKey = None
) -> Response[Batch]:
    """Ask for the batch at `Location` until it has ended, then fetch its results.

    The same request with the same `Idempotency-Key` gives the same batch, for as long as that is kept.
    """
    if key is not None and not re.fullmatch(_KEY_PATTERN, key):
        raise ProblemError(400, "an Idempotency-Key is 1 to 255 characters of printable ASCII, such as a UUID")
    new = await asyncio.to_thread(NewBatch, data, backend.settings.chunk_size)
    began, _ = await backend.redis.call(Redis.time)

    def store(_: Redis) -> Batch:
        # Its own connection waits past the deadline, so that a batch cannot be stored after its request was refused.
        with connect(backend.settings.redis_url, timeout=CREATE_SECONDS + 1) as patient:
            return new.store(patient, began, key and _unquoted(key))

    batch = await backend.redis.call(store)
    if data.items:
        batch.items = [pysol_json(item) for item in new.items if isinstance(item, int)]
    return uncached(batch, {"location": f"{backend.settings.root_path}{PATH}/{batch.id}"})


@get(operation_id="list_batches", summary="The batches, newest first", responses=_NO_REDIS)
async def list_batches(
    backend: NamedDependency[Backend],
    offset: Annotated[int, QueryParameter(ge=0, le=_MAX_OFFSET, description="How many batches to skip.")] = 0,
    count: Annotated[int, QueryParameter(ge=1, le=100, description="The most batches on a page.")] = 100,
) -> Response[BatchPage]:
    """A batch is kept for seven days after it ends."""
    found, has_more = await backend.redis.call(lambda client: batches.newest(client, offset, count))
    after = f"{backend.settings.root_path}{PATH}?offset={offset + count}&count={count}"
    return uncached(BatchPage(found, after if has_more else None))


@get("/{id:str}", operation_id="get_batch", summary="A batch's progress", responses=_NO_BATCH)
async def get_batch(backend: NamedDependency[Backend], id: BatchId) -> Response[Batch]:
    """`done` counts rows, out of `total`. The batch has ended once `ended_at` is set."""
    return uncached(await backend.redis.call(lambda client: _stored(client, id).read()[1]))


@delete("/{id:str}", operation_id="cancel_batch", summary="Cancel a batch", status_code=200, responses=_NO_BATCH)
async def cancel_batch(backend: NamedDependency[Backend], id: BatchId) -> Response[Batch]:
    """It keeps the rows that it has. A batch that has ended stays as it is."""
    await backend.redis.call(lambda client: _stored(client, id).end("cancelled"))
    return uncached(await backend.redis.call(lambda client: _stored(client, id).read()[1]))


@get(
    "/{id:str}/results",
    operation_id="get_batch_results",
    summary="A batch's rows, in item order",
    response_description="The rows, one a line.",
    response_headers=[documented("Dealproof-Rows", "How many rows follow. If fewer arrive, resume with `offset`.")],
    responses={409: problem("The batch has not ended."), **_NO_BATCH},
)
async def get_batch_results(
    request: AnyRequest,
    backend: NamedDependency[Backend],
    id: BatchId,
    format: Annotated[
        Format, QueryParameter(enum=list(MEDIA_TYPES), description="CSV has a header, and an empty cell for null.")
    ] = "ndjson",
    verdict: Annotated[str | None, QueryParameter(enum=VERDICTS, description="Only rows with this verdict.")] = None,
    offset: Annotated[
        int, QueryParameter(ge=0, le=_MAX_OFFSET, description="To resume: how many of these rows you already have.")
    ] = 0,
) -> Stream:
    """NDJSON, with one of the game's rows on each line, such as a GolfRow, or CSV with the same fields."""
    spec, batch = await backend.redis.call(lambda client: _stored(client, id).read())
    if not batch.ended_at:
        raise ProblemError(409, f"batch {id} is {batch.status}, with {batch.done} of {batch.total} rows done")
    rows = getattr(batch, verdict or "done")
    return Stream(
        () if "is_head" in request.scope else stream_rows(backend, spec, batch, format, cast(Verdict, verdict), offset),
        media_type=MEDIA_TYPES[format],
        headers={"cache-control": NO_STORE, "dealproof-rows": str(max(0, rows - offset))},
    )


def batch_router(admin_token: str) -> Router:
    async def require_admin_token(connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
        scheme, _space, given = connection.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            detail = "this route needs the header 'Authorization: Bearer <admin token>'"
        elif not hmac.compare_digest(given.strip().encode(), admin_token.encode()) or not admin_token:
            detail = "that is not the admin token"
        else:
            return
        raise ProblemError(401, detail, {"www-authenticate": "Bearer"})

    return Router(
        PATH,
        route_handlers=[create_batch, list_batches, get_batch, cancel_batch, get_batch_results],
        guards=[require_admin_token],
        security=[{"adminToken": []}],
        tags=["Batches"],
    )

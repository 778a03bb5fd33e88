"""The routes for batches. All need the admin token."""

import re
from collections import Counter
from typing import Any

from litestar.response.streaming import ASGIStreamingResponse
from msgspec import Struct
from redis import Redis

from service.api.batch_results import Results, count_rows
from service.api.dealer import Dealer
from service.api.operation import AnyRequest, Operation
from service.api.params import Param, choice, whole
from service.api.problems import ProblemError
from service.api.replies import NO_STORE, Reply, uncached
from service.games.errors import quoted
from service.games.game import VERDICTS, Verdict
from service.games.rows import Format
from service.store import batches
from service.store.batch_plan import Plan
from service.store.batch_scripts import MAX_UNFINISHED
from service.store.batch_shapes import Batch, BatchRequest
from service.store.batches import NoSuchBatch, StoredBatch

PATH = "/v1/batches"
# Room for the longest list of the largest seeds, indented.
BODY_LIMIT = 4 * 1024 * 1024
MEDIA_TYPES = {"ndjson": "application/x-ndjson", "csv": "text/csv"}
_ID_PATTERN = "^[0-9a-f]{16}$"
_OFFSETS = range(2**31)


class BatchPage(Struct):
    """Batches, newest first. `next` is the path and query of the following page, or null after the last."""

    batches: list[Batch]
    next: str | None


def _parse_id(text: str) -> str:
    """An id becomes part of a Redis key, so nothing else gets that far."""
    if not re.fullmatch(_ID_PATTERN, text):
        raise NoSuchBatch(f"there is no batch {quoted(text)}: an id is 16 hexadecimal digits")
    return text


_ID = Param("id", "The batch's id.", {"type": "string", "pattern": _ID_PATTERN}, _parse_id, None, "3f2a9c1e5b7d8046")


class BatchRoutes:
    def __init__(self, dealer: Dealer) -> None:
        self.dealer = dealer
        self.call = dealer.redis.call

    async def create(self, _: AnyRequest, body: BatchRequest) -> Reply:
        body.check()
        batch = await self.call(lambda client: batches.create(client, body))
        return uncached(batch, {"location": f"{PATH}/{batch.id}"}, 202)

    async def newest(self, _: AnyRequest, offset: int, count: int) -> Reply:
        found, has_more = await self.call(lambda client: batches.newest(client, offset, count))
        return uncached(BatchPage(found, f"{PATH}?offset={offset + count}&count={count}" if has_more else None))

    async def show(self, _: AnyRequest, id: str) -> Reply:
        return uncached(await self.call(lambda client: StoredBatch(client, id).describe(with_items=True)))

    async def cancel(self, _: AnyRequest, id: str) -> Reply:
        def cancel(client: Redis) -> Batch:
            StoredBatch(client, id).cancel()
            return StoredBatch(client, id).describe(with_items=True)

        return uncached(await self.call(cancel))

    async def results(
        self, request: AnyRequest, id: str, format: Format, verdict: Verdict | None, offset: int
    ) -> ASGIStreamingResponse:
        def look(client: Redis) -> tuple[Batch, Plan]:
            return StoredBatch(client, id).describe(), StoredBatch(client, id).plan()

        batch, plan = await self.call(look)
        if not batch.has_ended():
            raise ProblemError(409, f"batch {id} is {batch.status}, with {batch.done} of {batch.total} rows done")
        rows = count_rows(Counter({each: getattr(batch, each) for each in VERDICTS}), verdict)
        results = Results(self.dealer, id, plan, batch.status == "finished")
        return ASGIStreamingResponse(
            iterator=iter(()) if request.method == "HEAD" else results.stream(format, verdict, offset),
            media_type=MEDIA_TYPES[format],
            headers={"cache-control": NO_STORE, "dealproof-rows": str(max(0, rows - offset))},
        )

    def operations(self) -> list[Operation]:
        def operation(name: str, route: str, summary: str, handler: Any, answer: Any, **more: Any) -> Operation:
            method, path = route.split()
            problems = {503: "Redis is not answering, or is out of memory.", **more.pop("problems", {})}
            if "{id}" in path:
                problems[404] = "There is no such batch: it never existed, has expired, or Redis lost it."
            return Operation(
                name,
                method,
                path,
                summary,
                handler,
                answer,
                "Batches",
                is_admin=True,
                problems=problems,
                **more,
            )

        return [
            operation(
                "create_batch",
                f"POST {PATH}",
                "Have the workers verify many seeds or deals",
                self.create,
                Batch,
                body=BatchRequest,
                body_limit=BODY_LIMIT,
                status=202,
                headers=("Location",),
                problems={
                    413: "The body is over 4 MiB, or the batch would not fit in Redis's memory limit.",
                    429: f"{MAX_UNFINISHED} batches are unfinished.",
                },
            ),
            operation(
                "list_batches",
                f"GET {PATH}",
                "The batches, newest first",
                self.newest,
                BatchPage,
                params=(
                    whole("offset", "How many batches to skip.", _OFFSETS, 0),
                    whole("count", "The most batches on a page.", range(1, 101), 100),
                ),
            ),
            operation("get_batch", f"GET {PATH}/{{id}}", "A batch's progress", self.show, Batch, params=(_ID,)),
            operation(
                "cancel_batch",
                f"DELETE {PATH}/{{id}}",
                "Cancel a batch, unless it has ended; it keeps the rows that it has",
                self.cancel,
                Batch,
                params=(_ID,),
            ),
            operation(
                "get_batch_results",
                f"GET {PATH}/{{id}}/results",
                "A batch's rows in item order: a NeighbourPileRow or an AccordionRow on each line",
                self.results,
                tuple(MEDIA_TYPES.values()),
                params=(
                    _ID,
                    choice("format", "CSV has a header, and an empty cell for null.", list(MEDIA_TYPES), "ndjson"),
                    choice("verdict", "Only rows with this verdict.", VERDICTS),
                    whole("offset", "To resume: how many rows of this answer you already have.", _OFFSETS, 0),
                ),
                headers=("Dealproof-Rows",),
                problems={409: "The batch has not ended."},
            ),
        ]

"""Streams a batch's rows out of Redis, a chunk at a time."""

import asyncio
from collections.abc import AsyncIterator

from dealproof.games.catalogue import find_game
from dealproof.games.fields import Verdict
from dealproof.games.patience import Patience
from dealproof.rows import Format, decode_rows, encode_rows, header, prove_rows
from service.api.backend import Backend
from service.api.dealer import report_damage
from service.api.solver_pool import CLIENT
from service.store.batches.spec import Result, Spec
from service.store.batches.stored import Batch, StoredBatch
from service.store.records import Damaged


async def stream_rows(
    backend: Backend, spec: Spec, batch: Batch, format: Format, verdict: Verdict | None, offset: int
) -> AsyncIterator[bytes]:
    """`offset` counts the rows that pass the filter, so it is the number that a client already has."""
    CLIENT.set(None)  # Litestar itself listens for a stream's client, and ends the stream when that leaves.
    game = find_game(spec.game)
    if head := header(game, format, spec.kind):
        yield head
    for chunk in range(spec.chunks):
        result = await _result(backend, spec, batch, chunk)
        count = result.verdicts[verdict] if verdict else result.verdicts.total()
        if count > offset:
            yield await asyncio.to_thread(_select, game, result, format, verdict, offset)
        offset = max(0, offset - count)


async def _result(backend: Backend, spec: Spec, batch: Batch, chunk: int) -> Result:
    """A finished batch's chunk is proved again if it is damaged. Of any other, nothing says how many rows it had."""
    redis, is_whole = backend.redis, batch.status == "finished"
    try:
        if result := await redis.call(lambda client: StoredBatch(client, batch.id).result(chunk)):
            return result
        # This raises NoSuchBatch if the batch has gone since the answer began.
        await redis.call(lambda client: StoredBatch(client, batch.id).read())
        if is_whole:
            raise Damaged(f"chunk {chunk} of batch {batch.id} is missing")
        return Result()
    except Damaged as error:
        report_damage(error)
        if not is_whole:
            raise
    items = await redis.call(lambda client: StoredBatch(client, batch.id).items(spec, chunk))
    return Result().plus(await backend.searches.run(prove_rows, spec.task, items))


def _select(game: Patience, result: Result, format: Format, verdict: Verdict | None, offset: int) -> bytes:
    rows = [row for row in decode_rows(game, result.ndjson) if verdict in (None, row.verdict)]
    return encode_rows(format, rows[offset:])

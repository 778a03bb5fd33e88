"""Streaming a batch's rows, one chunk in memory at a time."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from functools import partial

from redis import Redis

from dealproof.bulk.rows import Format, header, prove_rows, render
from dealproof.games.catalogue import find_game
from dealproof.games.fields import Verdict
from dealproof.games.patience import Patience
from service.api.backend import Backend
from service.api.dealer import report_damage
from service.store.batches.plan import Plan, Result, pack_rows
from service.store.batches.stored import StoredBatch
from service.store.seal import Damaged


class Results:
    def __init__(self, backend: Backend, batch_id: str, plan: Plan, is_whole: bool) -> None:
        """`is_whole` says that the batch finished, so that a missing chunk is damage."""
        self._backend = backend
        self._id = batch_id
        self._plan = plan
        self._is_whole = is_whole
        self._game = find_game(plan.game)

    def _stored(self, chunk: int, client: Redis) -> Result | None:
        batch = StoredBatch(client, self._id)
        result = batch.result(chunk)
        if result is None:
            batch.plan()  # Raises NoSuchBatch if the batch has gone since the answer began.
            if self._is_whole:
                raise Damaged(f"chunk {chunk} of batch {self._id} is missing")
        return result

    async def _result(self, chunk: int) -> Result | None:
        redis, plan = self._backend.redis, self._plan
        try:
            return await redis.call(partial(self._stored, chunk))
        except Damaged as error:
            report_damage(error)
        items = await redis.call(lambda client: StoredBatch(client, self._id).items(plan, chunk))
        rows = await self._backend.search(
            prove_rows, self._game, plan.kind, items, plan.rule, plan.difficulty, plan.figures
        )
        result = pack_rows(rows)
        redis.in_background(lambda client: StoredBatch(client, self._id).repair(chunk, result))
        return result

    async def stream(self, format: Format, verdict: Verdict | None, offset: int) -> AsyncIterator[bytes]:
        """`offset` counts the rows that pass the filter, so it is the number that a client already has."""
        if head := header(self._game, format, self._plan.kind):
            yield head
        for chunk in range(self._plan.chunks):
            if result := await self._result(chunk):
                count = count_rows(result.verdicts, verdict)
                if count > offset:
                    yield await asyncio.to_thread(_select, self._game, result, format, verdict, offset)
                offset = max(0, offset - count)


def count_rows(verdicts: Counter[Verdict], verdict: Verdict | None) -> int:
    return verdicts[verdict] if verdict else verdicts.total()


def _select(game: Patience, result: Result, format: Format, verdict: Verdict | None, offset: int) -> bytes:
    rows = result.ndjson
    if verdict or offset:
        # Quotes in a label are escaped, so the field can be found without parsing the rows.
        mark = f'"verdict":"{verdict}"'.encode() if verdict else b""
        rows = b"".join([line for line in rows.splitlines(keepends=True) if mark in line][offset:])
    return render(game, format, rows)

"""Batches in Redis. Workers lease chunks one at a time, so a chunk whose worker died is simply leased again."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from redis import Redis

from dealproof.games.answers import Row
from dealproof.games.fields import VERDICTS, Instant, Kind
from dealproof.parsing import pysol_json
from dealproof.rows import Items
from service.logs import log
from service.store import keys, queues, records
from service.store.batches import scripts
from service.store.batches.request import Item, Range
from service.store.batches.spec import Result, Spec
from service.store.connection import run_script
from service.store.keys import HashField
from service.store.records import Damaged, seal, unseal


class NoSuchBatch(LookupError):
    pass


class Batch(Struct, kw_only=True):
    """What was asked, and counts of result rows. It never has `layouts`, and has `items` only when it is created."""

    id: str
    game: str
    kind: Kind
    range: Range | UnsetType = UNSET
    items: list[Item] | UnsetType = UNSET
    stock_rule: str | None
    cache: bool
    difficulty: str | UnsetType = UNSET
    figures: bool | UnsetType = UNSET
    status: Literal["queued", "running", "finished", "failed", "cancelled"]
    total: int
    done: int = 0
    clearable: int = 0
    unclearable: int = 0
    unknown: int = 0
    error: Annotated[str, Meta(description="Why the batch failed.")] | None = None
    created_at: Instant
    ended_at: Instant | None = None


class StoredBatch:
    """A handle on one batch. Making it asks nothing of Redis."""

    def __init__(self, client: Redis, batch_id: str) -> None:
        self.client = client
        self.id = batch_id
        self.keys = keys.batch(batch_id)
        self.spec_field = HashField(self.keys.state, "plan")

    def run(self, script: str, *args: str | bytes | float) -> Any:
        names = [*self.keys, keys.UNFINISHED, keys.BATCHES]
        result, ended = run_script(self.client, script, names, [self.id, *args])
        if ended:
            status, rows, clearable, error = (value and value.decode() for value in ended)
            counts = {"rows": int(rows or 0), "clearable": int(clearable or 0)}
            (log.error if error else log.info)("batch ended", batch=self.id, status=status, **counts, error=error)
        return result

    def read(self) -> tuple[Spec, Batch]:
        state: Any = self.client.hgetall(self.keys.state)
        return self.decode(state)

    def decode(self, state: Mapping[bytes, bytes]) -> tuple[Spec, Batch]:
        if not state:
            raise NoSuchBatch(f"there is no batch {self.id}: it never existed, has expired, or Redis lost it")
        try:
            spec = msgspec.json.decode(unseal(self.spec_field, state.get(b"plan")), type=Spec)
            return spec, _as_batch(self.id, spec, state)
        except (Damaged, KeyError, ValueError) as error:
            log.error("damaged batch", batch=self.id, cause=str(error))
            raise NoSuchBatch(f"batch {self.id} is damaged in Redis: send it again") from None

    def items(self, spec: Spec, chunk: int) -> Items:
        if spec.first is not None:
            return spec.part(range(spec.first, spec.first + spec.count), chunk)
        field = HashField(self.keys.items, str(chunk))
        return spec.unpack(unseal(field, *records.read(self.client, [field])))

    def result(self, chunk: int) -> Result | None:
        (record,) = records.read(self.client, [field := HashField(self.keys.results, str(chunk))])
        return None if record is None else Result(unseal(field, record))

    def enqueue_next_chunk(self) -> None:
        """Enqueue a job if a chunk is free. A batch has at most one job waiting, so batches share the workers."""
        if (number := self.run(scripts.NEXT_JOB)) is not None:
            queues.enqueue(self.client, queues.PROVE_CHUNK, f"{self.id}-{number}", self.id)

    def claim(self) -> int | None:
        """Lease a chunk: one whose lease has lapsed, or else the next. Fails the batch after too many tries."""
        chunk: int | None = self.run(scripts.CLAIM, scripts.LEASE_SECONDS)
        return chunk

    def commit(self, chunk: int, before: Result | None, rows: list[Row], is_whole: bool) -> bool:
        """Add rows to a chunk, unless it has more than `before` by now. If it is not whole, it is free again."""
        field = HashField(self.keys.results, str(chunk))
        old, new = seal(field, before.payload) if before else b"", seal(field, (before or Result()).plus(rows).payload)
        counts: Any = chain(*Counter(row.verdict for row in rows).items())
        return bool(self.run(scripts.COMMIT, chunk, old, new, int(is_whole), *counts))

    def end(self, status: Literal["cancelled", "failed"], *cause: str) -> None:
        self.run(scripts.END, status, *cause)

    def forget(self) -> bool:
        return bool(self.run(scripts.FORGET))


def _as_batch(batch_id: str, spec: Spec, state: Mapping[bytes, bytes]) -> Batch:
    counts: dict[str, Any] = {name: int(state.get(name.encode(), 0)) for name in ("done", *VERDICTS)}
    status: Any = state[b"status"].decode()
    return Batch(
        id=batch_id,
        game=spec.game,
        kind=spec.kind,
        range=UNSET if spec.first is None else Range(pysol_json(spec.first), spec.count),
        stock_rule=spec.rule,
        cache=spec.cache,
        difficulty=spec.difficulty or UNSET,
        figures=spec.figures or UNSET,
        status=status,
        total=spec.rows,
        error=state[b"error"].decode() if b"error" in state else None,
        created_at=datetime.fromtimestamp(int(state[b"created"]), UTC),
        ended_at=datetime.fromtimestamp(int(state[b"ended"]), UTC) if b"ended" in state else None,
        **counts,
    )


def _handles(client: Redis, ids: Any) -> list[StoredBatch]:
    return [StoredBatch(client, batch_id.decode()) for batch_id in ids]


def unfinished(client: Redis) -> list[StoredBatch]:
    return _handles(client, client.smembers(keys.UNFINISHED))


def every(client: Redis) -> list[StoredBatch]:
    return _handles(client, client.zrange(keys.BATCHES, 0, -1))


def read_many(client: Redis, batches: Sequence[StoredBatch]) -> Iterator[tuple[Spec, Batch]]:
    """In one round trip. Those that have expired or are damaged are left out."""
    pipe = client.pipeline(transaction=False)
    for batch in batches:
        pipe.hgetall(batch.keys.state)
    for batch, state in zip(batches, pipe.execute(), strict=True):
        with suppress(NoSuchBatch):
            yield batch.decode(state)


def newest(client: Redis, offset: int, count: int) -> tuple[list[Batch], bool]:
    """A page of batches, newest first, and whether more follow."""
    batches = _handles(client, client.zrevrange(keys.BATCHES, offset, offset + count))
    return [batch for _, batch in read_many(client, batches[:count])], len(batches) > count


def drop_expired(client: Redis) -> None:
    """Redis expires a batch's keys; this takes the oldest of such batches off the list."""
    for batch in _handles(client, client.zrange(keys.BATCHES, 0, scripts.MAX_UNFINISHED)):
        if not client.exists(batch.keys.state):
            client.zrem(keys.BATCHES, batch.id)

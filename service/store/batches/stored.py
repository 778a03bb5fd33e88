"""Batches in Redis. Workers lease chunks one at a time, so a chunk whose worker died is simply leased again."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
from redis import Redis

from dealproof.bulk.rows import Items
from dealproof.games.fields import VERDICTS
from dealproof.parsing import pysol_json
from service.logs import log
from service.store import keys, queues
from service.store.batches import scripts
from service.store.batches.plan import Plan, Result, unpack_items
from service.store.batches.shapes import Batch, Range
from service.store.connection import run_script
from service.store.keys import HashField
from service.store.seal import Damaged, seal, unseal


class NoSuchBatch(LookupError):
    pass


class TooManyBatches(Exception):
    pass


class WouldNotFit(Exception):
    pass


class StoredBatch:
    """A handle on one batch. Making it asks nothing of Redis."""

    def __init__(self, client: Redis, batch_id: str) -> None:
        self.client = client
        self.id = batch_id
        self.keys = keys.batch(batch_id)

    def _run(self, script: str, *args: str | bytes | float) -> Any:
        names = [*self.keys, keys.UNFINISHED, keys.BATCHES]
        return run_script(self.client, script, names, [self.id, *args])

    def _read(self, field: HashField) -> bytes | None:
        record: Any = self.client.hget(*field)
        return record  # type: ignore[no-any-return]

    def write_new(self, plan: Plan, lists: Iterable[bytes], deadline: float, reserved: int) -> list[Any]:
        """Runs CREATE, and gives its answer."""
        records: list[str | bytes] = []
        for chunk, payload in enumerate(lists):
            records += str(chunk), seal(HashField(self.keys.items, str(chunk)), payload)
        record = seal(self._plan_field, msgspec.json.encode(plan))
        return list(self._run(scripts.CREATE, deadline, record, plan.chunks, plan.bytes, reserved, *records))

    @property
    def _plan_field(self) -> HashField:
        return HashField(self.keys.state, "plan")

    def _open_plan(self, record: bytes | None) -> Plan:
        if record is None:
            raise NoSuchBatch(f"there is no batch {self.id}: it never existed, has expired, or Redis lost it")
        return msgspec.json.decode(unseal(self._plan_field, record), type=Plan)

    def plan(self) -> Plan:
        return self._open_plan(self._read(self._plan_field))

    def read_state(self, state: Mapping[bytes, bytes]) -> tuple[Plan, Batch]:
        try:
            plan = self._open_plan(state.get(b"plan"))
            return plan, _as_batch(self.id, plan, state)
        except (Damaged, KeyError, ValueError) as error:
            log.error("damaged batch", batch=self.id, cause=str(error))
            raise NoSuchBatch(f"batch {self.id} is damaged in Redis: send it again") from None

    def describe(self, with_items: bool = False) -> Batch:
        state: Any = self.client.hgetall(self.keys.state)
        plan, batch = self.read_state(state)
        if with_items and plan.first is None and plan.kind != "layouts":
            try:
                batch.items = as_json(item for chunk in range(plan.chunks) for item in self.items(plan, chunk))
            except Damaged as error:
                log.error("damaged record", cause=str(error))
        return batch

    def items(self, plan: Plan, chunk: int) -> Items:
        if plan.first is not None:
            return range(plan.first, plan.first + plan.count)[chunk * plan.chunk_size :][: plan.chunk_size]
        field = HashField(self.keys.items, str(chunk))
        return unpack_items(plan, unseal(field, self._read(field)))

    def result(self, chunk: int) -> Result | None:
        field = HashField(self.keys.results, str(chunk))
        record = self._read(field)
        return None if record is None else Result(unseal(field, record))

    def repair(self, chunk: int, result: Result) -> None:
        """Put back a damaged result of a batch that has ended. It expires with the batch."""
        field = HashField(self.keys.results, str(chunk))
        left: Any = self.client.ttl(self.keys.state)
        if left > 0:
            pipe = self.client.pipeline()
            pipe.hset(*field, seal(field, result.payload))
            pipe.expire(field.key, left)
            pipe.execute()

    def enqueue_next_chunk(self) -> None:
        """Enqueue a job if a chunk is free. A batch has at most one job waiting, so batches share the workers."""
        if self._run(scripts.HAS_WORK) and not queues.is_waiting(self.client, queues.PROVE_CHUNK, self.id):
            queues.enqueue(self.client, queues.PROVE_CHUNK, self.id)

    def claim(self, holder: str) -> int | None:
        """Lease a chunk: one whose lease has lapsed, or else the next. Fails the batch after too many tries."""
        chunk: int | None = self._run(scripts.CLAIM, holder)
        return chunk

    def renew(self, chunk: int) -> bool:
        """False once the chunk is no longer wanted."""
        return bool(self._run(scripts.RENEW, chunk))

    def release(self, holder: str, cause: str) -> None:
        self._run(scripts.RELEASE, holder, cause)

    def commit(self, chunk: int, result: Result) -> bool:
        counts: list[Any] = [part for pair in result.verdicts.items() for part in pair]
        record = seal(HashField(self.keys.results, str(chunk)), result.payload)
        return bool(self._run(scripts.COMMIT, chunk, record, *counts))

    def cancel(self) -> None:
        self._run(scripts.CANCEL)

    def forget(self) -> bool:
        return bool(self._run(scripts.FORGET))


def as_json(items: Iterable[object]) -> list[int | str]:
    """The numbers among the items. Only PySolFC's are ever large enough to become strings."""
    return [pysol_json(item) for item in items if isinstance(item, int)]


def _as_batch(batch_id: str, plan: Plan, state: Mapping[bytes, bytes]) -> Batch:
    def instant(field: bytes) -> datetime:
        return datetime.fromtimestamp(int(state[field]), UTC)

    counts: dict[str, Any] = {name: int(state.get(name.encode(), 0)) for name in ("done", *VERDICTS)}
    status: Any = state[b"status"].decode()
    return Batch(
        id=batch_id,
        game=plan.game,
        kind=plan.kind,
        range=msgspec.UNSET if plan.first is None else Range(pysol_json(plan.first), plan.count),
        stock_rule=plan.rule,
        cache=plan.cache,
        difficulty=plan.difficulty or msgspec.UNSET,
        figures=plan.figures or msgspec.UNSET,
        status=status,
        total=plan.rows,
        error=state[b"error"].decode() if b"error" in state else None,
        created_at=instant(b"created"),
        ended_at=instant(b"ended") if b"ended" in state else None,
        **counts,
    )


def unfinished(client: Redis) -> list[StoredBatch]:
    ids: Any = client.smembers(keys.UNFINISHED)
    return [StoredBatch(client, batch_id.decode()) for batch_id in sorted(ids)]


def reserved_bytes(client: Redis) -> int:
    """The memory that unfinished batches have yet to take."""
    batches, pipe, total = unfinished(client), client.pipeline(transaction=False), 0
    for batch in batches:
        pipe.hgetall(batch.keys.state)
    for batch, state in zip(batches, pipe.execute(raise_on_error=False), strict=True):
        with suppress(NoSuchBatch):
            plan, progress = batch.read_state(state if isinstance(state, dict) else {})
            total += plan.bytes - plan.bytes * progress.done // plan.rows
    return total


def every(client: Redis) -> list[StoredBatch]:
    ids: Any = client.zrange(keys.BATCHES, 0, -1)
    return [StoredBatch(client, batch_id.decode()) for batch_id in ids]


def newest(client: Redis, offset: int, count: int) -> tuple[list[Batch], bool]:
    """A page of batches, newest first, and whether more follow."""
    ids: Any = client.zrevrange(keys.BATCHES, offset, offset + count)
    page = [StoredBatch(client, batch_id.decode()) for batch_id in ids[:count]]
    pipe = client.pipeline(transaction=False)
    for batch in page:
        pipe.hgetall(batch.keys.state)
    found = []
    for batch, state in zip(page, pipe.execute(), strict=True):
        try:
            found.append(batch.read_state(state)[1])
        except NoSuchBatch:
            continue
    return found, len(ids) > count


def drop_expired(client: Redis) -> None:
    """Redis expires a batch's keys; this takes the oldest of such batches off the list."""
    ids: Any = client.zrange(keys.BATCHES, 0, scripts.MAX_UNFINISHED)
    pipe = client.pipeline(transaction=False)
    for batch_id in ids:
        pipe.exists(keys.batch(batch_id.decode()).state)
    if gone := [batch_id for batch_id, exists in zip(ids, pipe.execute(), strict=True) if not exists]:
        client.zrem(keys.BATCHES, *gone)

"""Making a batch once: in one atomic step, which is safe to repeat and does nothing if it comes too late."""

import hashlib
import secrets
import time
from contextlib import suppress
from typing import Any

from redis import Redis, RedisError
from redis import exceptions as redis_errors

from service.games.errors import BadInput
from service.store.batch_plan import Plan, make_plan
from service.store.batch_scripts import MAX_UNFINISHED
from service.store.batch_shapes import Batch, BatchRequest
from service.store.batches import StoredBatch, TooManyBatches, WouldNotFit, as_json

CREATE_SECONDS = 10
RETRY_SECONDS = 0.25


class NewBatch:
    """A checked request, ready to be stored. Making it asks nothing of Redis.

    An idempotency key gives the batch its id, so the key lasts exactly as long as the batch.
    """

    def __init__(self, request: BatchRequest, key: str | None = None) -> None:
        task = request.task()
        self._id = secrets.token_hex(8) if key is None else hashlib.sha256(key.encode()).hexdigest()[:16]
        self._plan, self._lists = make_plan(task, request.cache)
        self._items = as_json(task.items) if request.items else None

    def store(self, client: Redis, deadline: float) -> Batch:
        """Once this returns, the planner sees the batch through.

        After `deadline`, by Redis's clock, no attempt can store it, however long it was held up on its way.
        """
        stored = StoredBatch(client, self._id)
        outcome, *details = self._write(stored, deadline)
        if outcome != b"stored":
            raise _refusal(self._plan, outcome, *details)
        (state,) = details
        plan, batch = stored.read_state(dict(zip(state[::2], state[1::2], strict=True)))
        if plan.digest != self._plan.digest:
            raise BadInput(f"this Idempotency-Key made batch {batch.id}, from another request: use a new key")
        if self._items:
            batch.items = self._items
        with suppress(RedisError):
            stored.enqueue_next_chunk()
        return batch

    def _write(self, stored: StoredBatch, deadline: float) -> list[Any]:
        """An attempt that gets no answer may have worked, so it is repeated until one is answered or it is too late."""
        last_attempt = time.monotonic() + CREATE_SECONDS
        while time.monotonic() < last_attempt:
            with suppress(redis_errors.TimeoutError, redis_errors.ConnectionError):
                return stored.write_new(self._plan, self._lists, deadline)
            time.sleep(RETRY_SECONDS)
        return stored.write_new(self._plan, self._lists, deadline)


def creation_deadline(client: Redis) -> float:
    seconds, microseconds = client.time()
    return float(seconds + microseconds / 1e6 + CREATE_SECONDS)


def _refusal(plan: Plan, outcome: bytes, free: int = 0) -> Exception:
    if outcome == b"too large":
        return WouldNotFit(
            f"this batch needs about {plan.bytes / 1e6:,.1f} MB of Redis memory and {free / 1e6:,.1f} MB are "
            "free under its limit: ask for fewer items, set cache to false, purge, or raise the limit"
        )
    if outcome == b"too many":
        return TooManyBatches(f"{MAX_UNFINISHED} batches are unfinished: wait for one, or cancel one")
    if outcome == b"full":
        return redis_errors.OutOfMemoryError("Redis is out of memory")
    return redis_errors.TimeoutError("the batch reached Redis too late, and was not stored")

"""Making a batch once: in one atomic step, which is safe to repeat and does nothing if it comes too late."""

import hashlib
import re
import secrets
import threading
import time
from contextlib import suppress
from typing import Any

from redis import Redis, RedisError
from redis import exceptions as redis_errors

from dealproof.errors import BadInput
from service.store import keys
from service.store.batches.plan import Plan, make_plan
from service.store.batches.scripts import MAX_UNFINISHED
from service.store.batches.shapes import Batch, BatchRequest
from service.store.batches.stored import StoredBatch, TooManyBatches, WouldNotFit, as_json, reserved_bytes

CREATE_SECONDS = 10
RETRY_SECONDS = 0.25


# So that each new batch counts the memory that those before it will take.
_one_at_a_time = threading.Lock()


def _unquoted(key: str) -> str:
    """The draft standard writes an Idempotency-Key as a quoted string, and many clients leave the quotes off."""
    quoted = re.fullmatch(r'"((?:[^"\\]|\\["\\])+)"', key)
    return re.sub(r"\\(.)", r"\1", quoted[1]) if quoted else key


def _id_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:16]


class NewBatch:
    """A checked request, ready to be stored. Making it asks nothing of Redis.

    An idempotency key gives the batch its id, so the key lasts exactly as long as the batch.
    """

    def __init__(self, request: BatchRequest, key: str | None = None) -> None:
        task = request.task()
        self._id = secrets.token_hex(8) if key is None else _id_of(_unquoted(key))
        self._released_id = self._id if key is None else _id_of(key)
        self._plan, self._lists = make_plan(task, request.cache)
        self._items = as_json(task.items) if request.items else None

    def store(self, client: Redis, deadline: float) -> Batch:
        """Once this returns, the planner sees the batch through.

        After `deadline`, by Redis's clock, no attempt can store it, however long it was held up on its way.
        """
        # Release 0.2.0 took the quotes for part of the key.
        is_older = self._released_id != self._id and client.exists(keys.batch(self._released_id).state)
        stored = StoredBatch(client, self._released_id if is_older else self._id)
        with _one_at_a_time:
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
                return stored.write_new(self._plan, self._lists, deadline, reserved_bytes(stored.client))
            time.sleep(RETRY_SECONDS)
        return stored.write_new(self._plan, self._lists, deadline, reserved_bytes(stored.client))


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

"""Making a batch: in one atomic step, which is safe to repeat and does nothing if it comes too late."""

import hashlib
import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import cast

import msgspec
from msgspec.structs import replace
from redis import Redis, RedisError

from dealproof.errors import BadInput
from dealproof.games.catalogue import find_game
from dealproof.games.options import parse_stock_rule
from dealproof.rows import Items, rows_per_item
from service.logs import log
from service.store import server
from service.store.batches import scripts
from service.store.batches.request import BatchRequest
from service.store.batches.spec import Spec
from service.store.batches.stored import Batch, StoredBatch, read_many, unfinished
from service.store.costs import cost
from service.store.formats import FORMATS
from service.store.keys import BUCKET, HashField
from service.store.records import seal

CREATE_SECONDS = 10
# Batches may fill this share of Redis's memory limit. The rest is for dailies, queues and buffers.
MEMORY_SHARE = 0.9
# The least that a user's own layout counts as: they may all be slow ones, and workers share a batch by whole chunks.
_LAYOUT_COST = 16
# What Redis spends on a bucket beyond its records: the key, and a member in some of the seed indexes.
_BUCKET_BYTES = 700

# So that each new batch counts the memory that those before it will take.
_one_at_a_time = threading.Lock()


class TooManyBatches(Exception):
    pass


class WouldNotFit(Exception):
    pass


def _digest(spec: Spec, items: list[bytes]) -> str:
    """A stored format. It covers only what the request says, never how this release reads it or cuts it into chunks."""
    asked = [spec.game, spec.kind, spec.rule, spec.cache, spec.difficulty, spec.first, spec.count]
    return hashlib.sha256(msgspec.json.encode(asked + [True] * spec.figures) + b"".join(items)).hexdigest()[:32]


def _estimate_memory(spec: Spec, items: Items, list_bytes: int) -> int:
    row_bytes = spec.rows * FORMATS[spec.game].row_bytes
    if spec.kind == "layouts":
        return row_bytes + 2 * list_bytes  # Each label is stored again in its row.
    if not spec.fills_cache:
        return row_bytes + list_bytes
    buckets = len({item // BUCKET for item in cast(Sequence[int], items)}) if list_bytes else len(items) // BUCKET + 2
    return 2 * row_bytes + list_bytes + buckets * _BUCKET_BYTES


def _check_it_fits(client: Redis, spec: Spec) -> None:
    """A Redis that is already full is left to refuse the batch itself."""
    about = server.describe(client)
    if about.used_memory < about.memory_limit:
        others = read_many(client, unfinished(client))
        reserved = sum(other.memory * (batch.total - batch.done) // batch.total for other, batch in others)
        free = max(0, about.memory_limit * MEMORY_SHARE - about.used_memory - reserved)
        if spec.memory > free:
            raise WouldNotFit(
                f"this batch needs about {spec.memory / 1e6:,.1f} MB of Redis memory and {free / 1e6:,.1f} MB are "
                "free under its limit: ask for fewer items, set cache to false, purge, or raise the limit"
            )


class NewBatch:
    """A checked request, cut into chunks. Making it may take a while, and asks nothing of Redis."""

    def __init__(self, request: BatchRequest, chunk_size: int) -> None:
        """`chunk_size` is for the cheapest items. A chunk of others has as many fewer as they cost more."""
        self.items = items = request.checked_items()
        game, kind, cache, difficulty = find_game(request.game), request.kind, request.cache, request.difficulty
        rule, first = parse_stock_rule(game, request.stock_rule), items.start if isinstance(items, range) else None
        rows, figures = rows_per_item(game, kind), request.figures and rule != game.default_stock_rule
        size = chunk_size // max(rows * cost(game, difficulty, figures), _LAYOUT_COST if kind == "layouts" else 1) or 1
        self.spec = spec = Spec(game.name, kind, rule, cache, first, len(items), size, len(items) * rows, 0)
        spec.difficulty, spec.figures, spec.item_bytes = difficulty, request.figures, 9 if kind == "pysol" else 8
        self._lists = lists = spec.pack_chunks(items)
        sent = [msgspec.json.encode(msgspec.json.decode(raw), order="sorted") for raw in request.layouts or ()]
        spec.digest, spec.memory = _digest(spec, sent or lists), _estimate_memory(spec, items, sum(map(len, lists)))

    def store(self, client: Redis, began: int, key: str | None = None) -> Batch:
        """Once this returns, the workers see the batch through.

        Nothing is stored later than CREATE_SECONDS after `began`, by Redis's clock, however long it is held up.
        An idempotency key gives the batch its id, so the key lasts exactly as long as the batch.
        """
        batch_id, spec = hashlib.sha256(key.encode()).hexdigest()[:16] if key else secrets.token_hex(8), self.spec
        stored = StoredBatch(client, batch_id)
        arguments: list[int | bytes] = [seal(stored.spec_field, msgspec.json.encode(spec)), spec.chunks]
        for chunk, payload in enumerate(self._lists):
            arguments += chunk, seal(HashField(stored.keys.items, str(chunk)), payload)
        with _one_at_a_time:
            if not client.exists(stored.keys.state):
                _check_it_fits(client, spec)
                match stored.run(scripts.CREATE, began + CREATE_SECONDS, *arguments):
                    case b"late":
                        raise RedisError("the batch reached Redis too late, and was not stored")
                    case b"full":
                        raise TooManyBatches(f"{scripts.MAX_UNFINISHED} batches are unfinished: wait, or cancel one")
                    case b"made":
                        log.info("batch started", batch=stored.id, game=spec.game, kind=spec.kind, rows=spec.rows)
        held, batch = stored.read()
        # Releases up to 0.4.0 digested layouts as they stored them, chunk by chunk.
        as_stored = replace(spec, chunk_size=held.chunk_size)
        if held.digest != spec.digest and held.digest != _digest(spec, as_stored.pack_chunks(self.items)):
            raise BadInput(f"this Idempotency-Key made batch {batch.id}, from another request: use a new key")
        with suppress(RedisError):  # The planner would enqueue it too.
            stored.enqueue_next_chunk()
        return batch

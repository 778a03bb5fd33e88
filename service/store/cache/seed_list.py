"""The list of seeds that batches have verified, and its indexes by verdict and difficulty."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from redis import Redis

from dealproof.bulk.rows import Proved
from dealproof.games.fields import VERDICTS, Kind
from dealproof.games.patience import Patience
from dealproof.games.types import Proof, Summary
from service.store import keys
from service.store.cache import records
from service.store.cache.entries import item_entry
from service.store.keys import BUCKET

# One scan takes at most this many buckets, so that no filter makes a request slow.
MOST_BUCKETS = 1024


class Scan(NamedTuple):
    records: list[tuple[int, bytes]]
    """Seed and record, rising."""
    resume: int | None
    """The seed from which to scan on, if any is left."""


def tags(proof: Summary | Proof) -> set[str]:
    """What a proof or a summary can be found by."""
    return {keys.ALL, proof.verdict, proof.difficulty or keys.ALL}


def every_index(game: Patience) -> list[str]:
    return [keys.seed_index(game.name, tag) for tag in (keys.ALL, *VERDICTS, *game.difficulties)]


def index(client: Redis, game: Patience, proofs: Mapping[int, Proof]) -> None:
    buckets: dict[str, dict[Any, int]] = defaultdict(dict)
    for seed, proof in proofs.items():
        for tag in tags(proof):
            buckets[tag][seed // BUCKET] = seed // BUCKET
    pipe = client.pipeline(transaction=False)
    for tag, members in buckets.items():
        pipe.zadd(keys.seed_index(game.name, tag), members)
    pipe.execute()


def _listed_buckets(
    client: Redis, game: Patience, tag: str, first: int, is_hidden: Callable[[int], bool]
) -> Iterator[list[tuple[int, bytes]]]:
    """The records from `first` on, by bucket. More buckets are read at a time as the scan goes on."""
    start, size = first // BUCKET, 8
    while True:
        found: Any = client.zrangebyscore(keys.seed_index(game.name, tag), start, "+inf", 0, size)
        numbers = [int(number) for number in found]
        held = (each for each in read_buckets(client, game, numbers) if each[0] >= first and not is_hidden(each[0]))
        yield from (list(bucket) for _, bucket in groupby(held, lambda each: each[0] // BUCKET))
        if len(numbers) < size:
            return
        start, size = numbers[-1] + 1, min(8 * size, 256)


def scan(client: Redis, game: Patience, tag: str, first: int, wanted: int, is_hidden: Callable[[int], bool]) -> Scan:
    """Records from `first` on, out of buckets that hold `tag`: enough for about `wanted` matches.

    An index names buckets, so the caller still filters each record. Hidden seeds count for nothing,
    so where a scan stops says nothing of them.
    """
    enough = wanted if tag == keys.ALL else 8 * wanted
    found: list[tuple[int, bytes]] = []
    for done, bucket in enumerate(_listed_buckets(client, game, tag, first, is_hidden)):
        if len(found) > enough or done == min(wanted + 2, MOST_BUCKETS):
            return Scan(found, (found[-1][0] // BUCKET + 1) * BUCKET)
        found += bucket
    return Scan(found, None)


def read_buckets(client: Redis, game: Patience, numbers: list[int]) -> Iterable[tuple[int, bytes]]:
    pipe = client.pipeline(transaction=False)
    for number in numbers:
        pipe.hgetall(keys.bucket(game.name, "seeds", number))
    for number, held in zip(numbers, pipe.execute(raise_on_error=False), strict=True):
        if isinstance(held, dict):
            yield from sorted((number * BUCKET + int(at), held[at]) for at in held if at.isdigit())


def store_proofs(
    client: Redis, game: Patience, kind: Kind, proved: Sequence[Proved], difficulty: str | None = None
) -> None:
    """For seeds and practice numbers proved under the default rule. Seeds go on the public list too."""
    entries = ((item_entry(game, kind, item, difficulty), proofs) for item, proofs in proved)
    records.write(client, ((entry.field, entry.record(proofs)) for entry, proofs in entries))
    if kind == "seeds":
        index(client, game, {seed: proofs[0] for seed, proofs in proved})

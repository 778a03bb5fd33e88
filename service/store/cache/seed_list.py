"""The list of seeds that batches have verified, and its indexes by verdict and difficulty."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from redis import Redis

from dealproof.games.fields import VERDICTS
from dealproof.games.patience import Patience
from dealproof.games.types import Proof, Summary
from service.store import keys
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


def add(client: Redis, game: Patience, proofs: Iterable[Any]) -> None:
    """Put seeds on the list, once their records are in the cache."""
    buckets: dict[str, dict[Any, int]] = defaultdict(dict)
    for proof in proofs:
        for tag in tags(proof):
            buckets[tag][proof.seed // BUCKET] = proof.seed // BUCKET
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
        numbers, pipe = [int(number) for number in found], client.pipeline(transaction=False)
        for number in numbers:
            pipe.hgetall(keys.bucket(game.name, "seeds", number))
        for number, held in zip(numbers, pipe.execute(raise_on_error=False), strict=True):
            fields = filter(bytes.isdigit, held if isinstance(held, dict) else ())
            seeds = sorted((number * BUCKET + int(field), held[field]) for field in fields)
            if listed := [(seed, record) for seed, record in seeds if seed >= first and not is_hidden(seed)]:
                yield listed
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

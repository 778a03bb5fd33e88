"""The list of seeds that batches have verified, and its indexes by verdict and difficulty."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from redis import Redis

from service.games.game import VERDICTS, AnyGame, Proof, Summary
from service.store import keys
from service.store.keys import BUCKET

# One scan reads at most this many buckets, so that no filter makes a request slow.
MOST_BUCKETS = 1024


class Scan(NamedTuple):
    records: list[tuple[int, bytes]]
    """Seed and record, rising."""
    resume: int | None
    """The seed from which to scan on, if any is left."""


def tags(proof: Summary) -> set[str]:
    """What a proof or a summary can be found by."""
    return {keys.ALL, proof.verdict, proof.difficulty or keys.ALL}


def every_index(game: AnyGame) -> list[str]:
    return [keys.seed_index(game.name, tag) for tag in (keys.ALL, *VERDICTS, *game.difficulties)]


def index(client: Redis, game: AnyGame, proofs: Mapping[int, Proof]) -> None:
    buckets: dict[str, dict[Any, int]] = defaultdict(dict)
    for seed, proof in proofs.items():
        for tag in tags(proof):
            buckets[tag][seed // BUCKET] = seed // BUCKET
    pipe = client.pipeline(transaction=False)
    for tag, members in buckets.items():
        pipe.zadd(keys.seed_index(game.name, tag), members)
    pipe.execute()


def scan(client: Redis, game: AnyGame, tag: str, first: int, wanted: int) -> Scan:
    """Records from `first` on, out of buckets that hold `tag`: enough for about `wanted` matches.

    An index names buckets, so the caller still filters each record.
    """
    limit = min(wanted + 2, MOST_BUCKETS)
    found: Any = client.zrangebyscore(keys.seed_index(game.name, tag), first // BUCKET, "+inf", 0, limit)
    numbers = [int(number) for number in found]
    enough = wanted if tag == keys.ALL else 8 * wanted
    records: list[tuple[int, bytes]] = []
    done = 0
    while done < len(numbers) and len(records) <= enough:
        step = numbers[done : 2 * done + 2][:128]
        records += [(seed, record) for seed, record in read_buckets(client, game, step) if seed >= first]
        done += len(step)
    is_last = done == len(numbers) < limit
    return Scan(records, None if is_last else (numbers[done - 1] + 1) * BUCKET)


def read_buckets(client: Redis, game: AnyGame, numbers: list[int]) -> Iterable[tuple[int, bytes]]:
    pipe = client.pipeline(transaction=False)
    for number in numbers:
        pipe.hgetall(keys.bucket(game.name, "seeds", number))
    for number, held in zip(numbers, pipe.execute(raise_on_error=False), strict=True):
        if isinstance(held, dict):
            yield from sorted((number * BUCKET + int(at), held[at]) for at in held if at.isdigit())

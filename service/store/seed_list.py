"""The list of seeds that batches have verified, and its indexes by verdict and difficulty."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from redis import Redis

from dealproof.games.answers import Proof, Summary
from dealproof.games.fields import VERDICTS
from dealproof.games.patience import Patience
from dealproof.numbering import DAILY_SEEDS
from service.store import keys
from service.store.keys import BUCKET

# One scan takes at most this many buckets, so that no filter makes a request slow.
MOST_BUCKETS = 1024


def tags(proof: Summary | Proof) -> set[str]:
    """What a proof or a summary can be found by."""
    return {keys.ALL, proof.verdict, getattr(proof, "difficulty", None) or keys.ALL}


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


def scan(client: Redis, game: Patience, tag: str, first: int, wanted: int) -> tuple[list[Any], int | None]:
    """Each seed and its record from `first` on, enough for about `wanted` matches; and the seed to go on from, if any.

    An index names buckets, so the caller still filters each record. The range from which dailies are drawn is passed
    over whole, so that neither the list nor where a scan stops can give a coming one away.
    """
    found, start, size, buckets = list[Any](), first // BUCKET, 8, 0
    while True:
        members: Any = client.zrangebyscore(keys.seed_index(game.name, tag), start, "+inf", 0, size)
        numbers = [number for number in map(int, members) if number * BUCKET not in DAILY_SEEDS]
        pipe = client.pipeline(transaction=False)
        for number in numbers:
            pipe.hgetall(keys.bucket(game.name, "seeds", number))
        for number, held in zip(numbers, pipe.execute(raise_on_error=False), strict=True):
            if len(found) > (wanted if tag == keys.ALL else 8 * wanted) or buckets == min(wanted + 2, MOST_BUCKETS):
                return found, number * BUCKET
            fields = filter(bytes.isdigit, held if isinstance(held, dict) else ())
            seeds = sorted((number * BUCKET + int(field), held[field]) for field in fields)
            found += [each for each in seeds if each[0] >= first]
            buckets += 1
        if len(members) < size:
            return found, None
        start, size = int(members[-1]) + 1, min(8 * size, 256)
        start = DAILY_SEEDS.stop // BUCKET if start * BUCKET in DAILY_SEEDS else start

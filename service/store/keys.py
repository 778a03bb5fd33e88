"""The name of every Redis key, apart from RQ's own."""

import hmac
from functools import cache
from typing import NamedTuple

from dealproof.games.fields import Kind, StockRule

# Redis keeps a hash of up to 128 short values as one flat array, with a few bytes of overhead for each.
BUCKET = 128

IDENTITY = "dealproof:identity"
MACHINES = "dealproof:machines"
PROOF_COUNTS = "dealproof:proof-counts"
BATCHES = "dealproof:batches"
UNFINISHED = "dealproof:batches:unfinished"
PROGRESS = "dealproof:planner:progress"
ALL = "all"


class HashField(NamedTuple):
    """Where a record is: the key of a Redis hash, and the name of a field in it."""

    key: str
    name: str


class BatchKeys(NamedTuple):
    state: str
    items: str
    results: str
    leases: str


@cache
def fingerprint(secret: str) -> str:
    """Tells one daily secret from another without giving either away."""
    return hmac.digest(secret.encode(), b"dealproof secret fingerprint", "sha256").hex()[:16]


def seed_fingerprint(secret: str, seed: int) -> int:
    """The same for a day's own seed. Without the day's secret in it, a small seed could be found by trying."""
    return int(fingerprint(f"{secret} {seed}")[:12], 16)


def dailies(
    game: str, rule: StockRule | None, secret: str, band: str | None = None, redeals: int = 0, seed: int | None = None
) -> str:
    """Named after all that decides the cards, so that no change of secret or calendar can make a record stale."""
    plain = f"dealproof:{game}:daily:{fingerprint(secret)}:{rule or 'default'}"
    if seed is not None:
        return f"{plain}:seed:{seed_fingerprint(secret, seed)}"
    return f"{plain}:{band or 'any'}:{redeals}" if band or redeals else plain


def pins(year: int) -> str:
    return f"dealproof:pins:{year}"


def bucket(game: str, kind: Kind, number: int | str, difficulty: str | None = None) -> str:
    return f"dealproof:{game}:{kind}-{difficulty}:{number}" if difficulty else f"dealproof:{game}:{kind}:{number}"


def field_of(game: str, kind: Kind, item: int, difficulty: str | None = None) -> HashField:
    return HashField(bucket(game, kind, item // BUCKET, difficulty), str(item % BUCKET))


def seed_index(game: str, tag: str) -> str:
    """A sorted set of the seed buckets that hold a seed with this verdict or difficulty, or any (ALL)."""
    return f"dealproof:{game}:seed-index:{tag}"


def batch(batch_id: str) -> BatchKeys:
    state = f"dealproof:batch:{batch_id}"
    return BatchKeys(state, f"{state}:items", f"{state}:results", f"{state}:leases")

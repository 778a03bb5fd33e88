"""Which seeds a practice number or a date may deal. It must never change."""

import hmac
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TypeAlias

MAX_NUMBER = 10**12
FIRST_DAY = date(2000, 1, 1)
CANDIDATES = 256
DAILY_SEEDS = range(2**48, 2**49)

Candidates: TypeAlias = Callable[[int], int]
"""Gives candidate seed 0, 1, 2, … of one practice number or one day."""


def practice_seed(number: int, index: int) -> int:
    return number * CANDIDATES + index


def daily_seed(secret: str, game: str, day: date, index: int) -> int:
    digest = hmac.digest(secret.encode(), f"{game}/{day.isoformat()}/{index}".encode(), "sha256")
    return DAILY_SEEDS.start + int.from_bytes(digest[:6], "big")


def practice_candidates(number: int) -> Candidates:
    return partial(practice_seed, number)


def daily_candidates(secret: str, game: str, day: date) -> Candidates:
    return partial(daily_seed, secret, game, day)

"""Pins: the seeds with which each daily was first handed out, and the recipe that chose them."""

import secrets
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

import msgspec
from redis import Redis

from dealproof.calendar.model import Recipe
from dealproof.games.answers import Deal, parts
from dealproof.games.catalogue import GAMES
from dealproof.games.fields import StockRule
from dealproof.games.patience import Patience
from service.calendar.files import Files
from service.logs import log
from service.store import keys
from service.store.connection import run_script
from service.store.keys import HashField
from service.store.records import is_sound, read, seal, unseal

# Sets the pin if it is absent, or is the damaged one in ARGV[2], and gives the pin that stands. A process that
# has not seen the last `calendar accept` sets nothing. The new version tells processes to read the year again.
_PIN = """
local held = redis.call('HGET', KEYS[1], ARGV[1])
if (held or '') ~= ARGV[2] or redis.call('HGET', KEYS[2], 'accepted') ~= ARGV[4] then return held end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
redis.call('HSET', KEYS[2], ARGV[5], ARGV[6])
return ARGV[3]
"""


class Daily(NamedTuple):
    """A daily as it is asked for. The stock rule is no part of that, since it never changes the cards."""

    game: Patience
    day: date
    difficulty: str | None = None

    @classmethod
    def named(cls, name: str) -> "Daily":
        """From the name of its field."""
        day, game, band = name.split()
        return cls(GAMES[game], date.fromisoformat(day), None if band == "any" else band)

    @property
    def field(self) -> HashField:
        return HashField(keys.pins(self.day.year), f"{self.day} {self.game.name} {self.difficulty or 'any'}")


class Pin(NamedTuple):
    seeds: tuple[int, ...]
    recipe: Recipe
    """With fingerprints for its secret and any seed."""

    @classmethod
    def of(cls, deal: Deal, recipe: Recipe) -> "Pin":
        seed = None if recipe.seed is None else keys.seed_fingerprint(recipe.secret, recipe.seed)
        hidden = recipe._replace(secret=keys.fingerprint(recipe.secret), seed=seed)
        return cls(tuple(part.seed for part in parts(deal)), hidden)

    def contradicts(self, files: Files, daily: Daily) -> bool:
        return self.recipe != files.fingerprinted.recipe(keys.fingerprint(files.secret), *daily)

    def deal(self, daily: Daily, rule: StockRule | None) -> Deal:
        """A pinned seed is proved like any other before it is dealt."""
        return daily.game.deal([daily.game.prove(seed, rule) for seed in self.seeds], daily.day)


def _load(field: HashField, record: bytes | None) -> Pin | None:
    """None if it is missing or damaged."""
    return msgspec.json.decode(unseal(field, record), type=Pin) if is_sound(field, record) else None


def find(client: Redis, dailies: Sequence[Daily]) -> list[Pin | None]:
    fields = [daily.field for daily in dailies]
    return list(map(_load, fields, read(client, fields))) if fields else []


def has_any(client: Redis, day: date) -> bool:
    dailies = [Daily(game, day, band) for game in GAMES.values() for band in (None, *game.difficulties)]
    return any(find(client, dailies))


def set_if_absent(client: Redis, daily: Daily, pin: Pin, accepted: int) -> Pin | None:
    """The pin that stands, which is another if the daily was dealt before. None if there is still none."""
    field, version = daily.field, [f"pins {daily.day.year}", secrets.token_hex(8)]

    def set_over(old: bytes) -> Any:
        new = seal(field, msgspec.json.encode(pin))
        return run_script(client, _PIN, [field.key, keys.IDENTITY], [field.name, old, new, accepted, *version])

    if (held := set_over(b"")) and not is_sound(field, held):
        log.error("damaged record", key=field.key, field=field.name)
        held = set_over(held)
    return _load(field, held)


def contradicted(client: Redis, files: Files, year: int) -> Iterator[Daily]:
    """The pinned dailies of a year for which the files give another recipe."""
    held: Any = client.hgetall(key := keys.pins(year))
    for name, record in held.items():
        field = HashField(key, name.decode(errors="replace"))
        if (pin := _load(field, record)) and pin.contradicts(files, daily := Daily.named(field.name)):
            yield daily

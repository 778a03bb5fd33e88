"""What a calendar means. Like the numbering, this must never change."""

import hashlib
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cached_property
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from dealproof.games.catalogue import DEFAULT_GAME, GAMES
from dealproof.games.patience import Patience

T = TypeVar("T")

ANY = "any"
# Fewer than one day in a million has too few candidates in the rarest band for this many redeals.
MAX_REDEALS = 10

Week = tuple[str, ...]
"""A band, or ANY, for each day from Monday to Sunday."""


class Recipe(NamedTuple):
    """With the game and the date, all that decides a daily's cards."""

    secret: str
    difficulty: str | None = None
    redeals: int = 0

    def __repr__(self) -> str:
        return f"Recipe(…, {self.difficulty}, {self.redeals})"


class Change(NamedTuple):
    day: date
    table: str
    game: str
    value: Week | str | int


def _in_force(changes: Mapping[date, T], day: date) -> T | None:
    """Each value holds from its date until the next."""
    return changes.get(max(filter(day.__ge__, changes), default=day))


class Calendar(Struct, frozen=True, dict=True):
    """Weeks and secrets hold from their date until the next. As JSON it is a stored format."""

    weeks: dict[date, Week] = {}
    """Neighbour Pile's."""
    secrets: dict[date, str] = {}
    redeals: dict[date, dict[str, int]] = {}
    """How many times each game's daily was redealt."""
    game_weeks: dict[str, dict[date, Week]] = {}
    """The other games' weeks."""
    days: dict[date, dict[str, str]] = {}
    """Each game's band for that one day, in place of the week's."""

    def __repr__(self) -> str:
        return "Calendar(…)"

    def __bool__(self) -> bool:
        return bool(self.entries)

    def __hash__(self) -> int:
        return hash(self.digest)

    def weeks_of(self, game: str) -> dict[date, Week]:
        return self.weeks if game == DEFAULT_GAME else self.game_weeks.get(game, {})

    @cached_property
    def entries(self) -> frozenset[Change]:
        return frozenset(
            [Change(day, "secret", "", secret) for day, secret in self.secrets.items()]
            + [Change(day, "week", game, week) for game in GAMES for day, week in self.weeks_of(game).items()]
            + [Change(day, "day", *each) for day, games in self.days.items() for each in games.items()]
            + [Change(day, "redeal", *each) for day, games in self.redeals.items() for each in games.items()]
        )

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(sorted(self.entries))).hexdigest()[:8]

    def week_on(self, game: Patience, day: date) -> Week | None:
        return _in_force(self.weeks_of(game.name), day) or game.default_week

    def recipe(self, first_secret: str, game: Patience, day: date, difficulty: str | None = None) -> Recipe:
        """A daily asked for by difficulty follows the day's secret, and nothing else in the calendar."""
        secret = _in_force(self.secrets, day) or first_secret
        if difficulty:
            return Recipe(secret, difficulty)
        week = self.week_on(game, day)
        band = self.days.get(day, {}).get(game.name) or (week[day.weekday()] if week else ANY)
        return Recipe(secret, None if band == ANY else band, self.redeals.get(day, {}).get(game.name, 0))

    def days_that_differ(self, other: "Calendar", until: date) -> Iterator[date]:
        """The days, up to and with `until`, on which the two deal any game differently."""
        first = min((entry.day for entry in self.entries ^ other.entries), default=date.max)
        for day in map(date.fromordinal, range(first.toordinal(), until.toordinal() + 1)):
            if any(self.recipe("", game, day) != other.recipe("", game, day) for game in GAMES.values()):
                yield day

    def changes_after(self, day: date) -> list[str]:
        """For people to read. It gives no secret away."""
        return [_in_words(entry) for entry in sorted(entry for entry in self.entries if entry.day > day)]


def _in_words(entry: Change) -> str:
    day, table, game, value = entry
    if isinstance(value, tuple):
        return f"{day} week {' '.join(value)}" + ("" if game == DEFAULT_GAME else f" for {game}")
    return f"{day} " + {"secret": "new secret", "redeal": f"redeal {game}", "day": f"day {value} for {game}"}[table]

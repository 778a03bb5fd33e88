"""What a calendar means. Like the numbering, this must never change."""

import hashlib
from collections.abc import Mapping
from datetime import date, timedelta
from functools import cached_property
from itertools import product, starmap
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from dealproof.games.catalogue import GAMES
from dealproof.games.patience import Patience

T = TypeVar("T")

ANY = "any"
BARE_WEEK_GAME = "neighbour-pile"
"""The game that a `[week]` with no game's name belongs to. Calendars on disk and in Redis rely on it."""
# Fewer than one day in a million has too few candidates in the rarest band for this many redeals.
MAX_REDEALS = 10

Week = tuple[str, ...]
"""A band, or ANY, for each day from Monday to Sunday."""


class Recipe(NamedTuple):
    """With the game and the date, all that decides a daily's cards."""

    secret: str
    difficulty: str | None = None
    redeals: int = 0
    seed: int | None = None
    """One that the editor chose, in the place of any that the secret would draw."""

    def __repr__(self) -> str:
        return f"Recipe(…, {self.difficulty}, {self.redeals})"


class Change(NamedTuple):
    day: date
    section: str
    game: str
    value: Week | str | int

    def __str__(self) -> str:
        """For anyone to read. It gives away no secret, and no seed."""
        day, section, game, value = self
        if isinstance(value, tuple):
            return f"{day} week {' '.join(value)}" + ("" if game == BARE_WEEK_GAME else f" for {game}")
        if section == "day":
            return f"{day} day {'by seed' if isinstance(value, int) else value} for {game}"
        return f"{day} redeal {game}" if section == "redeal" else f"{day} new secret"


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
    days: dict[date, dict[str, str | int]] = {}
    """Each game's band or seed for that one day, in place of the week's."""

    def __repr__(self) -> str:
        return "Calendar(…)"

    def __bool__(self) -> bool:
        return bool(self.entries)

    def __hash__(self) -> int:
        return hash(self.digest)

    def weeks_of(self, game: str) -> dict[date, Week]:
        return self.weeks if game == BARE_WEEK_GAME else self.game_weeks.get(game, {})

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
        choice = self.days.get(day, {}).get(game.name, week[day.weekday()] if week else ANY)
        if isinstance(choice, int):
            return Recipe(secret, seed=choice)
        return Recipe(secret, None if choice == ANY else choice, self.redeals.get(day, {}).get(game.name, 0))

    def recipes(self, first_secret: str, game: Patience) -> set[Recipe]:
        """All by which any day of the game could be dealt, whatever its band and however often it is redealt."""
        drawn = product({first_secret, *self.secrets.values()}, (None, *game.difficulties), range(MAX_REDEALS + 1))
        return {*starmap(Recipe, drawn), *(self.recipe(first_secret, game, day) for day in self.days)}

    def first_difference(self, other: "Calendar") -> date:
        """The first day on which the two deal any game differently, or `date.max`.

        Between entries, each week repeats the one before, so only the week after each entry is looked at.
        """
        first = min((entry.day for entry in self.entries ^ other.entries), default=date.max)
        starts = {entry.day for entry in self.entries | other.entries if entry.day >= first}
        for day in sorted({start + timedelta(later) for start in starts for later in range(8)}):
            if any(self.recipe("", game, day) != other.recipe("", game, day) for game in GAMES.values()):
                return day
        return date.max

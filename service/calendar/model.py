"""What a calendar means. Like the numbering, this must never change."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple, TypeVar

from msgspec import Struct

from service.clock import DAY
from service.games.game import AnyGame

T = TypeVar("T")

ANY = "any"
GENTLE_WEEK = ("gentle", "easy", "easy", "medium", "medium", "hard", "medium")
# A day has 256 candidates. Fewer than one day in a million has too few in the rarest band for this many redeals.
MAX_REDEALS = 10
LAST_DAY = date(9998, 12, 31)


class Recipe(NamedTuple):
    """With the game and the date, all that decides a daily's cards."""

    secret: str
    difficulty: str | None = None
    redeals: int = 0

    def __repr__(self) -> str:
        return f"Recipe(…, {self.difficulty}, {self.redeals})"


def _in_force(changes: Mapping[date, T], day: date) -> T | None:
    latest = max((start for start in changes if start <= day), default=None)
    return None if latest is None else changes[latest]


class Calendar(Struct, frozen=True):
    """Weeks and secrets hold from their date until the next. A week has a band, or ANY, for Monday to Sunday."""

    weeks: dict[date, tuple[str, ...]] = {}
    secrets: dict[date, str] = {}
    redeals: dict[date, dict[str, int]] = {}
    """How many times each game's daily was redealt."""

    def __repr__(self) -> str:
        return "Calendar(…)"

    def __bool__(self) -> bool:
        return bool(self.weeks or self.secrets or self.redeals)

    def week_on(self, day: date) -> tuple[str, ...] | None:
        return _in_force(self.weeks, day)

    def _on(self, day: date) -> tuple[str | None, str, dict[str, int]]:
        week = self.week_on(day)
        return _in_force(self.secrets, day), week[day.weekday()] if week else ANY, self.redeals.get(day, {})

    def recipe(self, first_secret: str, game: AnyGame, day: date, difficulty: str | None = None) -> Recipe:
        """A daily asked for by difficulty follows the day's secret, and ignores the week and redeals."""
        secret, band, redeals = self._on(day)
        if difficulty:
            return Recipe(secret or first_secret, difficulty)
        return Recipe(secret or first_secret, band if band in game.difficulties else None, redeals.get(game.name, 0))

    def first_difference(self, other: "Calendar") -> date | None:
        """The first day that the two deal differently. It lies within a week of a change in one of them."""
        starts = {start for each in (self, other) for start in (*each.weeks, *each.secrets, *each.redeals)}
        days = sorted({start + n * DAY for start in starts for n in range(7)}) if self != other else []
        return next((day for day in days if self._on(day) != other._on(day)), None)

    def changes_after(self, day: date) -> list[str]:
        """For people to read. It gives no secret away."""
        changes = [(start, f"week {' '.join(bands)}") for start, bands in self.weeks.items()]
        changes += [(start, "new secret") for start in self.secrets]
        changes += [(start, f"redeal {game}") for start, games in self.redeals.items() for game in games]
        return [f"{start} {change}" for start, change in sorted(changes) if start > day]

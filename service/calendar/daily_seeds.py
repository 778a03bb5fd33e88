"""The seeds that dailies may deal, which the public list leaves out even if a batch has verified them."""

from array import array
from bisect import bisect_left
from datetime import date

from service.calendar.model import Calendar
from service.clock import DAY
from service.games.game import AnyGame
from service.games.numbering import CANDIDATES, FIRST_DAY, daily_seed

YEARS_AHEAD = 5
# A day that has begun gives nothing away, so only the candidates that its plain daily is likely to be are left out.
_PAST_CANDIDATES = 16


class DailySeeds:
    """Over half a million of them, so working them out takes a second or two."""

    def __init__(self, secret: str, calendar: Calendar, game: AnyGame, today: date) -> None:
        self.calendar, self.year = calendar, today.year
        seeds = array("Q")
        for n in range((date(today.year + YEARS_AHEAD + 1, 1, 1) - FIRST_DAY).days):
            day = FIRST_DAY + n * DAY
            days_secret = calendar.recipe(secret, game, day).secret
            indexes = range(CANDIDATES if day >= today else _PAST_CANDIDATES)
            seeds.extend(daily_seed(days_secret, game.name, day, index) for index in indexes)
        self._seeds = array("Q", sorted(seeds))

    def __contains__(self, seed: int) -> bool:
        at = bisect_left(self._seeds, seed)
        return at < len(self._seeds) and self._seeds[at] == seed

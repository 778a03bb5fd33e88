"""Daily deals, kept in memory once fetched, and the headers that stop caches at midnight."""

import asyncio
import time
from datetime import date
from email.utils import format_datetime
from typing import NamedTuple, cast

from msgspec import Struct
from msgspec.structs import replace

from service import clock
from service.api.dealer import Dealer, Source
from service.api.replies import Body, encode
from service.games.game import AnyGame, Rule
from service.store.entries import daily_entry

REMEMBERED = 256
# A cache counts max-age from when the answer reaches it, and in whole seconds.
MARGIN_SECONDS = 2


class Daily(NamedTuple):
    dated: Body
    todays: Body
    """The same deal with `expires_at`."""
    ends: float
    expires: str

    def cache_control(self) -> str:
        return f"public, max-age={max(0, int(self.ends - time.time()) - MARGIN_SECONDS)}, must-revalidate"


class Dailies:
    def __init__(self, dealer: Dealer, game: AnyGame) -> None:
        self._dealer = dealer
        self._game = game
        self._zone = dealer.settings.zone
        self._known: dict[tuple[date, Rule], asyncio.Task[tuple[Daily, Source]]] = {}
        self._today = (date.min, 0.0, 0.0)

    def today(self) -> date:
        day, begins, ends = self._today
        if not begins <= time.time() < ends:
            day = clock.today(self._zone)
            begins, ends = (clock.start_of(each, self._zone).timestamp() for each in (day, day + clock.DAY))
            self._today = day, begins, ends
        return day

    async def current(self, rule: Rule) -> tuple[Daily, Source]:
        """Today's deal, even if midnight passes while it is being fetched."""
        while True:
            day = self.today()
            found = await self.on(day, rule)
            if day == self.today():
                return found

    async def on(self, day: date, rule: Rule) -> tuple[Daily, Source]:
        """Requests that arrive together, as at midnight, share one fetch."""
        task = self._known.pop((day, rule), None)
        if task is None or (task.done() and task.exception()):
            task = asyncio.create_task(self._fetch(day, rule))
        self._known[day, rule] = task
        if len(self._known) > REMEMBERED:
            del self._known[next(iter(self._known))]
        return (task.result()[0], "memory") if task.done() else await asyncio.shield(task)

    async def _fetch(self, day: date, rule: Rule) -> tuple[Daily, Source]:
        deal, source = await self._dealer.one(daily_entry(self._game, day, rule, self._dealer.settings.daily_secret))
        ends = clock.start_of(day + clock.DAY, self._zone)
        todays = encode(replace(cast(Struct, deal), expires_at=ends))
        return Daily(encode(deal), todays, ends.timestamp(), format_datetime(ends, usegmt=True)), source

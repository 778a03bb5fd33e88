"""Daily deals, kept in memory once fetched, and the headers that stop caches at midnight."""

import asyncio
import time
from datetime import date
from email.utils import format_datetime
from typing import NamedTuple, cast

from msgspec import Struct
from msgspec.structs import replace

from dealproof.calendar.model import Recipe
from dealproof.games.fields import StockRule
from dealproof.games.types import Deal
from service import clock
from service.api.dealer import Dealer, Source
from service.api.replies import FOR_A_DAY, NO_CACHE, Body, encode
from service.store.cache.entries import daily_entry

REMEMBERED = 256
# A cache counts max-age from when the answer reaches it, and in whole seconds.
MARGIN_SECONDS = 2


class Daily(NamedTuple):
    day: date
    dated: Body[Deal]
    todays: Body[Deal]
    """The same deal with `expires_at`."""
    ends: float
    expires: str


class Dailies:
    def __init__(self, dealer: Dealer) -> None:
        self.dealer = dealer
        self.game = dealer.game
        self.zone = dealer.backend.settings.zone
        self._backend = dealer.backend
        self._known: dict[tuple[date, StockRule | None, Recipe], asyncio.Task[tuple[Daily, Source]]] = {}

    async def today(self, rule: StockRule | None, difficulty: str | None) -> tuple[Daily, Source]:
        """Today's deal, even if midnight passes while it is being fetched."""
        while True:
            daily, source = await self.on(clock.today(self.zone), rule, difficulty)
            if time.time() < daily.ends:
                return daily, source

    async def on(self, day: date, rule: StockRule | None, difficulty: str | None) -> tuple[Daily, Source]:
        """Requests that arrive together, as at midnight, share one fetch."""
        calendar = await self._backend.calendar_for_dealing()
        key = day, rule, calendar.recipe(self.game, day, difficulty)
        task = self._known.pop(key, None)
        if task is None or (task.done() and task.exception()):
            task = asyncio.create_task(self._fetch(*key))
        self._known[key] = task
        if len(self._known) > REMEMBERED:
            del self._known[next(iter(self._known))]
        return (task.result()[0], "memory") if task.done() else await asyncio.shield(task)

    async def _fetch(self, day: date, rule: StockRule | None, recipe: Recipe) -> tuple[Daily, Source]:
        deal, source = await self.dealer.one(daily_entry(self.game, day, rule, recipe))
        ends = clock.start_of(day + clock.DAY, self.zone)
        todays = cast(Deal, replace(cast(Struct, deal), expires_at=ends))
        return Daily(day, encode(deal), encode(todays), ends.timestamp(), format_datetime(ends, usegmt=True)), source

    def caching_until_midnight(self, daily: Daily) -> tuple[str, dict[str, str]]:
        """Cache-Control, and Expires."""
        if not self._is_confirmed(daily):
            return NO_CACHE, {}
        seconds = max(0, int(daily.ends - time.time()) - MARGIN_SECONDS)
        return f"public, max-age={seconds}, must-revalidate", {"expires": daily.expires}

    def caching_by_date(self, daily: Daily) -> str:
        return FOR_A_DAY if self._is_confirmed(daily) else NO_CACHE

    def _is_confirmed(self, daily: Daily) -> bool:
        """If Redis has been away since before the day began, another machine may be dealing it otherwise."""
        return daily.day <= self._backend.calendar.confirmed_on

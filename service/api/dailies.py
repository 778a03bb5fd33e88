"""Daily deals: pinned when first handed out, kept in memory, and cached by others until midnight at most."""

import asyncio
import math
import time
from contextlib import suppress
from datetime import date
from email.utils import format_datetime
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from msgspec.structs import replace

from dealproof.games.fields import StockRule
from service import clock
from service.api.dealer import Dealer, Source
from service.api.redis_link import RedisUnavailable
from service.api.replies import NO_CACHE
from service.calendar import pins
from service.calendar.live import DailyRefused
from service.calendar.pins import Daily, Pin
from service.store.entries import daily_entry

# A cache counts max-age from when the answer reaches it, and in whole seconds.
MARGIN_SECONDS = 2
# A daily that could not be pinned is kept in memory for this long, and then Redis is tried again.
UNPINNED_SECONDS = 2


class Dealt(NamedTuple):
    deal: Any
    source: Source
    kept_until: float
    """When this process fetches it again, which is never if it is pinned."""

    @property
    def is_pinned(self) -> bool:
        """If it is not, another machine may be dealing the day otherwise, so no cache may rely on it."""
        return self.kept_until == math.inf

    def caching_until_midnight(self) -> tuple[str, dict[str, str]]:
        """Cache-Control, and Expires."""
        if not self.is_pinned:
            return NO_CACHE, {}
        seconds = max(0, int((self.deal.expires_at - clock.now()).total_seconds()) - MARGIN_SECONDS)
        return f"public, max-age={seconds}, must-revalidate", {"expires": format_datetime(self.deal.expires_at, True)}


class Dailies:
    def __init__(self, dealer: Dealer) -> None:
        self.dealer, self.game, self._backend = dealer, dealer.game, dealer.backend
        self._fetching = WeakValueDictionary[object, asyncio.Lock]()

    async def today(self, rule: StockRule | None, difficulty: str | None) -> Dealt:
        """Today's deal with its `expires_at`, even if midnight passes while it is being fetched."""
        zone = self._backend.settings.zone
        while True:
            dealt = await self.on(day := clock.today(zone), rule, difficulty)
            if clock.now() < (midnight := clock.start_of(day + clock.DAY, zone)):
                return dealt._replace(deal=replace(dealt.deal, expires_at=midnight))

    async def on(self, day: date, rule: StockRule | None, difficulty: str | None) -> Dealt:
        clock.check_has_begun(day, self._backend.settings.zone)
        # In a new epoch pins have been dropped, so what was remembered is no longer found.
        key = self.game, day, rule, difficulty, self._backend.calendar.standing.identity.epoch
        # Of the requests that arrive together, as at midnight, only the first fetches.
        async with self._fetching.setdefault(key, asyncio.Lock()):
            dealt: Dealt | None = self._backend.memory.get(key)
            if dealt and time.monotonic() < dealt.kept_until:
                return dealt._replace(source="memory")
            dealt = self._backend.memory[key] = await self._fetch(Daily(self.game, day, difficulty), rule)
            return dealt

    async def _fetch(self, daily: Daily, rule: StockRule | None) -> Dealt:
        standing = await self._backend.standing_for_dealing()
        deal = ours = pin = None
        settle = partial(pins.find, daily=daily)
        if recipe := standing.recipe(daily):
            deal, source = await self.dealer.one(daily_entry(self.game, daily.day, rule, recipe))
            ours = Pin.of(deal, recipe)
            settle = partial(pins.set_if_absent, daily=daily, pin=ours, epoch=standing.identity.epoch)
        if standing.compared_on:
            with suppress(RedisUnavailable):
                pin = await self._backend.redis.call(settle)
        if pin and pin != ours:
            deal, source = await self._backend.deals.run(pin.deal, daily, rule), "solver"
        if deal is None:
            raise DailyRefused(standing.conflict.reason)
        return Dealt(deal, source, math.inf if pin else time.monotonic() + UNPINNED_SECONDS)

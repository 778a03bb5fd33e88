"""Daily deals: pinned when first handed out, kept in memory, and cached by others until midnight at most."""

import asyncio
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
from service.calendar.handed_out import Handout
from service.calendar.live import DailyRefused, Standing
from service.calendar.pins import Daily, Pin
from service.store.entries import daily_entry

# A cache counts max-age from when the answer reaches it, and in whole seconds.
MARGIN_SECONDS = 2


class Dealt(NamedTuple):
    deal: Any
    source: Source
    is_pinned: bool

    def caching_until_midnight(self) -> tuple[str, dict[str, str]]:
        """Cache-Control, and Expires."""
        if not self.is_pinned:
            return NO_CACHE, {}
        seconds = max(0, int((self.deal.expires_at - clock.now()).total_seconds()) - MARGIN_SECONDS)
        return f"public, max-age={seconds}, must-revalidate", {"expires": format_datetime(self.deal.expires_at, True)}


class Dailies:
    def __init__(self, dealer: Dealer) -> None:
        self.dealer, self.game, self._backend = dealer, dealer.game, dealer.backend
        self._handed_out = dealer.backend.calendar.handed_out
        self._fetching = WeakValueDictionary[Daily, asyncio.Lock]()

    async def today(self, rule: StockRule | None, difficulty: str | None) -> Dealt:
        """Today's deal with its `expires_at`, even if midnight passes while it is being fetched."""
        zone = self._backend.settings.zone
        while True:
            dealt = await self.on(day := clock.today(zone), rule, difficulty)
            if clock.now() < (midnight := clock.start_of(day + clock.DAY, zone)):
                return dealt._replace(deal=replace(dealt.deal, expires_at=midnight))

    async def on(self, day: date, rule: StockRule | None, difficulty: str | None) -> Dealt:
        clock.check_has_begun(day, self._backend.settings.zone)
        daily = Daily(self.game, day, difficulty)
        if dealt := self._remembered(daily, rule):
            return dealt
        # Of the requests that arrive together, as at midnight, only the first fetches.
        async with self._fetching.setdefault(daily, asyncio.Lock()):
            return self._remembered(daily, rule) or await self._fetch(daily, rule)

    def _remembered(self, daily: Daily, rule: StockRule | None) -> Dealt | None:
        handout = self._handed_out.get(daily)
        deal = handout and self._backend.memory.get((daily, rule, handout.pin.seeds))
        return Dealt(deal, "memory", handout.is_pinned) if handout and deal else None

    async def _fetch(self, daily: Daily, rule: StockRule | None) -> Dealt:
        standing = await self._backend.standing_for_dealing()
        deal = ours = None
        if recipe := standing.recipe(daily):
            deal, source = await self.dealer.one(daily_entry(self.game, daily.day, rule, recipe))
            ours = Pin.of(deal, recipe)
        handout = self._handed_out.get(daily) or await self._hand_out(daily, ours, standing)
        if handout.pin != ours:
            deal, source = await self._backend.deals.run(handout.pin.deal, daily, rule), "solver"
        self._backend.memory[daily, rule, handout.pin.seeds] = deal
        return Dealt(deal, source, handout.is_pinned)

    async def _hand_out(self, daily: Daily, ours: Pin | None, standing: Standing) -> Handout:
        """The pin that Redis has stands. Failing that ours does, even if Redis cannot take it yet."""
        accepted, redis, pinned = standing.identity.accepted, self._backend.redis, None
        with suppress(RedisUnavailable):
            if standing.compared_on and ours:
                pinned = await redis.call(partial(pins.set_if_absent, daily=daily, pin=ours, accepted=accepted))
            elif standing.compared_on:
                (pinned,) = await redis.call(partial(pins.find, dailies=[daily]))
        if not (pin := pinned or ours):
            raise DailyRefused(standing.conflict.reason)
        self._handed_out.add(daily, handout := Handout(pin, bool(pinned), accepted))
        return handout

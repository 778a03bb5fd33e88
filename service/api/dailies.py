"""Daily deals: pinned when first handed out, kept in memory, and cached by others until midnight at most."""

import asyncio
import math
import time
from contextlib import suppress
from datetime import date
from email.utils import format_datetime
from functools import partial
from typing import Any, NamedTuple, cast
from weakref import WeakValueDictionary

from msgspec import Struct
from msgspec.structs import replace

from dealproof.errors import BadInput
from dealproof.games.fields import StockRule
from dealproof.games.patience import Deal, Question, parts
from service import clock
from service.api.dealer import Dealer, Source
from service.api.redis_link import RedisUnavailable
from service.api.replies import FOR_A_DAY, NO_CACHE, Body, encode
from service.calendar import pins
from service.calendar.live import DailyRefused
from service.calendar.pins import Daily, Pin
from service.store.entries import daily_entry

# A cache counts max-age from when the answer reaches it, and in whole seconds.
MARGIN_SECONDS = 2
# A daily that could not be pinned is kept in memory for this long, and then Redis is tried again.
UNPINNED_SECONDS = 2


class Dealt(NamedTuple):
    seeds: list[int]
    dated: Body[Deal]
    todays: Body[Deal]
    """The same deal with `expires_at`."""
    ends: float
    expires: str
    is_pinned: bool
    """If it is not, another machine may be dealing the day otherwise, so no cache may rely on it."""
    kept_until: float

    def caching_until_midnight(self) -> tuple[str, dict[str, str]]:
        """Cache-Control, and Expires."""
        if not self.is_pinned:
            return NO_CACHE, {}
        seconds = max(0, int(self.ends - time.time()) - MARGIN_SECONDS)
        return f"public, max-age={seconds}, must-revalidate", {"expires": self.expires}

    def caching_by_date(self) -> str:
        return FOR_A_DAY if self.is_pinned else NO_CACHE


class Dailies:
    def __init__(self, dealer: Dealer) -> None:
        self.dealer = dealer
        self.game = dealer.game
        self._backend = dealer.backend
        self._zone = dealer.backend.settings.zone
        self._fetching = WeakValueDictionary[object, asyncio.Lock]()

    async def today(self, rule: StockRule | None, difficulty: str | None) -> tuple[Dealt, Source]:
        """Today's deal, even if midnight passes while it is being fetched."""
        while True:
            dealt, source = await self._get(clock.today(self._zone), rule, difficulty)
            if time.time() < dealt.ends:
                return dealt, source

    async def on(self, day: date, rule: StockRule | None, difficulty: str | None) -> tuple[Dealt, Source]:
        clock.check_has_begun(day, self._zone)
        return await self._get(day, rule, difficulty)

    async def by_seed(self, question: Question) -> Any:
        """The question, with the daily's seed in the place of a `date`."""
        # These say which of a day's deals is meant. A game has one or the other.
        difficulty, number = getattr(question, "difficulty", None), getattr(question, "deal", None)
        if [question.seed, question.layout, question.date].count(None) != 2:
            raise BadInput("give a seed or a layout or a daily's date, and only one of them")
        if question.date is None:
            if difficulty or number:
                raise BadInput(f"{'difficulty' if difficulty else 'deal'} chooses a daily, so it needs a date")
            return question
        if number is None and self.game.round_size > 1:
            raise BadInput(f"a day has {self.game.round_size} deals: give `deal` with the date, counting from 1")
        dealt, _ = await self.on(question.date, self.game.default_stock_rule, difficulty)
        chosen_by = {name: None for name in ("date", "difficulty", "deal") if hasattr(question, name)}
        return replace(question, seed=dealt.seeds[(number or 1) - 1], **chosen_by)

    async def _get(self, day: date, rule: StockRule | None, difficulty: str | None) -> tuple[Dealt, Source]:
        # In a new epoch pins have been dropped, so what was remembered is no longer found.
        key = self.game, day, rule, difficulty, self._backend.calendar.standing.identity.epoch
        if dealt := self._remembered(key):
            return dealt, "memory"
        # Of the requests that arrive together, as at midnight, only the first fetches.
        async with self._fetching.setdefault(key, asyncio.Lock()):
            if dealt := self._remembered(key):
                return dealt, "memory"
            dealt, source = await self._fetch(Daily(self.game, day, difficulty), rule)
            self._backend.memory[key] = dealt
            return dealt, source

    def _remembered(self, key: object) -> Dealt | None:
        dealt: Dealt | None = self._backend.memory.get(key)
        return dealt if dealt and time.monotonic() < dealt.kept_until else None

    async def _fetch(self, daily: Daily, rule: StockRule | None) -> tuple[Dealt, Source]:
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
        return self._encode(deal, daily.day, pin is not None), source

    def _encode(self, deal: Deal, day: date, is_pinned: bool) -> Dealt:
        seeds, ends = [part.seed for part in parts(deal)], clock.start_of(day + clock.DAY, self._zone)
        todays = cast(Deal, replace(cast(Struct, deal), expires_at=ends))
        kept_until = math.inf if is_pinned else time.monotonic() + UNPINNED_SECONDS
        expires = format_datetime(ends, usegmt=True)
        return Dealt(seeds, encode(deal), encode(todays), ends.timestamp(), expires, is_pinned, kept_until)

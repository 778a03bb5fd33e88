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
from service.api.replies import FOR_A_DAY, Body, encode
from service.games.game import Deal, Rule
from service.store.entries import daily_entry

REMEMBERED = 256
# A cache counts max-age from when the answer reaches it, and in whole seconds.
MARGIN_SECONDS = 2


class Daily(NamedTuple):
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
        self._known: dict[tuple[date, Rule], asyncio.Task[tuple[Daily, Source]]] = {}

    async def today(self, rule: Rule, difficulty: str | None) -> tuple[Daily, Source]:
        """Today's deal, even if midnight passes while it is being fetched."""
        while True:
            daily, source = await self.on(clock.today(self.zone), rule, difficulty)
            if time.time() < daily.ends:
                return daily, source

    async def on(self, day: date, rule: Rule, difficulty: str | None) -> tuple[Daily, Source]:
        """Requests that arrive together, as at midnight, share one fetch."""
        task = self._known.pop((day, rule), None)
        if task is None or (task.done() and task.exception()):
            task = asyncio.create_task(self._fetch(day, rule))
        self._known[day, rule] = task
        if len(self._known) > REMEMBERED:
            del self._known[next(iter(self._known))]
        return (task.result()[0], "memory") if task.done() else await asyncio.shield(task)

    async def _fetch(self, day: date, rule: Rule) -> tuple[Daily, Source]:
        deal, source = await self.dealer.one(
            daily_entry(self.game, day, rule, self.dealer.backend.settings.daily_secret)
        )
        ends = clock.start_of(day + clock.DAY, self.zone)
        todays = cast(Deal, replace(cast(Struct, deal), expires_at=ends))
        return Daily(encode(deal), encode(todays), ends.timestamp(), format_datetime(ends, usegmt=True)), source

    def caching_until_midnight(self, daily: Daily) -> tuple[str, dict[str, str]]:
        """Cache-Control, and Expires."""
        seconds = max(0, int(daily.ends - time.time()) - MARGIN_SECONDS)
        return f"public, max-age={seconds}, must-revalidate", {"expires": daily.expires}

    def caching_by_date(self) -> str:
        return FOR_A_DAY

"""What the routes of one API process share."""

import asyncio
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from litestar.di import Provide

from service import clock
from service.api.redis_link import RedisLink, RedisUnavailable
from service.api.solver_pool import SolverPools
from service.calendar.live import LiveCalendar
from service.logs import log
from service.settings import Settings

T = TypeVar("T")
Args = TypeVarTuple("Args")

SYNC_SECONDS = 1


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.redis = RedisLink(settings.redis_url)
        self.solvers = SolverPools(settings)
        self.calendar = LiveCalendar(settings)
        self._syncing = asyncio.Lock()

    async def start(self) -> None:
        self.solvers.start()
        await self._sync()
        self._following = asyncio.create_task(self._follow_calendar())

    async def close(self) -> None:
        self._following.cancel()
        self.solvers.close()
        self.redis.close()

    async def search(self, work: Callable[[*Args], T], *args: *Args) -> T:
        return await self.solvers.searches.run(work, *args)

    async def _sync(self) -> None:
        try:
            await self.redis.call(self.calendar.sync)
        except RedisUnavailable:
            await asyncio.to_thread(self.calendar.sync, None)

    async def _follow_calendar(self) -> None:
        while True:
            await asyncio.sleep(SYNC_SECONDS)
            try:
                async with self._syncing:
                    await self._sync()
            except Exception:
                log.exception("the calendar could not be checked")

    async def calendar_for_dealing(self) -> LiveCalendar:
        """Before a day's first deal, Redis hears that the day has begun, and any last change is seen."""
        if self._has_day_turned():
            async with self._syncing:
                if self._has_day_turned():
                    await self._sync()
        return self.calendar

    def _has_day_turned(self) -> bool:
        return self.calendar.looked_on != clock.today(self.settings.zone)


def provide(value: object) -> Provide:
    """A dependency that is the same for every request."""
    return Provide(lambda: value, use_cache=True, sync_to_thread=False)

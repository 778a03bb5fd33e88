"""What the routes of one API process share."""

import asyncio
from collections.abc import Hashable
from typing import Any

from cachetools import LRUCache

from service.api.redis_link import RedisLink, RedisUnavailable
from service.api.solver_pool import SolverPool
from service.calendar.live import LiveCalendar, Standing
from service.logs import log
from service.processes import BACKGROUND_NICENESS
from service.settings import Settings

SYNC_SECONDS = 1
# Each takes a few kilobytes at most.
REMEMBERED = 2048


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.redis = RedisLink(settings.redis_url)
        self.searches = SolverPool(settings.solvers, waiting=settings.solver_queue, niceness=BACKGROUND_NICENESS)
        self.deals = SolverPool(settings.solvers, waiting=256, niceness=1)
        """One deal takes a millisecond or so. It has a pool of its own so as not to wait behind long searches."""
        self.calendar = LiveCalendar(settings)
        self.memory = LRUCache[Hashable, Any](REMEMBERED)
        """Dailies and popular practice deals, under the arguments by which they were asked for."""
        self._syncing = asyncio.Lock()

    async def start(self) -> None:
        self.deals.start()
        self.searches.start()
        await self._sync()
        self._following = asyncio.create_task(self._follow_calendar())

    async def close(self) -> None:
        self._following.cancel()
        self.deals.close()
        self.searches.close()
        self.redis.close()

    async def _sync(self) -> None:
        try:
            await self.redis.call(self.calendar.sync)
        except RedisUnavailable:
            await asyncio.to_thread(self.calendar.sync, None)
        else:
            self.redis.in_background(self.redis.log_recovery)

    async def _follow_calendar(self) -> None:
        while True:
            await asyncio.sleep(SYNC_SECONDS)
            try:
                async with self._syncing:
                    await self._sync()
            except Exception:
                log.exception("the calendar could not be checked")

    async def standing_for_dealing(self) -> Standing:
        """The files are compared first at midnight and after Redis was away, so that no late change is missed."""
        if self.calendar.standing.compared_on != self.calendar.today():
            async with self._syncing:
                if self.calendar.standing.compared_on != self.calendar.today():
                    await self._sync()
        return self.calendar.standing

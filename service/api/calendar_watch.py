"""Keeps an API process's calendar current, and compared with Redis."""

import asyncio
from contextlib import suppress

from service import clock
from service.api.problems import ProblemError, try_later
from service.api.redis_link import RedisLink
from service.calendar.model import Calendar
from service.settings import Settings
from service.store.identity import ForeignStore
from service.store.live_calendar import LiveCalendar

EVERY_SECONDS = 1
# With a read after it, a daily still waits less than half a second on a frozen Redis.
WAIT_SECONDS = 0.2
COMPARE_SECONDS = 2


class CalendarWatch:
    def __init__(self, settings: Settings, redis: RedisLink) -> None:
        self._settings = settings
        self._redis = redis
        self._comparing: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self.live = LiveCalendar(self._settings)
        await self._refresh()
        self._watching = asyncio.create_task(self._watch())

    def close(self) -> None:
        self._watching.cancel()

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(EVERY_SECONDS)
            await self._refresh()

    async def _compare(self) -> None:
        with suppress(ProblemError, ForeignStore):  # While Redis is away, the last comparison stands.
            await self._redis.call(self.live.compare_with_redis, COMPARE_SECONDS)

    async def _refresh(self) -> None:
        self.live.read_file()
        if self._comparing is None or self._comparing.done():
            self._comparing = asyncio.create_task(self._compare())
        await asyncio.wait([self._comparing], timeout=WAIT_SECONDS)

    async def for_dealing(self) -> Calendar:
        """A change saved just before midnight is seen before the day's first deal. Refuses with 503 if it must."""
        live = self.live
        if not live.is_confirmed or live.read_on != clock.today(self._settings.zone):
            await self._refresh()
        if reason := live.refusal():
            raise try_later(f"this process deals no dailies, because {reason}", 10)
        return live.calendar

"""What the routes of one API process share."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from litestar.di import Provide

from service.api.calendar_watch import CalendarWatch
from service.api.redis_link import RedisLink
from service.api.solver_pool import SolverPools
from service.settings import Settings

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.redis = RedisLink(settings.redis_url)
        self.solvers = SolverPools(settings)
        self.calendar = CalendarWatch(settings, self.redis)

    async def start(self) -> None:
        self.solvers.start()
        await self.redis.start()
        await self.calendar.start()

    async def close(self) -> None:
        self.calendar.close()
        self.solvers.close()
        await self.redis.close()

    async def search(self, work: Callable[[*Args], T], *args: *Args) -> T:
        return await self.solvers.searches.run(work, *args)


def provide(value: object) -> Provide:
    """A dependency that is the same for every request."""
    return Provide(lambda: value, use_cache=True, sync_to_thread=False)

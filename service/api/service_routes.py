"""Routes about the service itself: what it is, whether it is well, and its metrics."""

import datetime as dt
from importlib.metadata import version
from typing import Annotated, Literal

from msgspec import Meta, Struct

from service import clock
from service.api import metrics
from service.api.dealer import Dealer
from service.api.operation import AnyRequest, Operation
from service.api.problems import ProblemError
from service.api.replies import NO_STORE, Reply, uncached
from service.games.catalogue import GAMES
from service.store.identity import ForeignStore
from service.store.overview import Overview, survey

VERSION = version("dealproof")
_PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8"


class About(Struct):
    """What a front end needs to know of this service. `now` lets it count down on a wrongly set device."""

    version: str
    timezone: str
    today: dt.date
    now: Annotated[dt.datetime, Meta(tz=True)]
    games: list[str]
    support_url: str | None


class Health(Struct):
    """The process is alive."""

    status: Literal["ok"]


class Readiness(Struct):
    """Always 200, since deals are served without Redis too. What Redis knows is null while it is away."""

    status: Literal["ready", "degraded"]
    redis: Annotated[str, Meta(description="`ok`, or what is wrong.")]
    workers: int | None
    dailies_ready: Annotated[dict[str, int], Meta(description="Days in a row, counting today.")] | None


class ServiceRoutes:
    def __init__(self, dealer: Dealer) -> None:
        self.redis = dealer.redis
        self.settings = dealer.settings

    async def _survey(self) -> tuple[Overview | None, str]:
        try:
            store = await self.redis.call(lambda client: survey(client, self.settings))
        except ProblemError:
            return None, "not answering" if self.settings.redis_url else "not installed"
        except ForeignStore:
            return None, "filled with another secret or by a later release"
        return store, "out of memory" if store.is_out_of_memory() else "ok"

    async def about(self, _: AnyRequest) -> Reply:
        now, settings = clock.now(), self.settings
        today = clock.day_at(now, settings.zone)
        return uncached(About(VERSION, settings.timezone, today, now, list(GAMES), settings.support_url or None))

    async def health(self, _: AnyRequest) -> Reply:
        return uncached(Health("ok"))

    async def readiness(self, _: AnyRequest) -> Reply:
        store, redis = await self._survey()
        workers, days = (len(store.workers), store.days_ready) if store else (None, None)
        return uncached(Readiness("ready" if redis == "ok" else "degraded", redis, workers, days))

    async def metrics(self, _: AnyRequest) -> Reply:
        store, _state = await self._survey()
        return Reply(200, {"cache-control": NO_STORE}, metrics.render(store), _PROMETHEUS_TEXT)

    def operations(self) -> list[Operation]:
        tag = "Service"
        return [
            Operation(
                "about",
                "GET",
                "/v1/service",
                "Version, time zone, today and the games",
                self.about,
                About,
                tag,
            ),
            Operation("health", "GET", "/healthz", "Whether the process is alive", self.health, Health, tag),
            Operation(
                "readiness",
                "GET",
                "/readyz",
                "How Redis and the workers stand",
                self.readiness,
                Readiness,
                tag,
            ),
            Operation("metrics", "GET", "/metrics", "Metrics for Prometheus", self.metrics, ("text/plain",), tag),
        ]

"""Routes about the service itself: what it is, whether it is well, and its metrics."""

import datetime as dt
from typing import Annotated, Any, Literal

from litestar import Response, Router, get
from litestar.di import NamedDependency
from msgspec import UNSET, Meta, Struct, UnsetType

from dealproof import __version__
from dealproof.games.fields import Instant
from service import clock
from service.api import metrics
from service.api.backend import Backend
from service.api.redis_link import RedisUnavailable
from service.api.replies import NO_STORE, uncached
from service.calendar.live import CalendarState
from service.store.overview import Overview, survey
from service.store.server import UnsupportedRedis

_PROMETHEUS_TEXT = "text/plain; version=0.0.4"


class About(Struct):
    """What a front end needs to know of this service. `now` lets it count down on a wrongly set device."""

    version: str
    timezone: str
    today: dt.date
    now: Instant
    games: list[str]
    support_url: str | None
    next_daily_at: Instant


class Health(Struct):
    """The process is alive."""

    status: Literal["ok"]


class Readiness(Struct):
    """Always 200, since deals are served without Redis too. What Redis knows is null while it is away."""

    status: Literal["ready", "degraded"]
    redis: Annotated[str, Meta(description="`ok`, or what is wrong.")]
    workers: int | None
    dailies_ready: Annotated[dict[str, int], Meta(description="Days in a row, counting today.")] | None
    solvers: Annotated[str, Meta(description="Only if the solvers cannot run: why.")] | UnsetType = UNSET
    dailies: Annotated[str, Meta(description="Only if dailies are refused: why.")] | UnsetType = UNSET
    calendar: CalendarState | UnsetType = UNSET
    warning: Annotated[str, Meta(description="Only if no worker runs, or Redis evicts keys.")] | UnsetType = UNSET


async def _survey(backend: Backend) -> tuple[Overview | None, str]:
    live = backend.calendar
    try:
        store = await backend.redis.call(lambda client: survey(client, backend.settings, live.calendar))
    except (RedisUnavailable, UnsupportedRedis) as error:
        return None, error.fault
    if live.has_other_secret():
        return None, "filled with another secret"
    if store.fault:
        backend.redis.log_fault(store.fault, f"Redis is {store.fault}")
    return store, store.fault or "ok"


@get("/v1/service", operation_id="about", summary="Version, time zone, today and the games")
async def about(backend: NamedDependency[Backend]) -> Response[About]:
    """Count down to `next_daily_at` from `now`, since a device's clock may be wrong."""
    now, settings = clock.now(), backend.settings
    today, games = clock.day_at(now, settings.zone), list(settings.served_games)
    midnight = clock.start_of(today + clock.DAY, settings.zone)
    return uncached(About(__version__, settings.timezone, today, now, games, settings.support_url or None, midnight))


@get("/healthz", operation_id="health", summary="Whether the process is alive")
async def health() -> Response[Health]:
    """For a liveness probe. It asks nothing of Redis."""
    return uncached(Health("ok"))


@get("/readyz", operation_id="readiness", summary="How Redis, the solvers and the calendar stand")
async def readiness(backend: NamedDependency[Backend]) -> Response[Readiness]:
    """Always 200, because a degraded service still deals. Read `status`."""
    store, redis = await _survey(backend)
    workers, days = (len(store.workers), store.days_ready) if store else (None, None)
    solvers, live = backend.deals.fault() or backend.searches.fault(), backend.calendar
    is_degraded = redis != "ok" or solvers or live.problem() or live.disagreement()
    details: list[Any] = [each or UNSET for each in (solvers, live.refusal(), live.state(), store and store.warning)]
    return uncached(Readiness("degraded" if is_degraded else "ready", redis, workers, days, *details))


@get("/metrics", operation_id="metrics", summary="Metrics for Prometheus", media_type="text/plain")
async def scrape(backend: NamedDependency[Backend]) -> Response[str]:
    """Scrape each `serve` directly. The shipped nginx configuration hides this route."""
    store, _ = await _survey(backend)
    return Response(metrics.render(store).decode(), headers={"cache-control": NO_STORE}, media_type=_PROMETHEUS_TEXT)


def service_router() -> Router:
    return Router("/", route_handlers=[about, health, readiness, scrape], tags=["Service"])

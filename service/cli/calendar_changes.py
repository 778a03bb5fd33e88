"""Changing a site's calendar from a command: under a lock, and so that no day that has begun changes unasked."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from pathlib import Path

from msgspec.structs import replace
from redis import RedisError

from dealproof.commands.display import warn
from dealproof.errors import BadInput, CannotRun
from service import clock, data_folder
from service.calendar import editing, identity, pins
from service.calendar.handed_out import HandedOut
from service.cli import site, startup
from service.cli.daily_source import DailySource
from service.cli.flags import SiteFlags
from service.cli.supervisor import private_redis
from service.cli.supervisor.supervisor import Supervisor
from service.data_folder import DAILY_SECRET, REDIS, SITE
from service.logs import configure_logging
from service.settings import CALENDAR, Settings
from service.store import server
from service.store.keys import fingerprint


def _check_is_a_site(settings: Settings) -> None:
    """A folder that no service reads is a slip."""
    folder = settings.data_dir
    signs = settings.calendar_path, folder / DAILY_SECRET, folder / REDIS
    if not (settings.calendar or data_folder.has_served(folder) or any(path.exists() for path in signs)):
        raise BadInput(
            f"no service has run on the data folder {folder}: give the service's with --data-dir, "
            "or name the calendar's file in DEALPROOF_CALENDAR"
        )


@contextmanager
def _locked(settings: Settings) -> Iterator[None]:
    """The calendar, locked. While the service is stopped, its private Redis is run for the moment."""
    with editing.locked(settings.calendar_path), ExitStack() as stack:
        if not settings.redis_url and (settings.data_dir / REDIS).exists():
            with suppress(data_folder.InUse):
                stack.enter_context(data_folder.locked(settings.data_dir))
                private_redis.start(stack.enter_context(Supervisor()), settings)
        yield


@contextmanager
def changing(flags: SiteFlags) -> Iterator[DailySource]:
    """The calendar as it stands."""
    configure_logging("critical")  # The command says for itself what a service would log.
    _check_is_a_site(settings := site.locate(flags))
    with _locked(settings):
        source = DailySource(*site.join(flags))
        if source.redis:
            site.check_secret(source.settings)
        if problem := source.live.problem():
            raise CannotRun(problem)
        yield source
        print(f"Back up the site again, with dealproof backup: the dailies depend on {settings.calendar_path}.")
        _share(source)


def check_can_change(source: DailySource, day: date) -> date:
    if day <= source.last_begun:
        first = source.last_begun + clock.DAY
        raise BadInput(f"{day} has begun, so its deal cannot change: the first day that can is {first}")
    return day


def _share(source: DailySource) -> None:
    """Redis hears of a new secret at once, unless the calendar is not the service's, and so may be a draft."""
    settings, live = source.settings, source.live
    served = Path(source.site.calendar or settings.data_dir / CALENDAR)
    with suppress(RedisError):
        if source.redis:
            live.sync(source.redis, write=served.resolve() == settings.calendar_path.resolve())
            if problem := live.problem() or live.disagreement():
                warn(problem)
            return
    if settings.redis_url:
        warn(
            "Redis is not answering, so only this machine knows of the change. If there are "
            "others, copy the calendar to each before the change begins, or they will deal other cards."
        )


def accept_files(flags: SiteFlags, yes: bool) -> str:
    """Make Redis and the data folder agree with this machine's files, and say which dailies that changed."""
    configure_logging("warning")
    if not (settings := site.locate(flags)).redis_url:
        _check_is_a_site(settings)
    with _locked(settings):
        if not (settings.daily_secret or settings.redis_url or (settings.data_dir / DAILY_SECRET).exists()):
            if not yes:
                raise CannotRun(
                    f"{settings.data_dir} has no daily secret: restore it, set DEALPROOF_DAILY_SECRET, "
                    "or add --yes to make a new one, which changes every daily"
                )
            startup.make_secret(settings, DAILY_SECRET)
        try:
            return _accept(DailySource(*site.settle(flags)), yes)
        except RedisError as error:
            raise CannotRun(server.explain(error)) from None


def _accept(source: DailySource, yes: bool) -> str:
    client, settings, (files, _, held, _, compared_on) = source.redis, source.settings, source.live.standing
    if settings.redis_url and not client:
        raise CannotRun("Redis is not answering, and it holds what there is to drop: try again when it is back")
    dropped = [daily for year, _ in held.pin_versions if client for daily in pins.contradicted(client, files, year)]
    handed_out = HandedOut(settings.data_dir)
    forgotten = handed_out.contradicted(files)
    days = sorted({str(daily.day) for daily in (*dropped, *forgotten)})
    named = days if len(days) <= 10 else [f"{len(days):,} days from {days[0]} to {days[-1]}"]
    if (unpinned := held.first_contradicted(files)) < date.max:
        named.append(f"days from {unpinned} to {held.begun}")
    named += [f"{day} on (a secret)" for day in held.secrets_lacking(files)]
    changes = [f"the dailies of {', '.join(named)}"] if named else []
    if not (client and compared_on and held.accepted):
        changes.append("any daily that was dealt by other files (there is no Redis that remembers which)")
    changed = "every daily" if site.has_other_secret(settings, source.site) else ", and ".join(changes)
    if changed and not yes:
        raise CannotRun(f"this would change {changed}: add --yes to go on")
    if client:
        identity.accept(client, held, files, (daily.field for daily in dropped))
    for daily in forgotten:
        handed_out.forget(daily)
    if forgotten and not client:
        warn("there is no Redis to tell a running service of this, so restart it")
    if (settings.data_dir / SITE).exists():
        data_folder.write_site(settings.data_dir, replace(source.site, fingerprint=fingerprint(files.secret)))
    return changed

"""What a command checks before it changes the calendar, and what it tells Redis afterwards."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from itertools import groupby

from redis import Redis, RedisError

from dealproof.calendar.model import LAST_DAY
from dealproof.errors import BadInput
from dealproof.parsing import parse_day
from service import clock
from service.calendar import editing, identity, pins
from service.calendar.live import LiveCalendar
from service.cli import data_folder, startup
from service.cli.daily_source import DailySource
from service.cli.flags import FolderFlags
from service.errors import CannotRun
from service.logs import configure_logging
from service.store import faults


def parse_date(source: DailySource, text: str | None) -> date:
    named = {"today": source.today, "tomorrow": source.today + clock.DAY, None: source.last_begun + clock.DAY}
    day = named.get(text) or parse_day(text or "")
    if day > LAST_DAY:
        raise BadInput(f"the calendar ends on {LAST_DAY}")
    return day


@contextmanager
def _locked(flags: FolderFlags) -> Iterator[None]:
    """The calendar, locked, with its Redis running. A folder that no service reads is a slip, and is refused."""
    settings = startup.with_calendar(flags.settings())
    folder = settings.data_dir
    signs = settings.calendar_path, folder / data_folder.DAILY_SECRET, folder / "redis"
    if not (settings.calendar or data_folder.has_served(folder) or any(path.exists() for path in signs)):
        raise BadInput(
            f"no service has run on the data folder {folder}: give the service's with --data-dir, "
            "or name the calendar's file in DEALPROOF_CALENDAR"
        )
    with editing.locked(settings.calendar_path), startup.own_redis_running(settings):
        yield


@contextmanager
def changing(flags: FolderFlags | None, text: str | None) -> Iterator[tuple[DailySource, date]]:
    """The calendar as it stands, and the day to change."""
    flags = flags or FolderFlags()
    configure_logging("critical")  # The command says for itself what a service would log.
    with _locked(flags):
        source = DailySource(flags)
        if source.redis:
            source.check_secret()
        if problem := source.live.problem():
            raise CannotRun(problem)
        if (day := parse_date(source, text)) <= source.last_begun:
            first = source.last_begun + clock.DAY
            raise BadInput(f"{day} has begun, so its deal cannot change: the first day that can is {first}")
        yield source, day
        print(f"Back up {source.settings.calendar_path} with the daily secret: the dailies depend on both.")
        _share(source)


def _share(source: DailySource) -> None:
    """Redis hears of a new secret at once, unless the calendar is not the service's, and so may be a draft."""
    settings = source.settings
    served = startup.with_calendar(replace(settings, calendar="")).calendar_path
    with suppress(RedisError):
        if source.redis:
            source.live.sync(source.redis, write=served.resolve() == settings.calendar_path.resolve())
            return source.warn_of_problem()
    if settings.redis_url:
        print(
            "dealproof: warning: Redis is not answering, so only this machine knows of the change. If there are "
            "others, copy the calendar to each before the change begins, or they will deal other cards.",
            file=sys.stderr,
        )


def accept_files(flags: FolderFlags, yes: bool) -> str:
    """Make Redis agree with this machine's files, and say which dailies that changed."""
    configure_logging("warning")
    with _locked(flags):
        given = flags.settings()
        startup.check_secret_is_shared(given)
        if not startup.kept_secret(given):
            if not yes:
                raise CannotRun(
                    f"{given.data_dir} has no daily secret: restore it, set DEALPROOF_DAILY_SECRET, "
                    "or add --yes to make a new one, which changes every daily"
                )
            startup.make_daily_secret(given)
        source = DailySource(flags)
        if source.settings.redis_url and not source.redis:
            raise CannotRun("Redis is not answering, and it holds what there is to drop: try again when it is back")
        try:
            return _drop_contradicted(source.redis, source.live, yes) if source.redis else ""
        except RedisError as error:
            raise CannotRun(faults.explain(error)) from None


def _drop_contradicted(client: Redis, live: LiveCalendar, yes: bool) -> str:
    files, held = live.standing.files, live.standing.identity
    dropped = [daily for year, _ in held.pin_counts for daily in pins.contradicted(client, files, year)]
    days = {daily.day for daily in dropped}.union(files.fingerprinted.days_that_differ(held.calendar, held.begun))
    named = [*_as_ranges(sorted(days)), *(f"{day} on (a secret)" for day in held.secrets_lacking(files))]
    changed = "every daily" if live.has_other_secret() else f"the dailies of {', '.join(named)}" if named else ""
    if changed and not yes:
        raise CannotRun(f"this would change {changed}: add --yes to go on")
    identity.accept(client, held, files, (daily.field for daily in dropped))
    return changed


def _as_ranges(days: Iterable[date]) -> list[str]:
    runs = [[day for _, day in run] for _, run in groupby(enumerate(days), lambda each: each[1].toordinal() - each[0])]
    named = [f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return named if len(named) <= 20 else [*named[:10], f"{len(named) - 20:,} more", *named[-10:]]

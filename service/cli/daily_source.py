"""The dailies as a command sees them, checked as the service checks them; and the guards on changing them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from itertools import groupby
from zoneinfo import ZoneInfo

from redis import Redis, RedisError

from dealproof import deals
from dealproof.calendar.file import read_calendar
from dealproof.commands.display import warn
from dealproof.errors import BadInput, CannotRun
from dealproof.games.answers import Deal
from dealproof.games.fields import StockRule
from dealproof.games.patience import Patience
from dealproof.parsing import parse_daily_date
from service import clock, data_folder
from service.calendar import files, identity, pins
from service.calendar.live import DailyRefused, LiveCalendar
from service.calendar.pins import Daily
from service.cli import startup
from service.cli.flags import FolderFlags
from service.logs import configure_logging
from service.settings import load_settings
from service.store import server
from service.store.connection import connect


class DailySource:
    """It follows the pins, but makes none: only the service hands a daily out."""

    def __init__(self, flags: FolderFlags) -> None:
        self.settings = settings = startup.as_last_served(flags)
        read_calendar(settings.calendar_path)  # A wrong file is named by its whole path.
        self.live = LiveCalendar(settings)
        self.today = self.live.today()
        self.last_begun = max(self.today, clock.today(ZoneInfo(startup.last_timezone(settings) or settings.timezone)))
        """No day up to this one can change, in this command's time zone or the service's."""
        self.redis = None
        """None if there is none, or it is not answering."""
        if settings.redis_url:
            with suppress(RedisError):
                client = connect(settings.redis_url, timeout=2)
                self.live.sync(client, write=False)
                # Another machine's clock may have passed midnight.
                if pins.has_any(client, self.last_begun + clock.DAY):
                    self.last_begun += clock.DAY
                self.redis = client

    def check_secret(self) -> None:
        if not self.settings.daily_secret:
            raise BadInput(
                f"a daily needs the service's secret, and {self.settings.data_dir} has none: "
                "set DEALPROOF_DAILY_SECRET, run dealproof serve once, or ask a service with --url"
            )

    def draw(self, game: Patience, day: date, difficulty: str | None = None) -> deals.Draw:
        """By this machine's files. Raises DailyRefused if they cannot be trusted for that day."""
        self.check_secret()
        if not (recipe := self.live.standing.recipe(Daily(game, day, difficulty))):
            raise DailyRefused(self.live.problem())
        return deals.daily(game, day, recipe)

    def deal(self, game: Patience, day: date, rule: StockRule | None, difficulty: str | None = None) -> Deal:
        """What the service deals, or will."""
        daily = Daily(game, day, difficulty)
        with suppress(RedisError):
            if self.redis and self.live.problem() and (pin := pins.find(self.redis, daily)):
                return pin.deal(daily, rule)
        return self.draw(*daily).deal(rule)

    def warn_of_problem(self) -> None:
        if problem := self.live.problem():
            warn(problem)


def parse_date(source: DailySource, text: str | None) -> date:
    named = {"today": source.today, "tomorrow": source.today + clock.DAY, None: source.last_begun + clock.DAY}
    return named.get(text) or parse_daily_date(text or "")


@contextmanager
def _locked(flags: FolderFlags) -> Iterator[None]:
    """The calendar, locked, with its Redis running. A folder that no service reads is a slip, and is refused."""
    settings = startup.with_calendar(load_settings(flags))
    folder = settings.data_dir
    signs = settings.calendar_path, folder / data_folder.DAILY_SECRET, folder / "redis"
    if not (settings.calendar or data_folder.has_served(folder) or any(path.exists() for path in signs)):
        raise BadInput(
            f"no service has run on the data folder {folder}: give the service's with --data-dir, "
            "or name the calendar's file in DEALPROOF_CALENDAR"
        )
    with files.locked(settings.calendar_path), startup.own_redis_running(settings):
        yield


@contextmanager
def changing(flags: FolderFlags, text: str | None) -> Iterator[tuple[DailySource, date]]:
    """The calendar as it stands, and the day to change."""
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
        warn(
            "Redis is not answering, so only this machine knows of the change. If there are "
            "others, copy the calendar to each before the change begins, or they will deal other cards."
        )


def accept_files(flags: FolderFlags, yes: bool) -> str:
    """Make Redis agree with this machine's files, and say which dailies that changed."""
    configure_logging("warning")
    with _locked(flags):
        given = load_settings(flags)
        startup.check_secret_is_shared(given)
        if not startup.kept_secret(given):
            if not yes:
                raise CannotRun(
                    f"{given.data_dir} has no daily secret: restore it, set DEALPROOF_DAILY_SECRET, "
                    "or add --yes to make a new one, which changes every daily"
                )
            startup.make_secret(given, data_folder.DAILY_SECRET)
        source = DailySource(flags)
        if source.settings.redis_url and not source.redis:
            raise CannotRun("Redis is not answering, and it holds what there is to drop: try again when it is back")
        try:
            return _drop_contradicted(source.redis, source.live, yes) if source.redis else ""
        except RedisError as error:
            raise CannotRun(server.explain(error)) from None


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

"""What a command deals dailies from: this machine's secret and calendar, checked as the service checks them."""

import sys
from contextlib import suppress
from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

from redis import Redis, RedisError

from dealproof import deals
from dealproof.calendar.file import read_calendar
from dealproof.errors import BadInput
from dealproof.games.patience import Patience
from service import clock
from service.calendar import guard
from service.calendar.live import LiveCalendar
from service.cli import startup
from service.cli.flags import FolderFlags
from service.store.connection import connect

# The first zone on earth in which a day begins.
_EARLIEST_ZONE = "Etc/GMT-14"


class DailySource:
    """Making one changes nothing."""

    def __init__(self, flags: FolderFlags) -> None:
        settings = flags.settings()
        read_calendar(settings.calendar_path)  # A wrong file is named by its whole path.
        settings = replace(settings, daily_secret=startup.kept_secret(settings), redis_url=startup.redis_url(settings))
        last_zone = startup.last_timezone(settings)
        if last_zone and not flags.gives_timezone():
            settings = replace(settings, timezone=last_zone)
        self.settings, self.live = settings, LiveCalendar(settings)
        self.today = self.live.today()
        self.now = self.live.moment(None)
        self.has_redis_answered = False
        if settings.redis_url:
            with suppress(RedisError), self._connect() as client:
                self.live.sync(client, write=False)
                self.now, self.has_redis_answered = self.live.moment(client), True
        if not self.has_redis_answered:
            self.live.sync(None, write=False)
        # Earlier releases did not note their time zone in the data folder.
        is_unknown = not last_zone and not flags.gives_timezone() and settings.redis_url
        other_zone = _EARLIEST_ZONE if is_unknown else last_zone or settings.timezone
        self.last_begun = max(self.now.today, clock.today(ZoneInfo(other_zone)))
        if self.live.standing:
            self.last_begun = max(self.last_begun, guard.last_begun(self.live.standing.record, self.now))

    def _connect(self) -> Redis:
        return connect(self.settings.redis_url, timeout=2)

    def share(self) -> None:
        """Tell Redis of a change now, since this machine's service may be stopped while others run."""
        if self.settings.redis_url:
            with suppress(RedisError), self._connect() as client:
                if self.live.sync(client):
                    return
        self.live.sync(None)

    def check_secret(self) -> None:
        if not self.settings.daily_secret:
            raise BadInput(
                f"a daily needs the service's secret, and {self.settings.data_dir} has none: "
                "set DEALPROOF_DAILY_SECRET, run dealproof serve once, or ask a service with --url"
            )

    def draw(self, game: Patience, day: date, difficulty: str | None = None) -> deals.Draw:
        """Raises DailyRefused if the service would. A day that has not begun follows this machine's calendar."""
        self.check_secret()
        if day <= self.last_begun or self.live.refusal():
            return deals.daily(game, day, self.live.recipe(game, day, difficulty))
        return deals.daily(game, day, self.live.calendar.recipe(self.settings.daily_secret, game, day, difficulty))

    def warn_if_out_of_date(self) -> None:
        if problem := self.live.problem():
            print(f"dealproof: warning: {problem}", file=sys.stderr)

"""The dailies as a command sees them, checked as the service checks them."""

from contextlib import suppress
from datetime import date
from zoneinfo import ZoneInfo

from redis import RedisError

from dealproof import deals
from dealproof.calendar.file import read_calendar
from dealproof.commands.display import warn
from dealproof.games.answers import Deal
from dealproof.games.fields import StockRule
from dealproof.games.patience import Patience
from service import clock
from service.calendar import pins
from service.calendar.live import DailyRefused, LiveCalendar
from service.calendar.pins import Daily
from service.cli.site import check_secret
from service.data_folder import Site
from service.settings import Settings
from service.store.connection import connect


class DailySource:
    """It follows the pins, but makes none: only the service hands a daily out."""

    def __init__(self, settings: Settings, site: Site) -> None:
        self.settings, self.site = settings, site
        read_calendar(settings.calendar_path)  # A wrong file is named by its whole path.
        self.live = LiveCalendar(settings)
        self.today = self.live.today()
        self.last_begun = max(self.today, clock.today(ZoneInfo(site.timezone or settings.timezone)))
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

    def draw(self, game: Patience, day: date, difficulty: str | None = None) -> deals.Draw:
        """By this machine's files. Raises DailyRefused if they cannot be trusted for that day."""
        check_secret(self.settings)
        if not (recipe := self.live.standing.recipe(Daily(game, day, difficulty))):
            raise DailyRefused(self.live.problem())
        return deals.daily(game, day, recipe)

    def deal(self, game: Patience, day: date, rule: StockRule | None, difficulty: str | None = None) -> Deal:
        """What the service deals, or will."""
        daily = Daily(game, day, difficulty)
        if self.live.problem() and (handout := self.live.handed_out.get(daily)):
            return handout.pin.deal(daily, rule)
        with suppress(RedisError):
            if self.redis and self.live.problem() and (pin := pins.find(self.redis, [daily])[0]):
                return pin.deal(daily, rule)
        return self.draw(*daily).deal(rule)

    def warn_of_problem(self) -> None:
        if problem := self.live.problem():
            warn(problem)

"""What a command deals dailies from: the secret and the calendar, checked against the service's Redis if it answers."""

import sys
from dataclasses import replace
from datetime import date

from service import clock
from service.calendar.file import parse_calendar, read_text
from service.cli.daily_secret import kept_secret, read_identity
from service.errors import CannotRun
from service.games.errors import BadInput
from service.games.game import AnyGame, Rule
from service.settings import Settings
from service.store import agreement
from service.store.entries import DealEntry, daily_entry


class DailySource:
    """Refuses to be made if it would deal a day that has begun otherwise than the service does."""

    def __init__(self, settings: Settings) -> None:
        held = read_identity(settings)
        self.settings = settings = replace(settings, daily_secret=kept_secret(settings))
        text, modified = read_text(settings.calendar_path)
        self.calendar = parse_calendar(text, str(settings.calendar_path))
        self.today = self.last_begun = clock.today(settings.zone)
        self.disagreement = None
        if held:
            self.last_begun = max(self.today, agreement.last_day_begun(held, self.today))
            self._check_secret()
            self.disagreement = agreement.compare(held, settings, self.calendar, modified).disagreement
            if self.disagreement and self.disagreement.first_day <= self.last_begun:
                raise CannotRun(self.disagreement.reason)

    def _check_secret(self) -> None:
        if not self.settings.daily_secret:
            raise BadInput(
                f"a daily needs the service's secret, and {self.settings.data_dir} has none: "
                "set DEALPROOF_DAILY_SECRET, run dealproof serve once, or ask a service with --url"
            )

    def warn_if_out_of_date(self) -> None:
        if self.disagreement:
            print(f"dealproof: warning: {self.disagreement.reason}", file=sys.stderr)

    def entry(self, game: AnyGame, day: date, rule: Rule, difficulty: str | None = None) -> DealEntry:
        self._check_secret()
        return daily_entry(game, day, rule, self.calendar.recipe(self.settings.daily_secret, game, day, difficulty))

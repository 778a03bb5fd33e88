"""One machine's first secret and calendar, as it reads them."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache

from msgspec.structs import replace

from dealproof.calendar.file import parse_calendar, read_text
from dealproof.calendar.model import Calendar
from dealproof.errors import BadInput
from dealproof.games.catalogue import GAMES
from service.settings import Settings
from service.store.keys import fingerprint, seed_fingerprint

REPLACED = "# The secret from {day} was {secret} until it was replaced."
"""This comment tells a calendar that replaced a secret from an older copy that never had it."""


@dataclass(frozen=True, eq=False, repr=False)
class Files:
    secret: str
    calendar: Calendar
    replaced: tuple[str, ...] = ()
    """The secrets that the calendar's comments say it once had."""
    fault: str | None = None
    """Why the calendar cannot be read. It is then empty."""

    @cached_property
    def fingerprinted(self) -> Calendar:
        """The calendar as Redis may hold it, with fingerprints for its secrets and its seeds."""

        def hidden(day: date, game: str, choice: str | int) -> str | int:
            secret = self.calendar.recipe(self.secret, GAMES[game], day).secret
            return seed_fingerprint(secret, choice) if isinstance(choice, int) else choice

        secrets = {day: fingerprint(each) for day, each in self.calendar.secrets.items()}
        days = {day: {game: hidden(day, game, each[game]) for game in each} for day, each in self.calendar.days.items()}
        return replace(self.calendar, secrets=secrets, days=days)


def read_files(settings: Settings) -> Files:
    """The same object for as long as the text is the same, so that what is worked out from it can be cached."""
    path, secret = settings.calendar_path, settings.daily_secret
    try:
        return _parse(read_text(path), path.name, secret)
    except BadInput as error:
        return Files(secret, Calendar(), fault=str(error))


@lru_cache(maxsize=2)
def _parse(text: str, name: str, secret: str) -> Files:
    replaced = re.findall(REPLACED.format(day=r"\S+", secret=r"(\S+)"), text)
    return Files(secret, parse_calendar(text, name), tuple(replaced))

"""One machine's first secret and calendar: reading them, and changing the calendar with its comments kept."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import tomlkit
from msgspec.structs import replace
from tomlkit.items import InlineTable

from dealproof.calendar.file import MAX_BYTES, parse_calendar, read_text
from dealproof.calendar.model import Calendar
from dealproof.errors import BadInput, CannotRun
from service.data_folder import write_private
from service.settings import Settings
from service.store.keys import fingerprint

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
        """The calendar as Redis may hold it, with fingerprints for its secrets."""
        return replace(self.calendar, secrets={day: fingerprint(each) for day, each in self.calendar.secrets.items()})

    @cached_property
    def secrets(self) -> dict[str, str]:
        """Every one that the files hold, by its fingerprint."""
        return {fingerprint(each): each for each in (self.secret, *self.calendar.secrets.values(), *self.replaced)}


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


_PREAMBLE = """\
# Dated changes to dealproof's plain daily. Back this file up with the daily secret, and keep it as private.
# Never change or remove an entry whose date has begun.
#
# [week]           from that date on: Neighbour Pile's bands from Monday to Sunday
# [week.<game>]    the same for another game
# [day.<game>]     for that date alone: its band
# [secret]         from that date on: the secret that draws the candidates
# [redeal.<game>]  for that date alone: how many times it was redealt
"""


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """So that two commands at once lose neither change. The lock is on the folder, because the file is replaced."""
    if sys.platform == "win32":
        raise CannotRun("change the calendar where the service runs, which on Windows is in WSL")
    import fcntl

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = os.open(path.resolve().parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def set_entry(path: Path, tables: Sequence[str], day: date, value: object) -> None:
    document = tomlkit.parse(read_text(path) or _PREAMBLE)
    table: Any = document
    for name in tables:
        if name not in table:
            # A table that was written in braces can hold only others like it.
            is_inline = isinstance(table, InlineTable)
            table[name] = tomlkit.inline_table() if is_inline else tomlkit.table(is_super_table=name != tables[-1])
        table = table[name]
    replaced = table.get(str(day))
    table[str(day)] = value
    text = tomlkit.dumps(document)
    if replaced and tables == ["secret"]:
        text = f"{text.rstrip()}\n{REPLACED.format(day=day, secret=replaced)} Keep this line.\n"
    # Nothing is written that a service would refuse.
    parse_calendar(text, path.name)
    if len(text.encode()) > MAX_BYTES:
        raise BadInput(f"{path.name} would be over the limit of {MAX_BYTES:,} bytes: remove comments or coming days")
    write_private(path.resolve(), text)

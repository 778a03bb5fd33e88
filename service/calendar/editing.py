"""Writing to the calendar's file, with its comments kept."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from dealproof.calendar.file import MAX_BYTES, parse_calendar, read_text
from dealproof.errors import BadInput, CannotRun
from service.calendar.files import REPLACED
from service.data_folder import write_private

_PREAMBLE = """\
# Dated changes to dealproof's plain daily. Back this file up with the daily secret, and keep it as private.
# Never change or remove an entry whose date has begun.
#
# [week]           from that date on: Neighbour Pile's bands from Monday to Sunday
# [week.<game>]    the same for another game
# [day.<game>]     for that date alone: its band, or its seed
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


def set_entries(path: Path, section: Sequence[str], days: Iterable[date], value: object) -> None:
    document = tomlkit.parse(read_text(path) or _PREAMBLE)
    entries: Any = document
    for name in section:
        if name not in entries:
            # A section that was written in braces can hold only others like it.
            is_inline = isinstance(entries, InlineTable)
            entries[name] = tomlkit.inline_table() if is_inline else tomlkit.table(is_super_table=name != section[-1])
        entries = entries[name]
    comments = ""
    for day in map(str, days):
        if day in entries and section == ["secret"]:
            comments += f"{REPLACED.format(day=day, secret=entries[day])} Keep this line.\n"
        entries[day] = value
    text = f"{tomlkit.dumps(document).rstrip()}\n{comments}"
    # Nothing is written that a service would refuse.
    parse_calendar(text, path.name)
    if len(text.encode()) > MAX_BYTES:
        raise BadInput(f"{path.name} would be over the limit of {MAX_BYTES:,} bytes: remove comments or coming days")
    write_private(path.resolve(), text)

"""Changing `calendar.toml`, with its comments kept."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import tomlkit

from service.calendar.file import parse_calendar, read_text
from service.errors import CannotRun
from service.private_files import write_private

_PREAMBLE = """\
# Dated changes to dealproof's plain daily. Back this file up with the daily secret, and keep it as private.
# Never change or remove an entry whose date has begun.
#
# [week]           from that date on: the bands from Monday to Sunday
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
    document = tomlkit.parse(read_text(path).text or _PREAMBLE)
    table: Any = document
    for name in tables:
        if name not in table:
            table[name] = tomlkit.table(is_super_table=name != tables[-1])
        table = table[name]
    table[day.isoformat()] = value
    text = tomlkit.dumps(document)
    parse_calendar(text, path.name)  # Nothing is written that a service would refuse.
    write_private(path.resolve(), text)

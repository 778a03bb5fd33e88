"""The dailies that this machine has handed out. It keeps to them, and pins again any that Redis is found to lack.

The data folder has a small file for each, so that they outlast a restart, and so that commands know of them.
"""

from contextlib import suppress
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

import msgspec
from redis import Redis

from service.calendar import pins
from service.calendar.files import Files
from service.calendar.identity import NEVER_ACCEPTED, Identity
from service.calendar.pins import Daily, Pin
from service.data_folder import HANDED_OUT

# About 4 MB. Past this, the oldest days are left to Redis alone.
REMEMBERED = 10_000
PINNED_AT_A_TIME = 50


class Handout(NamedTuple):
    pin: Pin
    is_pinned: bool
    """If it is not, another machine may be dealing the day otherwise, so no cache may rely on it."""
    accepted: int
    """The last `calendar accept` that it is known to have outlasted. A later one may drop its pin on purpose."""


class HandedOut(dict[Daily, Handout]):
    """The event loop adds to it while another thread checks it, so each walk over it is over a copy."""

    def __init__(self, data_dir: Path) -> None:
        self._folder, self._checked, paths = data_dir / HANDED_OUT, object(), []
        with suppress(OSError):
            paths = nlargest(REMEMBERED, self._folder.iterdir())  # Each name begins with its date.
        for path in paths:
            with suppress(OSError, ValueError, KeyError):  # A power cut or a full disk may leave a file empty.
                pin, accepted = msgspec.json.decode(path.read_bytes(), type=tuple[Pin, int])
                self[Daily.named(path.name)] = Handout(pin, False, accepted)
        self._unpinned = [(daily, handout.pin) for daily, handout in self.items()]

    def add(self, daily: Daily, handout: Handout) -> None:
        if daily not in self and len(self) >= REMEMBERED:
            self.forget(min(list(self), key=lambda each: each.day))
        self[daily] = handout
        with suppress(OSError):  # A full disk holds up no daily.
            self._folder.mkdir(mode=0o700, exist_ok=True)
            (self._folder / daily.field.name).write_bytes(msgspec.json.encode([handout.pin, handout.accepted]))

    def forget(self, daily: Daily) -> None:
        self.pop(daily, None)
        with suppress(OSError):
            (self._folder / daily.field.name).unlink()

    def check(self, client: Redis, held: Identity, has_other_secret: bool, write: bool) -> None:
        """Follow the pins that Redis has, and note those that it lacks. It asks only if something has changed."""
        if (version := (held, len(self))) == self._checked and not self._unpinned:
            return
        ours, unpinned = self.copy(), []
        for (daily, handout), pin in zip(ours.items(), pins.find(client, list(ours)), strict=True):
            if pin:
                self[daily] = Handout(pin, True, max(handout.accepted, held.accepted))
                if write and pin != handout.pin:
                    self.add(daily, self[daily])
            elif has_other_secret or held.accepted > max(handout.accepted, NEVER_ACCEPTED):
                self.pop(daily, None)
                if write:
                    self.forget(daily)
            else:
                self[daily] = handout._replace(is_pinned=False)
                unpinned.append((daily, handout.pin))
        self._checked, self._unpinned = version, unpinned

    def contradicted(self, files: Files) -> list[Daily]:
        """Of those that Redis is not known to have, which hold a calendar to their cards just as pins do."""
        return [daily for daily, pin in self._unpinned if pin.contradicts(files, daily)]

    def pin_lacking(self, client: Redis, accepted: int) -> None:
        """The latest days first. The next `check` finds what came of it."""
        for daily, pin in nlargest(PINNED_AT_A_TIME, self._unpinned, key=lambda each: each[0].day):
            pins.set_if_absent(client, daily, pin, accepted)

"""The dailies that this process has handed out. It keeps to them, and pins again any that Redis is found to lack."""

from datetime import date
from heapq import nlargest
from typing import NamedTuple

from redis import Redis

from service.calendar import pins
from service.calendar.files import Files
from service.calendar.identity import NEVER_ACCEPTED, Identity
from service.calendar.pins import Daily, Pin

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

    _checked: object = None
    _unpinned: tuple[tuple[Daily, Pin], ...] = ()

    def add(self, daily: Daily, handout: Handout) -> None:
        if len(self) >= REMEMBERED:
            self.pop(min(list(self), key=lambda each: each.day), None)
        self[daily] = handout

    def check(self, client: Redis, held: Identity, has_other_secret: bool) -> None:
        """Follow the pins that Redis has, and note those that it lacks. It asks only if something has changed."""
        if (version := (held, len(self))) == self._checked and not self._unpinned:
            return
        ours, unpinned = self.copy(), []
        for (daily, handout), pin in zip(ours.items(), pins.find(client, list(ours)), strict=True):
            if pin:
                self[daily] = Handout(pin, True, max(handout.accepted, held.accepted))
            elif has_other_secret or held.accepted > max(handout.accepted, NEVER_ACCEPTED):
                self.pop(daily, None)
            else:
                self[daily] = handout._replace(is_pinned=False)
                unpinned.append((daily, handout.pin))
        self._checked, self._unpinned = version, tuple(unpinned)

    def first_contradicted(self, files: Files) -> date:
        """Of those that Redis lacks, which hold a calendar to their cards just as pins do."""
        return min((daily.day for daily, pin in self._unpinned if pin.contradicts(files, daily)), default=date.max)

    def pin_lacking(self, client: Redis, accepted: int) -> None:
        """The latest days first. The next `check` finds what came of it."""
        for daily, pin in nlargest(PINNED_AT_A_TIME, self._unpinned, key=lambda each: each[0].day):
            pins.set_if_absent(client, daily, pin, accepted)

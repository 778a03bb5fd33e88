"""Running machines tell each other their calendars, so that a difference shows before its day has come."""

import socket
import time
from contextlib import suppress
from datetime import date
from typing import Any

import msgspec
from redis import Redis, ResponseError

from dealproof.calendar.model import Calendar
from service.settings import Settings
from service.store import keys

EVERY_SECONDS = 4
# A worker speaks only between jobs. A machine that is silent for this long has stopped.
SILENCE_SECONDS = 30


def disagreeing(client: Redis, settings: Settings, calendar: Calendar, *, write: bool) -> dict[str, str]:
    """By each one's name, how it differs. Processes on one host that read one calendar file are one machine."""
    own_name, now, found = f"{socket.gethostname()}:{settings.calendar_path.resolve()}", time.time(), {}
    held: Any = client.hgetall(keys.MACHINES)
    pipe = client.pipeline(transaction=False)
    pipe.hset(keys.MACHINES, own_name, msgspec.json.encode([now, settings.timezone, calendar]))
    for name in held.keys() - {own_name.encode()}:
        heard_at, timezone, theirs = 0.0, "", calendar
        with suppress(ValueError):
            heard_at, timezone, theirs = msgspec.json.decode(held[name], type=tuple[float, str, Calendar])
        if heard_at < now - SILENCE_SECONDS:
            pipe.hdel(keys.MACHINES, name)
        elif (day := calendar.first_difference(theirs)) < date.max:
            found[name.decode()] = f"would deal other cards from {day}: give every machine the same calendar"
        elif timezone != settings.timezone:
            found[name.decode()] = f"turns the day in {timezone}: give every machine the same --timezone"
    if write:
        with suppress(ResponseError):
            pipe.execute()
    return found

"""Decides from what is stored what is left to do, and enqueues it. Every worker does this, and job ids keep out twins.

A rented Redis may charge by the command, so what has been found whole is noted, and not looked at again for an hour.
"""

from functools import cache
from typing import Any

from redis import Redis

from dealproof.games.patience import Patience
from service.calendar.live import LiveCalendar
from service.settings import Settings
from service.store import keys, prepared, queues
from service.store.batches import stored as batches
from service.store.prepared import BLOCK

EVERY_SECONDS = 8
# Bounds the cost of one look for gaps. A pool of ten million is swept in ten minutes.
NUMBERS_A_LOOK = 256 * BLOCK


class Progress:
    """What the planner has found whole. Redis forgets it after an hour, so that any new gap is found in the end."""

    def __init__(self, client: Redis) -> None:
        self.client = client
        self._held: Any = client.hgetall(keys.PROGRESS)

    def get(self, subject: str) -> str:
        return str(self._held.get(subject.encode(), b"").decode())

    def note(self, subject: str, how_far: str) -> None:
        pipe = self.client.pipeline()
        pipe.hset(keys.PROGRESS, subject, how_far)
        pipe.expire(keys.PROGRESS, 3600)
        pipe.execute()


@cache
def live_calendar(settings: Settings) -> LiveCalendar:
    """One for the process, so that a forked job has its worker's calendar."""
    return LiveCalendar(settings)


def plan(client: Redis, settings: Settings) -> None:
    """One round of planning."""
    live = live_calendar(settings)
    live.sync(client)
    progress = Progress(client)
    for game in settings.served_games.values():
        plan_dailies(progress, game, live)
        plan_practice(progress, game, settings)
    for batch in batches.unfinished(client):
        batch.enqueue_next_chunk()


def plan_dailies(progress: Progress, game: Patience, live: LiveCalendar) -> None:
    client, settings = progress.client, live.settings
    if live.refusal():
        return
    whole = f"{live.today()} {settings.days_ahead} {live.id}"
    if progress.get(game.name) == whole and prepared.is_todays_sound(client, game, settings, live.calendar):
        return
    if days := prepared.days_lacking(client, game, settings, live.calendar, settings.days_ahead):
        queues.enqueue(client, queues.PROVE_DAILIES, game.name, game.name, [day.isoformat() for day in days])
    else:
        progress.note(game.name, whole)


def plan_practice(progress: Progress, game: Patience, settings: Settings) -> None:
    """Enqueue a block for each worker, from the first gap. Players start at 1, so the lowest numbers go first."""
    client, ahead = progress.client, settings.practice_ahead
    names = {band: f"{game.name}-{band or 'any'}" for band in (None, *game.difficulties)}
    whole = {band: int(progress.get(name) or 0) for band, name in names.items()}
    for band in sorted(whole, key=whole.__getitem__):
        if numbers := prepared.practice_numbers(ahead, band)[whole[band] :][:NUMBERS_A_LOOK]:
            gap = prepared.first_lacking(client, game, band, numbers)
            progress.note(names[band], str(gap - 1))
            if gap in numbers:
                for block in range(gap // BLOCK, numbers[-1] // BLOCK + 1)[: max(1, settings.workers)]:
                    subject = f"{names[band]}-{block}"
                    queues.enqueue(client, queues.PROVE_PRACTICE, subject, game.name, block, ahead, band)
                return

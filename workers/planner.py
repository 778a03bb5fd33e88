"""Decides from what is stored what is left to do. Any worker can do it.

A rented Redis may charge by the command, so what has been found whole is noted, and not looked at again for an hour.
"""

from functools import cache

from redis import Redis

from dealproof.games.patience import Patience
from service.calendar.live import LiveCalendar
from service.calendar.stored import LaterRelease
from service.settings import Settings
from service.store import queues
from service.store.batches import stored as batches
from service.store.cache import prepared
from service.store.cache.prepared import Progress, Series

EVERY_SECONDS = 8
LEASE_SECONDS = 20
DAYS_A_JOB = 8
# Bounds the cost of one look for gaps. A pool of ten million is swept in ten minutes.
BLOCKS_A_LOOK = 256


@cache
def live_calendar(settings: Settings) -> LiveCalendar:
    """One for the process, so that a forked job has its worker's calendar."""
    return LiveCalendar(settings)


def plan(client: Redis, settings: Settings) -> None:
    """One round of planning, unless another worker has just done it. Raises LaterRelease if one has taken Redis."""
    live = live_calendar(settings)
    live.sync(client)
    if isinstance(live.fault, LaterRelease):
        raise live.fault
    if queues.take_lease(client, "planner", EVERY_SECONDS * 0.9):
        progress = Progress(client)
        for game in settings.served_games.values():
            plan_dailies(progress, game, live)
            plan_practice(progress, game, settings.practice_ahead)
        for batch in batches.unfinished(client):
            batch.enqueue_next_chunk()


def dailies_lease(game: Patience) -> str:
    return f"{game.name}:dailies"


def practice_lease(series: Series, block: int) -> str:
    return f"{series.name}:practice:{block}"


def plan_dailies(progress: Progress, game: Patience, live: LiveCalendar) -> None:
    client, settings = progress.client, live.settings
    if live.refusal() or not live.standing:
        return
    subject, whole = (
        f"{game.name}:dailies",
        f"{live.today()} {settings.days_ahead} {live.standing.ours.fingerprinted.digest}",
    )
    if progress.get(subject) == whole and prepared.is_todays_sound(client, game, settings, live.calendar):
        return
    days = prepared.days_lacking(client, game, settings, live.calendar, settings.days_ahead)[:DAYS_A_JOB]
    if not days:
        progress.note(subject, whole)
    elif not queues.is_waiting(client, queues.PROVE_DAILIES, game.name) and queues.take_lease(
        client, dailies_lease(game), LEASE_SECONDS
    ):
        queues.enqueue(client, queues.PROVE_DAILIES, game.name, [day.isoformat() for day in days])


def plan_practice(progress: Progress, game: Patience, practice_ahead: int) -> None:
    """Enqueue the next block with a gap. Its job enqueues the one after, so idle workers join in at once."""
    client, left = progress.client, {}
    for series in prepared.every_series(game, practice_ahead):
        if blocks := series.blocks[int(progress.get(series.subject) or 0) :]:
            left[series] = blocks[:BLOCKS_A_LOOK]
    if not left or queues.is_waiting(client, queues.PROVE_PRACTICE, game.name):
        return
    # Players start at 1, so the series that has come least far goes first.
    for series in sorted(left, key=lambda series: left[series].start):
        whole_until, leased = left[series].stop, None
        for block, _ in prepared.blocks_lacking(client, series, left[series]):
            whole_until = min(whole_until, block)
            if queues.take_lease(client, practice_lease(series, block), LEASE_SECONDS):
                leased = block
                break
        if whole_until != left[series].start:
            progress.note(series.subject, str(whole_until))
        if leased is not None:
            queues.enqueue(client, queues.PROVE_PRACTICE, game.name, leased, practice_ahead, series.difficulty)
            return

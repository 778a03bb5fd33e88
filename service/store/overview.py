"""How the store stands: what `/readyz`, `/metrics` and `dealproof status` report."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from redis import Redis, ResponseError
from rq import worker_registration
from rq.utils import now, utcparse

from dealproof.calendar.model import Calendar
from dealproof.games.answers import Proof
from service.settings import Settings
from service.store import keys, prepared, queues, server
from service.store.server import Server

# Workers beat at least every eight seconds. RQ goes on listing a dead one for over a minute.
SILENCE_SECONDS = 25
NO_WORKER = "no worker is running, so batches wait and no deals are proved ahead: start dealproof worker"


class WorkerState(NamedTuple):
    host: str
    pid: int
    state: str
    jobs_done: int


class Overview(NamedTuple):
    server: Server
    days_ready: dict[str, int]
    queue_depths: dict[str, int]
    workers: list[WorkerState]
    unfinished_batches: int
    proofs: dict[tuple[str, str], int]
    """Proofs that workers have made, by game and verdict."""
    fault: str | None
    """Why this Redis, though it can be read, is not fit for use. It completes "Redis is …"."""

    @property
    def warning(self) -> str | None:
        return "; ".join(filter(None, [None if self.workers else NO_WORKER, self.server.warning])) or None


def count_proofs(client: Redis, game: str, proofs: Iterable[Proof]) -> None:
    pipe = client.pipeline(transaction=False)
    for verdict, count in Counter(proof.verdict for proof in proofs).items():
        pipe.hincrby(keys.PROOF_COUNTS, f"{game} {verdict}", count)
    pipe.execute()


def live_workers(client: Redis) -> list[WorkerState]:
    """In two round trips. RQ's `Worker.all` makes two for each worker."""
    pipe = client.pipeline(transaction=False)
    for key in worker_registration.get_keys(queues.queue(client, queues.WORK)):
        pipe.hmget(key, ["hostname", "pid", "state", "successful_job_count", "last_heartbeat"])
    return sorted(
        WorkerState((host or b"").decode(), int(pid), (state or b"?").decode(), int(jobs_done or 0))
        for host, pid, state, jobs_done, heartbeat in pipe.execute()
        if pid and heartbeat and (now() - utcparse(heartbeat.decode())).total_seconds() < SILENCE_SECONDS
    )


def _fault(client: Redis) -> str | None:
    try:
        server.try_write(client)
    except ResponseError as error:
        return server.name_fault(error)
    return None


def survey(client: Redis, settings: Settings, calendar: Calendar) -> Overview:
    """Only reads. Raises UnsupportedRedis."""
    about = server.describe(client)
    pipe = client.pipeline(transaction=False)
    pipe.hgetall(keys.PROOF_COUNTS)
    pipe.scard(keys.UNFINISHED)
    for name in queues.BY_PRIORITY:
        pipe.llen(queues.queue(client, name).key)
    counts, unfinished, *depths = pipe.execute()
    return Overview(
        about,
        {name: prepared.days_ready(client, game, settings, calendar) for name, game in settings.served_games.items()},
        dict(zip(queues.BY_PRIORITY, depths, strict=True)),
        live_workers(client),
        unfinished,
        {tuple(label.decode().split()): int(count) for label, count in counts.items()},
        _fault(client),
    )

"""How the store stands: what `/readyz`, `/metrics` and `dealproof status` report."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from redis import Redis
from rq import Worker
from rq.serializers import JSONSerializer

from service.calendar.model import Calendar
from service.clock import now
from service.games.catalogue import GAMES
from service.games.game import Verdict
from service.settings import Settings
from service.store import identity, keys, prepared, queues

# Workers beat at least every five seconds. RQ goes on listing a dead one for over a minute.
SILENCE_SECONDS = 20


class WorkerState(NamedTuple):
    host: str
    pid: int
    state: str
    jobs_done: int


class Overview(NamedTuple):
    used_memory: int
    memory_limit: int
    days_ready: dict[str, int]
    queue_depths: dict[str, int]
    workers: list[WorkerState]
    unfinished_batches: int
    proofs: dict[tuple[str, str], int]
    """Proofs that workers have made, by game and verdict."""

    def is_out_of_memory(self) -> bool:
        return 0 < self.memory_limit <= self.used_memory


def count_proofs(client: Redis, game: str, verdicts: Mapping[Verdict, int]) -> None:
    pipe = client.pipeline(transaction=False)
    for verdict, count in verdicts.items():
        if count:
            pipe.hincrby(keys.PROOF_COUNTS, f"{game} {verdict}", count)
    pipe.execute()


def live_workers(client: Redis) -> list[WorkerState]:
    found: list[Any] = Worker.all(queue=queues.queue(client, queues.WORK), serializer=JSONSerializer)
    return sorted(
        WorkerState(worker.hostname, worker.pid, worker.get_state(), worker.successful_job_count)
        for worker in found
        if worker.pid and worker.last_heartbeat
        if (now() - worker.last_heartbeat).total_seconds() < SILENCE_SECONDS
    )


def survey(client: Redis, settings: Settings, calendar: Calendar) -> Overview:
    """Only reads. Raises ForeignStore if Redis was filled with another secret."""
    identity.check(client, settings.daily_secret)
    memory: Any = client.info("memory")
    counts: Any = client.hgetall(keys.PROOF_COUNTS)
    unfinished: Any = client.scard(keys.UNFINISHED)
    return Overview(
        memory["used_memory"] - memory.get("mem_not_counted_for_evict", 0),
        memory.get("maxmemory", 0),
        {name: prepared.days_ready(client, game, settings, calendar) for name, game in GAMES.items()},
        {name: queues.queue(client, name).count for name in queues.BY_PRIORITY},
        live_workers(client),
        unfinished,
        {tuple(label.decode().split()): int(count) for label, count in counts.items()},
    )

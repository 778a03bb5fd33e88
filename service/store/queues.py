"""RQ's queues and jobs, and the expiring locks that keep two workers from planning the same job.

Job names sit in Redis, so they are a stored format: the functions may not move.
"""

from typing import NamedTuple
from uuid import uuid4

from redis import Redis
from rq import Queue
from rq.serializers import JSONSerializer

from service.store import keys

DAILY = "dealproof-daily"
WORK = "dealproof-work"
BY_PRIORITY = (DAILY, WORK)

JOB_SECONDS = 300


class JobType(NamedTuple):
    queue: str
    function: str


PROVE_DAILIES = JobType(DAILY, "workers.jobs.prove_dailies")
PROVE_PRACTICE = JobType(WORK, "workers.jobs.prove_practice")
# Workers of earlier releases know `prove_chunk` only by this name.
PROVE_CHUNK = JobType(WORK, "workers.jobs.take_turn")


def queue(client: Redis, name: str) -> Queue:
    return Queue(name, connection=client, serializer=JSONSerializer)


def _prefix(job: JobType, subject: str) -> str:
    return f"{job.function.rpartition('.')[2]}-{subject}-"


def is_waiting(client: Redis, job: JobType, subject: str) -> bool:
    """Whether such a job for this game or batch is waiting. Reading the whole queue is cheap: it has one for each."""
    return any(name.startswith(_prefix(job, subject)) for name in queue(client, job.queue).get_job_ids())


def enqueue(client: Redis, job: JobType, subject: str, *more: object) -> None:
    """Jobs are never retried by RQ: the planner sees from what is stored that work is left, and asks again."""
    queue(client, job.queue).enqueue_call(
        job.function,
        args=(subject, *more),
        job_id=_prefix(job, subject) + uuid4().hex[:12],
        timeout=JOB_SECONDS,
        result_ttl=0,
        failure_ttl=3600,
    )


def take_lease(client: Redis, work: str, seconds: float) -> bool:
    return bool(client.set(keys.lease(work), 1, nx=True, px=int(seconds * 1000)))


def hold_lease(client: Redis, work: str, seconds: float) -> None:
    client.set(keys.lease(work), 1, px=int(seconds * 1000))


def release_lease(client: Redis, work: str) -> None:
    client.delete(keys.lease(work))

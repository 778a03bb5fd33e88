"""RQ's queues and jobs. A queued job names its function, so those names are a stored format."""

from contextlib import suppress

from redis import Redis
from rq import Queue
from rq.exceptions import DuplicateJobError
from rq.serializers import JSONSerializer

DAILY = "dealproof-daily"
WORK = "dealproof-work"
BY_PRIORITY = (DAILY, WORK)

JOB_SECONDS = 300
# While a job waits, runs or has failed, its id keeps out a second like it. It is forgotten after this long in any of
# those states, so that a job that died with its worker is soon enqueued again.
UNIQUE_SECONDS = 15

PROVE_DAILIES = "workers.jobs.prove_dailies"
PROVE_PRACTICE = "workers.jobs.prove_practice"
PROVE_CHUNK = "workers.jobs.prove_chunk"


def queue(client: Redis, name: str) -> Queue:
    return Queue(name, connection=client, serializer=JSONSerializer)


def enqueue(client: Redis, function: str, subject: str, *args: object) -> None:
    """Unless this subject has such a job. RQ retries nothing: the planner sees that work is left, and asks again."""
    with suppress(DuplicateJobError):
        queue(client, DAILY if function == PROVE_DAILIES else WORK).enqueue_call(
            function,
            args,
            job_id=f"{function.rpartition('.')[2]}-{subject}",
            unique=True,
            timeout=JOB_SECONDS,
            ttl=UNIQUE_SECONDS,
            failure_ttl=UNIQUE_SECONDS,
            result_ttl=0,
        )

"""An RQ worker that also plans, waits for Redis, and leaves no child behind."""

import gc
import math
import os
import time

from redis import Redis, RedisError
from rq import Queue, Worker, worker_registration
from rq.job import Job
from rq.serializers import JSONSerializer

from dealproof.games.solvers import warm_games
from service.logs import log
from service.processes import BACKGROUND_NICENESS, die_with
from service.settings import Settings
from service.store import queues, server
from service.store.batches.stored import drop_expired
from service.store.connection import connect
from workers import jobs, planner


class ProvingWorker(Worker):
    """It plans between jobs rather than in a thread, because it forks for every job."""

    max_connection_wait_time = 2.0

    def __init__(self, client: Redis, settings: Settings) -> None:
        super().__init__(
            [queues.queue(client, name) for name in queues.BY_PRIORITY],
            connection=client,
            serializer=JSONSerializer,
            job_monitoring_interval=5,
            worker_ttl=30,
        )
        self.settings = settings
        self.own_pid = os.getpid()
        self.planned_at = -math.inf

    @property
    def dequeue_timeout(self) -> int:
        return planner.EVERY_SECONDS

    @property
    def should_run_maintenance_tasks(self) -> bool:
        return time.monotonic() - self.planned_at >= planner.EVERY_SECONDS

    def run_maintenance_tasks(self) -> None:
        self.planned_at = time.monotonic()
        if not self.connection.hexists(self.key, "birth"):
            self._register_again()
        planner.plan(self.connection, self.settings)
        if super().should_run_maintenance_tasks:
            drop_expired(self.connection)
            super().run_maintenance_tasks()  # type: ignore[no-untyped-call]

    def _register_again(self) -> None:
        """Redis was emptied, or was away for longer than it remembers a worker."""
        with self.connection.pipeline() as pipe:
            pipe.hset(self.key, mapping={**self.serialize(), "state": "idle"})
            worker_registration.register(self, pipe)
            pipe.execute()

    def _set_ip_address(self, connection: Redis) -> None:
        """Nothing shows it, and asking takes CLIENT commands, which the Redis user need not be allowed."""
        self.ip_address = "unknown"

    def subscribe(self) -> None:
        """Do not listen for RQ's remote commands: the listening thread is unsafe to fork, and delays a stop."""

    def main_work_horse(self, job: Job, queue: Queue) -> None:
        die_with(self.own_pid)
        # The child lives for one chunk, and collecting would copy its parent's pages for nothing.
        gc.disable()
        super().main_work_horse(job, queue)

    def prepare_job_execution(self, job: Job, remove_from_intermediate_queue: bool = False) -> None:
        """RQ makes a started job permanent, and if this worker were killed, its id would keep the work from others."""
        super().prepare_job_execution(job, remove_from_intermediate_queue)
        self.connection.expire(job.key, queues.UNIQUE_SECONDS)
        if job.func_name == "workers.jobs.take_turn":  # This name is in jobs that are stored in older queues.
            job.func_name = queues.PROVE_CHUNK


def _wait_for_redis(client: Redis) -> None:
    """Until it takes writes. Raises UnsupportedRedis."""
    logged_fault = ""
    while True:
        try:
            server.describe(client)
            server.try_write(client)
            return
        except RedisError as error:
            if (fault := server.name_fault(error)) != logged_fault:
                log.warning("worker waits for Redis", cause=server.explain(error))
            logged_fault = fault
            time.sleep(1)


def run(settings: Settings) -> None:
    """Work until SIGTERM, or until RQ gives up on Redis; the supervisor then starts another worker.

    The jobs read the same settings from the environment.
    """
    assert jobs  # Imported before the fork, like the kernels, so that no child pays for it.
    os.nice(BACKGROUND_NICENESS)
    warm_games()
    gc.freeze()
    client = connect(settings.redis_url)
    _wait_for_redis(client)
    try:
        worker = ProvingWorker(client, settings)
        log.info("worker ready")
        worker.work(logging_level="WARNING")
    except RedisError as error:
        log.warning("worker lost Redis", cause=server.explain(error))

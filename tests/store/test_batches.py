from collections import Counter

import pytest
from rq import Queue

from service.games.rows import CHUNK_ROWS, Rows
from service.settings import Settings
from service.store import batches, keys, leases, queues
from service.store.batch_plan import pack_rows
from service.store.batch_scripts import MAX_ATTEMPTS
from service.store.batch_shapes import BatchRequest, Range
from workers import planner
from workers.worker import ProvingWorker

RESULT = pack_rows(Rows(b"rows\n", Counter(clearable=3, unclearable=1)))


@pytest.fixture
def batch(redis):
    """Two chunks."""
    return batches.StoredBatch(
        redis, batches.create(redis, BatchRequest("neighbour-pile", "seeds", Range(0, CHUNK_ROWS + 1))).id
    )


def lapse(batch, chunk):
    batch.client.zadd(batch.keys.leases, {chunk: 0})


def test_a_leased_chunk_goes_to_nobody_else_until_its_lease_lapses(batch):
    assert [batch.claim("a"), batch.claim("b"), batch.claim("c")] == [0, 1, None]
    lapse(batch, 0)
    assert batch.claim("c") == 0


def test_a_chunk_done_twice_counts_once(batch):
    batch.claim("a")
    lapse(batch, 0)
    batch.claim("b")
    assert [batch.commit(0, RESULT), batch.commit(0, RESULT), batch.renew(0)] == [True, False, False]
    assert (batch.describe().status, batch.describe().done, batch.describe().clearable) == ("running", 4, 3)
    batch.commit(batch.claim("a"), RESULT)
    assert batch.describe().status == "finished" and not batches.unfinished(batch.client)


def test_a_chunk_whose_workers_keep_dying_fails_the_batch(batch):
    for _ in range(MAX_ATTEMPTS):
        assert batch.claim("a") == 0
        lapse(batch, 0)
    assert batch.claim("a") is None
    assert (batch.describe().status, batch.describe().error) == (
        "failed",
        "chunk 0 failed 8 times: its worker died or lost Redis",
    )


def test_a_late_result_does_not_bring_back_a_batch_that_redis_lost(batch):
    batch.claim("a")
    batch.client.flushall()
    batch.release("a", "cause")
    assert not batch.commit(0, RESULT) and batch.client.keys() == []


def test_an_expired_batch_leaves_the_list(batch):
    batch.cancel()
    batch.client.delete(*batch.keys)
    assert batches.newest(batch.client, 0, 10) == ([], False)
    batches.drop_expired(batch.client)
    assert not batch.client.exists(keys.BATCHES)


def test_a_worker_takes_dailies_before_a_batch_that_was_queued_earlier(batch):
    settings = Settings(daily_secret="secret")
    planner.plan(batch.client, settings)
    job, _ = Queue.dequeue_any(ProvingWorker(batch.client, settings).queues, None, batch.client, serializer="json")
    assert job.func_name == queues.PROVE_DAILIES.function


def test_planning_again_adds_no_job_and_a_lost_job_is_queued_again(batch):
    redis, settings = batch.client, Settings(daily_secret="secret")

    def plan():
        leases.release(redis, "planner")
        planner.plan(redis, settings)
        return [job.func_name for name in queues.BY_PRIORITY for job in queues.queue(redis, name).jobs]

    first = plan()
    assert first == [f"workers.jobs.{name}" for name in ["prove_dailies"] * 2 + ["take_turn"] + ["prove_practice"] * 2]
    assert plan() == first
    queues.queue(redis, queues.WORK).pop_job_id()
    assert sorted(plan()) == sorted(first)

import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from redis import Redis, RedisError
from rq import Queue

from dealproof.bulk.rows import CHUNK_ROWS, Rows
from service.settings import Settings
from service.store import keys, queues
from service.store.batches import stored as batches
from service.store.batches.creation import CREATE_SECONDS, NewBatch, creation_deadline
from service.store.batches.plan import pack_rows
from service.store.batches.scripts import MAX_ATTEMPTS, MAX_UNFINISHED
from service.store.batches.shapes import BatchRequest, Range
from service.store.connection import connect
from workers import planner
from workers.worker import ProvingWorker

RESULT = pack_rows(Rows(b"rows\n", Counter(clearable=3, unclearable=1)))


def seeds(count):
    return BatchRequest("neighbour-pile", "seeds", Range(0, count))


def create(client, request, key=None):
    return NewBatch(request, key).store(client, creation_deadline(client))


@pytest.fixture
def batch(redis):
    """Two chunks."""
    return batches.StoredBatch(redis, create(redis, seeds(CHUNK_ROWS + 1)).id)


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
        queues.release_lease(redis, "planner")
        planner.plan(redis, settings)
        return [job.func_name for name in queues.BY_PRIORITY for job in queues.queue(redis, name).jobs]

    first = plan()
    assert first == [f"workers.jobs.{name}" for name in ["prove_dailies"] * 2 + ["take_turn"] + ["prove_practice"] * 2]
    assert plan() == first
    queues.queue(redis, queues.WORK).pop_job_id()
    assert sorted(plan()) == sorted(first)


@pytest.fixture
def limited(redis):
    """A Redis with 32 MB, which holds one batch of 120,000 seeds and not two."""
    redis.config_set("maxmemory", 32 * 2**20)
    yield redis
    redis.config_set("maxmemory", 0)


def test_batches_made_at_once_cannot_share_the_same_free_memory(limited):
    def attempt(_):
        with suppress(batches.WouldNotFit):
            return create(limited, seeds(120_000))

    with ThreadPoolExecutor(8) as threads:
        assert len(list(filter(None, threads.map(attempt, range(8))))) == len(batches.every(limited)) == 1


def test_making_a_batch_takes_as_many_commands_however_many_are_open(limited, redis_server):
    class Counting(Redis):
        sent = 0

        def execute_command(self, *args, **options):
            self.sent += 1
            return super().execute_command(*args, **options)

    client, counts = Counting.from_url(redis_server.url, protocol=2), []
    for _ in range(MAX_UNFINISHED):
        client.sent = 0
        create(client, seeds(1))
        counts.append(client.sent)
    assert len(set(counts[1:])) == 1


def test_a_key_gives_its_batch_even_when_no_new_one_is_taken(limited):
    first = create(limited, seeds(120_000), "key")
    limited.config_set("maxmemory", 1)
    assert create(limited, seeds(120_000), "key") == first


def test_a_key_is_free_again_once_its_batch_has_gone(redis):
    batches.StoredBatch(redis, create(redis, seeds(1), "key").id).forget()
    assert create(redis, seeds(2), "key").total == 2


def test_a_batch_that_reaches_redis_after_its_deadline_is_not_stored(redis):
    with pytest.raises(RedisError, match="too late"):
        NewBatch(seeds(1)).store(redis, creation_deadline(redis) - CREATE_SECONDS - 1)
    assert redis.keys() == []


def test_attempts_that_time_out_while_redis_is_frozen_make_one_batch(redis, redis_server):
    client = connect(redis_server.url, timeout=0.1)
    first, deadline = create(client, seeds(1)), creation_deadline(client)
    redis_server.process.send_signal(signal.SIGSTOP)
    threading.Timer(0.6, redis_server.process.send_signal, [signal.SIGCONT]).start()
    second = NewBatch(seeds(2)).store(client, deadline)
    assert [batch.id for batch in batches.every(redis)] == [first.id, second.id]


def test_a_user_without_info_makes_batches_without_the_estimate(limited, redis_server):
    limited.execute_command("ACL", "SETUSER", "app", "on", ">word", "~*", "+@all", "-@dangerous")
    client = connect(redis_server.url.replace("//", "//app:word@"))
    assert create(client, seeds(10_000_000)).status == "queued"
    assert len(queues.queue(limited, queues.WORK)) == 1
    limited.config_set("maxmemory", 1)
    with pytest.raises(RedisError, match="maxmemory"):
        create(client, seeds(1))
    assert len(batches.every(limited)) == 1

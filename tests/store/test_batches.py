import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product

import msgspec
import pytest
from redis import Redis, RedisError
from rq import Queue

from dealproof.cards import DECK
from dealproof.errors import BadInput
from service.settings import Settings
from service.store import keys, queues
from service.store.batches import creation
from service.store.batches import stored as batches
from service.store.batches.request import BatchRequest, Range
from service.store.batches.scripts import MAX_ATTEMPTS, MAX_UNFINISHED
from service.store.connection import connect
from tests.own_layouts import own_deals, own_table
from workers import jobs, planner
from workers.worker import ProvingWorker

ROWS = list(map(msgspec.defstruct("Row", ["verdict"]), ["clearable"] * 3 + ["unclearable"]))


def seeds(count):
    return BatchRequest("neighbour-pile", "seeds", Range(0, count))


def decoded(fields, **style):
    return msgspec.json.decode(json.dumps({"game": "neighbour-pile", **fields}, **style), type=BatchRequest)


def create(client, request, key=None, held_up=0, chunk_size=4096):
    return creation.NewBatch(request, chunk_size).store(client, client.time()[0] - held_up, key)


def state(batch):
    return batch.read()[1]


def finish(batch):
    while not state(batch).ended_at:
        jobs.prove_next_chunk(batch)


@pytest.fixture
def batch(redis):
    """Two chunks."""
    return batches.StoredBatch(redis, create(redis, seeds(5), chunk_size=4).id)


def lapse(batch, chunk):
    batch.client.zadd(batch.keys.leases, {chunk: 0})


def test_a_leased_chunk_goes_to_nobody_else_until_its_lease_lapses(batch):
    assert [batch.claim(), batch.claim(), batch.claim()] == [0, 1, None]
    lapse(batch, 0)
    assert batch.claim() == 0


@pytest.mark.parametrize("is_whole", [True, False])
def test_rows_proved_twice_count_once(batch, is_whole):
    batch.claim()
    lapse(batch, 0)
    batch.claim()
    assert [batch.commit(0, None, ROWS, is_whole) for _ in range(2)] == [True, False]
    assert (state(batch).status, state(batch).done, state(batch).clearable) == ("running", 4, 3)
    while (chunk := batch.claim()) is not None:
        batch.commit(chunk, batch.result(chunk), ROWS, is_whole=True)
    assert state(batch).status == "finished" and not batches.unfinished(batch.client)


@pytest.mark.parametrize(("game", "kind"), [("neighbour-pile", "seeds"), ("accordion", "practice"), ("golf", "pysol")])
def test_a_chunk_that_takes_more_turns_than_it_has_attempts_gives_the_same_rows(redis, monkeypatch, game, kind):
    request = BatchRequest(game, kind, Range(1, MAX_ATTEMPTS + 2))
    at_once, in_turns = (batches.StoredBatch(redis, create(redis, request).id) for _ in range(2))
    finish(at_once)
    monkeypatch.setattr(jobs, "TURN_SECONDS", -1)
    for turn in range(request.range.count):
        assert state(in_turns).done == turn * state(in_turns).total // request.range.count
        jobs.prove_next_chunk(in_turns)
    assert state(in_turns).status == "finished" and in_turns.result(0) == at_once.result(0)
    assert json.loads(in_turns.result(0).ndjson.splitlines()[-1])["item"] == request.range.count


def test_a_chunk_whose_workers_keep_dying_fails_the_batch(batch):
    for _ in range(MAX_ATTEMPTS):
        assert batch.claim() == 0
        lapse(batch, 0)
    assert batch.claim() is None
    assert (state(batch).status, state(batch).error) == (
        "failed",
        "chunk 0 failed 8 times: its worker died or lost Redis",
    )


def test_a_late_result_does_not_bring_back_a_batch_that_redis_lost(batch):
    batch.claim()
    batch.client.flushall()
    batch.end("failed", "cause")
    assert not batch.commit(0, None, ROWS, is_whole=True) and batch.client.keys() == []


def test_an_expired_batch_leaves_the_list(batch):
    batch.end("cancelled")
    batch.client.delete(*batch.keys)
    assert batches.newest(batch.client, 0, 10) == ([], False)
    batches.drop_expired(batch.client)
    assert not batch.client.exists(keys.BATCHES)


def test_a_worker_takes_dailies_before_a_batch_that_was_queued_earlier(batch):
    settings = Settings(daily_secret="secret", workers=1)
    planner.plan(batch.client, settings)
    job, _ = Queue.dequeue_any(ProvingWorker(batch.client, settings).queues, None, batch.client, serializer="json")
    assert job.func_name == queues.PROVE_DAILIES


def test_planning_again_adds_no_job_and_a_lost_job_is_queued_again(batch):
    redis, settings = batch.client, Settings(daily_secret="secret", workers=1)

    def plan():
        planner.plan(redis, settings)
        return [job.func_name for name in queues.BY_PRIORITY for job in queues.queue(redis, name).jobs]

    first = plan()
    assert first == [
        f"workers.jobs.{name}" for name in ["prove_dailies"] * 2 + ["prove_chunk"] + ["prove_practice"] * 2
    ]
    assert plan() == first
    lost = f"rq:job:{queues.queue(redis, queues.WORK).pop_job_id()}"
    assert 0 < redis.ttl(lost) <= queues.UNIQUE_SECONDS
    redis.pexpire(lost, 0)
    assert sorted(plan()) == sorted(first)


def test_a_job_that_has_started_keeps_out_its_twin_only_for_a_while(batch):
    worker = ProvingWorker(batch.client, Settings(daily_secret="secret"))
    job, _ = Queue.dequeue_any(worker.queues, None, batch.client, serializer="json")
    worker.prepare_job_execution(job)
    assert 0 < batch.client.ttl(job.key) <= queues.UNIQUE_SECONDS


@pytest.mark.parametrize(
    ("game", "what"),
    [
        *product(["neighbour-pile", "accordion", "tripeaks"], ["range", "scattered", "layouts"]),
        ("neighbour-pile", "difficulty"),
        ("tripeaks", "tables"),
    ],
)
def test_the_memory_estimate_is_above_what_a_batch_takes(redis, game, what):
    which = {
        "range": {"range": {"first": 0, "count": 512}},
        "scattered": {"items": list(range(0, 2**53, 2**45))},
        "layouts": {"kind": "layouts", "layouts": own_deals(256, game)},
        "tables": {"kind": "layouts", "layouts": [own_table(number, 64, 64) for number in range(100)]},
        "difficulty": {"kind": "practice", "range": {"first": 1, "count": 512}, "difficulty": "hard"},
    }[what]
    request = decoded({"game": game, "kind": "seeds", **which})
    finish(batch := batches.StoredBatch(redis, create(redis, request).id))
    taken = sum(redis.memory_usage(key, samples=0) for key in redis.scan_iter("dealproof:*"))
    assert taken < batch.read()[0].memory < 3 * taken


@pytest.fixture
def limited(redis):
    """A Redis with 32 MB, which holds one batch of 120,000 seeds and not two."""
    redis.config_set("maxmemory", 32 * 2**20)
    yield redis
    redis.config_set("maxmemory", 0)


def test_batches_made_at_once_cannot_share_the_same_free_memory(limited):
    def attempt(_):
        with suppress(creation.WouldNotFit):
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


def cut_deck(cut):
    cards = DECK[cut % 52 :] + DECK[: cut % 52]
    return {"columns": [cards[at : at + 5] for at in range(0, 35, 5)], "pile": cards[35], "stock": cards[36:]}


LAYOUTS = {"kind": "layouts", "layouts": [{"id": number, "layout": cut_deck(number)} for number in range(257)]}
# Never change one: a retry after an upgrade would be refused. The first three are also what 0.4.0 stored.
DIGESTS = {
    "f0c7a6c0a793c4a89f326f96f620710b": {"kind": "seeds", "range": {"first": 1, "count": 10_000}},
    "b5ce66dd190308a593ba7926fb2ea54c": {
        "kind": "practice",
        "items": list(range(1, 5001)),
        "difficulty": "easy",
        "cache": False,
    },
    "f057888035538d6c9cf3a5d0e6c4d73d": {
        "kind": "pysol",
        "items": [1, "ms2"],
        "stock_rule": "any-time",
        "figures": True,
    },
    "6e2bb8deeb3f30915b66abd2bcc7aaa8": LAYOUTS,
}


@pytest.mark.parametrize("digest", DIGESTS)
@pytest.mark.parametrize(("chunk_size", "style"), [(4096, {}), (7, {"indent": 1, "sort_keys": True})])
def test_a_requests_digest_is_the_same_for_ever_whatever_its_chunks_spacing_and_order(digest, chunk_size, style):
    request = decoded(DIGESTS[digest], **style)
    assert creation.NewBatch(request, chunk_size).spec.digest == digest


def test_a_key_for_layouts_that_0_4_0_stored_still_gives_their_batch_and_no_other(redis):
    request = decoded(LAYOUTS)
    old = creation.NewBatch(request, 4096)
    old.spec.chunk_size, old.spec.digest = 256, "06a00849b39429760b5755f694bc52e2"
    held = old.store(redis, redis.time()[0], "key")
    assert create(redis, request, "key", chunk_size=100) == held
    with pytest.raises(BadInput, match="from another request"):
        create(redis, decoded(LAYOUTS | {"layouts": LAYOUTS["layouts"][::-1]}), "key")


def test_a_list_in_more_chunks_than_lua_can_unpack_is_stored(redis):
    batch = batches.StoredBatch(redis, create(redis, decoded({"kind": "seeds", "items": [7] * 5000}), chunk_size=1).id)
    assert batch.items(batch.read()[0], 4999) == [7]


def test_a_key_is_free_again_once_its_batch_has_gone(redis):
    batches.StoredBatch(redis, create(redis, seeds(1), "key").id).forget()
    assert create(redis, seeds(2), "key").total == 2


def test_a_batch_that_reaches_redis_after_its_deadline_is_not_stored(redis):
    with pytest.raises(RedisError, match="too late"):
        create(redis, seeds(1), held_up=creation.CREATE_SECONDS + 1)
    assert redis.keys() == []


def test_a_user_without_info_makes_batches_without_the_estimate(limited, redis_server):
    limited.execute_command("ACL", "SETUSER", "app", "on", ">word", "~*", "+@all", "-@dangerous")
    client = connect(redis_server.url.replace("//", "//app:word@"))
    assert create(client, seeds(10_000_000)).status == "queued"
    assert len(queues.queue(limited, queues.WORK)) == 1
    limited.config_set("maxmemory", 1)
    with pytest.raises(RedisError, match="maxmemory"):
        create(client, seeds(1))
    assert len(batches.every(limited)) == 1

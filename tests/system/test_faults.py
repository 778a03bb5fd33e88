import json
import signal
import socket
from collections import Counter
from contextlib import ExitStack

import httpx
import pytest

from service.store import keys
from tests.harness import ADMIN, RedisServer, Service, ignoring_the_dead, is_alive, wait_for
from tests.hurried import hurried
from tests.reference import SECRET

NP = "/v1/neighbour-pile"
CHUNK = 500
COUNT = 4 * CHUNK
TWO_CHUNKS = CHUNK + 100


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    with hurried(Service(tmp_path_factory.mktemp("faults"), CHUNK_SIZE=CHUNK)) as running:
        yield running


@pytest.fixture
def site(shared_site):
    """With a private Redis. Each test gets it as it has recovered from the one before."""
    return shared_site.wait_until_prepared()


@pytest.fixture(scope="module")
def site_and_redis(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own-redis")
    with RedisServer(folder) as redis, hurried(Service(folder, REDIS_URL=redis.url, CHUNK_SIZE=CHUNK)) as running:
        yield running, redis


@pytest.fixture(scope="module")
def small_queue(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("small-queue"), WORKERS=0, SOLVER_QUEUE=4) as running:
        yield running


def answers(service):
    paths = "daily", "practice/1", "practice?count=3", "seeds/2816"
    got = [service.http.get(f"/v1/{game}/{path}") for game in ("neighbour-pile", "accordion") for path in paths]
    got += [service.http.post(f"{NP}/{route}", json={"seed": 256, "moves": "SS"}) for route in ("solve", "replay")]
    service.http.get(f"{NP}/practice/random?difficulty=hard").raise_for_status()
    return [answer.raise_for_status().content for answer in got]


def assert_exactly_once(service, batch_id, count=COUNT):
    rows = [json.loads(line) for line in service.results(batch_id).splitlines()]
    batch, clearable = service.batch(batch_id), sum(row["verdict"] == "clearable" for row in rows)
    assert [row["item"] for row in rows] == list(range(count))
    assert [batch[name] for name in ("status", "done", "clearable", "unclearable")] == [
        "finished",
        count,
        clearable,
        count - clearable,
    ]


def halted_batch(service):
    """A batch that has some rows, and its worker's child, which is suspended while it holds the lease of a chunk."""
    batch_id, redis = None, service.redis

    def halt():
        nonlocal batch_id
        if batch_id is None or redis.hexists(keys.batch(batch_id).state, "ended"):
            batch_id = service.submit(range={"first": 0, "count": COUNT})
        for child in worker.children():
            child.suspend()
            if redis.zcard(keys.batch(batch_id).leases) and redis.exists(keys.batch(batch_id).results):
                return child
            child.resume()

    worker = wait_for(lambda: service.processes("child worker"))[0]
    child = wait_for(ignoring_the_dead(halt))
    return batch_id, child


@pytest.mark.parametrize("fault", ["killed", "frozen", "out of memory"])
def test_deals_outlast_redis_and_all_recovers_unaided(site_and_redis, fault):
    service, redis = site_and_redis
    before = answers(service.wait_until_prepared())
    batch_id, child = halted_batch(service)
    if fault == "killed":
        redis.stop(signal.SIGKILL)
    elif fault == "frozen":
        redis.process.send_signal(signal.SIGSTOP)
    else:
        redis.client.config_set("maxmemory", 1)
    try:
        ignoring_the_dead(child.resume)()
        assert answers(service) == before
        assert service.http.get(f"{NP}/daily/2026-01-01").json()["seed"] == 364926018390567
        refused = [
            service.http.post("/v1/batches", json={"game": "accordion", "kind": "seeds", "items": [1]}, headers=ADMIN)
        ]
        if fault != "out of memory":
            refused += service.http.get(f"{NP}/seeds"), service.http.get(f"/v1/batches/{batch_id}", headers=ADMIN)
            assert service.metric("dealproof_redis_up") == 0
        assert {(answer.status_code, answer.headers["retry-after"]) for answer in refused} == {(503, "2")}
        ready = service.http.get("/readyz")
        assert (ready.status_code, ready.json()["status"]) == (200, "degraded")
        wait_for(lambda: fault == "frozen" or not is_alive(child), what="the chunk to end while Redis is away")
    finally:
        if fault == "killed":
            redis.start()
        elif fault == "frozen":
            redis.process.send_signal(signal.SIGCONT)
        else:
            redis.client.config_set("maxmemory", 0)
    assert_exactly_once(service, batch_id)
    assert service.source(f"{NP}/practice?count=2") == "redis"
    wait_for(lambda: service.http.get("/readyz").json()["status"] == "ready")


@pytest.mark.parametrize("victim", ["worker", "its child", "redis-server", "api"])
def test_a_batch_survives_a_sigkill(site, victim):
    batch_id, child = halted_batch(site)
    names = {"worker": "child worker", "api": "child api", "redis-server": "-server"}
    process = site.processes(names[victim])[0] if victim in names else child
    family = [process, *process.children(recursive=True)]
    process.kill()
    wait_for(lambda: not any(map(is_alive, family)))
    ignoring_the_dead(child.resume)()
    wait_for(site.is_up)
    assert_exactly_once(site, batch_id)


@pytest.mark.parametrize("whom", ["the supervisor alone", "every process"])
def test_batches_that_got_a_202_finish_after_the_service_is_killed(site, whom):
    running, _ = halted_batch(site)
    just_accepted = site.submit(range={"first": 0, "count": 10})
    family = site.family()
    site.process.kill()
    for process in family if whom == "every process" else ():
        ignoring_the_dead(process.kill)()
    site.process.wait()
    site.start()
    # On a busy machine killed processes take a while to go, and the old API may have been the one that answered.
    wait_for(lambda: not any(map(is_alive, family)) and site.is_up())
    assert_exactly_once(site, running)
    assert_exactly_once(site, just_accepted, 10)


def test_a_batch_that_redis_lost_is_404_and_the_workers_go_on(site):
    batch_id, child = halted_batch(site)
    site.redis.flushall()
    child.resume()
    site.wait_until_prepared()
    assert_exactly_once(site, site.submit(range={"first": 0, "count": 10}), 10)
    assert site.http.get(f"/v1/batches/{batch_id}", headers=ADMIN).status_code == 404
    assert site.redis.keys(f"dealproof:batch:{batch_id}*") == []


def test_a_damaged_record_is_not_served_but_proved_again_and_logged(site):
    redis, batch_id = site.redis, site.submit(range={"first": 0, "count": TWO_CHUNKS})
    rows = site.results(batch_id)
    today = site.http.get("/v1/service").json()["today"]
    fields = {
        f"{NP}/practice?count=5": keys.field_of("neighbour-pile", "practice", 3),
        "/v1/accordion/practice?count=5": keys.field_of("accordion", "practice", 4),
        f"{NP}/seeds/9": keys.field_of("neighbour-pile", "seeds", 9),
        f"{NP}/seeds?first=20": keys.field_of("neighbour-pile", "seeds", 21),
        f"/v1/batches/{batch_id}/results": (keys.batch(batch_id).results, "1"),
        f"{NP}/daily": (keys.dailies("neighbour-pile", "when-stuck", SECRET), today),
    }
    for path, field in fields.items():
        expected, sound = site.http.get(path, headers=ADMIN).text, redis.hget(*field)
        redis.hset(*field, sound[:9] + bytes([sound[9] ^ 4]) + sound[10:])
        assert site.http.get(path, headers=ADMIN).text == expected
        if "batches" not in path:
            wait_for(lambda field=field, sound=sound: redis.hget(*field) == sound, what=path)
        assert any("damaged record" in line and field[0] in line for line in site.log().splitlines()), path
    assert site.results(batch_id) == rows


def test_a_chunk_that_fails_ends_its_batch_with_the_cause_and_others_go_on(site):
    other, child = halted_batch(site)
    doomed = site.submit(items=list(range(TWO_CHUNKS)))
    site.redis.hset(keys.batch(doomed).items, "1", b"rubbish")
    child.resume()
    batch = site.wait_until_ended(doomed)
    assert batch["status"] == "failed" and "chunk 1 failed: Damaged" in batch["error"]
    assert len(site.results(doomed).splitlines()) == batch["done"] > 0
    assert_exactly_once(site, other)
    assert any(doomed in line and '"batch ended"' in line and "Damaged" in line for line in site.log().splitlines())


def test_results_that_break_off_do_not_look_whole(site):
    batch_id = site.submit(items=list(range(TWO_CHUNKS)))
    site.wait_until_ended(batch_id)
    site.redis.hdel(keys.batch(batch_id).results, "1")
    site.redis.hdel(keys.batch(batch_id).items, "1")
    with pytest.raises(httpx.TransportError):
        site.results(batch_id)


@pytest.mark.parametrize("asked", [f"POST {NP}/solve", f"GET {NP}/practice?first=1000000"])
def test_waiting_work_is_dropped_when_its_client_leaves(small_queue, asked):
    def counts():
        refused, dropped = (small_queue.metric("dealproof_requests_total", status=code) for code in ("503", "499"))
        return Counter(refused=refused, dropped=dropped, answered=small_queue.metric("dealproof_answers_total"))

    request = f'{asked} HTTP/1.1\r\nHost: here\r\nContent-Length: 13\r\n\r\n{{"seed": 256}}'.encode()
    before, solvers = counts(), small_queue.processes("child solver")
    for solver in solvers:
        solver.suspend()
    with ExitStack() as clients:
        for _ in range(6):
            client = clients.enter_context(socket.create_connection(("127.0.0.1", small_queue.settings["PORT"])))
            client.sendall(request)
        wait_for(lambda: (counts() - before)["refused"])
    wait_for(lambda: (counts() - before)["dropped"] == 4)
    for solver in solvers:
        solver.resume()
    small_queue.http.post(f"{NP}/solve", json={"seed": 1}).raise_for_status()
    assert (counts() - before)["answered"] == 2  # The one that had begun, and this.
    assert "Traceback" not in small_queue.log()


def test_killed_solvers_and_a_killed_api_leave_only_json_in_the_log(small_queue):
    for solver in small_queue.processes("child solver"):
        solver.kill()
    small_queue.http.post(f"{NP}/solve", json={"seed": 1}).raise_for_status()
    (tracker,) = small_queue.processes("resource_tracker")
    tracker.parent().kill()
    wait_for(lambda: not is_alive(tracker) and small_queue.is_up())
    assert "resource_tracker" not in small_queue.log() and "Traceback" not in small_queue.log()

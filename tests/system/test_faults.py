import json
import signal
import socket
import time
from contextlib import ExitStack

import httpx
import pytest

from service.store import keys
from service.store.batches.stored import StoredBatch
from service.store.costs import CHUNK_ROWS
from tests.harness import ADMIN, RedisServer, Service, Workers, ignoring_the_dead, is_alive, wait_for
from tests.reference import SECRET

NP = "/v1/neighbour-pile"
COUNT = 3 * CHUNK_ROWS
TWO_CHUNKS = CHUNK_ROWS + 100
NOTHING_AHEAD = {"PRACTICE_AHEAD": 0, "DAYS_AHEAD": 0}
SEEDS = {"range": {"first": 0, "count": COUNT}}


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


def start_batch(service):
    batch_id = service.submit(**SEEDS)
    wait_for(lambda: service.batch(batch_id)["done"])
    return batch_id


def skip_the_wait(service, batch_id):
    """Lets leases lapse and lost jobs be forgotten now. After a killed Redis or worker, the tests wait for that."""
    redis, leases = service.redis, keys.batch(batch_id).leases
    wait_for(lambda: service.batch(batch_id))
    for chunk in redis.zrange(leases, 0, -1):
        redis.zadd(leases, {chunk: 0}, xx=True)
    for job in redis.scan_iter(f"rq:job:prove_chunk-{batch_id}-*"):
        redis.delete(job)
    StoredBatch(redis, batch_id).enqueue_next_chunk()


@pytest.mark.parametrize("fault", ["killed", "frozen", "out of memory"])
def test_deals_outlast_redis_and_all_recovers_unaided(tmp_path, fault):
    with RedisServer(tmp_path) as redis, Service(tmp_path, REDIS_URL=redis.url) as service:
        before = answers(service.wait_until_prepared())
        batch_id = start_batch(service)
        if fault == "killed":
            redis.stop(signal.SIGKILL)
        elif fault == "frozen":
            redis.process.send_signal(signal.SIGSTOP)
        else:
            redis.client.config_set("maxmemory", 1)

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
        time.sleep(2)  # So that the worker's chunk ends while Redis is away.

        if fault == "killed":
            redis.start()
        elif fault == "frozen":
            redis.process.send_signal(signal.SIGCONT)
        else:
            redis.client.config_set("maxmemory", 0)
        if fault != "killed":
            skip_the_wait(service, batch_id)
        assert_exactly_once(service, batch_id)
        assert service.source(f"{NP}/practice/2") == "redis"
        assert service.http.get("/readyz").json()["status"] == "ready"


@pytest.mark.parametrize("victim", ["worker", "its child", "redis-server", "api"])
def test_a_batch_survives_a_sigkill(tmp_path, victim):
    def kill_horse():
        for horse in service.processes("child worker")[1:]:
            horse.suspend()
            if service.redis.zcard(keys.batch(batch_id).leases):
                return horse.kill() or True
            horse.resume()

    with Service(tmp_path, **NOTHING_AHEAD) as service:
        batch_id = start_batch(service)
        if victim == "its child":
            wait_for(ignoring_the_dead(kill_horse))
        else:
            process = service.processes(f"child {victim}" if victim in ("worker", "api") else "-server")[0]
            family = [process, *process.children(recursive=True)]
            process.kill()
            wait_for(lambda: not any(map(is_alive, family)))
            wait_for(service.is_up)
        if victim != "worker":
            skip_the_wait(service, batch_id)
        assert_exactly_once(service, batch_id)


@pytest.mark.parametrize("whom", ["the supervisor alone", "every process"])
def test_batches_that_got_a_202_finish_after_the_service_is_killed(tmp_path, whom):
    with Service(tmp_path, **NOTHING_AHEAD) as service:
        running = start_batch(service)
        just_accepted = service.submit(range={"first": 0, "count": 10})
        family = service.family()
        service.process.kill()
        for process in family if whom == "every process" else ():
            ignoring_the_dead(process.kill)()
        service.process.wait()
        service.start()
        # On a busy machine killed processes take a while to go, and the old API may have been the one that answered.
        wait_for(lambda: not any(map(is_alive, family)) and service.is_up())
        skip_the_wait(service, running)
        assert_exactly_once(service, running)
        assert_exactly_once(service, just_accepted, 10)


def test_a_batch_that_redis_lost_is_404_and_the_workers_go_on(tmp_path):
    with Service(tmp_path) as service:
        batch_id = start_batch(service.wait_until_prepared())
        service.redis.flushall()
        service.wait_until_prepared()
        assert_exactly_once(service, service.submit(range={"first": 0, "count": 10}), 10)
        assert service.http.get(f"/v1/batches/{batch_id}", headers=ADMIN).status_code == 404
        assert service.redis.keys(f"dealproof:batch:{batch_id}*") == []


def test_a_damaged_record_is_not_served_but_proved_again_and_logged(tmp_path):
    with Service(tmp_path) as service:
        redis, batch_id = service.wait_until_prepared().redis, service.submit(range={"first": 0, "count": TWO_CHUNKS})
        rows = service.results(batch_id)
        today = service.http.get("/v1/service").json()["today"]
        fields = {
            f"{NP}/practice?count=5": keys.field_of("neighbour-pile", "practice", 3),
            "/v1/accordion/practice?count=5": keys.field_of("accordion", "practice", 4),
            f"{NP}/seeds/9": keys.field_of("neighbour-pile", "seeds", 9),
            f"{NP}/seeds?first=20": keys.field_of("neighbour-pile", "seeds", 21),
            f"/v1/batches/{batch_id}/results": (keys.batch(batch_id).results, "1"),
            f"{NP}/daily": (keys.dailies("neighbour-pile", "when-stuck", SECRET), today),
        }
        for path, field in fields.items():
            expected, sound = service.http.get(path, headers=ADMIN).text, redis.hget(*field)
            redis.hset(*field, sound[:9] + bytes([sound[9] ^ 4]) + sound[10:])
            assert service.http.get(path, headers=ADMIN).text == expected
            if "batches" not in path:
                wait_for(lambda field=field, sound=sound: redis.hget(*field) == sound, what=path)
            assert any("damaged record" in line and field[0] in line for line in service.log().splitlines()), path
        assert service.results(batch_id) == rows


def test_a_chunk_that_fails_ends_its_batch_with_the_cause_and_others_go_on(tmp_path):
    with Service(tmp_path, WORKERS=0) as service:
        doomed, other = (
            service.submit(items=list(range(TWO_CHUNKS))),
            service.submit(range={"first": 0, "count": TWO_CHUNKS}),
        )
        service.redis.hset(keys.batch(doomed).items, "1", b"rubbish")
        with Workers(tmp_path, **NOTHING_AHEAD):
            batch = service.wait_until_ended(doomed)
            assert batch["status"] == "failed" and "chunk 1 failed: Damaged" in batch["error"]
            assert len(service.results(doomed).splitlines()) == batch["done"] == CHUNK_ROWS
            assert_exactly_once(service, other, TWO_CHUNKS)


def test_results_that_break_off_do_not_look_whole(tmp_path):
    with Service(tmp_path, **NOTHING_AHEAD) as service:
        batch_id = service.submit(items=list(range(TWO_CHUNKS)))
        service.wait_until_ended(batch_id)
        service.redis.hdel(keys.batch(batch_id).results, "1")
        service.redis.hdel(keys.batch(batch_id).items, "1")
        with pytest.raises(httpx.TransportError):
            service.results(batch_id)


def test_killed_solvers_and_a_killed_api_leave_only_json_in_the_log(tmp_path):
    with Service(tmp_path, WORKERS=0) as service:
        for solver in service.processes("child solver"):
            solver.kill()
        service.http.post(f"{NP}/solve", json={"seed": 1}).raise_for_status()
        (tracker,) = service.processes("resource_tracker")
        tracker.parent().kill()
        wait_for(lambda: not is_alive(tracker))
        assert "resource_tracker" not in service.log() and "Traceback" not in service.log()


@pytest.mark.parametrize("asked", [f"POST {NP}/solve", f"GET {NP}/practice?first=1000000"])
def test_waiting_work_is_dropped_when_its_client_leaves(tmp_path, asked):
    request = f'{asked} HTTP/1.1\r\nHost: here\r\nContent-Length: 13\r\n\r\n{{"seed": 256}}'.encode()
    with Service(tmp_path, WORKERS=0, SOLVER_QUEUE=4) as service, ExitStack() as clients:
        for solver in (solvers := service.processes("child solver")):
            solver.suspend()
        for _ in range(6):
            clients.enter_context(socket.create_connection(("127.0.0.1", service.settings["PORT"]))).sendall(request)
        wait_for(lambda: service.metric("dealproof_requests_total", status="503"))
        clients.close()
        wait_for(lambda: service.metric("dealproof_requests_total", status="499") == 4)
        for solver in solvers:
            solver.resume()
        service.http.post(f"{NP}/solve", json={"seed": 1}).raise_for_status()
        assert service.metric("dealproof_answers_total", source="solver") == 2  # The one that had begun, and this.
        assert "Traceback" not in service.log()

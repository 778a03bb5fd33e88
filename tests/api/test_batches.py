import csv
import json
from datetime import UTC, datetime, timedelta

import pytest

from service.games.numbering import daily_seed
from service.games.rows import CHUNK_ROWS
from service.store import keys
from service.store.batches import StoredBatch
from tests.harness import ADMIN, Service, wait_for
from tests.reference import SECRET

NP = "/v1/neighbour-pile"
HUGE = {"range": {"first": 10**9, "count": 10_000_000}, "cache": False}


def listed(service, path):
    seeds = []
    while path:
        page = service.http.get(path).json()
        seeds, path = seeds + page["seeds"], page["next"]
    return seeds


def test_a_batch_echoes_its_request_and_keeps_order_and_repeats(service):
    request = {"game": "neighbour-pile", "kind": "seeds", "items": [2817, 2816, 2817], "cache": False}
    answer = service.http.post("/v1/batches", json=request, headers=ADMIN)
    batch_id = answer.json()["id"]
    assert (answer.status_code, answer.headers["location"]) == (202, f"/v1/batches/{batch_id}")
    counts = {"status": "finished", "total": 3, "done": 3, "clearable": 2, "unclearable": 1, "unknown": 0}
    assert service.wait_until_ended(batch_id).items() >= (request | counts | {"stock_rule": "when-stuck"}).items()
    assert [json.loads(line)["item"] for line in service.results(batch_id).splitlines()] == [2817, 2816, 2817]
    assert service.http.get("/v1/batches?count=1", headers=ADMIN).json()["batches"][0]["id"] == batch_id


def test_results_can_be_filtered_resumed_and_had_as_csv(service):
    batch_id = service.submit(range={"first": 0, "count": 5000}, cache=False)
    lines = service.results(batch_id).splitlines()
    lost = [line for line in lines if json.loads(line)["verdict"] == "unclearable"]
    for offset in 1, CHUNK_ROWS, 4999, 5000, 9999:
        assert service.results(batch_id, offset=offset).splitlines() == lines[offset:]
    assert service.results(batch_id, verdict="unclearable", offset=700).splitlines() == lost[700:]
    head = service.http.head(f"/v1/batches/{batch_id}/results?verdict=unclearable&offset=700", headers=ADMIN)
    assert head.headers["dealproof-rows"] == str(len(lost) - 700)
    as_cells = [
        {name: "" if value is None else str(value) for name, value in json.loads(line).items()} for line in lines
    ]
    assert list(csv.DictReader(service.results(batch_id, format="csv").splitlines())) == as_cells


def test_a_small_batch_overtakes_a_huge_one_which_keeps_its_rows_when_cancelled(service):
    huge = service.submit(**HUGE)
    try:
        wait_for(lambda: service.batch(huge)["done"])
        assert service.wait_until_ended(service.submit(items=[1], cache=False))["status"] == "finished"
        assert service.http.get(f"/v1/batches/{huge}/results", headers=ADMIN).status_code == 409
    finally:
        cancelled = service.http.delete(f"/v1/batches/{huge}", headers=ADMIN).json()
    assert cancelled["status"] == "cancelled" and 0 < cancelled["done"] < 1_000_000
    service.wait_until_ended(service.submit(items=[1], cache=False))
    assert len(service.results(huge).splitlines()) == service.batch(huge)["done"] == cancelled["done"]


def test_an_ended_batch_expires_in_seven_days_and_its_seeds_do_not(service):
    batch_id = service.submit(items=[70_000_000])
    service.wait_until_ended(batch_id)
    assert service.http.delete(f"/v1/batches/{batch_id}", headers=ADMIN).json()["status"] == "finished"
    lives = [service.redis.ttl(key) for key in service.redis.scan_iter(f"dealproof:batch:{batch_id}*")]
    assert lives == pytest.approx([7 * 86400] * 3, abs=600)
    assert service.redis.ttl(keys.field_of("neighbour-pile", "seeds", 70_000_000).key) == -1


@pytest.mark.parametrize("game", ["neighbour-pile", "accordion"])
def test_a_practice_batch_fills_the_cache(service, game):
    number = 5_000_000
    service.wait_until_ended(service.submit(game, "practice", items=[number]))
    assert service.source(f"/v1/{game}/practice/{number}") == "redis"


@pytest.mark.parametrize("option", [{"cache": False}, {"stock_rule": "any-time"}])
def test_some_batches_leave_the_cache_alone(service, option):
    service.wait_until_ended(service.submit(items=[80_000_000], **option))
    assert service.source(f"{NP}/seeds/80000000") == "solver"


def test_the_list_of_seeds_rises_pages_filters_and_hides_dailies(tmp_path):
    today = datetime.now(UTC).date()
    dailies = [daily_seed(SECRET, "neighbour-pile", today + timedelta(days), 0) for days in (0, 1, 30)]
    scattered = [2**53 - 1, 2**48, 0, *range(10**6, 10**9, 10**7)]
    with Service(tmp_path) as service:
        service.wait_until_prepared()
        service.wait_until_ended(service.submit(kind="practice", items=[500]))
        assert listed(service, f"{NP}/seeds") == []
        service.wait_until_ended(service.submit(range={"first": 100, "count": 1500}))
        service.wait_until_ended(service.submit(items=scattered + dailies))

        every = listed(service, f"{NP}/seeds?count=1000")
        assert [each["seed"] for each in every] == sorted([*range(100, 1600), *scattered])
        assert listed(service, f"{NP}/seeds?first=1590&count=7") == every[1491:]
        for name, value in ("verdict", "unclearable"), ("verdict", "unknown"), ("difficulty", "gentle"):
            assert listed(service, f"{NP}/seeds?{name}={value}&count=33") == [
                each for each in every if each[name] == value
            ]
        assert listed(service, f"{NP}/seeds?verdict=unclearable&difficulty=easy") == []
        assert service.http.get(f"{NP}/seeds/256").json().items() > every[157].items()
        assert listed(service, "/v1/accordion/seeds") == []


def test_too_many_batches_and_one_too_big_for_redis_are_refused_before_the_202(tmp_path):
    def post(**more):
        return service.http.post("/v1/batches", json={"game": "neighbour-pile", "kind": "seeds", **more}, headers=ADMIN)

    with Service(tmp_path, WORKERS=0, REDIS_MEMORY_MB=32) as service:
        half = {"first": 0, "count": 120_000}
        assert post(range=half).status_code == 202
        second = post(range=half)
        assert second.status_code == 413 and "MB of Redis memory" in second.json()["detail"]
        ids = [service.submit(items=[1]) for _ in range(31)]
        refused = post(items=[1])
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "30")
        service.http.delete(f"/v1/batches/{ids[0]}", headers=ADMIN)
        assert post(items=[2**53 - 1] * 100_000, cache=False).status_code == 202


@pytest.mark.parametrize("game", ["neighbour-pile", "accordion"])
@pytest.mark.parametrize(
    "which",
    [{"range": {"first": 0, "count": 6000}}, {"items": list(range(0, 2**53, 2**42))}],
    ids=["range", "scattered"],
)
def test_the_memory_estimate_is_above_what_a_batch_takes(tmp_path, game, which):
    with Service(tmp_path, PRACTICE_AHEAD=0, DAYS_AHEAD=0) as service:
        batch_id = service.submit(game, **which)
        service.wait_until_ended(batch_id)
        redis = service.redis
        taken = sum(redis.memory_usage(key, samples=0) or 0 for key in redis.scan_iter("dealproof:*"))
        assert taken < StoredBatch(redis, batch_id).plan().bytes < 3 * taken

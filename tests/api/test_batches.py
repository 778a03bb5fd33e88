import csv
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

import dealproof
from dealproof.games.catalogue import GAMES
from dealproof.numbering import daily_seed
from service.settings import Settings
from service.store import keys
from service.store.batches.stored import StoredBatch
from service.store.maintenance import audit_batch
from tests.harness import ADMIN, wait_for
from tests.own_layouts import own_layout, own_table
from tests.reference import DATA, SECRET
from tests.sites import Machine

NP = "/v1/neighbour-pile"
SLOW_ACCORDION = DATA / "boards/slow-accordion.json"
FIGURES = "verdict", "solution", "par", "chance", "difficulty", "fewest_left"
HUGE = {"range": {"first": 10**9, "count": 10_000_000}, "cache": False}


def listed(service, path):
    seeds = []
    while path:
        page = service.http.get(path).json()
        seeds, path = seeds + page["seeds"], page["next"]
    return seeds


def tables(fault):
    """A request whose second table has these fields."""
    return {"game": "tripeaks", "kind": "layouts", "layouts": [own_table(1, 2, 2), own_table(2, 2, 2) | fault]}


def test_a_batch_echoes_its_items_only_when_it_is_made_and_keeps_order_and_repeats(service):
    request = {"game": "neighbour-pile", "kind": "seeds", "items": [2817, 2816, 2817], "cache": False}
    answer = service.http.post("/v1/batches", json=request, headers=ADMIN)
    batch_id = answer.json()["id"]
    assert (answer.status_code, answer.headers["location"]) == (202, f"/v1/batches/{batch_id}")
    counts = {"status": "finished", "total": 3, "done": 3, "clearable": 2, "unclearable": 1, "unknown": 0}
    assert answer.json().items() >= request.items()
    del request["items"]
    polled = service.wait_until_ended(batch_id)
    assert polled.items() >= (request | counts | {"stock_rule": "when-stuck"}).items() and "items" not in polled
    assert [json.loads(line)["item"] for line in service.results(batch_id).splitlines()] == [2817, 2816, 2817]
    assert service.http.get("/v1/batches?count=1", headers=ADMIN).json()["batches"][0]["id"] == batch_id


def test_results_can_be_filtered_resumed_and_had_as_csv(service):
    batch_id = service.submit(range={"first": 0, "count": 5000}, cache=False)
    lines = service.results(batch_id).splitlines()
    lost = [line for line in lines if json.loads(line)["verdict"] == "unclearable"]
    for offset in 1, Settings().chunk_size, 4999, 5000, 9999:
        assert service.results(batch_id, offset=offset).splitlines() == lines[offset:]
    assert service.results(batch_id, verdict="unclearable", offset=700).splitlines() == lost[700:]
    head = service.http.head(f"/v1/batches/{batch_id}/results?verdict=unclearable&offset=700", headers=ADMIN)
    assert head.headers["dealproof-rows"] == str(len(lost) - 700)
    as_cells = [
        {name: "" if value is None else str(value) for name, value in json.loads(line).items()} for line in lines
    ]
    assert list(csv.DictReader(service.results(batch_id, format="csv").splitlines())) == as_cells


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_batch_of_slow_layouts_gains_rows_gives_way_to_others_and_keeps_them_when_cancelled(service):
    slow = service.submit("accordion", "layouts", layouts=[json.loads(SLOW_ACCORDION.read_text())] * 500)
    try:
        wait_for(lambda: service.batch(slow)["done"])
        assert service.wait_until_ended(service.submit(items=[1], cache=False))["status"] == "finished"
    finally:
        cancelled = service.http.delete(f"/v1/batches/{slow}", headers=ADMIN).json()
    items = [json.loads(line)["item"] for line in service.results(slow).splitlines()]
    assert cancelled["status"] == "cancelled" and 0 < cancelled["done"] == len(set(items)) < 100
    assert items == sorted(items)


def test_an_ended_batch_expires_in_seven_days_and_its_seeds_do_not(service):
    batch_id = service.submit(items=[70_000_000])
    service.wait_until_ended(batch_id)
    assert service.http.delete(f"/v1/batches/{batch_id}", headers=ADMIN).json()["status"] == "finished"
    lives = [service.redis.ttl(key) for key in service.redis.scan_iter(f"dealproof:batch:{batch_id}*")]
    assert lives == pytest.approx([7 * 86400] * 3, abs=600)
    assert service.redis.ttl(keys.field_of("neighbour-pile", "seeds", 70_000_000).key) == -1


@pytest.mark.parametrize("game", ["neighbour-pile", "accordion", "tripeaks"])
def test_a_practice_batch_fills_the_cache(service, game):
    number = 5_000_000
    service.wait_until_ended(service.submit(game, "practice", items=[number]))
    assert service.source(f"/v1/{game}/practice/{number}") == "redis"


def test_a_practice_batch_in_a_band_fills_that_bands_cache_and_no_other(service):
    batch_id = service.submit(kind="practice", items=[6_000_000], difficulty="gentle")
    assert service.wait_until_ended(batch_id)["difficulty"] == "gentle"
    deal = service.http.get(f"{NP}/practice/6000000?difficulty=gentle")
    assert (deal.headers["dealproof-source"], deal.json()["difficulty"]) == ("redis", "gentle")
    assert json.loads(service.results(batch_id))["seed"] == deal.json()["seed"]
    assert service.source(f"{NP}/practice/6000000") == "solver"


def test_a_batch_of_layouts_labels_its_rows_and_adds_nothing_to_the_public_list(service):
    true = service.http.get(f"{NP}/seeds/90000000").json()
    layouts = [own_layout(1), {"name": '="verdict":"unknown"', "layout": own_layout(2)}, true]
    batch_id = service.submit(kind="layouts", layouts=layouts)
    rows = [json.loads(line) for line in service.results(batch_id).splitlines()]
    assert [(row["item"], row["seed"], row["label"]) for row in rows] == [
        (1, None, None),
        (2, None, '="verdict":"unknown"'),
        (3, 90_000_000, "90000000"),
    ]
    sheet = csv.DictReader(service.results(batch_id, format="csv").splitlines())
    assert [row["label"] for row in sheet] == ["", '\'="verdict":"unknown"', "90000000"]
    assert service.results(batch_id, verdict="unknown") == ""
    assert service.source(f"{NP}/seeds/90000000") == "solver"
    assert list(audit_batch(StoredBatch(service.redis, batch_id))) == [("sound", "")]


@pytest.mark.parametrize("kind", ["seeds", "practice", "pysol"])
def test_tripeaks_rows_are_the_proofs_of_their_deals(service, kind):
    game, batch_id = dealproof.game("tripeaks"), service.submit("tripeaks", kind, items=[7_000_001, 7_000_002])
    rows = [json.loads(line) for line in service.results(batch_id).splitlines()]
    for row, cells in zip(rows, csv.DictReader(service.results(batch_id, format="csv").splitlines()), strict=True):
        proof = game.prove(GAMES["tripeaks"].lay_out("pysol", row["item"]) if kind == "pysol" else row["seed"])
        assert [row[name] for name in FIGURES] == [getattr(proof, name) for name in FIGURES]
        assert cells["solution"].removeprefix("'") == " ".join(map(str, row["solution"]))
        assert cells["fewest_left"] == "0" and list(cells) == list(row) and "layout" not in row
    assert list(audit_batch(StoredBatch(service.redis, batch_id))) == [("sound", "")]


def test_tripeaks_seeds_are_cached_and_listed_with_how_far_short_they_fall(service):
    rows = service.results(service.submit("tripeaks", range={"first": 9_000_000, "count": 200})).splitlines()
    lost = [(row["seed"], row["fewest_left"]) for row in map(json.loads, rows) if row["solution"] is None]
    seeds = listed(service, "/v1/tripeaks/seeds?first=9000000&verdict=unclearable")
    assert [(each["seed"], each["fewest_left"]) for each in seeds] == lost and min(left for _, left in lost) > 0
    assert service.source(f"/v1/tripeaks/seeds/{lost[0][0]}") == "redis"


def test_one_batch_takes_tables_of_any_shape_and_leaves_figures_past_the_budget_empty(service):
    tiny = {"table": ["KS", "KS"], "covered_by": [[], []], "pile": "AH", "stock": []}
    layouts = [own_layout(1, "tripeaks"), tiny, tiny | {"wrap": False}, own_table(2, 64, 8, columns=64)]
    batch_id = service.submit("tripeaks", "layouts", layouts=layouts)
    rows = [json.loads(line) for line in service.results(batch_id).splitlines()]
    for row, layout in zip(rows, layouts, strict=True):
        proof = service.http.post("/v1/tripeaks/prove", json={"layout": layout}).json()
        assert [row[name] for name in FIGURES] == [proof[name] for name in FIGURES]
    assert [row["fewest_left"] for row in rows[1:3]] == [1, 2]
    (cells,) = csv.DictReader(service.results(batch_id, format="csv", verdict="unknown").splitlines())
    assert [cells[name] for name in ("item", "solution", "par", "fewest_left")] == ["4", "", "", ""]
    assert service.batch(batch_id)["unknown"] == 1
    assert list(audit_batch(StoredBatch(service.redis, batch_id))) == [("sound", "")]


def test_pysol_numbers_that_javascript_would_round_are_strings_both_ways(service):
    batch_id = service.submit(kind="pysol", items=[32000, "#032000", "12345678901234567890", "9" * 20, "ms32000"])
    rows = [json.loads(line) for line in service.results(batch_id).splitlines()]
    shown = [32000, 32000, "12345678901234567890", "9" * 20, "ms32000"]
    assert [row["item"] for row in rows] == shown
    assert [row["par"] for row in rows[:3]] == [1660, 1660, 1680]
    assert list(audit_batch(StoredBatch(service.redis, batch_id))) == [("sound", "")]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (
            {"kind": "layouts", "layouts": [own_layout(1), own_layout(2) | {"pile": "1X"}]},
            "layout 2, at `$.layouts[1]`: unknown card '1X'",
        ),
        ({"kind": "layouts", "layouts": [{"seed": 1}]}, "it has no layout"),
        ({"kind": "layouts", "layouts": [{}] * 10_001}, "<= 10000"),
        (tables({"covered_by": [[], [1]]}), "layout 2, at `$.layouts[1]`: place 1 covers itself"),
        (tables({"covered_by": [[1], [0]]}), "place 0 covers place 1 covers place 0: that is a circle"),
        (tables({"covered_by": [[], [2]]}), "layout 2, at `$.layouts[1]`: place 1 is covered by place 2"),
        (tables({"table": ["AS", "wild"]}), "layout 2, at `$.layouts[1]`: place 1: unknown card"),
        (tables({"table": ["AS"] * 65, "covered_by": [[]] * 65}), "1 to 64 places"),
        ({"kind": "layouts", "items": [1]}, "takes layouts"),
        ({"kind": "seeds", "items": [1], "layouts": [own_layout(1)]}, "layouts does not apply"),
        ({"kind": "seeds", "items": [1, "2"]}, "Expected `int`, got `str` - at `$.items[1]`"),
        ({"kind": "seeds", "items": [1.5]}, "Expected `int`, got `float`"),
        ({"kind": "seeds", "items": [1], "difficulty": "easy"}, "difficulty does not apply to kind seeds"),
        ({"kind": "practice", "items": [1], "difficulty": "Easy"}, "difficulty must be gentle or"),
        ({"kind": "practice", "items": [1], "difficulty": "easy", "game": "accordion"}, "does not apply to accordion"),
        ({"kind": "pysol", "range": {"first": "9" * 20, "count": 2}}, "and no further"),
    ],
)
def test_a_bad_field_is_refused_by_name(service, fields, cause):
    answer = service.http.post("/v1/batches", json={"game": "neighbour-pile", **fields}, headers=ADMIN)
    assert answer.status_code == 422 and cause in answer.json()["detail"]


@pytest.mark.parametrize("depth", [100_000, 1_000_000])
def test_a_layout_that_is_nested_too_deeply_is_refused(service, depth):
    body = '{"game": "accordion", "kind": "layouts", "layouts": [{"id":' + "[" * depth + "]" * depth + "}]}"
    answer = service.http.post("/v1/batches", content=body, headers=ADMIN)
    assert answer.status_code == 422 and "nested too deeply" in answer.json()["detail"]


def test_one_key_makes_one_batch_however_often_it_is_sent(service):
    def post(key="a key", items=(1, 2)):
        request = {"game": "neighbour-pile", "kind": "seeds", "items": items, "cache": False}
        return service.http.post("/v1/batches", json=request, headers=ADMIN | {"Idempotency-Key": key})

    before = service.redis.zcard(keys.BATCHES)
    with ThreadPoolExecutor(20) as threads:
        answers = list(threads.map(post, ["a key"] * 20))
    ((status, batch_id),) = {(answer.status_code, answer.json()["id"]) for answer in answers}
    assert (status, service.redis.zcard(keys.BATCHES)) == (202, before + 1)
    assert service.wait_until_ended(batch_id) | {"items": [1, 2]} == post().json() == post('"a key"').json()
    other = post(items=[2, 1])
    assert other.status_code == 422 and "Idempotency-Key" in other.json()["detail"]
    assert post("another key").json()["id"] != batch_id
    assert [post(key).status_code for key in ("", "k" * 256)] == [400, 400]


def test_the_log_has_one_line_for_a_batchs_start_and_one_for_its_end(service):
    def lines(batch_id):
        found = [json.loads(line) for line in service.log().splitlines() if batch_id in line]
        return [(line["event"], line.get("status"), line["rows"], line.get("clearable")) for line in found]

    request, headers = {"game": "golf", "kind": "seeds", "items": [1, 2, 3]}, ADMIN | {"Idempotency-Key": "logged"}
    (finished,) = {service.http.post("/v1/batches", json=request, headers=headers).json()["id"] for _ in range(2)}
    clearable = service.wait_until_ended(finished)["clearable"]
    cancelled = service.submit(**HUGE)
    for batch_id in cancelled, cancelled, finished:
        service.http.delete(f"/v1/batches/{batch_id}", headers=ADMIN)
    wait_for(lambda: len(lines(finished)) > 1)
    assert lines(finished) == [("batch started", None, 3, None), ("batch ended", "finished", 3, clearable)]
    assert [line[:2] for line in lines(cancelled)] == [("batch started", None), ("batch ended", "cancelled")]


@pytest.mark.parametrize("option", [{"cache": False}, {"stock_rule": "any-time"}])
def test_some_batches_leave_the_cache_alone(service, option):
    service.wait_until_ended(service.submit(items=[80_000_000], **option))
    assert service.source(f"{NP}/seeds/80000000") == "solver"


@pytest.mark.slow
def test_the_list_of_seeds_rises_pages_filters_and_hides_dailies(tmp_path):
    today = datetime.now(UTC).date()
    dailies = [daily_seed(SECRET, "neighbour-pile", today + timedelta(days), 0) for days in (0, 1, 30)]
    scattered = [2**53 - 1, 2**48 - 1, 2**49, 0, *range(10**6, 10**9, 10**7)]
    with Machine(tmp_path, WORKERS=1, PRACTICE_AHEAD=40) as service:
        service.wait_until_prepared()
        service.wait_until_ended(service.submit(kind="practice", items=[500]))
        assert listed(service, f"{NP}/seeds") == []
        service.wait_until_ended(service.submit(range={"first": 100, "count": 1500}))
        service.wait_until_ended(service.submit(items=[*scattered, *dailies, 2**48]))

        every = listed(service, f"{NP}/seeds?count=1000&verdict=any")
        assert [each["seed"] for each in every] == sorted([*range(100, 1600), *scattered])
        assert listed(service, f"{NP}/seeds?first=1590&count=7&verdict=any") == every[1491:]
        clearable = [each for each in every if each["verdict"] == "clearable"]
        assert listed(service, f"{NP}/seeds") == clearable != every
        assert service.http.get(f"{NP}/seeds").json()["seeds"] == clearable[:100]
        for name, value in ("verdict", "unclearable"), ("verdict", "unknown"), ("difficulty", "gentle"):
            assert listed(service, f"{NP}/seeds?{name}={value}&count=33") == [
                each for each in every if each[name] == value
            ]
        assert listed(service, f"{NP}/seeds?verdict=unclearable&difficulty=easy") == []
        assert service.http.get(f"{NP}/seeds/256").json().items() > every[157].items()
        assert listed(service, "/v1/accordion/seeds") == []


@pytest.mark.slow
def test_too_many_batches_and_one_too_big_for_redis_are_refused_before_the_202(tmp_path):
    def post(**more):
        return service.http.post("/v1/batches", json={"game": "neighbour-pile", "kind": "seeds", **more}, headers=ADMIN)

    with Machine(tmp_path, REDIS_MEMORY_MB=32) as service:
        half = {"first": 0, "count": 120_000}
        assert post(range=half).status_code == 202
        second = post(range=half)
        assert second.status_code == 413 and "MB of Redis memory" in second.json()["detail"]
        ids = [service.submit(items=[1]) for _ in range(31)]
        refused = post(items=[1])
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "30")
        service.http.delete(f"/v1/batches/{ids[0]}", headers=ADMIN)
        assert post(items=[2**53 - 1] * 100_000, cache=False).status_code == 202

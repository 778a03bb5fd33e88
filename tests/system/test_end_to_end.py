import json
import zlib

from service.settings import Settings
from service.store import keys
from tests.harness import Service, wait_for
from tests.hurried import hurried
from tests.sites import Machine, command

NP = "/v1/neighbour-pile"
# More than one block, and more than is prepared in a band.
AHEAD = 1100
PREPARED = [
    f"{NP}/daily",
    f"{NP}/daily?stock_rule=any-time",
    f"{NP}/practice/1",
    f"{NP}/practice/{AHEAD}",
]
PREPARED += [f"{NP}/daily?difficulty=gentle", f"{NP}/practice/1000?difficulty=expert"]
PREPARED += ["/v1/accordion/daily", f"/v1/accordion/practice/{AHEAD}"]


def test_from_an_empty_folder_to_a_batch_and_back_from_an_emptied_redis(tmp_path):
    assert Settings().practice_ahead == 10_000
    with hurried(Service(tmp_path, PRACTICE_AHEAD=AHEAD, DAYS_AHEAD=None)) as service:
        ready = [{"dailies_ready": 31, "practice_ready": AHEAD}] * 2

        def is_ready():
            games = json.loads(command("status", "--format", "json", **service.settings).stdout)["games"]
            return [{name: game[name] for name in ready[0]} for game in games] == ready

        wait_for(lambda: service.metric("dealproof_proofs_total", game="accordion") >= 3 * AHEAD)
        wait_for(lambda: len(service.redis.keys("*:practice-*:7")) == 5)  # Each band's last bucket.
        wait_for(is_ready)
        answers = [service.http.get(path) for path in PREPARED]
        assert {answer.headers["dealproof-source"] for answer in answers} == {"redis"}
        assert service.source(f"{NP}/daily") == "memory"
        assert service.metric("dealproof_proofs_total", by="api") == 0
        assert service.metric("dealproof_proofs_total", by="workers", game="accordion") == 3 * (AHEAD + 31)

        first = 10**13
        assert service.source(f"{NP}/seeds/{first}") == "solver"
        batch_id = service.submit(range={"first": first, "count": 5000})
        rows = service.results(batch_id)
        assert rows == command("verify", "--seeds", f"{first}..{first + 4999}").stdout
        assert service.batch(batch_id)["clearable"] == rows.count('"clearable"')
        assert service.source(f"{NP}/seeds/{first}") == service.source(f"{NP}/seeds/{first + 4999}") == "redis"
        page = service.http.get(f"{NP}/seeds?first={first + 4000}&count=1000&verdict=any").json()
        assert ([each["seed"] - first for each in page["seeds"]], page["next"]) == (list(range(4000, 5000)), None)

        daily_key = keys.dailies("neighbour-pile", "when-stuck", service.settings["DAILY_SECRET"])
        dailies = service.redis.hgetall(daily_key)
        service.redis.flushall()
        assert [service.http.get(path).content for path in PREPARED] == [answer.content for answer in answers]
        wait_for(lambda: service.source(f"{NP}/practice?count=1") == "redis")
        assert service.http.get(f"{NP}/practice/1").content == answers[2].content
        wait_for(lambda: service.redis.hgetall(daily_key) == dailies)
        assert service.http.get("/readyz").json()["workers"] == 1


def test_anonymous_requests_add_only_pins_to_redis_and_jobs_are_json(tmp_path):
    with Machine(tmp_path) as service:
        for path in "daily", "daily/2020-01-01", "practice/77", "practice?first=500", "practice/random", "seeds/9":
            assert service.source(f"{NP}/{path}") == service.source(f"/v1/accordion/{path}") == "solver"
        years = 2020, service.http.get("/v1/service").json()["today"][:4]
        assert set(map(bytes.decode, service.redis.keys())) == {keys.IDENTITY, keys.MACHINES, *map(keys.pins, years)}

        batch_id = service.submit(items=[1])
        (job,) = service.redis.keys("rq:job:*")
        assert json.loads(zlib.decompress(service.redis.hget(job, "data"))) == [
            "workers.jobs.prove_chunk",
            None,
            [batch_id],
            {},
        ]


def test_status_audit_and_purge(tmp_path):
    with Machine(tmp_path, WORKERS=1, PRACTICE_AHEAD=40) as service:
        service.wait_until_prepared()
        wait_for(lambda: len(service.redis.keys("*:practice-*:0")) == 5)
        batch_id = service.submit(range={"first": 0, "count": 600})
        for other in batch_id, service.submit(kind="pysol", items=[1, 2]), service.submit("accordion", items=[300]):
            service.wait_until_ended(other)
        shown = service.run("status").stdout
        assert "Workers: 1" in shown and batch_id in shown and "finished" in shown

        dailies = 3 * (6 * 2 + 1)  # Three days of the plain daily and five bands under two rules, and of Accordion.
        sound = service.run("audit")
        assert (sound.returncode, sound.stdout) == (0, f"{dailies + 7 * 40 + 601 + 3} records replayed, 0 failed\n")
        service.redis.hset(*keys.field_of("neighbour-pile", "seeds", 300), b"rubbish")
        spoiled = service.run("audit", "--repair")
        assert spoiled.returncode == 1 and "record 44 of dealproof:neighbour-pile:seeds:2" in spoiled.stdout
        assert service.run("audit").returncode == 0

        assert "401 seeds removed" in service.run("purge", "--seeds", "100..500").stdout
        left = [each["seed"] for each in service.http.get(f"{NP}/seeds?count=1000&verdict=any").json()["seeds"]]
        assert left == [*range(100), *range(501, 600)] and service.source("/v1/accordion/seeds/300") == "redis"
        assert service.run("purge", "--batch", batch_id).returncode == 0
        assert service.redis.keys(f"*{batch_id}*") == []


def test_status_shows_the_games_that_the_service_prepares_without_being_told_them(tmp_path):
    with Machine(tmp_path, GAMES="golf", WORKERS=1, PRACTICE_AHEAD=40) as service:
        service.wait_until_prepared()
        assert service.source("/v1/relaxed-golf/daily") == "solver"
        games = json.loads(service.run("status", "--format", "json", GAMES=None).stdout)["games"]
        ready = {game["game"]: game["practice_ready"] for game in games}
        assert ready == {"neighbour-pile": 0, "accordion": 0, "golf": 40}

import json
import shutil
import signal
from datetime import UTC, date, datetime, timedelta

import httpx
import pytest

import dealproof
from dealproof.numbering import DAILY_SEEDS, daily_seed
from service.store import keys
from tests.clock import Clock
from tests.harness import RedisServer, assert_refused, wait_for
from tests.reference import SECRET
from tests.sites import Machine

NP = "/v1/neighbour-pile"
GAMES = "neighbour-pile", "accordion", "golf"
GOLF_SEED = dealproof.game("golf").practice(1).seed


def from_both_processes(service, path):
    """Each API process fetches a daily once, and a new connection may reach either."""
    answers = []

    def both_have_answered():
        answers.append(httpx.get(service.url + path, trust_env=False, timeout=120))
        return sum(answer.headers["dealproof-source"] != "memory" for answer in answers) == 2

    wait_for(both_have_answered)
    assert len({answer.content for answer in answers}) == 1
    assert "solver" not in {answer.headers["dealproof-source"] for answer in answers}
    return answers[0].json()


def test_the_preview_is_dealt_after_midnight_from_redis_and_again_after_flushall(tmp_path):
    def preview(game):
        return json.loads(service.run("deal", tomorrow, "--ahead", "--game", game, "--format", "json").stdout)

    def is_prepared():
        games = json.loads(service.run("status", "--format", "json").stdout)["games"]
        return all(game["dailies_ready"] == 2 for game in games)

    clock = Clock(tmp_path)
    with Machine(
        tmp_path, API_PROCESSES=2, WORKERS=1, DAYS_AHEAD=1, GAMES=",".join(GAMES), **clock.settings
    ) as service:
        assert "calendar week" in wait_for(lambda: "data folder" in service.log() and service.log())
        today = date.fromisoformat(service.http.get("/v1/service").json()["today"])
        tomorrow = today + timedelta(1)
        earlier = [f"/v1/{game}/daily/{day}" for game in GAMES for day in (today, "2026-01-01")]
        service.wait_until_ended(service.submit(items=[5, 6]))
        before = {path: service.http.get(path).content for path in (*earlier, f"{NP}/seeds")}
        plain = preview("neighbour-pile")

        for change in ["week"], ["new-secret"], ["redeal", "tomorrow"]:
            assert str(tomorrow) in service.run("calendar", *change).stdout
        assert service.run("calendar", "day", "tomorrow", "--seed", GOLF_SEED, "--game", "golf").returncode == 0
        previews = {game: preview(game) for game in GAMES}
        assert previews["golf"]["seed"] == GOLF_SEED
        assert previews["neighbour-pile"] != plain
        wait_for(lambda: "day by seed for golf" in service.http.get("/readyz").text)
        shown = service.http.get("/readyz").json()["calendar"]
        assert shown["upcoming"][0].startswith(str(tomorrow)) and shown["id"] in service.run("status").stdout
        wait_for(is_prepared)
        changes = "".join(line for line in service.log().splitlines() if "calendar changed" in line)
        assert all(change in changes for change in shown["upcoming"]) and len(shown["upcoming"]) == 4
        stored = str([(key, service.redis.hgetall(key)) for key in service.redis.keys("*:daily:*")])
        stored += str([service.redis.hgetall(key) for key in (keys.IDENTITY, keys.MACHINES)])
        assert str(GOLF_SEED) not in stored + str(shown) + service.log()

        clock.pass_midnight()
        for game in GAMES:
            assert from_both_processes(service, f"/v1/{game}/daily/{tomorrow}") == previews[game]
        assert {path: service.http.get(path).content for path in before} == before
        assert_refused(service.run("calendar", "redeal", tomorrow), "has begun")
        assert service.run("audit").returncode == 0
        service.redis.hset(seeded := service.redis.keys("*:golf:daily:*:seed:*")[0], str(tomorrow), "rubbish")
        assert seeded.decode() in service.run("audit", "--repair").stdout

        stored = {key: service.redis.hget(key, str(tomorrow)) for key in service.redis.keys("*:daily:*")}
        service.redis.flushall()
        wait_for(is_prepared)
        refilled = {key: service.redis.hget(key, str(tomorrow)) for key in service.redis.keys("*:daily:*")}
        assert {key: record for key, record in refilled.items() if record}.items() <= stored.items()
        service.restart()
        for game in GAMES:
            assert service.http.get(f"/v1/{game}/daily").json().items() > previews[game].items()
        assert {path: service.http.get(path).content for path in earlier}.items() < before.items()


def test_a_process_with_the_wrong_secret_stops_dealing_dailies_once_redis_is_back(tmp_path):
    with RedisServer(tmp_path) as redis:
        redis.client.hset(keys.IDENTITY, mapping={"secret": keys.fingerprint("right")})
        redis.process.send_signal(signal.SIGSTOP)
        with Machine(tmp_path, REDIS_URL=redis.url, WORKERS=1, PRACTICE_AHEAD=1) as service:
            unconfirmed = service.http.get(f"{NP}/daily")
            assert unconfirmed.headers["cache-control"] == "no-cache" and "expires" not in unconfirmed.headers
            redis.process.send_signal(signal.SIGCONT)
            wait_for(lambda: service.http.get(f"{NP}/daily").status_code == 503)
            for path in f"{NP}/daily?difficulty=easy", "/v1/accordion/daily/2026-01-01":
                assert "secret differs" in service.http.get(path).json()["detail"]
            ready = service.http.get("/readyz").json()
            assert ready["status"] == "degraded" and "secret differs" in ready["dailies"]
            assert "refusing to deal dailies" in service.log()
            assert_refused(service.run("deal"), "secret differs")
            wait_for(lambda: service.source(f"{NP}/practice/1") != "solver")
            assert redis.client.keys("*:daily:*") == redis.client.keys("*:pins:*") == []


@pytest.mark.parametrize("secret", ["another", None], ids=["changed", "lost"])
def test_accept_lets_a_stopped_service_start_with_another_secret(tmp_path, secret):
    with Machine(tmp_path, DAILY_SECRET=None) as service:
        before = service.http.get(f"{NP}/daily").json()
        service.stop()
        path = service.folder / "daily-secret"
        path.write_text(secret) if secret else path.unlink()
        assert_refused(service.run("serve"), "calendar accept")
        assert_refused(service.run("calendar", "accept"), "--yes")
        assert service.run("calendar", "accept", "--yes").returncode == 0
        service.start()
        assert service.http.get(f"{NP}/daily").json()["seed"] != before["seed"]
        assert service.run("status").returncode == 0


def test_a_change_made_while_redis_is_frozen_says_so_and_reaches_redis_later(tmp_path):
    with RedisServer(tmp_path) as redis, Machine(tmp_path, REDIS_URL=redis.url) as service:
        redis.process.send_signal(signal.SIGSTOP)
        assert "Redis is not answering" in service.run("calendar", "new-secret").stderr
        redis.process.kill()
        assert_refused(service.run("calendar", "accept"), "Redis is not answering")
        redis.start()
        wait_for(lambda: any(name.startswith(b"secret ") for name in redis.client.hkeys(keys.IDENTITY)))


def test_a_folder_that_has_dealt_does_not_start_with_a_new_secret_when_its_redis_is_lost_too(tmp_path):
    with Machine(tmp_path, DAILY_SECRET=None) as service:
        before = service.http.get(f"{NP}/daily").json()
        service.stop()
        shutil.rmtree(service.folder / "redis")
        (service.folder / "daily-secret").unlink()
        assert_refused(service.run("serve"), "set DEALPROOF_DAILY_SECRET, or run dealproof calendar accept")
        assert not (service.folder / "daily-secret").exists()
        assert service.run("calendar", "accept", "--yes").returncode == 0
        assert service.start().http.get(f"{NP}/daily").json()["seed"] != before["seed"]


def test_a_new_folder_with_another_secret_can_take_the_way_out_that_serve_names(tmp_path):
    with RedisServer(tmp_path) as redis, Machine(tmp_path / "old", REDIS_URL=redis.url) as old:
        before = old.dealt(f"{NP}/daily")
        old.stop()
        new = Machine(tmp_path / "new", REDIS_URL=redis.url, DAILY_SECRET="another")
        assert_refused(new.run("serve"), "run dealproof calendar accept")
        assert_refused(new.run("calendar", "accept"), "every daily: add --yes")
        assert new.run("calendar", "accept", "--yes").returncode == 0
        with new:
            after = new.dealt(f"{NP}/daily")
        assert old.start(DAILY_SECRET="another").dealt(f"{NP}/daily") == after != before


def test_no_page_or_link_of_the_list_of_seeds_depends_on_a_later_daily(tmp_path):
    def pages():
        firsts = [0, DAILY_SEEDS.start, *(seed - step for seed in later for step in (1000, 0, -1))]
        filters = "", "&verdict=clearable", "&verdict=unclearable", "&difficulty=gentle"
        return [
            service.http.get(f"{NP}/seeds?first={first}&count=1{only}").text for first in firsts for only in filters
        ]

    today, fresh = datetime.now(UTC).date(), "a-secret-that-the-calendar-holds"
    (tmp_path / "calendar.toml").write_text(f'[secret]\n{today + timedelta(20)} = "{fresh}"')
    days = [(SECRET, 1, 0), (SECRET, 2, 40), (SECRET, 3, 255), (fresh, 20, 0), (fresh, 21, 1), (fresh, 1500, 30)]
    later = [daily_seed(secret, "neighbour-pile", today + timedelta(n), index) for secret, n, index in days]
    with Machine(tmp_path, CALENDAR=tmp_path / "calendar.toml", WORKERS=1, DAYS_AHEAD=0) as service:
        service.wait_until_ended(service.submit(items=[1, *DAILY_SEEDS[:: 2**45], 2**50]))
        before = pages()
        service.wait_until_ended(service.submit(items=later))
        assert pages() == before


def test_a_secret_is_announced_and_redis_settles_a_stray_space_in_its_file(tmp_path):
    with Machine(tmp_path, DAILY_SECRET=None) as service:
        daily = service.http.get(f"{NP}/daily").json()
        assert service.log().count("made a new daily secret") == 1
        path = service.folder / "daily-secret"
        path.write_text(path.read_text().strip() + " \n")
        assert json.loads(service.run("deal", "--format", "json").stdout) == daily
        service.restart()
        assert service.http.get(f"{NP}/daily").json() == daily and service.log().count("made a new daily secret") == 1

"""The first deal of a day stands. The calendars here have entries in the past, so that no test waits for midnight."""

import json
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

import dealproof
from service.store import keys
from tests.harness import RedisServer, Service, assert_refused, wait_for
from tests.reference import SECRET

NP = "/v1/neighbour-pile"
TODAY = datetime.now(UTC).date()
LATER = TODAY + timedelta(10)
WEEK = f"[week]\n2026-01-05 = {['gentle'] * 7}\n"
NEW_SECRET = "[secret]\n2026-02-01 = '0123456789abcdef-hush'\n"


def machine(folder, text=None, **settings):
    service = Service(folder, **{"WORKERS": 0, **settings})
    service.calendar = service.folder / "calendar.toml"
    service.folder.mkdir(parents=True, exist_ok=True)
    if text is not None:
        service.calendar.write_text(text)
    return service


def problem(service):
    return service.http.get("/readyz").json().get("calendar", {}).get("problem")


def dealt(service, path):
    """Asked until it is pinned, since a busy machine may miss Redis's deadline."""

    def pinned():
        answer = service.http.get(path)
        return answer.is_success and answer.headers["cache-control"] != "no-cache" and answer.json()

    return wait_for(pinned, what=path)


def restart(service):
    service.stop()
    service.start()


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


def test_a_machine_without_the_calendar_deals_pinned_and_earlier_days_and_no_others(tmp_path, redis):
    paths = f"{NP}/daily/2026-01-20", f"{NP}/daily", f"{NP}/daily?difficulty=hard", "/v1/accordion/daily"
    with (
        machine(tmp_path / "a", WEEK + NEW_SECRET, REDIS_URL=redis.url) as ours,
        machine(tmp_path / "b", REDIS_URL=redis.url) as other,
    ):
        assert "2026-02-01" in problem(other)
        first = {path: dealt(ours, path) for path in paths}
        assert "no calendar file" in wait_for(lambda: "2026-01-20" in problem(other) and problem(other))
        assert {path: dealt(other, path) for path in paths} == first
        assert dealt(other, f"{NP}/daily?stock_rule=any-time")["seed"] == first[f"{NP}/daily"]["seed"]
        assert json.loads(other.run("deal", "--format", "json").stdout) == first[f"{NP}/daily"]
        assert dealt(other, f"{NP}/daily/2026-01-04") == dealt(ours, f"{NP}/daily/2026-01-04")

        for path in f"{NP}/daily/2026-01-21", "/v1/golf/daily":
            refused = other.http.get(path)
            assert refused.status_code == 503 and "calendar accept" in refused.json()["detail"]
        assert other.http.get(f"{NP}/practice/1").is_success and "refusing to deal dailies" in other.log()
        assert_refused(other.run("deal", LATER, "--ahead"), "no calendar file")
        assert_refused(other.run("calendar", "week"), "no calendar file")
        status = other.run("status")
        assert status.returncode == 1 and "no calendar file" in status.stdout
        stored = str([redis.client.hgetall(key) for key in redis.client.scan_iter()])
        assert "hush" not in stored and SECRET not in stored

        ours.stop()
        redis.client.flushall()
        time.sleep(2.5)
        assert other.http.get("/v1/golf/daily").status_code == 503 and not redis.client.keys()
        shutil.copy(ours.calendar, other.calendar)
        wait_for(lambda: not problem(other))
        assert {path: dealt(other, path) for path in paths} == first and dealt(other, "/v1/golf/daily")


@pytest.mark.parametrize("is_running", [True, False], ids=["running", "stopped"])
def test_a_new_secret_is_missed_at_once_if_the_calendar_is_deleted_or_an_older_one_comes_back(tmp_path, is_running):
    with machine(tmp_path, WEEK) as service:
        today = dealt(service, f"{NP}/daily")
        if not is_running:
            service.stop()
        assert service.run("calendar", "new-secret", "--from", LATER).stderr == ""
        leaked = service.calendar.read_text()
        assert service.run("calendar", "new-secret", "--from", LATER).stderr == ""
        newest = service.calendar.read_text()
        service.calendar.write_text(leaked)
        if not is_running:
            service.start()
        assert str(LATER) in wait_for(lambda: problem(service)) and "calendar refused" in service.log()
        assert service.run("status").returncode == 1 and dealt(service, f"{NP}/daily") == today
        assert dealt(service, "/v1/golf/daily")
        assert_refused(service.run("deal", LATER, "--ahead"), f"a new secret holds from {LATER}")

        service.calendar.write_text(newest)
        wait_for(lambda: not problem(service))
        service.calendar.write_text(WEEK)
        wait_for(lambda: problem(service))
        assert_refused(service.run("calendar", "accept"), f"{LATER} on (a secret): add --yes")
        assert service.run("calendar", "accept", "--yes").returncode == 0
        wait_for(lambda: not problem(service))
        assert service.run("status").returncode == 0 and dealt(service, f"{NP}/daily") == today


def test_after_a_whole_old_backup_is_restored_the_newest_calendar_brings_the_same_cards_back(tmp_path):
    with machine(tmp_path, DAILY_SECRET=None) as service:
        old = dealt(service, f"{NP}/daily/2026-01-01")
        service.stop()
        shutil.copytree(service.folder, tmp_path / "backup")
        service.calendar.write_text(WEEK + NEW_SECRET)
        service.start()
        right = dealt(service, f"{NP}/daily"), dealt(service, "/v1/golf/daily")
        service.stop()
        shutil.rmtree(service.folder)
        shutil.copytree(tmp_path / "backup", service.folder)

        # Started too early, it knows no better, and that deal stands until it is given up.
        service.start()
        wrong = dealt(service, f"{NP}/daily")
        service.calendar.write_text(WEEK + NEW_SECRET)
        assert "if this machine's is the right one, run dealproof calendar accept" in wait_for(lambda: problem(service))
        assert dealt(service, f"{NP}/daily") == wrong != right[0]
        assert_refused(service.run("calendar", "accept"), f"the dailies of {TODAY}: add --yes")
        assert str(TODAY) in service.run("calendar", "accept", "--yes").stdout
        wait_for(lambda: dealt(service, f"{NP}/daily") == right[0])
        assert (dealt(service, "/v1/golf/daily"), dealt(service, f"{NP}/daily/2026-01-01")) == (right[1], old)
        assert not problem(service)


def test_a_wrong_edit_leaves_the_last_good_calendar_with_redis_frozen_or_emptied_too(tmp_path, redis):
    def band(day):
        return service.http.get(f"{NP}/daily/2026-03-{day}").json()["difficulty"]

    with machine(tmp_path, WEEK, REDIS_URL=redis.url) as service:
        today = dealt(service, f"{NP}/daily")
        service.calendar.write_text(WEEK.replace("gentle", "gentel"))
        assert "line 2: 'gentel' is not a band" in wait_for(lambda: problem(service))
        assert band(10) == "gentle" and "calendar refused" in service.log()
        service.calendar.write_text(WEEK.replace("gentle", "expert"))
        wait_for(lambda: "were dealt by" in problem(service))
        assert band(11) == "gentle"

        redis.process.send_signal(signal.SIGSTOP)
        wait_for(lambda: "without Redis" in problem(service))
        unpinned = service.http.get(f"{NP}/daily/2026-03-12")
        assert (unpinned.json()["difficulty"], unpinned.headers["cache-control"]) == ("gentle", "no-cache")
        redis.process.send_signal(signal.SIGCONT)
        assert dealt(service, f"{NP}/daily/2026-03-12") == unpinned.json()

        redis.client.flushall()
        wait_for(lambda: "2026-01-05" in problem(service) and redis.client.exists(keys.IDENTITY))
        restart(service)
        assert dealt(service, f"{NP}/daily") == today and band(13) == "gentle"
        service.calendar.write_text(WEEK)
        wait_for(lambda: not problem(service))


def test_a_pin_costs_one_command_and_a_redis_that_takes_no_writes_holds_up_no_daily(tmp_path, redis):
    with machine(tmp_path, REDIS_URL=redis.url) as service:
        dealt(service, f"{NP}/daily/2026-01-01")
        with redis.client.monitor() as monitor, ThreadPoolExecutor(30) as threads:
            sources = list(threads.map(service.source, [f"{NP}/daily/2026-01-02"] * 300))
            redis.client.echo("end")
            heard = iter(monitor.next_command, None)
            sent = [each for each in iter(lambda: next(heard)["command"], "ECHO end") if each.startswith("EVAL")]
        # On a busy machine Redis may miss its deadline, and the deal is then fetched again.
        assert 1 <= sum(keys.pins(2026) in each for each in sent) <= 300 - sources.count("memory") < 5

        redis.client.hset(keys.pins(2026), "2026-01-03 neighbour-pile any", "rubbish")
        expected = dealproof.game("neighbour-pile").daily("2026-01-03", secret=SECRET).seed
        assert dealt(service, f"{NP}/daily/2026-01-03")["seed"] == expected and "damaged record" in service.log()

        redis.client.config_set("maxmemory", 1)
        assert service.http.get(f"{NP}/daily/2026-01-04").headers["cache-control"] == "no-cache"
        assert dealt(service, f"{NP}/daily/2026-01-03?stock_rule=any-time")["seed"] == expected
        redis.client.config_set("maxmemory", 0)
        redis.client.client_pause(600_000, all=False)
        assert service.http.get(f"{NP}/daily/2026-01-05").headers["cache-control"] == "no-cache"
        redis.client.client_unpause()
        dealt(service, f"{NP}/daily/2026-01-05")


def test_a_day_that_another_clock_has_begun_cannot_be_changed(tmp_path, redis):
    ahead, behind = ({"REDIS_URL": redis.url, "TIMEZONE": zone} for zone in ("Etc/GMT-12", "Etc/GMT+12"))
    with machine(tmp_path / "a", **ahead) as early:
        day = dealt(early, f"{NP}/daily")["date"]
    late = machine(tmp_path / "b", "", **behind)
    (late.folder / "timezone").write_text(behind["TIMEZONE"])
    assert_refused(late.run("calendar", "day", day, "easy"), "has begun")

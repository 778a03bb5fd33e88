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
from tests.harness import RedisServer, assert_refused, wait_for
from tests.reference import SECRET
from tests.sites import Machine

NP = "/v1/neighbour-pile"
TODAY = datetime.now(UTC).date()
LATER = TODAY + timedelta(10)
WEEK = f"[week]\n2026-01-05 = {['gentle'] * 7}\n"
NEW_SECRET = "[secret]\n2026-02-01 = '0123456789abcdef-hush'\n"


def pinned(redis, day):
    return redis.client.hexists(keys.pins(str(day)[:4]), f"{day} neighbour-pile any")


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


def test_a_machine_without_the_calendar_deals_pinned_and_earlier_days_and_no_others(tmp_path, redis):
    paths = f"{NP}/daily/2026-01-20", f"{NP}/daily", f"{NP}/daily?difficulty=hard", "/v1/accordion/daily"
    with (
        Machine(tmp_path / "a", WEEK + NEW_SECRET, REDIS_URL=redis.url) as ours,
        Machine(tmp_path / "b", REDIS_URL=redis.url) as other,
    ):
        assert "2026-02-01" in other.problem()
        first = {path: ours.dealt(path) for path in paths}
        assert "no calendar file" in wait_for(lambda: "2026-01-20" in other.problem() and other.problem())
        assert {path: other.dealt(path) for path in paths} == first
        assert other.dealt(f"{NP}/daily?stock_rule=any-time")["seed"] == first[f"{NP}/daily"]["seed"]
        assert json.loads(other.run("deal", "--format", "json").stdout) == first[f"{NP}/daily"]
        assert other.dealt(f"{NP}/daily/2026-01-04") == ours.dealt(f"{NP}/daily/2026-01-04")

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
        time.sleep(1)
        assert other.http.get("/v1/golf/daily").status_code == 503 and not redis.client.exists(keys.IDENTITY)
        assert_refused(other.run("calendar", "accept"), "no Redis that remembers which): add --yes")
        shutil.copy(ours.calendar, other.calendar)
        wait_for(lambda: not other.problem())
        assert {path: other.dealt(path) for path in paths} == first and other.dealt("/v1/golf/daily")


@pytest.mark.parametrize("is_running", [True, False], ids=["running", "stopped"])
def test_a_new_secret_is_missed_at_once_if_the_calendar_is_deleted_or_an_older_one_comes_back(tmp_path, is_running):
    with Machine(tmp_path, WEEK) as service:
        today = service.dealt(f"{NP}/daily")
        if not is_running:
            service.stop()
        assert service.run("calendar", "new-secret", "--from", LATER).stderr == ""
        leaked = service.calendar.read_text()
        assert service.run("calendar", "new-secret", "--from", LATER).stderr == ""
        newest = service.calendar.read_text()
        service.calendar.write_text(leaked)
        if not is_running:
            service.start()
        wait_for(lambda: str(LATER) in service.problem(), 30)  # It may first see the file half written.
        assert "calendar refused" in service.log()
        assert service.run("status").returncode == 1 and service.dealt(f"{NP}/daily") == today
        assert service.dealt("/v1/golf/daily")
        assert_refused(service.run("deal", LATER, "--ahead"), f"a new secret holds from {LATER}")

        service.calendar.write_text(newest)
        wait_for(lambda: not service.problem())
        service.calendar.write_text(WEEK)
        wait_for(lambda: service.problem())
        assert_refused(service.run("calendar", "accept"), f"{LATER} on (a secret): add --yes")
        assert service.run("calendar", "accept", "--yes").returncode == 0
        wait_for(lambda: not service.problem())
        assert service.run("status").returncode == 0 and service.dealt(f"{NP}/daily") == today


def test_after_a_whole_old_backup_is_restored_the_newest_calendar_brings_the_same_cards_back(tmp_path):
    with Machine(tmp_path, DAILY_SECRET=None) as service:
        old = service.dealt(f"{NP}/daily/2026-01-01")
        service.stop()
        shutil.copytree(service.folder, tmp_path / "backup")
        service.calendar.write_text(WEEK + NEW_SECRET)
        service.start()
        right = service.dealt(f"{NP}/daily"), service.dealt("/v1/golf/daily")
        service.stop()
        shutil.rmtree(service.folder)
        shutil.copytree(tmp_path / "backup", service.folder)

        # Started too early, it knows no better, and that deal stands until it is given up.
        service.start()
        wrong = service.dealt(f"{NP}/daily")
        service.calendar.write_text(WEEK + NEW_SECRET)
        assert "if this machine's is the right one, run dealproof calendar accept" in wait_for(
            lambda: service.problem()
        )
        assert service.dealt(f"{NP}/daily") == wrong != right[0]
        assert_refused(service.run("calendar", "accept"), f"the dailies of {TODAY}: add --yes")
        assert str(TODAY) in service.run("calendar", "accept", "--yes").stdout
        wait_for(lambda: service.dealt(f"{NP}/daily") == right[0])
        assert (service.dealt("/v1/golf/daily"), service.dealt(f"{NP}/daily/2026-01-01")) == (right[1], old)
        assert not service.problem()


def test_a_wrong_edit_leaves_the_last_good_calendar_with_redis_frozen_or_emptied_too(tmp_path, redis):
    def band(day):
        return service.http.get(f"{NP}/daily/2026-03-{day}").json()["difficulty"]

    with Machine(tmp_path, WEEK, REDIS_URL=redis.url) as service:
        today = service.dealt(f"{NP}/daily")
        service.calendar.write_text(WEEK.replace("gentle", "gentel"))
        assert "line 2: 'gentel' is not a band" in wait_for(lambda: service.problem())
        assert band(10) == "gentle" and "calendar refused" in service.log()
        service.calendar.write_text(WEEK.replace("gentle", "expert"))
        wait_for(lambda: "were dealt by" in service.problem())
        assert band(11) == "gentle"

        redis.process.send_signal(signal.SIGSTOP)
        wait_for(lambda: "without Redis" in service.problem())
        unpinned = service.http.get(f"{NP}/daily/2026-03-12")
        assert (unpinned.json()["difficulty"], unpinned.headers["cache-control"]) == ("gentle", "no-cache")
        redis.process.send_signal(signal.SIGCONT)
        assert service.dealt(f"{NP}/daily/2026-03-12") == unpinned.json()

        redis.client.flushall()
        wait_for(lambda: "2026-01-05" in service.problem() and pinned(redis, "2026-03-12") and pinned(redis, TODAY))
        assert_refused(service.run("calendar", "accept"), "days from 2026-01-05")
        service.restart()
        assert service.dealt(f"{NP}/daily") == today and band(12) == "gentle"
        assert service.http.get(f"{NP}/daily/2026-03-13").status_code == 503
        service.calendar.write_text(WEEK)
        wait_for(lambda: not service.problem())


def test_a_pin_costs_one_command_and_a_redis_that_takes_no_writes_holds_up_no_daily(tmp_path, redis):
    with Machine(tmp_path, REDIS_URL=redis.url) as service:
        service.dealt(f"{NP}/daily/2026-01-01")
        with redis.client.monitor() as monitor, ThreadPoolExecutor(30) as threads:
            sources = list(threads.map(service.source, [f"{NP}/daily/2026-01-02"] * 300))
            redis.client.echo("end")
            heard = iter(monitor.next_command, None)
            sent = [each for each in iter(lambda: next(heard)["command"], "ECHO end") if each.startswith("EVAL")]
        # On a busy machine Redis may miss its deadline, and the deal is then fetched again.
        assert 1 <= sum(keys.IDENTITY in each for each in sent) <= 300 - sources.count("memory") < 5

        redis.client.hset(keys.pins(2026), "2026-01-03 neighbour-pile any", "rubbish")
        expected = dealproof.game("neighbour-pile").daily("2026-01-03", secret=SECRET).seed
        assert service.dealt(f"{NP}/daily/2026-01-03")["seed"] == expected and "damaged record" in service.log()

        redis.client.config_set("maxmemory", 1)
        assert service.http.get(f"{NP}/daily/2026-01-04").headers["cache-control"] == "no-cache"
        assert service.dealt(f"{NP}/daily/2026-01-03?stock_rule=any-time")["seed"] == expected
        redis.client.config_set("maxmemory", 0)
        redis.client.client_pause(600_000, all=False)
        assert service.http.get(f"{NP}/daily/2026-01-05").headers["cache-control"] == "no-cache"
        redis.client.client_unpause()
        service.dealt(f"{NP}/daily/2026-01-05")


def test_a_day_that_another_clock_has_begun_cannot_be_changed(tmp_path, redis):
    ahead, behind = ({"REDIS_URL": redis.url, "TIMEZONE": zone} for zone in ("Etc/GMT-12", "Etc/GMT+12"))
    with Machine(tmp_path / "a", **ahead) as early:
        day = early.dealt(f"{NP}/daily")["date"]
    late = Machine(tmp_path / "b", "", **behind)
    (late.folder / "timezone").write_text(behind["TIMEZONE"])
    assert_refused(late.run("calendar", "day", day, "easy"), "has begun")


@pytest.mark.parametrize("fault", ["away", "an older snapshot", "full"])
def test_what_was_dealt_is_pinned_once_redis_is_back_or_lacks_it_and_an_edit_of_today_is_refused(
    tmp_path, redis, fault
):
    files, snapshot = tmp_path / "own-redis", tmp_path / "snapshot"
    with Machine(tmp_path, REDIS_URL=redis.url) as service:
        service.dealt(f"{NP}/daily/{TODAY.replace(month=1, day=1) - timedelta(1)}")
        shutil.copytree(files, snapshot)
        if fault == "away":
            redis.stop()
        elif fault == "full":
            redis.client.config_set("maxmemory", 1)
        first = service.dealt(f"{NP}/daily") if fault == "an older snapshot" else service.http.get(f"{NP}/daily").json()
        if fault == "an older snapshot":
            redis.stop()
            shutil.rmtree(files)
            snapshot.rename(files)

        other = "expert" if first["difficulty"] != "expert" else "easy"
        service.calendar.write_text(f"[day.neighbour-pile]\n{TODAY} = '{other}'")
        if fault != "full":
            redis.start()
        wait_for(lambda: f"the dailies of {TODAY} were dealt" in service.problem(), 30)
        assert service.http.get(f"{NP}/daily?stock_rule=any-time").json()["seed"] == first["seed"]
        redis.client.config_set("maxmemory", 0)
        wait_for(lambda: pinned(redis, TODAY), 30)
        if fault != "an older snapshot":  # That restart may be too quick to be noticed.
            wait_for(lambda: "Redis is back" in service.log().rpartition("Redis cannot be used")[2], 30)
        assert service.restart().dealt(f"{NP}/daily") == first


@pytest.mark.parametrize("fault", ["away", "an older snapshot"])
def test_what_redis_lacks_outlasts_a_killed_service_and_an_edit_of_today_is_refused(tmp_path, redis, fault):
    with Machine(tmp_path, REDIS_URL=redis.url) as service:
        if fault == "away":
            redis.stop()
        first = service.http.get(f"{NP}/daily").json()
        service.stop(signal.SIGKILL)
        wait_for(lambda: not service.is_up())
        if fault == "an older snapshot":
            redis.client.delete(keys.pins(TODAY.year))
            redis.stop()
        (service.folder / "handed-out" / "2026-01-01 golf any").touch()
        service.calendar.write_text(f"[day.neighbour-pile]\n{TODAY} = 256")
        assert json.loads(service.run("deal", "--format", "json").stdout) == first
        assert service.start().http.get(f"{NP}/daily").json() == first and f"{TODAY} were dealt" in service.problem()

        redis.start()
        assert service.dealt(f"{NP}/daily") == first and pinned(redis, TODAY)
        service.stop()
        redis.client.delete(keys.pins(TODAY.year))
        assert_refused(service.run("calendar", "accept"), f"the dailies of {TODAY}: add --yes")
        assert service.run("calendar", "accept", "--yes").returncode == 0
        redis.client.flushall()
        assert service.start().dealt(f"{NP}/daily")["seed"] == 256 and not service.problem()


def test_a_machine_that_dealt_alone_follows_the_pin_that_redis_turns_out_to_have(tmp_path, redis):
    with Machine(tmp_path / "a", WEEK, REDIS_URL=redis.url) as service:
        first = service.dealt(f"{NP}/daily")
    redis.stop()
    with Machine(tmp_path / "b", WEEK.replace("gentle", "hard"), REDIS_URL=redis.url) as alone:
        assert alone.http.get(f"{NP}/daily").json() != first
        redis.start()
        assert alone.dealt(f"{NP}/daily") == first
        redis.stop()
        assert alone.restart().http.get(f"{NP}/daily").json() == first
        shutil.copy(service.calendar, alone.calendar)
        wait_for(lambda: not alone.problem())


def test_a_process_that_is_asked_for_too_many_days_still_pins_the_latest_again(tmp_path, redis):
    (tmp_path / "sitecustomize.py").write_text("from service.calendar import handed_out\nhanded_out.REMEMBERED = 3")
    with Machine(tmp_path, REDIS_URL=redis.url, PYTHONPATH=tmp_path) as service:
        first = {day: service.dealt(f"{NP}/daily/{day}") for day in (TODAY, *(f"2020-01-0{n}" for n in range(1, 6)))}
        redis.client.flushall()
        wait_for(lambda: pinned(redis, TODAY) and pinned(redis, "2020-01-05"))
        assert not pinned(redis, "2020-01-01") and first == {day: service.dealt(f"{NP}/daily/{day}") for day in first}

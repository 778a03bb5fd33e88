import json
import time
from datetime import UTC, datetime, timedelta

import httpx

from service.calendar import machines
from service.store import keys
from tests.harness import RedisServer, Service, wait_for
from tests.sites import Machine, WorkerMachine

# Practice deals of both games and of five bands; then 3 days of 12 Neighbour Pile dailies and Accordion's round.
PREPARED = (4 + 5) * 40 + 3 * (12 + 3)


def test_two_apis_and_two_workers_share_one_daily_one_plan_and_one_batch(tmp_path):
    with RedisServer(tmp_path) as redis:
        shared = {"REDIS_URL": redis.url, "PRACTICE_AHEAD": 40, "DAYS_AHEAD": 2, "CHUNK_SIZE": 50}
        with (
            Machine(tmp_path / "a", **shared) as one,
            Machine(tmp_path / "b", **shared) as two,
            WorkerMachine(tmp_path / "c", **shared),
            WorkerMachine(tmp_path / "d", **shared),
        ):
            wait_for(lambda: one.metric("dealproof_workers") == 2)
            wait_for(lambda: one.metric("dealproof_proofs_total", by="workers") >= PREPARED)
            for game in "neighbour-pile", "accordion":
                assert one.http.get(f"/v1/{game}/daily").json() == two.http.get(f"/v1/{game}/daily").json()

            rows = two.results(one.submit(range={"first": 0, "count": 1000}))
            assert [json.loads(line)["item"] for line in rows.splitlines()] == list(range(1000))
            workers = json.loads(one.run("status", "--format", "json").stdout)["workers"]
            assert len(workers) == 2 and all(worker["jobs_done"] for worker in workers)
            # One proof of each practice deal, each daily under each rule, and each seed: nothing was done twice.
            assert two.metric("dealproof_proofs_total", by="workers") == PREPARED + 1000


def test_running_machines_that_differ_about_a_coming_day_say_so_until_they_agree(tmp_path):
    later = datetime.now(UTC).date() + timedelta(500)
    text = f"[day.golf]\n{later} = 'expert'"
    with (
        RedisServer(tmp_path) as redis,
        Machine(tmp_path / "a", text, REDIS_URL=redis.url) as one,
        Machine(tmp_path / "b", REDIS_URL=redis.url) as two,
    ):
        for machine in one, two:
            wait_for(lambda machine=machine: f"would deal other cards from {later}" in machine.problem())
            ready = machine.http.get("/readyz").json()
            assert ready["status"] == "degraded" and str(tmp_path) not in str(ready) and "dailies" not in ready
            assert "machines disagree" in machine.log() and machine.dealt("/v1/golf/daily")
        status = one.run("status")
        assert status.returncode == 1 and f"{two.calendar} would deal other cards" in status.stdout
        changed = one.run("calendar", "week")
        assert changed.returncode == 0 and "the same calendar" in changed.stderr

        two.calendar.write_text(one.calendar.read_text())
        two.restart(TIMEZONE="Asia/Tokyo")
        assert "turns the day in UTC" in two.problem() and "turns the day in Asia/Tokyo" in one.run("status").stdout
        two.restart(TIMEZONE="UTC")
        assert two.problem() == "" and one.run("status").returncode == 0

        with WorkerMachine(tmp_path / "c", REDIS_URL=redis.url, DAYS_AHEAD=0) as worker:
            wait_for(lambda: "machines disagree" in worker.log() and "would deal other cards" in one.problem())
        name = next(name for name in redis.client.hkeys(keys.MACHINES) if name.endswith(bytes(worker.calendar)))
        redis.client.hset(keys.MACHINES, name, json.dumps([time.time() - machines.SILENCE_SECONDS, "UTC", {}]))
        assert one.run("status").returncode == 0


def test_metrics_add_up_across_api_processes(tmp_path):
    with Service(tmp_path, API_PROCESSES=2, PRACTICE_AHEAD=2) as service:
        service.wait_until_prepared()
        asked = 0

        def both_have_answered():
            nonlocal asked
            asked += 1
            # Each process fetches the daily once, and a new connection may reach either.
            sources.append(httpx.get(f"{service.url}/v1/accordion/daily", trust_env=False).headers["dealproof-source"])
            return sources.count("redis") == 2 and asked > 10

        sources = []
        wait_for(both_have_answered)
        assert service.metric("dealproof_requests_total", route="/v1/accordion/daily", status="200") == asked
        assert service.metric("dealproof_answers_total", game="accordion", source="memory") == asked - 2
        assert service.metric("dealproof_dailies_ready", game="accordion") == 3
        assert "dealproof_queue_depth" in service.http.get("/metrics").text
        for number in 1, 2:
            service.http.get(f"/v1/accordion/practice/{number}")
            service.http.get(f"/no/such/path/{number}")
        assert service.metric("dealproof_requests_total", route="/v1/accordion/practice/{number}") == 2
        assert service.metric("dealproof_requests_total", route="none") == 2

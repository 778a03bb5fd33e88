import json

import httpx

from tests.harness import RedisServer, Service, Workers, wait_for

# Practice deals of both games and of five bands; then 11 days of 12 Neighbour Pile dailies and Accordion's round.
PREPARED = (4 + 5) * 600 + 11 * (12 + 3)


def test_two_apis_and_two_workers_share_one_daily_one_plan_and_one_batch(tmp_path):
    with RedisServer(tmp_path) as redis:
        shared = {"REDIS_URL": redis.url, "PRACTICE_AHEAD": 600, "DAYS_AHEAD": 10}
        with (
            Service(tmp_path / "a", WORKERS=0, **shared) as one,
            Service(tmp_path / "b", WORKERS=0, **shared) as two,
            Workers(tmp_path / "c", **shared),
            Workers(tmp_path / "d", **shared),
        ):
            wait_for(lambda: one.metric("dealproof_workers") == 2)
            wait_for(lambda: one.metric("dealproof_proofs_total", by="workers") >= PREPARED)
            for game in "neighbour-pile", "accordion":
                assert one.http.get(f"/v1/{game}/daily").json() == two.http.get(f"/v1/{game}/daily").json()

            rows = two.results(one.submit(range={"first": 0, "count": 10_000}))
            assert [json.loads(line)["item"] for line in rows.splitlines()] == list(range(10_000))
            workers = json.loads(one.run("status", "--format", "json").stdout)["workers"]
            assert len(workers) == 2 and all(worker["jobs_done"] for worker in workers)
            # One proof of each practice deal, each daily under each rule, and each seed: nothing was done twice.
            assert two.metric("dealproof_proofs_total", by="workers") == PREPARED + 10_000


def test_metrics_add_up_across_api_processes(tmp_path):
    with Service(tmp_path, API_PROCESSES=2) as service:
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

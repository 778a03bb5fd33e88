"""Each release fills a data folder for today's code to open."""

import json
import subprocess

import pytest

from tests.harness import DEALPROOF, RedisServer, Service, wait_for
from tests.releases import RELEASES, released_program

GAMES = "neighbour-pile", "accordion"


@pytest.mark.parametrize("release", RELEASES)
def test_its_data_opens_with_the_same_dailies_and_it_refuses_a_calendar_that_it_would_misread(tmp_path, release):
    def answers():
        paths = "daily", "daily/2026-01-01", "daily/2026-01-07", "practice/40", "seeds"
        return {path: service.http.get(path).content for path in (f"/v1/{g}/{p}" for g in GAMES for p in paths)}

    old = released_program(release, tmp_path / "released")
    if release != "0.1.0":
        (tmp_path / "data").mkdir()
        (tmp_path / "data/calendar.toml").write_text(
            f"[week]\n2026-01-05 = {['easy'] * 7}\n"
            f"[secret]\n2026-01-06 = '{'s' * 16}'\n[redeal.accordion]\n2026-01-07 = 2"
        )
    with Service(tmp_path, old, DAILY_SECRET=None) as service:
        service.wait_until_prepared()
        finished = service.submit(range={"first": 1, "count": 50})
        rows, before = service.results(finished), answers()
        unfinished = service.submit(range={"first": 10**6, "count": 30_000}, cache=False)
        service.stop()

        service.command[0] = DEALPROOF
        service.start()
        sources = {service.source(f"/v1/{game}/{path}") for game in GAMES for path in ("daily", "practice/40")}
        assert sources == {"redis"} and (answers(), service.results(finished)) == (before, rows)
        items = [json.loads(row)["item"] for row in service.results(unfinished).splitlines()]
        assert items == [*range(10**6, 10**6 + 30_000)]
        assert service.run("audit").returncode == service.run("calendar", "day", "tomorrow", "easy").returncode == 0
        assert answers() == before and '"level": "error"' not in service.log()
        service.stop()

    (tmp_path / "data/calendar.toml").unlink()
    refused = subprocess.run([old, "serve"], env=service.env, capture_output=True, text=True, timeout=120)
    assert refused.returncode == 1 and "upgrade it" in refused.stderr


def test_release_0_2_deals_beside_this_one_until_a_newer_kind_of_entry_is_in_use(tmp_path):
    daily = "/v1/neighbour-pile/daily"
    with RedisServer(tmp_path) as redis:
        shared = {"REDIS_URL": redis.url, "WORKERS": 0}
        program = released_program("0.2.0", tmp_path / "released")
        with Service(tmp_path / "old", program, **shared) as old, Service(tmp_path / "new", **shared) as new:
            assert new.run("calendar", "week").returncode == 0
            wait_for(lambda: old.http.get("/readyz").json().get("calendar"))
            (old.folder / "calendar.toml").write_text((new.folder / "calendar.toml").read_text())
            wait_for(lambda: old.http.get("/readyz").json()["status"] == "ready")
            assert old.http.get(daily).json() == new.http.get(daily).json()
            assert new.run("calendar", "day", "tomorrow", "expert").returncode == 0
            wait_for(lambda: old.http.get(daily).status_code == 503)
            assert new.http.get(daily).is_success

"""Each release fills a data folder for today's code to open."""

import json

import pytest

from tests.harness import DEALPROOF, Service, wait_for
from tests.releases import RELEASES, released_program

GAMES = "neighbour-pile", "accordion"
CALENDAR = f"""
week.2026-01-05 = {["easy"] * 7}
secret.2026-01-06 = "sixteen-characters-or-more"
redeal.accordion.2026-01-07 = 2
"""


@pytest.mark.parametrize("release", RELEASES)
def test_its_data_opens_with_the_same_dailies_even_if_the_calendar_is_then_lost(tmp_path, release):
    def answers():
        paths = "daily", "daily/2026-01-01", "daily/2026-01-07", "practice/40", "seeds"
        return {path: service.http.get(path).content for path in (f"/v1/{g}/{p}" for g in GAMES for p in paths)}

    old, calendar = released_program(release, tmp_path / "released"), tmp_path / "data/calendar.toml"
    calendar.parent.mkdir()
    if release != "0.1.0":
        calendar.write_text(CALENDAR)
    with Service(tmp_path, old, DAILY_SECRET=None, TIMEZONE="Asia/Tokyo") as service:
        service.wait_until_prepared()
        finished = service.submit(range={"first": 1, "count": 50})
        rows, before = service.results(finished), answers()
        kept = {
            day: service.http.get(f"/v1/neighbour-pile/daily/{day}").content for day in ("2026-01-05", "2026-01-09")
        }
        unfinished = service.submit(range={"first": 10**6, "count": 30_000}, cache=False)
        service.stop()

        service.command[0] = DEALPROOF
        del service.env["DEALPROOF_TIMEZONE"]
        service.start()
        sources = {service.source(f"/v1/{game}/{path}") for game in GAMES for path in ("daily", "practice/40")}
        assert sources == {"redis"} and (answers(), service.results(finished)) == (before, rows)
        items = [json.loads(row)["item"] for row in service.results(unfinished).splitlines()]
        assert items == [*range(10**6, 10**6 + 30_000)]
        assert service.run("audit").returncode == service.run("calendar", "day", "tomorrow", "easy").returncode == 0
        assert answers() == before and '"level": "error"' not in service.log()
        service.stop()

        # The days in `kept` have no pin. Each keeps its cards, or is refused if its secret went with the calendar.
        calendar.write_text(f"[week]\n2026-01-02 = {['expert'] * 7}")
        service.start()
        assert "2026-01-02" in service.http.get("/readyz").json()["dailies"] and answers() == before
        first, second = (service.http.get(f"/v1/neighbour-pile/daily/{day}") for day in kept)
        assert first.content == kept["2026-01-05"]
        assert second.content == kept["2026-01-09"] if release == "0.1.0" else second.status_code == 503
        assert service.run("calendar", "accept", "--yes").returncode == 0
        wait_for(lambda: service.http.get(second.url).json().get("difficulty") == "expert")

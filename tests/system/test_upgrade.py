"""Each release fills a data folder for today's code to open."""

import json

import pytest

from tests.harness import Service, wait_for
from tests.releases import RELEASES, released_program
from tests.sites import Machine

GAMES = "neighbour-pile", "accordion"
CALENDAR = f"""
week.2026-01-05 = {["easy"] * 7}
secret.2026-01-06 = "sixteen-characters-or-more"
redeal.accordion.2026-01-07 = 2
"""
# Several chunks, of which the old release has time for one or two.
UNFINISHED = range(10**6, 10**6 + 3000)


def answers(service):
    paths = "daily", "daily/2026-01-01", "daily/2026-01-07", "practice/3", "seeds?verdict=clearable"
    return {path: service.http.get(path).content for path in (f"/v1/{g}/{p}" for g in GAMES for p in paths)}


@pytest.mark.parametrize("release", RELEASES)
def test_its_data_opens_with_the_same_dailies_even_if_the_calendar_is_then_lost(tmp_path, cache, release):
    settings = {"DAILY_SECRET": None, "WORKERS": 1, "PRACTICE_AHEAD": 3, "DAYS_AHEAD": 0}
    service, unasked = Machine(tmp_path, None if release == "0.1.0" else CALENDAR, **settings), "2026-01-09"
    if release == "0.4.0":  # The first to remember where its calendar is.
        service.calendar = settings["CALENDAR"] = service.calendar.rename(tmp_path / "elsewhere.toml")
    with Service(tmp_path, released_program(release, cache), TIMEZONE="Asia/Tokyo", **settings) as old:
        finished = old.wait_until_prepared().submit(range={"first": 1, "count": 50})
        rows, before = old.results(finished), answers(old)
        only_by_old = old.http.get(f"/v1/neighbour-pile/daily/{unasked}")
        unfinished = old.submit(range={"first": UNFINISHED.start, "count": len(UNFINISHED)}, cache=False)

    with service:
        sources = {service.source(f"/v1/{game}/{path}") for game in GAMES for path in ("daily", "practice/3")}
        assert sources == {"redis"} and (answers(service), service.results(finished)) == (before, rows)
        assert [json.loads(row)["item"] for row in service.results(unfinished).splitlines()] == [*UNFINISHED]
        assert service.run("audit").returncode == service.run("calendar", "day", "tomorrow", "easy").returncode == 0
        assert answers(service) == before and '"level": "error"' not in service.log()
        service.stop()

        # A day that only the old release dealt keeps its cards by its pin. Releases before 0.4 made none, and there
        # the day is refused, by the calendar that they left in Redis.
        service.calendar.write_text(f"[week]\n2026-01-02 = {['expert'] * 7}")
        service.start(WORKERS=0)
        assert "does not agree" in service.http.get("/readyz").json()["dailies"] and answers(service) == before
        again = service.http.get(only_by_old.url.path)
        assert again.content == only_by_old.content if release == "0.4.0" else "2026-01-02" in again.json()["detail"]
        assert service.run("calendar", "accept", "--yes").returncode == 0
        wait_for(lambda: service.http.get(again.url).json().get("difficulty") == "expert")

"""A daily's date in the place of its seed."""

from datetime import date, timedelta

import pytest

NP = "/v1/neighbour-pile"
DAY = "2026-01-01"


@pytest.mark.parametrize("route", ["replay", "solve"])
@pytest.mark.parametrize(("game", "band"), [("neighbour-pile", {}), ("golf", {"difficulty": "hard"})])
def test_a_date_stands_for_the_seed_of_that_daily(service, route, game, band):
    seed = service.http.get(f"/v1/{game}/daily/{DAY}", params=band).json()["seed"]
    solution = service.http.get(f"/v1/{game}/seeds/{seed}").json()["solution"]
    by_date, by_seed = (
        service.http.post(f"/v1/{game}/{route}", json={**which, "moves": solution[:-1]}).raise_for_status().json()
        for which in ({"date": DAY, **band}, {"seed": seed})
    )
    assert by_date == by_seed


def test_a_date_and_a_number_stand_for_one_deal_of_a_round(service):
    for number, deal in enumerate(service.http.get(f"/v1/accordion/daily/{DAY}").json()["deals"], 1):
        moves = service.http.get(f"/v1/accordion/seeds/{deal['seed']}").json()["solution"]
        outcome = service.http.post("/v1/accordion/replay", json={"date": DAY, "deal": number, "moves": moves})
        assert outcome.json()["score"] == deal["best"]


@pytest.mark.parametrize("route", ["replay", "solve"])
def test_a_day_that_has_not_begun_is_refused_as_the_daily_is(service, route):
    later = date.fromisoformat(service.http.get("/v1/service").json()["today"]) + timedelta(2)
    refused = service.http.post(f"{NP}/{route}", json={"date": str(later)})
    assert refused.status_code == 404 and refused.json() == service.http.get(f"{NP}/daily/{later}").json()


@pytest.mark.parametrize(
    ("game", "body", "cause"),
    [
        ("golf", {}, "a daily's date"),
        ("golf", {"date": DAY, "seed": 1}, "only one"),
        ("golf", {"seed": 1, "difficulty": "easy"}, "difficulty chooses a daily"),
        ("golf", {"date": "1 May"}, "$.date"),
        ("accordion", {"date": DAY}, "give `deal`"),
        ("accordion", {"date": DAY, "deal": 4}, "$.deal"),
        ("accordion", {"seed": 1, "deal": 2}, "deal chooses a daily"),
    ],
)
def test_a_body_that_does_not_name_one_deal_is_refused(service, game, body, cause):
    refused = service.http.post(f"/v1/{game}/replay", json=body)
    assert refused.status_code == 422 and cause in refused.json()["detail"]

import pytest

from tests.harness import wait_for
from tests.reference import CALENDAR_VECTORS as VECTORS

NP = "/v1/neighbour-pile"


@pytest.mark.parametrize("band", VECTORS["practice_seed"]["1"])
def test_a_bands_deals_are_prepared_cached_and_paged_like_any_other(service, band):
    page = f"{NP}/practice?first=1&count=2&difficulty={band}"
    wait_for(lambda: service.source(page) == "redis")
    deals, after = service.http.get(page).json().values()
    assert [deal["seed"] for deal in deals] == [VECTORS["practice_seed"][number][band] for number in "12"]
    assert service.http.get(after).json()["deals"][0] == service.http.get(f"{NP}/practice/3?difficulty={band}").json()
    last = service.http.get(f"{NP}/practice/{10**12}?difficulty={band}")
    assert (last.json()["seed"], last.headers["dealproof-source"]) == (
        VECTORS["practice_seed"][str(10**12)][band],
        "solver",
    )

    for rule in "when-stuck", "any-time":
        daily = service.http.get(f"{NP}/daily?difficulty={band}&stock_rule={rule}")
        assert daily.json()["difficulty"] == band and daily.headers["dealproof-source"] != "solver"
        assert service.http.get(daily.url, headers={"If-None-Match": daily.headers["etag"]}).status_code == 304
        dated = service.http.get(f"{NP}/daily/{daily.json()['date']}?difficulty={band}")
        assert (dated.json()["seed"], dated.headers["cache-control"]) == (daily.json()["seed"], "public, max-age=86400")


@pytest.mark.parametrize("path", ["daily", "daily/2026-01-01", "practice/1", "practice/11"])
def test_a_plain_deal_is_also_the_deal_of_its_own_band(service, path):
    plain = service.http.get(f"{NP}/{path}").json()
    assert service.http.get(f"{NP}/{path}", params={"difficulty": plain["difficulty"]}).json() == plain

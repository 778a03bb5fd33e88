from collections import Counter
from datetime import date, datetime, timedelta

import pytest

from dealproof.numbering import daily_seed
from tests.clock import Clock
from tests.harness import wait_for
from tests.reference import SECRET, VECTORS
from tests.sites import Machine

NP = "/v1/neighbour-pile"
GAMES = ["neighbour-pile", "accordion"]


def max_age(answer):
    return int(answer.headers["cache-control"].partition("max-age=")[2].split(",")[0])


def test_a_deal_has_its_layout_and_figures_but_no_solution(service):
    deal = service.http.get(f"{NP}/practice/1").json()
    layout = deal.pop("layout")
    assert (layout["columns"][0], layout["pile"], layout["stock"][:2]) == (
        ["3C", "6C", "5C", "7H", "5S"],
        "KH",
        ["TS", "JS"],
    )
    figures = {"par": 1540, "ceiling": 1660, "chance": 0.00596788194, "difficulty": "expert"}
    assert deal == {"game": "neighbour-pile", "number": 1, "seed": 256, "stock_rule": "when-stuck", **figures}


def test_a_round_has_three_deals_and_the_sum_of_their_pars(service):
    round_ = service.http.get("/v1/accordion/practice/1").json()
    assert [(deal["seed"], deal["par"], deal["best"]) for deal in round_["deals"]] == [
        (256, 7, 1),
        (257, 5, 1),
        (258, 4, 1),
    ]
    assert round_["par"] == 16 and "solution" not in round_["deals"][0]


def test_dated_dailies_are_the_reference_ones(service):
    for vector in VECTORS["neighbour_pile_daily"][:3]:
        deal = service.http.get(f"{NP}/daily/{vector['date']}").json()
        assert (deal["date"], deal["seed"], deal["par"]) == (vector["date"], vector["seed"], vector["par"])


@pytest.mark.parametrize("path", ["practice/1", "seeds/256", "daily", "daily/2026-01-01"])
def test_the_stock_rule_changes_figures_but_never_cards(service, path):
    usual, other = (service.http.get(f"{NP}/{path}?stock_rule={rule}").json() for rule in ("when-stuck", "any-time"))
    assert (other["layout"], other["chance"], other["stock_rule"]) == (usual["layout"], usual["chance"], "any-time")
    assert other["par"] == 2270 if other["seed"] == 256 else other["par"] >= usual["par"]


@pytest.mark.parametrize("game", GAMES)
def test_pages_chain_and_end_at_the_last_number(service, game):
    page = service.http.get(f"/v1/{game}/practice?first=38&count=5").json()
    assert page["deals"] == [service.http.get(f"/v1/{game}/practice/{number}").json() for number in range(38, 43)]
    assert service.http.get(page["next"]).json()["deals"][0]["number"] == 43
    last = service.http.get(f"/v1/{game}/practice?first={10**12 - 1}").json()
    assert ([deal["number"] for deal in last["deals"]], last["next"]) == ([10**12 - 1, 10**12], None)


def test_an_unclearable_seed_has_a_proof_with_a_ceiling(service):
    proof = service.http.get(f"{NP}/seeds/2816").json()
    assert [proof[name] for name in ("verdict", "solution", "par", "chance", "difficulty")] == [
        "unclearable",
        None,
        None,
        0,
        None,
    ]
    assert proof["ceiling"] > 0


@pytest.mark.parametrize("band", ["gentle", "easy", "medium", "hard", "expert"])
def test_a_random_deal_is_in_its_band_uncached_and_can_be_shared(service, band):
    answer = service.http.get(f"{NP}/practice/random?difficulty={band}")
    assert (answer.json()["difficulty"], answer.headers["cache-control"]) == (band, "no-store")
    assert service.http.get(f"{NP}/practice/{answer.json()['number']}").json() == answer.json()


def test_random_deals_favour_neither_prepared_numbers_nor_any_part_of_the_pool(service):
    numbers = [service.http.get(f"{NP}/practice/random?difficulty=easy").json()["number"] for _ in range(200)]
    halves = Counter(number <= 500 for number in numbers)
    # Each bound is six standard deviations out or more.
    assert min(halves[True], halves[False]) > 45 and sum(number <= 40 for number in numbers) < 45
    assert len(set(numbers)) > 80


@pytest.mark.parametrize(
    "path", ["daily", "daily/2026-01-01", "practice/3", "practice?count=2", "seeds/5", "seeds?first=9000000"]
)
@pytest.mark.parametrize("game", GAMES)
def test_an_etag_gives_304_and_head_gives_the_headers_alone(service, game, path):
    whole = service.http.get(f"/v1/{game}/{path}")
    etag = whole.headers["etag"]
    for held, status in (etag, 304), (f'"x", W/{etag}', 304), ("*", 304), ('"x"', 200):
        again = service.http.get(whole.url, headers={"If-None-Match": held})
        assert (again.status_code, again.headers["etag"], bool(again.content)) == (status, etag, status == 200)
    head = service.http.head(whole.url)
    assert (head.status_code, head.content, head.headers["content-length"]) == (200, b"", str(len(whole.content)))


def test_public_routes_and_their_errors_are_open_to_any_origin_and_batches_are_not(service):
    origin = {"Origin": "https://game.example"}
    for path in f"{NP}/daily", f"{NP}/practice/0", "/v1/nothing":
        headers = service.http.get(path, headers=origin).headers
        assert headers["access-control-allow-origin"] == "*"
        assert "Dealproof-Source" in headers["access-control-expose-headers"]
    asking = {**origin, "Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
    preflight = service.http.options(f"{NP}/solve", headers=asking)
    assert preflight.status_code == 204 and "POST" in preflight.headers["access-control-allow-methods"]
    assert "access-control-allow-origin" not in service.http.options("/v1/batches", headers=asking).headers


def test_a_prepared_later_daily_shows_through_no_route(service):
    later = date.fromisoformat(service.http.get("/v1/service").json()["today"]) + timedelta(days=2)
    seed = daily_seed(SECRET, "accordion", later, 0)
    refused = service.http.get(f"/v1/accordion/daily/{later}")
    assert refused.status_code == 404
    others = f"/v1/accordion/daily?date={later}", f"/v1/accordion/seeds?first={2**48}", "/readyz", "/metrics"
    assert not any(str(seed) in answer.text for answer in (refused, *map(service.http.get, others)))
    assert service.source(f"/v1/accordion/seeds/{seed}") == service.source(f"/v1/accordion/seeds/{seed + 1}")


@pytest.mark.slow
def test_at_midnight_the_day_turns_caches_let_go_and_the_workers_roll_forward(tmp_path):
    clock = Clock(tmp_path)
    with Machine(tmp_path, **clock.settings, WORKERS=1, DAYS_AHEAD=1) as service:
        wait_for(lambda: service.http.get("/readyz").json()["dailies_ready"] == dict.fromkeys(GAMES, 2))
        asked = clock.now()
        before = service.http.get(f"{NP}/daily")
        midnight = datetime.fromisoformat(before.json()["expires_at"])
        assert midnight - timedelta(minutes=1) < asked + timedelta(seconds=max_age(before)) <= midnight
        tomorrow = date.fromisoformat(before.json()["date"]) + timedelta(days=1)
        early = service.http.get(f"{NP}/daily/{tomorrow}")
        assert (early.status_code, early.headers["cache-control"]) == (404, "no-store")

        clock.pass_midnight()
        after = service.http.get(f"{NP}/daily", headers={"If-None-Match": before.headers["etag"]}).json()
        assert (after["date"], datetime.fromisoformat(after["expires_at"])) == (
            str(tomorrow),
            midnight + timedelta(days=1),
        )
        assert service.http.get(f"{NP}/daily/{tomorrow}").json()["seed"] == after["seed"]
        assert service.http.get(f"{NP}/daily/{before.json()['date']}").json()["seed"] == before.json()["seed"]
        wait_for(lambda: service.http.get("/readyz").json()["dailies_ready"] == dict.fromkeys(GAMES, 2))


def test_a_popular_practice_deal_is_answered_from_memory(service):
    first = service.http.get(f"{NP}/practice/33")
    again = wait_for(lambda: (answer := service.http.get(first.url)).headers["dealproof-source"] == "memory" and answer)
    assert (again.content, again.headers["etag"]) == (first.content, first.headers["etag"])
    assert service.http.get(f"{NP}/practice/33?stock_rule=any-time").json()["stock_rule"] == "any-time"


def test_repeats_within_a_second_are_counted_and_do_not_hide_a_304_or_a_head(service):
    def counts():
        answers = service.metric("dealproof_answers_total", game="relaxed-golf")
        return answers, service.metric("dealproof_requests_total", route=path, method="GET", status="200")

    path = "/v1/relaxed-golf/daily"
    first, before = service.http.get(path), counts()
    for _ in range(20):
        assert service.http.get(path).content == first.content
        assert service.http.get(path, headers={"If-None-Match": first.headers["etag"]}).status_code == 304
        assert service.http.head(path).content == b""
    assert counts() == (before[0] + 60, before[1] + 20)
    assert service.http.get(path, params={"stock_rule": "when-stuck"}).json()["stock_rule"] == "when-stuck"

"""The Golf games on a service that keeps two of them proved."""

import json

import pytest

import dealproof
from dealproof.numbering import DAILY_SEEDS
from tests.harness import ADMIN, assert_refused, wait_for
from tests.sites import Machine, command

pytestmark = pytest.mark.slow

NAMES = "golf", "dead-king-golf", "relaxed-golf"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("golf")
    with Machine(folder, GAMES="Dead-King-Golf, golf", WORKERS=1, PRACTICE_AHEAD=40) as running:
        yield running.wait_until_prepared()


def test_only_the_named_games_are_listed_and_prepared_but_all_are_dealt(site):
    assert site.http.get("/v1/service").json()["games"] == ["dead-king-golf", "golf"]
    sources = {name: site.source(f"/v1/{name}/daily") for name in (*NAMES, "accordion")}
    assert sources == {"golf": "redis", "dead-king-golf": "redis", "relaxed-golf": "solver", "accordion": "solver"}
    assert not site.redis.keys("dealproof:neighbour-pile:*")


def test_an_unknown_game_is_refused_with_the_choices(tmp_path):
    assert_refused(command("serve", DATA_DIR=tmp_path, GAMES="golf,pyramid"), "relaxed-golf")


def test_a_rare_deal_comes_back_from_redis_as_it_was_proved(site):
    page = "/v1/dead-king-golf/practice?count=40&difficulty=gentle"
    wait_for(lambda: site.source(page) == "redis")
    game = dealproof.game("dead-king-golf")
    assert site.http.get(page).json()["deals"] == [
        dealproof.to_dict(game.practice(number, difficulty="gentle")) for number in range(1, 41)
    ]


def test_a_costly_page_is_short_and_its_next_goes_on(site):
    page = site.http.get("/v1/dead-king-golf/practice?first=1000&count=100&difficulty=easy").json()
    assert 0 < len(page["deals"]) < 100
    assert site.http.get(page["next"]).json()["deals"][0]["number"] == page["deals"][-1]["number"] + 1


@pytest.mark.parametrize("name", NAMES)
def test_a_random_gentle_deal_is_fetched_again_by_its_number(site, name):
    deal = site.http.get(f"/v1/{name}/practice/random?difficulty=gentle").json()
    assert deal["difficulty"] == "gentle" and site.http.get(f"/v1/{name}/practice/{deal['number']}").json() == deal


@pytest.mark.parametrize(("name", "kind"), [*zip(NAMES, ["seeds", "practice", "pysol"], strict=True)])
def test_a_batch_gives_the_commands_rows(site, name, kind):
    rows = site.results(site.submit(name, kind, range={"first": 1, "count": 30}))
    assert rows == command("verify", "--game", name, f"--{kind}", "1..30").stdout


def test_the_list_of_seeds_leaves_off_the_whole_range_of_dailies(site):
    edges = [DAILY_SEEDS.start - 1, DAILY_SEEDS.start, DAILY_SEEDS.stop - 1, DAILY_SEEDS.stop]
    site.wait_until_ended(site.submit("golf", items=edges))
    listed = site.http.get(f"/v1/golf/seeds?first={edges[0]}&verdict=any").json()["seeds"]
    assert [each["seed"] for each in listed] == [edges[0], edges[3]]


def test_audit_and_purge_cover_them(site):
    layout = dealproof.to_dict(dealproof.game("golf").practice(1).layout)
    site.wait_until_ended(site.submit("golf", "layouts", layouts=[layout]))
    site.wait_until_ended(site.submit("relaxed-golf", items=[500, 501]))
    assert site.run("audit").returncode == 0
    assert "2 seeds removed" in site.run("purge", "--game", "relaxed-golf", "--seeds", "500..600").stdout
    site.run("purge", "--game", "golf", "--practice", "1..40")
    wait_for(lambda: site.source("/v1/golf/practice?count=40") == "redis")


def test_figures_complete_neighbour_piles_any_time_rows(site):
    bare, whole = (site.submit(items=[256], stock_rule="any-time", **more) for more in ({}, {"figures": True}))
    assert [json.loads(site.results(each))["par"] for each in (bare, whole)] == [None, 2270]
    assert site.batch(whole)["figures"] is True


def test_an_idempotency_key_is_the_same_with_or_without_quotes(site):
    def post(key):
        request = {"game": "golf", "kind": "seeds", "items": [1]}
        return site.http.post("/v1/batches", json=request, headers=ADMIN | {"Idempotency-Key": key}).json()["id"]

    assert post('a"c') == post('"a\\"c"') != post("ac")

import json

import pytest

from tests.harness import ADMIN


@pytest.mark.parametrize(
    ("game", "rule"), [("neighbour-pile", {}), ("neighbour-pile", {"stock_rule": "any-time"}), ("accordion", {})]
)
@pytest.mark.parametrize("seed", [256, 2816])
def test_a_layout_gets_the_proof_of_its_seed_without_the_seed(service, game, rule, seed):
    proof = service.http.get(f"/v1/{game}/seeds/{seed}", params=rule).json()
    answer = service.http.post(f"/v1/{game}/prove", json={"layout": proof["layout"], **rule})
    assert (answer.json(), answer.headers["cache-control"]) == (proof | {"seed": None}, "no-store")


def test_a_bad_layout_is_refused_by_its_card_and_moves_are_not_passed_over(service):
    def refusal(**body):
        answer = service.http.post("/v1/neighbour-pile/prove", json=body)
        assert answer.status_code == 422
        return answer.json()["detail"]

    layout = service.http.get("/v1/neighbour-pile/seeds/256").json()["layout"]
    assert "repeated 3C; missing KH" in refusal(layout=layout | {"pile": "3c"})
    assert "unknown field `moves`" in refusal(layout=layout, moves="SS")
    assert "missing required field `layout`" in refusal()


TABLE = {"table": ["2S", "AH"], "pile": "KD", "stock": ["9C"]}
# The ace lies on the two, so it must be played first.
DRAWN = TABLE | {"at": [{"x": 0, "y": 0}, {"x": 0.5, "y": 5, "layer": 1, "angle": 10}], "card_size": [7, 10]}


def test_a_layout_with_coordinates_is_played_by_them_on_every_route_and_in_a_batch(service):
    def post(route, **more):
        return service.http.post(f"/v1/tripeaks/{route}", json={"layout": DRAWN, **more}).json()

    proof = post("prove")
    assert (proof["solution"], proof["layout"]["covered_by"]) == ([1, 0], [[1], []])
    assert proof["layout"]["at"][1] == DRAWN["at"][1] and "specials" not in proof["layout"]
    assert post("prove", layout=proof["layout"]) == proof
    assert post("solve", moves=[1])["solution"] == [0]
    assert post("replay", moves=[1, 0])["cleared"] and post("replay", moves=[0])["move_index"] == 0
    row = json.loads(service.results(service.submit("tripeaks", "layouts", layouts=[DRAWN])))
    assert (row["solution"], row["par"]) == (proof["solution"], proof["par"])


@pytest.mark.parametrize("route", ["tripeaks/prove", "tripeaks/solve", "tripeaks/replay", "batches"])
def test_special_cards_are_refused_with_the_commands_that_take_them(service, route):
    def post(specials):
        layout = DRAWN | {"specials": specials}
        batch = {"game": "tripeaks", "kind": "layouts", "layouts": [DRAWN, {"id": 2, "layout": layout}]}
        body = batch if route == "batches" else {"layout": layout}
        return service.http.post(f"/v1/{route}", json=body, headers=ADMIN)

    for special in {"place": 0, "kind": "wild"}, {"place": 0, "kind": "my-own"}, {"place": 99}:
        refused = post([special])
        assert refused.status_code == 422 and "`dealproof solve`, `verify` or `playtest`" in refused.json()["detail"]
    assert post([]).is_success

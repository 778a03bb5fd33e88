import pytest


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

import json
from statistics import fmean

import pytest

import dealproof
from tests.harness import ROOT

VECTORS = json.loads((ROOT / "tests/data/level-vectors.json").read_text())["player"]
TRIPEAKS = dealproof.game("tripeaks")
TWO_ROWS = {"covered_by": [[place + 6, place + 7] for place in range(6)] + [[]] * 7, "stock": 9}
WIDE = {"covered_by": [[place + 30, place + 31] for place in range(30)] + [[]] * 31, "stock": 12}


def shaped(shape):
    return dealproof.game("tripeaks", table=shape)


@pytest.mark.parametrize("vector", VECTORS)
def test_a_deals_figures_are_exact_and_those_of_the_reference(vector):
    game = dealproof.game(vector["game"], table=vector.get("shape"))
    found = game.playtest(vector.get("layout", vector.get("seed")), skill=vector["skill"], close_by=vector["close_by"])
    assert (found.win_rate, found.close) == pytest.approx((vector["win_rate"], vector["close"]), abs=1e-8)
    assert (found.margin, found.games, found.skill) == (0, None, vector["skill"])


@pytest.mark.parametrize("name", ["tripeaks", "golf", "dead-king-golf", "relaxed-golf", "neighbour-pile"])
def test_with_no_skill_the_win_rate_is_the_chance(name):
    game = dealproof.game(name)
    for seed in range(20):
        assert game.playtest(seed, skill=0).win_rate == pytest.approx(game.prove(seed).chance, rel=1e-7)


@pytest.mark.parametrize(
    "game",
    [
        shaped(TWO_ROWS),
        shaped(TWO_ROWS | {"deck": "endless", "table": ["7H", None] * 6 + ["KS"]}),
        dealproof.game("golf"),
    ],
)
def test_a_shapes_game_plays_its_seed_once(game):
    deals = [game.playtest(seed, skill=1) for seed in range(50, 350)]
    settled = [deal for deal in deals if deal.win_rate in (0, 1)]
    assert len(settled) > 100
    for deal in settled:
        assert game.playtest(skill=1, games=1, first_seed=int(deal.label)).win_rate == deal.win_rate
    found = game.playtest(skill=1, games=300, first_seed=50)
    assert abs(found.win_rate - fmean(deal.win_rate for deal in deals)) <= found.margin and found.games == 300


def test_the_margin_is_half_the_width_of_the_wilson_interval():
    never = shaped({"covered_by": [[], []], "table": ["2H", "9S"], "stock": 0}).playtest(games=100)
    assert (never.win_rate, never.margin) == (0, pytest.approx(0.0370 / 2, abs=1e-4))
    assert TRIPEAKS.playtest().margin == pytest.approx(0.0098, abs=3e-4)


def test_a_deal_past_the_budget_gets_an_estimate_that_depends_only_on_its_cards():
    game = shaped(WIDE)
    found = game.playtest(3, games=2000)
    assert found.games == 2000 and 0 < found.margin < 0.03
    again = TRIPEAKS.playtest(game.prove(3).layout, games=2000)
    assert (again.win_rate, again.close, again.label) == (found.win_rate, found.close, None)


@pytest.mark.parametrize("shape", [{}, TWO_ROWS, TWO_ROWS | {"deck": "endless"}, {"covered_by": [[]] * 50}])
@pytest.mark.parametrize("target", [0.05, 0.5, 0.97])
def test_the_stock_for_a_target_is_the_smallest_that_reaches_it(shape, target):
    rates = [shaped(shape | {"stock": size}).playtest(games=200).win_rate for size in range(65)]
    smallest = next((size for size, rate in enumerate(rates) if rate >= target), None)
    assert shaped(shape).playtest(games=200, target=target).stock_for_target == smallest


def test_a_target_out_of_reach_is_null_and_one_not_asked_for_is_left_out():
    column = shaped({"covered_by": [[place + 1] for place in range(59)] + [[]]})
    assert dealproof.to_dict(column.playtest(games=100, target=0.5))["stock_for_target"] is None
    assert list(dealproof.to_dict(column.playtest(games=100))) == [
        "label",
        "stock",
        "skill",
        "win_rate",
        "close",
        "margin",
        "games",
    ]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dealproof.game("accordion").playtest(1), "accordion has no chance"),
        *[
            (lambda bad=bad: TRIPEAKS.playtest(skill=bad), "skill is a number from 0 to 1")
            for bad in (-0.1, 70, None, True)
        ],
        (lambda: TRIPEAKS.playtest(skill=float("nan")), "skill is"),
        (lambda: TRIPEAKS.playtest(close_by=-1), "close_by"),
        (lambda: TRIPEAKS.playtest(games=10**7 + 1), "games must be a whole number from 1 to 10000000"),
        (lambda: TRIPEAKS.playtest(first_seed=2**53 - 5), "lower first seed"),
        (lambda: TRIPEAKS.playtest(target=50), "target is a number above 0"),
        (lambda: TRIPEAKS.playtest(1, target=0.5), "for shapes"),
        (lambda: dealproof.game("golf").playtest(target=0.5), "stock is fixed"),
    ],
)
def test_a_wrong_argument_is_refused(call, cause):
    with pytest.raises(dealproof.BadInput, match=cause):
        call()

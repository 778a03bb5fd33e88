import json
import subprocess
import sys
from random import Random

import pytest

import dealproof
from dealproof.specials import Special
from tests.games.exhaustive import random_layout
from tests.harness import ROOT
from tests.specials.levels import RULES, level

VECTORS = json.loads((ROOT / "tests/data/level-vectors.json").read_text())["specials"]
FIGURES = "verdict", "par", "fewest_left", "chance"


class Plain(Special, kind="plain"):
    """It sends its table to the search of special cards, and changes no rule."""


GAME = dealproof.game("tripeaks", cards=[Plain])


def figures(proof):
    return {name: getattr(proof, name) for name in FIGURES}


def with_plain_specials(layout, random):
    places = random.sample(range(len(layout["table"])), random.randint(1, len(layout["table"])))
    return layout | {"specials": [{"place": place, "kind": "plain"} for place in places]}


@pytest.mark.parametrize("rule", RULES)
def test_the_reference_tables_have_the_reference_figures(rule):
    assert len(VECTORS) == 90
    for vector in VECTORS:
        proof = GAME.prove(vector["layout"], stock_rule=rule)
        assert figures(proof) == vector[rule], vector
        if proof.solution is not None:
            outcome = GAME.replay(proof.layout, proof.solution, stock_rule=rule)
            assert (outcome.cleared, outcome.finished, outcome.score) == (True, True, proof.par)


@pytest.mark.parametrize("rule", RULES)
def test_on_plain_cards_the_search_agrees_with_the_compiled_solver(rule):
    random = Random(rule)
    for layout in (random_layout(random, most=9) for _ in range(150)):
        special = with_plain_specials(layout, random)
        assert figures(GAME.prove(special, stock_rule=rule)) == pytest.approx(
            figures(GAME.prove(layout, stock_rule=rule))
        )


def test_on_plain_cards_advice_agrees_with_the_compiled_solvers():
    random, undone = Random(1), 0
    for layout in (random_layout(random, most=7) for _ in range(60)):
        moves = [-1] * random.randint(0, len(layout["stock"]))
        ours, theirs = GAME.solve(with_plain_specials(layout, random), moves), GAME.solve(layout, moves)
        assert (ours.verdict, ours.undo, ours.safe) == (theirs.verdict, theirs.undo, theirs.safe)
        undone += bool(ours.undo)
    assert undone


def test_on_plain_cards_the_player_agrees_with_the_compiled_one():
    random = Random(2)
    for layout in (random_layout(random, most=10) for _ in range(150)):
        options = {"skill": random.choice([0, 0.7, 1]), "close_by": random.randint(0, 3)}
        ours, theirs = GAME.playtest(with_plain_specials(layout, random), **options), GAME.playtest(layout, **options)
        assert (ours.win_rate, ours.close, ours.margin) == pytest.approx((theirs.win_rate, theirs.close, 0)), layout


def test_past_the_budget_the_verdict_is_unknown_until_the_effort_is_raised(monkeypatch):
    monkeypatch.setattr("dealproof.specials.search.BUDGET", 5_000)
    hopeless = level("23232323239", "A", "A4", (0, "plain"))
    assert figures(GAME.prove(hopeless)) == {"verdict": "unknown", "par": None, "fewest_left": None, "chance": None}
    assert figures(GAME.prove(hopeless, effort=30)) == dict(zip(FIGURES, ["unclearable", None, 1, 0], strict=True))


@pytest.mark.parametrize("rule", RULES)
def test_past_the_budget_a_win_of_the_players_decides_the_verdict(monkeypatch, rule):
    """The search opens with place 0, which the king needs last, and has too much to try before it sees that."""
    monkeypatch.setattr("dealproof.specials.search.BUDGET", 150_000)
    wide = level("A" + "23" * 7 + "K", "2", "", (0, "plain"), covers={15: list(range(15))})
    proof = GAME.prove(wide, stock_rule=rule)
    assert (proof.verdict, proof.chance, proof.par) == ("clearable", None, None)


def test_past_the_budget_the_players_figures_are_estimates_of_the_exact_ones(monkeypatch):
    layout = next(each["layout"] for each in VECTORS if 0.2 < each["when-stuck"]["chance"] < 0.6)
    exact = GAME.playtest(layout, skill=0.3)
    monkeypatch.setattr("dealproof.specials.search.BUDGET", 1)
    estimate = GAME.playtest(layout, skill=0.3, games=1500)
    assert (exact.games, estimate.games) == (None, 1500) and estimate == GAME.playtest(layout, skill=0.3, games=1500)
    assert (estimate.win_rate, estimate.close) == pytest.approx((exact.win_rate, exact.close), abs=2 * estimate.margin)


def test_tables_without_specials_never_import_them():
    code = "import sys, dealproof; dealproof.game('tripeaks').replay(1, []); print('dealproof.specials' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"

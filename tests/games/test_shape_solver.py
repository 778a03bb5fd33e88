"""The solver of TriPeaks and other tables, held to an exhaustive search, to Golf's solver and to its budget."""

import subprocess
import sys
from random import Random

import pytest

import dealproof
from dealproof.games.pile import shape_solver
from tests.games.exhaustive import RANKS, TURN, golf_table, random_layout, search

GAME = dealproof.game("tripeaks")
RULES = "when-stuck", "any-time"
WIDEST = {"covered_by": [[]] * 64, "stock": 64}


def truth_of(layout, rule, moves=()):
    return search(layout, rule, moves) if layout["wrap"] else search(layout, rule, moves, "2", "Q")


def figures(proof):
    return proof.verdict, proof.par, proof.fewest_left, proof.chance


def true_figures(truth):
    score, chance, *_ = truth
    verdict = ("clearable", score, 0) if score <= 0 else ("unclearable", None, score)
    return *verdict, pytest.approx(chance, rel=1e-8, abs=0)


@pytest.mark.parametrize("rule", RULES)
def test_every_figure_of_a_small_table_equals_an_exhaustive_search(monkeypatch, rule):
    beams = 1, shape_solver.BEAM  # The usual one would settle most small tables, and leave the later passes untried.
    for seed in range(600):
        layout = random_layout(Random(seed))
        truth = true_figures(truth_of(layout, rule))
        for beam in beams:
            monkeypatch.setattr(shape_solver, "BEAM", beam)
            assert figures(GAME.prove(layout, stock_rule=rule)) == truth, layout


@pytest.mark.parametrize("rule", RULES)
def test_hints_on_a_small_table_equal_an_exhaustive_search(monkeypatch, rule):
    monkeypatch.setattr(shape_solver, "BEAM", 1)
    for seed in range(150):
        random, moves, alive = Random(seed), [], []
        layout = random_layout(random, 9)
        for move in [None, *random.choices(range(TURN, len(layout["table"])), k=30)]:
            try:
                advice = GAME.solve(layout, made := moves if move is None else [*moves, move], stock_rule=rule)
            except dealproof.BadInput:
                continue
            moves, truth = made, truth_of(layout, rule, made)
            alive.insert(0, truth.score <= 0)
            assert (advice.safe, advice.undo) == (truth.safe, alive.index(True) if any(alive) else None), layout
            if alive[0]:
                assert GAME.replay(layout, moves + advice.solution, stock_rule=rule).score == truth.score


def test_on_any_budget_a_figure_is_exact_or_null(monkeypatch):
    nulls = {0: 0, 6: 0, 30: 0}
    for seed in range(200):
        layout, rule = random_layout(Random(seed)), RULES[seed % 2]
        truth = truth_of(layout, rule)
        for budget in nulls:
            monkeypatch.setattr(shape_solver, "BUDGET", budget)
            found = figures(GAME.prove(layout, stock_rule=rule))
            assert all(one in (None, "unknown", true) for one, true in zip(found, true_figures(truth), strict=True))
            assert GAME.solve(layout, [], stock_rule=rule).safe in (None, truth.safe)
            nulls[budget] += found[-1] is None
    assert min(nulls.values()) > 10


@pytest.mark.parametrize("wrap", [True, False])
def test_par_that_is_proved_backwards_equals_par_that_is_proved_forwards(monkeypatch, wrap):
    game = dealproof.game("tripeaks", table={"wrap": wrap})
    backwards = [figures(game.prove(seed)) for seed in range(300)]
    monkeypatch.setattr(shape_solver, "BEAM", 30_000)  # The first look is then exhaustive.
    assert [figures(game.prove(seed)) for seed in range(300)] == backwards


def test_tripeaks_itself_has_no_budget(monkeypatch):
    proofs = [GAME.prove(seed) for seed in range(20)]
    monkeypatch.setattr(shape_solver, "BUDGET", 1)
    assert [GAME.prove(seed) for seed in range(20)] == proofs


@pytest.mark.parametrize("rule", RULES)
def test_the_last_of_64_places_and_of_64_cards_in_the_stock_count(rule):
    ladder = [RANKS[place % 13] + "C" for place in range(64)]
    chain = [[place + 1] for place in range(63)] + [[]]
    layout = {"table": ladder, "covered_by": chain, "pile": "5C", "stock": ["5C"] * 63 + ["KC"], "wrap": True}
    assert GAME.prove(layout, stock_rule=rule).solution == [TURN] * 64 + list(range(63, -1, -1))
    assert GAME.prove(layout | {"stock": ["5C"] * 64}, stock_rule=rule).fewest_left == 64
    twins = layout | {"table": ["2C"] * 64, "covered_by": [[]] * 64, "pile": "AC", "stock": ["3C"] * 64}
    assert figures(GAME.prove(twins, stock_rule=rule)) == ("clearable", -1, 0, 1.0)
    assert figures(GAME.prove(twins | {"stock": ["3C"] * 9}, stock_rule=rule)) == ("unclearable", None, 54, 0.0)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("name", "wrap"), [("golf", False), ("relaxed-golf", True)])
def test_golf_written_as_a_table_has_golfs_figures(name, wrap, rule):
    for seed in range(60):
        golf = dealproof.game(name).prove(seed, stock_rule=rule)
        table = GAME.prove(golf_table(golf.layout) | {"wrap": wrap}, stock_rule=rule)
        assert (table.verdict, table.par, table.chance) == (golf.verdict, golf.par, golf.chance)


def test_tripeaks_clears_at_the_published_97_in_a_hundred():
    verdicts = [row["verdict"] for row in GAME.verify(range(2000))]
    assert set(verdicts) == {"clearable", "unclearable"}
    assert verdicts.count("clearable") / 2000 == pytest.approx(0.97, abs=0.01)


def test_a_deal_past_the_budget_is_refused_and_more_effort_deals_it():
    game = dealproof.game("tripeaks", table={"covered_by": [[]] * 52, "stock": 26})
    with pytest.raises(dealproof.BadInput, match="past the budget: raise effort"):
        game.practice(1, difficulty="gentle")
    assert game.practice(1, difficulty="gentle", effort=8).chance >= 0.2


def test_the_widest_table_is_cleared_within_the_stated_memory_and_gives_it_back():
    GAME.prove(0)  # Compiling would take more memory than any search.
    script = f"""
import dealproof, re
def kilobytes(name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
game = dealproof.game("tripeaks", table={WIDEST})
dealproof.game("tripeaks").prove(0)
before = kilobytes("VmRSS")
for seed, rule in enumerate({RULES} * 2):
    proof = game.prove(seed, stock_rule=rule)
    assert (proof.verdict, proof.chance, proof.fewest_left) == ("clearable", None, 0)
assert kilobytes("VmHWM") - before < 40_000
assert kilobytes("VmRSS") - before < 8_000
"""
    subprocess.run([sys.executable, "-c", script], check=True)

"""The solver of seven columns, held to an exhaustive search and to other solvers' answers."""

import csv
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import count
from math import inf, nextafter
from random import Random

import pytest

import dealproof
from dealproof.games.pile import golf_solver
from dealproof.games.pile.golf_solver import Board
from dealproof.numbering import golf_practice_seed
from tests.games.exhaustive import TURN, golf_table, search
from tests.reference import DATA, GOLF_VERDICTS, VECTORS

RULES = "when-stuck", "any-time"
# What goes on an ace, and on a king.
ENDS = {"neighbour-pile": ("2K", "QA"), "golf": ("2", "Q"), "dead-king-golf": ("2", ""), "relaxed-golf": ("2K", "QA")}
GOLF_GAMES = list(ENDS)[1:]
NEIGHBOUR_PILE = dealproof.game("neighbour-pile")
pysol = cache(NEIGHBOUR_PILE.pysol)


def as_places(moves):
    return [TURN if move == "S" else 27 + int(move) - 7 * moves[:at].count(move) for at, move in enumerate(moves)]


def endgame(game, rule, random):
    """A solution without its last moves, and then a few moves at random."""
    seed = game.practice(random.randint(1, 10**9), stock_rule="when-stuck").seed
    moves = game.prove(seed, stock_rule="when-stuck").solution[: -random.randint(8, 20)]
    for move in random.choices("1234567S", k=random.randint(0, 10)):
        with suppress(dealproof.BadInput):
            game.replay(seed, moves + move, stock_rule=rule)
            moves += move
    return seed, moves


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("name", ENDS)
def test_advice_late_in_a_game_equals_an_exhaustive_search(name, rule):
    game, random, verdicts = dealproof.game(name), Random(name + rule), set()
    for _ in range(40):
        seed, moves = endgame(game, rule, random)
        table = golf_table(game.prove(seed, stock_rule="when-stuck").layout)
        truth = search(table, rule, as_places(moves), *ENDS[name], counts_runs=name == "neighbour-pile")
        advice = game.solve(seed, moves, stock_rule=rule)
        assert sorted(advice.safe) == sorted("S" if move == TURN else str(move % 7 + 1) for move in truth.safe)
        assert advice.verdict == ("clearable" if truth.score <= 0 else "unclearable")
        verdicts.add(advice.verdict)
        if advice.solution:
            now, end = (game.replay(seed, made, stock_rule=rule).score for made in (moves, moves + advice.solution))
            assert end == (now + truth.points if name == "neighbour-pile" else truth.score)
    assert len(verdicts) == 2


def test_neighbour_piles_when_stuck_figures_equal_an_exhaustive_search():
    for proof in map(NEIGHBOUR_PILE.prove, range(6)):
        truth = search(golf_table(proof.layout), "when-stuck", counts_runs=True)
        assert (proof.par, proof.ceiling) == (truth.points, truth.ceiling)
        assert proof.chance == pytest.approx(truth.chance, rel=1e-8, abs=0)


def test_a_chance_that_lies_halfway_between_two_roundings_keeps_its_last_digit():
    released = {5000726: 0.00708007812, 5003331: 0.0112304687, 5010107: 0.0737304687}
    assert {seed: dealproof.game("golf").prove(seed).chance for seed in released} == released


@pytest.mark.parametrize("rule", RULES)
def test_verdicts_equal_the_reference(rule):
    rows = list(NEIGHBOUR_PILE.verify((pysol(int(row["deal"])) for row in GOLF_VERDICTS), stock_rule=rule))
    assert len(rows) == 2000
    for row, reference in zip(rows, GOLF_VERDICTS, strict=True):
        is_clearable = reference[rule.replace("-", "_")] == "1"
        assert (row["verdict"] == "clearable") == is_clearable, reference
        assert rule == "any-time" or (row["par"] is not None) == (row["chance"] > 0) == is_clearable, reference


@pytest.mark.parametrize("name", GOLF_GAMES)
def test_par_and_chance_of_a_thousand_deals_equal_the_reference(name):
    rows = [row for row in csv.DictReader((DATA / "golf-figures.csv").read_text().splitlines()) if row["game"] == name]
    assert len(rows) == 1000
    for row in rows:
        for rule, par in ("any-time", row["par"]), ("when-stuck", row["par_when_stuck"]):
            proof = dealproof.game(name).prove(pysol(int(row["pysol"])), stock_rule=rule)
            assert (proof.par, proof.chance) == (int(par) if par else None, float(row["chance"])), (rule, row)


def test_neighbour_piles_figures_equal_the_vectors():
    for vector in VECTORS["neighbour_pile_practice"] + VECTORS["neighbour_pile_daily"]:
        proof = NEIGHBOUR_PILE.prove(vector["seed"])
        assert (proof.par, proof.ceiling) == (vector["par"], vector["ceiling"])
        assert proof.chance == pytest.approx(vector["chance"], rel=1e-8)
    for vector in VECTORS["neighbour_pile_any_time"]:
        proof = NEIGHBOUR_PILE.prove(vector["seed"], stock_rule="any-time")
        assert (proof.par, proof.ceiling) == (vector["par"], vector["ceiling"])
        assert proof.chance == NEIGHBOUR_PILE.prove(vector["seed"]).chance


@pytest.mark.parametrize(
    ("seed", "par", "ceiling"), [(1, 1730, 1970), (24, 1440, 1740), (5, None, 1250), (25, None, 1770)]
)
def test_any_time_figures_far_below_the_bound_equal_those_of_an_unbounded_sweep(seed, par, ceiling):
    proof = NEIGHBOUR_PILE.prove(seed, stock_rule="any-time")
    assert (proof.par, proof.ceiling) == (par, ceiling)


@pytest.mark.parametrize("name", GOLF_GAMES)
def test_a_band_deals_the_first_candidate_whose_proof_is_in_it(name):
    game = dealproof.game(name)
    for number in range(1, 9):
        proof = cache(lambda index: game.prove(golf_practice_seed(number, index), stock_rule="when-stuck"))  # noqa: B023
        for band in "gentle", "easy", "medium", "hard", "expert":
            first = next(each for each in map(proof, count()) if each.difficulty == band)
            assert game.practice(number, difficulty=band).seed == first.seed


@pytest.mark.parametrize("rule", RULES)
def test_the_solution_in_a_result_row_clears_the_deal_and_scores_its_par(rule):
    rows = [row for row in NEIGHBOUR_PILE.verify(range(200), stock_rule=rule) if row["verdict"] == "clearable"]
    assert len(rows) > 100
    for row in rows:
        replay = NEIGHBOUR_PILE.replay(row["seed"], row["solution"], stock_rule=rule)
        assert replay.cleared and (rule == "any-time" or replay.score == row["par"])


def test_answers_depend_neither_on_earlier_calls_nor_on_other_threads():
    games = [dealproof.game(name) for name in ("relaxed-golf", "tripeaks")]

    def answers(seed):
        return NEIGHBOUR_PILE.prove(seed), *(game.prove(seed) for game in games)

    alone = list(map(answers, range(200)))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answers, reversed(range(200)))) == alone[::-1]


# No known deal of one deck reaches the three cases below, so they are put to the solver itself.


def test_the_screen_keeps_a_seed_that_rounding_puts_on_the_edge_of_a_band():
    for proof in map(NEIGHBOUR_PILE.prove, range(100)):
        if proof.chance:
            band = proof.chance, nextafter(proof.chance, inf)
            assert list(golf_solver.screen([proof.seed], bytes([3] * 13), *band)) == [0]


@pytest.mark.parametrize("any_time", [False, True])
def test_a_board_that_outgrows_the_scratch_is_still_exact(any_time):
    # Two ranks alternate, so nearly every set of heights is reached. The buried 7 needs the stock's last card.
    columns = [bytes((column + height) % 2 for height in range(5)) for column in range(7)]
    columns[0] = b"\6" + columns[0][1:]
    board = Board(columns, 0, bytes([1, 0] * 7 + [1, 7]))
    assert golf_solver.analyse(board, any_time).par == 280 + 80 * 27 + 10 + 7 * 50
    assert golf_solver.fewest_turns(board, any_time)[0].count("S") == 16


@pytest.mark.parametrize(
    "fault",
    [
        {"columns": [bytes(1)] * 6},
        {"columns": [bytes(6)] * 7},
        {"columns": [bytes([13])] * 7},
        {"top": -1},
        {"stock": bytes([13])},
        {"stock": bytes(17)},
        {"run": -1},
        {"fits": bytes(12)},
    ],
)
def test_a_misshapen_board_never_reaches_a_kernel(fault):
    for function in golf_solver.find_solution, golf_solver.analyse, golf_solver.fewest_turns:
        with pytest.raises(ValueError):
            function(Board([bytes(1)] * 7, 0, b"")._replace(**fault), False)

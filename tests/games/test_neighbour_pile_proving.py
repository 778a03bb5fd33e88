import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dealproof
from dealproof import deals
from dealproof.errors import FailedReplay
from dealproof.games.catalogue import GAMES
from dealproof.games.pile import golf_solver as solver
from service.store.formats import FORMATS
from tests.reference import VECTORS

GAME, LIBRARY = GAMES["neighbour-pile"], dealproof.game("neighbour-pile")

seeds = st.integers(0, 2**53 - 1)
rules = st.sampled_from(["when-stuck", "any-time"])


def random_game(seed, rule, player):
    position, chooser = GAME.start(GAME.lay_out("seeds", seed), rule), random.Random(player)
    while legal := position.legal_moves():
        turns_early = "S" in legal and chooser.random() < 0.1
        position.play("S" if turns_early else chooser.choice([move for move in legal if move != "S"] or "S"))
    return "".join(position.moves)


def ask(seed, moves, rule):
    return LIBRARY.solve(seed, moves, stock_rule=rule)


def replay(cards, moves, rule):
    return LIBRARY.replay(cards, moves, stock_rule=rule)


@settings(max_examples=60)
@given(seeds, rules, st.integers(), st.integers(0, 25))
def test_following_the_hints_clears_a_clearable_position(seed, rule, player, length):
    moves = random_game(seed, rule, player)[:length]
    undo = ask(seed, moves, rule).undo
    if undo is None:
        assert ask(seed, "", rule).verdict == "unclearable"
        return
    moves = moves[: len(moves) - undo]
    while (advice := ask(seed, moves, rule)).solution:
        moves += advice.solution[0]
    assert (advice.verdict, advice.undo) == ("clearable", 0)
    assert replay(seed, moves, rule).cleared


@settings(max_examples=150)
@given(seeds, rules, st.integers(), st.integers(10, 51))
def test_undo_is_the_fewest_moves_back_to_a_clearable_position(seed, rule, player, length):
    moves = random_game(seed, rule, player)[:length]
    verdicts = [ask(seed, moves[: len(moves) - back], rule).verdict for back in range(len(moves) + 1)]
    assert ask(seed, moves, rule).undo == (verdicts.index("clearable") if "clearable" in verdicts else None)


@settings(max_examples=40)
@given(seeds, rules)
def test_the_solution_scores_par_and_no_game_beats_the_ceiling(seed, rule):
    proof = GAME.prove(seed, rule)
    if proof.verdict == "clearable":
        end = replay(proof.layout, proof.solution, rule)
        assert (end.score, end.cleared) == (proof.par, True)
    for player in range(30):
        assert replay(proof.layout, random_game(seed, rule, player), rule).score <= proof.ceiling


@given(seeds)
def test_a_proof_survives_packing(seed):
    proof = GAME.prove(seed, "when-stuck")
    assert FORMATS[GAME.name].unpack(seed, "when-stuck", FORMATS[GAME.name].pack(proof)) == proof
    assert len(FORMATS[GAME.name].pack(proof)) <= 58


def follow_hints(seed, rule):
    moves = ""
    while solution := ask(seed, moves, rule).solution:
        moves += solution[0]
    return replay(seed, moves, rule)


def test_when_stuck_hints_from_the_start_reach_par():
    assert follow_hints(256, "when-stuck").score == 1540


@pytest.mark.parametrize("vector", VECTORS["neighbour_pile_any_time"])
def test_any_time_hints_from_the_start_reach_par(vector):
    end = follow_hints(vector["seed"], "any-time")
    assert (end.score, end.cleared) == (vector["par"], True)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda true: true._replace(solution=true.solution[:-1]),
        lambda true: true._replace(solution=true.solution[::-1]),
        lambda true: true._replace(par=true.par + 10),
        lambda true: true._replace(solution=None),
    ],
    ids=["stops short", "illegal", "wrong par", "par without a solution"],
)
def test_nothing_is_dealt_on_a_solution_that_the_rules_refuse(monkeypatch, spoil):
    analyse = solver.analyse
    monkeypatch.setattr(solver, "analyse", lambda *args: spoil(analyse(*args)))
    with pytest.raises(FailedReplay):
        GAME.choose(deals.practice(GAME, 1).candidates, "when-stuck")


def test_an_unclearable_seed_cannot_be_made_into_a_deal():
    with pytest.raises(FailedReplay, match="not proved clearable"):
        GAME.deal([GAME.prove(2816, "when-stuck")], 11)

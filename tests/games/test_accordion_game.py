import subprocess
import sys
from datetime import date
from random import Random
from typing import Any

import msgspec
import pytest

from dealproof.errors import BadInput, FailedReplay, IllegalMove, MalformedMove
from dealproof.games.accordion import solver
from dealproof.games.accordion.rules import AccordionLayout, AccordionMove, legal_moves, replay
from dealproof.games.accordion.types import AccordionOutcome, AccordionQuestion
from dealproof.games.catalogue import GAMES
from dealproof.numbering import daily_candidates, shuffle
from tests.reference import SECRET, VECTORS

GAME = GAMES["accordion"]


def random_game(seed: int) -> list[AccordionMove]:
    rng = Random(seed)
    moves: list[AccordionMove] = []
    while legal := legal_moves(replay(shuffle(seed), moves)):
        moves.append(rng.choice(legal))
    return moves


@pytest.mark.parametrize("vector", VECTORS["accordion_practice"])
def test_practice_rounds_match_the_reference(vector: dict[str, Any]) -> None:
    proofs = GAME.choose(GAME.practice_candidates(vector["number"]), None)
    dealt = GAME.deal(list(proofs.values()), vector["number"])
    assert list(proofs) == [0, 1, 2]
    assert [deal.seed for deal in dealt.deals] == vector["seeds"]
    assert [deal.par for deal in dealt.deals] == vector["pars"]
    assert dealt.par == sum(vector["pars"])


@pytest.mark.parametrize("vector", VECTORS["accordion_daily"])
def test_daily_rounds_match_the_reference(vector: dict[str, Any]) -> None:
    proofs = GAME.choose(daily_candidates(SECRET, GAME.name, date.fromisoformat(vector["date"])), None)
    assert [proof.seed for proof in proofs.values()] == vector["seeds"]


@pytest.mark.parametrize("vector", VECTORS["accordion_unclearable"])
def test_unclearable_lines_get_the_reference_fewest(vector: dict[str, Any]) -> None:
    layout = AccordionLayout(vector["line"].split())
    proof = GAME.prove_layout(layout, None)
    assert (proof.verdict, proof.best) == ("unclearable", vector["fewest"])
    assert len(replay(layout.line, proof.solution)) == proof.best
    advice = GAME.advise(AccordionQuestion(layout=layout, moves=proof.solution))
    assert (advice.verdict, advice.solution, advice.best) == ("unclearable", [], vector["fewest"])
    assert (advice.exact, advice.undo, advice.undo_exact) == (True, None, True)


def test_a_round_has_the_published_fields_and_no_solution() -> None:
    proofs = [GAME.prove(seed, None) for seed in range(3)]
    daily = date(2026, 1, 1)
    practice = msgspec.to_builtins(GAME.deal(proofs, 1))
    assert list(practice) == ["game", "number", "par", "deals"]
    assert list(practice["deals"][0]) == ["seed", "layout", "verdict", "best", "par"]
    assert list(msgspec.to_builtins(GAME.deal(proofs, daily))) == ["game", "date", "par", "deals"]


def test_a_thousand_seeds_in_a_row_are_cleared() -> None:
    for seed in range(1000):
        proof = GAME.prove(seed, None)
        assert (proof.verdict, proof.best) == ("clearable", 1)
        assert len(replay(shuffle(seed), proof.solution)) == 1


@pytest.mark.parametrize("seed", range(12))
def test_undo_and_then_hints_rescue_a_lost_game(seed: int) -> None:
    moves = random_game(seed)
    lost = GAME.advise(AccordionQuestion(seed, moves=moves))
    assert (lost.verdict, lost.best, lost.exact) == ("unclearable", 52 - len(moves), True)
    assert lost.undo
    kept = len(moves) - lost.undo
    if lost.undo_exact:
        assert GAME.advise(AccordionQuestion(seed, moves=moves[: kept + 1])).verdict != "clearable"
    del moves[kept:]
    while len(moves) < 51:
        advice = GAME.advise(AccordionQuestion(seed, moves=moves))
        assert (advice.verdict, advice.exact, advice.undo, advice.undo_exact) == ("clearable", True, 0, True)
        moves.append(advice.solution[0])
    assert GAME.replay(AccordionQuestion(seed, moves=moves)) == AccordionOutcome("accordion", 1, True, True)


def test_undo_leads_out_of_a_dead_end_with_more_than_twenty_piles() -> None:
    seed = next(seed for seed in range(1000) if len(random_game(seed)) < 30)
    moves = random_game(seed)
    undo = GAME.advise(AccordionQuestion(seed, moves=moves)).undo
    assert undo
    assert GAME.advise(AccordionQuestion(seed, moves=moves[:-undo])).verdict == "clearable"


def test_replay_scores_the_piles_left() -> None:
    moves = random_game(1)
    assert GAME.replay(AccordionQuestion(1, moves=moves[:5])) == AccordionOutcome("accordion", 47, False, False)
    ended = AccordionOutcome("accordion", 52 - len(moves), False, True)
    assert GAME.replay(AccordionQuestion(1, moves=moves)) == ended


def test_a_layout_in_any_spelling_gets_its_seeds_advice() -> None:
    layout = AccordionLayout([card.lower().replace("t", "10") for card in shuffle(7)])
    assert GAME.advise(AccordionQuestion(layout=layout)) == GAME.advise(AccordionQuestion(seed=7))


@pytest.mark.parametrize(("card", "error"), [("ZZ", MalformedMove), ("AC", IllegalMove)])
def test_solve_tells_a_malformed_move_from_an_illegal_one(card: str, error: type[BadInput]) -> None:
    with pytest.raises(error, match="move 2"):
        GAME.advise(AccordionQuestion(1, moves=[*random_game(1)[:2], AccordionMove(card, "AC")]))


def test_options_of_the_other_game_are_refused_by_name() -> None:
    with pytest.raises(msgspec.ValidationError, match="stock_rule"):
        msgspec.convert({"seed": 1, "stock_rule": "any-time"}, AccordionQuestion)
    with pytest.raises(BadInput, match="pysol does not apply"):
        GAME.lay_out("pysol", 1)


def test_a_false_solution_is_never_served(monkeypatch: pytest.MonkeyPatch) -> None:
    honest = solver.examine(shuffle(1))
    monkeypatch.setattr(solver, "examine", lambda *_: honest._replace(play=honest.play[::-1]))
    with pytest.raises(FailedReplay):
        GAME.prove(1, None)
    monkeypatch.setattr(solver, "examine", lambda *_: honest._replace(way_out=honest.play[:-1]))
    with pytest.raises(FailedReplay):
        GAME.advise(AccordionQuestion(1))


def test_steps_count_the_piles_down_to_best() -> None:
    assert [step.score for step in GAME.steps(GAME.prove(1, None))] == list(range(51, 0, -1))


def test_numba_is_loaded_only_for_searching_and_warming_calls_every_kernel() -> None:
    script = """
import sys
from dealproof.games.catalogue import GAMES
GAME = GAMES["accordion"]
GAME.replay(GAME.types.question(seed=1))
assert "numba" not in sys.modules
GAME.warm()
from dealproof.games.accordion.solver import beam, exhaustive, planes, policy, promise
kernels = beam._advance, beam._trace, exhaustive._descend, planes._slice, planes.islands
assert all(kernel.signatures for kernel in (*kernels, policy.play_plainly, promise._rate_ranks))
"""
    subprocess.run([sys.executable, "-c", script], check=True)

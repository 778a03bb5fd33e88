from random import Random

import pytest

import dealproof
from dealproof.errors import BadInput, FailedReplay, IllegalMove, MalformedMove
from dealproof.games.accordion import solver
from dealproof.games.accordion.rules import legal_moves, replay
from dealproof.numbering import shuffle
from tests.reference import SECRET, VECTORS

GAME = dealproof.game("accordion")


def random_game(seed):
    random, moves = Random(seed), []
    while legal := legal_moves(replay(shuffle(seed), moves)):
        moves.append(random.choice(legal))
    return moves


def outcome(cards, moves):
    end = GAME.replay(cards, moves)
    return end.score, end.cleared, end.finished


def test_rounds_match_the_reference():
    for vector in VECTORS["accordion_practice"]:
        dealt = GAME.practice(vector["number"])
        assert [(deal.seed, deal.par) for deal in dealt.deals] == [*zip(vector["seeds"], vector["pars"], strict=True)]
        assert dealt.par == sum(vector["pars"])
    for vector in VECTORS["accordion_daily"]:
        assert [deal.seed for deal in GAME.daily(vector["date"], secret=SECRET).deals] == vector["seeds"]


@pytest.mark.parametrize("vector", VECTORS["accordion_unclearable"])
def test_unclearable_lines_get_the_reference_fewest(vector):
    layout, fewest = {"line": vector["line"].split()}, vector["fewest"]
    proof = GAME.prove(layout)
    assert (proof.verdict, proof.best, outcome(layout, proof.solution)) == (
        "unclearable",
        fewest,
        (fewest, False, True),
    )
    advice = GAME.solve(layout, proof.solution)
    assert (advice.verdict, advice.solution, advice.best) == ("unclearable", [], fewest)
    assert (advice.exact, advice.undo, advice.undo_exact) == (True, None, True)


def test_a_round_has_the_published_fields_and_no_solution():
    practice = dealproof.to_dict(GAME.practice(1))
    assert list(practice) == ["game", "number", "par", "deals"]
    assert list(practice["deals"][0]) == ["seed", "layout", "verdict", "best", "par"]
    assert list(dealproof.to_dict(GAME.daily("2026-01-01", secret=SECRET))) == ["game", "date", "par", "deals"]


def test_a_thousand_seeds_in_a_row_are_cleared():
    for proof in map(GAME.prove, range(1000)):
        assert (proof.verdict, proof.best, outcome(proof.seed, proof.solution)) == ("clearable", 1, (1, True, True))


@pytest.mark.parametrize("seed", range(12))
def test_undo_and_then_hints_rescue_a_lost_game(seed):
    moves = random_game(seed)
    lost = GAME.solve(seed, moves)
    assert (lost.verdict, lost.best, lost.exact) == ("unclearable", 52 - len(moves), True)
    assert lost.undo
    kept = len(moves) - lost.undo
    if lost.undo_exact:
        assert GAME.solve(seed, moves[: kept + 1]).verdict != "clearable"
    del moves[kept:]
    while len(moves) < 51:
        advice = GAME.solve(seed, moves)
        assert (advice.verdict, advice.exact, advice.undo, advice.undo_exact) == ("clearable", True, 0, True)
        moves.append(advice.solution[0])
    assert outcome(seed, moves) == (1, True, True)


def test_undo_leads_out_of_a_dead_end_with_more_than_twenty_piles():
    seed = next(seed for seed in range(1000) if len(random_game(seed)) < 30)
    moves = random_game(seed)
    undo = GAME.solve(seed, moves).undo
    assert undo and GAME.solve(seed, moves[:-undo]).verdict == "clearable"


def test_replay_scores_the_piles_left():
    moves = random_game(1)
    assert (outcome(1, moves[:5]), outcome(1, moves)) == ((47, False, False), (52 - len(moves), False, True))


def test_a_layout_in_any_spelling_gets_its_seeds_advice():
    assert GAME.solve({"line": [card.lower().replace("t", "10") for card in shuffle(7)]}, []) == GAME.solve(7, [])


@pytest.mark.parametrize(("card", "error"), [("ZZ", MalformedMove), ("AC", IllegalMove)])
def test_solve_tells_a_malformed_move_from_an_illegal_one(card, error):
    with pytest.raises(error, match="move 2"):
        GAME.solve(1, [*random_game(1)[:2], {"card": card, "onto": "AC"}])


def test_options_of_the_other_games_are_refused_by_name():
    with pytest.raises(BadInput, match="stock_rule does not apply"):
        GAME.solve(1, [], stock_rule="any-time")
    with pytest.raises(BadInput, match="pysol does not apply"):
        GAME.pysol(1)


def test_a_false_solution_is_never_served(monkeypatch):
    honest = solver.examine(shuffle(1))
    monkeypatch.setattr(solver, "examine", lambda *_, effort: honest._replace(play=honest.play[::-1]))
    with pytest.raises(FailedReplay):
        GAME.prove(1)
    monkeypatch.setattr(solver, "examine", lambda *_, effort: honest._replace(way_out=honest.play[:-1]))
    with pytest.raises(FailedReplay):
        GAME.solve(1, [])

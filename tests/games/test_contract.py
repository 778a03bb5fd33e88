"""What every game in the catalogue must do."""

import pickle
import subprocess
import sys

import msgspec
import pytest

from dealproof import deals
from dealproof.errors import BadInput, FailedReplay
from dealproof.games.catalogue import GAMES
from dealproof.games.fields import VERDICTS
from dealproof.games.options import check_difficulty
from dealproof.rows import Task, prove_rows
from service.store.formats import FORMATS


@pytest.fixture(params=GAMES)
def game(request):
    return GAMES[request.param]


def options(rule):
    return {"stock_rule": rule} if rule else {}


def test_a_proof_packs_into_58_bytes_and_comes_back_whole(game):
    for seed in range(300):
        proof = game.prove(seed, game.default_stock_rule)
        packed = FORMATS[game.name].pack(proof)
        assert len(packed) <= 58 and FORMATS[game.name].unpack(seed, game.default_stock_rule, packed) == proof
        for shape in (
            FORMATS[game.name].summarise(seed, packed),
            *prove_rows(Task(game, "seeds", (), game.default_stock_rule), [seed]),
        ):
            fields = "seed", "verdict", "par", "difficulty"
            assert [getattr(shape, name, None) for name in fields] == [getattr(proof, name, None) for name in fields]
        assert proof.verdict in VERDICTS and getattr(proof, "difficulty", None) in (None, *game.difficulties)


def test_bytes_that_are_no_proof_of_the_seed_fail_their_replay(game):
    other = game.choose(deals.practice(game, 2).candidates, game.default_stock_rule).popitem()[1]
    for packed in b"", FORMATS[game.name].pack(other):
        with pytest.raises(FailedReplay):
            FORMATS[game.name].unpack(256, game.default_stock_rule, packed)


def test_every_rule_deals_the_same_cards_and_its_solutions_clear_them(game):
    chosen = [game.choose(deals.practice(game, 11).candidates, rule) for rule in game.stock_rules]
    assert len({tuple(proofs) for proofs in chosen}) == 1 and len(chosen[0]) == game.round_size
    for rule, proofs in zip(game.stock_rules, chosen, strict=True):
        assert isinstance(game.deal(list(proofs.values()), 11), game.types.deal)
        for proof in proofs.values():
            start = game.types.question(layout=proof.layout, **options(rule))
            assert game.advise(start).verdict == "clearable" and not game.replay(start).cleared
            assert game.replay(msgspec.structs.replace(start, moves=proof.solution)).cleared
            own = game.prove_layout(game.parse_layout(proof.layout), rule)
            assert own == msgspec.structs.replace(proof, seed=None)


def test_a_band_or_a_redeal_chooses_among_the_same_candidates(game):
    def choose(**how):
        return game.choose(deals.practice(game, 5).candidates, game.default_stock_rule, **how)

    assert max(choose()) < min(choose(redeals=1))
    for band in game.difficulties:
        assert {proof.difficulty for proof in choose(difficulty=band).values()} == {band}
    with pytest.raises(BadInput):
        check_difficulty(game, "fiendish")


def test_it_can_be_sent_to_a_solver_process(game):
    assert pickle.loads(pickle.dumps(game)).name == game.name


def test_numba_is_loaded_only_for_searching_and_warming_leaves_nothing_to_load():
    script = """
import gc, sys, dealproof
from dealproof.games.catalogue import GAMES
from dealproof.games.solvers import warm_games
for name, game in GAMES.items():
    game.replay(game.types.question(seed=1))
assert "numba" not in sys.modules
warm_games()
from numba.core.dispatcher import Dispatcher
kernels = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
loaded = [len(kernel.signatures) for kernel in kernels]
for name, game in GAMES.items():
    dealproof.game(name).practice(1, difficulty="easy" if game.difficulties else None)
    for rule in game.stock_rules:
        game.advise(game.types.question(seed=5, **({"stock_rule": rule} if rule else {})))
        game.prove(5, rule)
assert sum(loaded) > 10 and [len(kernel.signatures) for kernel in kernels] == loaded
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_steps_of_a_solution_end_at_its_score(game):
    proof = game.choose(deals.practice(game, 1).candidates, game.default_stock_rule).popitem()[1]
    scores = [step.score for step in game.steps(proof)]
    assert (len(scores), scores[-1]) == (len(proof.solution), getattr(proof, "best", proof.par))

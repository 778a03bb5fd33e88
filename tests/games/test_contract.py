"""What every game in the catalogue must do."""

import importlib
import inspect
import json
import pickle
from functools import reduce

import msgspec
import pytest

from service.api.game_types import types_of
from service.games.catalogue import GAMES
from service.games.errors import BadInput, FailedReplay
from service.games.game import VERDICTS, Game, Occasion
from service.games.numbering import practice_candidates
from service.games.rows import prove_rows
from service.games.text_forms import text_forms
from tests.reference import DATA


@pytest.fixture(params=GAMES)
def game(request):
    return GAMES[request.param]


def options(rule):
    return {"stock_rule": rule} if rule else {}


def test_a_proof_packs_into_58_bytes_and_comes_back_whole(game):
    for seed in range(300):
        proof = game.prove(seed, game.default_rule)
        packed = game.pack(proof)
        assert len(packed) <= 58 and game.unpack(seed, game.default_rule, packed) == proof
        for shape in game.summarise(seed, packed), game.row(proof, "seeds", seed):
            fields = "seed", "verdict", "par", "difficulty"
            assert [getattr(shape, name) for name in fields] == [getattr(proof, name) for name in fields]
        assert proof.verdict in VERDICTS and proof.difficulty in (None, *game.difficulties)


def test_bytes_that_are_no_proof_of_the_seed_fail_their_replay(game):
    for packed in b"", game.pack(game.prove(512, game.default_rule)):
        with pytest.raises(FailedReplay):
            game.unpack(256, game.default_rule, packed)


def test_every_rule_deals_the_same_cards_and_its_solutions_clear_them(game):
    chosen = [game.choose(practice_candidates(11), rule) for rule in game.rules]
    assert len({tuple(proofs) for proofs in chosen}) == 1 and len(chosen[0]) == game.round_size
    for rule, proofs in zip(game.rules, chosen, strict=True):
        assert isinstance(game.deal(list(proofs.values()), Occasion(11)), game.shapes.deal)
        for proof in proofs.values():
            start = game.shapes.question(layout=proof.layout, **options(rule))
            assert game.solve(start).verdict == "clearable" and not game.replay(start).cleared
            assert game.replay(msgspec.structs.replace(start, moves=proof.solution)).cleared
            own = game.prove_question(game.layout_question(proof.layout, **options(rule)))
            assert own == msgspec.structs.replace(proof, seed=None)


def test_a_band_or_a_redeal_chooses_among_the_same_candidates(game):
    def choose(**how):
        return game.choose(practice_candidates(5), game.default_rule, **how)

    assert max(choose()) < min(choose(redeals=1))
    for band in game.difficulties:
        assert {proof.difficulty for proof in choose(difficulty=band).values()} == {band}
    with pytest.raises(BadInput):
        game.check_difficulty("fiendish")


def test_a_board_that_it_writes_reads_back(game):
    layout = game.lay_out("seeds", 7)
    assert text_forms(game).read_board(text_forms(game).write_board(layout)) == layout


def test_it_can_be_sent_to_a_solver_process(game):
    assert pickle.loads(pickle.dumps(game)).name == game.name


def test_its_examples_are_of_its_own_types(game):
    shapes = {shape.__name__: shape for shape in (*game.shapes, *types_of(game).values()) if isinstance(shape, type)}
    for name, example in game.examples().items():
        assert msgspec.to_builtins(msgspec.convert(example, shapes[name])).keys() >= example.keys()


def test_the_released_names_can_still_be_imported_and_called_with_their_arguments():
    for name, parameters in json.loads((DATA / "released-names.json").read_text())["service.games"].items():
        module, _, path = name.partition(":")
        found = reduce(getattr, path.split("."), importlib.import_module(module))
        if parameters:
            function = getattr(found, "py_func", found)
            assert list(inspect.signature(function).parameters)[: len(parameters)] == parameters, name


def test_a_subclass_with_only_the_released_methods_still_gives_rows():
    real = GAMES["accordion"]
    released = json.loads((DATA / "released-names.json").read_text())["service.games"]
    methods = [name.rpartition(".")[2] for name in released if "accordion.game:Accordion." in name]
    members = {name: getattr(real, name) for name in ("name", "shapes", "round_size", *methods)}
    members["choose"] = lambda self, candidates, rule: real.choose(candidates, rule)
    mine = type("Mine", (Game,), members)()
    assert prove_rows(mine, "practice", [1], None) == prove_rows(real, "practice", [1], None)

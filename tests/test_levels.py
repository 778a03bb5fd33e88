import json
import random
from itertools import pairwise, repeat

import numpy as np
import pytest

import dealproof

TRIPEAKS = dealproof.game("tripeaks")
TWO_ROWS = {"covered_by": [[place + 6, place + 7] for place in range(6)] + [[]] * 7, "stock": 9}
# Its chances are 0, 1/2 and 1.
TINY = {"covered_by": [[1, 2], [], []], "stock": 3}


def assert_is_a_pack(game, levels, chances, within=0.02):
    assert [level.level for level in levels] == list(range(1, len(chances) + 1))
    assert len({level.seed for level in levels}) == len(chances)
    for level, chance in zip(levels, chances, strict=True):
        assert abs(level.chance - chance) <= within * chance
        assert dealproof.to_dict(level) == dealproof.to_dict(game.prove(level.seed, stock_rule=level.stock_rule)) | {
            "level": level.level
        }
        end = game.replay(level.layout, level.solution, stock_rule=level.stock_rule)
        assert (end.cleared, end.score) == (True, level.par)


@pytest.mark.parametrize("name", ["tripeaks", "golf", "dead-king-golf", "relaxed-golf", "neighbour-pile"])
def test_a_falling_curve_gives_proved_levels_that_never_get_easier(name):
    game, chances = dealproof.game(name), np.geomspace(0.05, 0.03, 60)
    levels = game.levels(chances)
    assert_is_a_pack(game, levels, chances)
    assert all(first.chance >= second.chance for first, second in pairwise(levels))


def test_chances_may_rise_and_repeat_on_a_table_of_ones_own():
    game, chances = dealproof.game("tripeaks", table=TWO_ROWS), random.Random(1).choices([0.1, 0.25, 0.5, 1], k=40)
    levels = game.levels(iter(chances), stock_rule="when-stuck")
    assert_is_a_pack(game, levels, chances)
    assert {(len(level.layout.table), len(level.layout.stock), level.stock_rule) for level in levels} == {
        (13, 9, "when-stuck")
    }


def test_a_pack_depends_on_its_first_seed_and_not_on_the_processes():
    chances = np.geomspace(0.8, 0.1, 100)
    pack = TRIPEAKS.levels(chances, first_seed=5000)
    assert TRIPEAKS.levels(chances, first_seed=5000, jobs=3) == pack
    assert min(level.seed for level in pack) >= 5000 > max(level.seed for level in TRIPEAKS.levels(chances))


def test_a_chance_out_of_reach_is_refused_with_the_nearest_and_a_wider_miss_is_a_way_out():
    game = dealproof.game("tripeaks", table=TINY)
    with pytest.raises(dealproof.BadInput, match=r"level 2 is out of reach.*100,000 seeds.*nearest was 0\.5\..*within"):
        game.levels([1, 0.45], jobs=2)
    assert_is_a_pack(game, game.levels([1, 0.45], within=0.15), [1, 0.45], 0.15)


def test_a_larger_stock_is_a_way_out_for_a_table_that_is_too_hard(monkeypatch):
    monkeypatch.setattr("dealproof.design.matching.ROUND_SEEDS", 2000)
    with pytest.raises(dealproof.BadInput, match=r"The nearest was 0\..*a larger stock"):
        dealproof.game("tripeaks", table={"stock": 0}).levels([0.5])
    with pytest.raises(dealproof.BadInput, match="a smaller stock"):
        TRIPEAKS.levels([1e-12])
    assert dealproof.game("tripeaks", table={"stock": 20}).levels([0.5])[0].verdict == "clearable"


def test_a_slow_table_is_refused_after_fewer_seeds_and_effort_tries_more(monkeypatch):
    monkeypatch.setattr("dealproof.design.matching.ROUND_COST", 2000)
    game = dealproof.game("tripeaks", table=TWO_ROWS)
    with pytest.raises(dealproof.BadInput, match="raise `effort`"):
        game.levels([0.3])
    assert_is_a_pack(game, game.levels([0.3], effort=1000), [0.3])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dealproof.game("accordion").levels([0.5]), "accordion has no chance"),
        (lambda: TRIPEAKS.levels([]), "1 to 20,000 levels"),
        (lambda: TRIPEAKS.levels(repeat(0.5)), "1 to 20,000 levels"),
        (lambda: TRIPEAKS.levels(0.5), "a chance for each level"),
        (lambda: TRIPEAKS.levels("0.5"), "a chance for each level"),
        *[
            (lambda bad=bad: TRIPEAKS.levels([0.5, bad]), "level 2: a chance is a number above 0 and at most 1")
            for bad in (0, -0.5, 80, "half", True, 10**400, np.zeros(2))
        ],
        *[(lambda bad=bad: TRIPEAKS.levels([0.5, bad]), "level 2: give it a") for bad in (None, float("nan"))],
        (lambda: TRIPEAKS.levels([0.5], within=5), "at most 0.5"),
        (lambda: TRIPEAKS.levels([0.5], first_seed=-1), "negative"),
        (lambda: TRIPEAKS.levels([0.001], first_seed=2**53 - 2), "lower first seed"),
    ],
)
def test_a_wrong_argument_is_refused(call, cause):
    with pytest.raises(dealproof.BadInput, match=cause):
        call()


def test_a_table_is_a_dict_or_the_path_of_its_file(tmp_path):
    path = tmp_path / "level.json"
    path.write_text(json.dumps(TWO_ROWS, indent=4), encoding="utf-8-sig", newline="\r\n")
    proofs = [dealproof.game("tripeaks", table=table).prove(1) for table in (TWO_ROWS, path, str(path))]
    assert proofs == proofs[:1] * 3 and len(proofs[0].layout.table) == 13
    for text, cause in (
        ("{", "not valid JSON"),
        ('{"stok": 3}', "unknown field `stok`"),
        ("[" * 200_000, "nested too deeply"),
    ):
        path.write_text(text)
        with pytest.raises(dealproof.BadInput, match=f"level.json: .*{cause}"):
            dealproof.game("tripeaks", table=path)
    with pytest.raises(dealproof.BadInput, match="does not apply to golf"):
        dealproof.game("golf", table=TWO_ROWS)

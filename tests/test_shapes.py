import copy
import json
import math
import pickle
import random

import msgspec
import pytest

import dealproof
from tests.harness import ROOT

VECTORS = json.loads((ROOT / "tests/data/level-vectors.json").read_text())["shapes"]
TRIPEAKS = dealproof.game("tripeaks")
SIZE = [100, 140]


def dealt(shape, seed=0):
    return dealproof.to_dict(dealproof.game("tripeaks", table=shape).prove(seed).layout)


def covers(*at):
    return dealt({"at": at, "card_size": SIZE, "stock": 1})["covered_by"]


@pytest.mark.parametrize("vector", VECTORS)
def test_a_shape_deals_the_reference_layout_and_keeps_its_coordinates(vector):
    drawn = {name: vector["shape"][name] for name in ("at", "card_size") if name in vector["shape"]}
    assert dealt(vector["shape"], vector["seed"]) == vector["layout"] | drawn


def test_a_card_on_its_side_reaches_further():
    layout = {"card_size": SIZE, "table": ["6H", "7C"], "pile": "5S", "stock": []}
    for angle, verdict in (90, "unclearable"), (0, "clearable"):
        at = [{"x": 0, "y": 0}, {"x": 110, "y": 0, "layer": 1, "angle": angle}]
        assert TRIPEAKS.prove(layout | {"at": at}).verdict == verdict


def test_cards_cover_only_from_a_higher_layer_and_by_more_than_a_thousandth_of_their_width():
    assert covers({"x": 0, "y": 0}, {"x": 99.8, "y": 0, "layer": 1}) == [[1], []]
    assert covers({"x": 0, "y": 0}, {"x": 99.95, "y": 0, "layer": 1}) == [[], []]
    assert covers({"x": 0, "y": 0}, {"x": 50, "y": 0, "layer": -1}) == [[], [0]]
    assert covers({"x": 0, "y": 0, "layer": 2}, {"x": 50, "y": 0, "layer": 2}) == [[], []]
    assert covers({"x": 0, "y": 0}, {"x": 100, "y": 0}) == [[], []]


def test_covers_agree_with_the_points_that_two_cards_share():
    def holds(spot, x, y, grown):
        dx, dy, angle = x - spot["x"], y - spot["y"], math.radians(spot["angle"])
        along, across = dx * math.cos(angle) + dy * math.sin(angle), dy * math.cos(angle) - dx * math.sin(angle)
        return abs(along) < 50 + grown and abs(across) < 70 + grown

    chance, seen = random.Random(1), set()
    grid = [(x, y) for x in range(-90, 91, 4) for y in range(-90, 91, 4)]
    for _ in range(60):
        low = {"x": 0, "y": 0, "angle": chance.uniform(-180, 180)}
        high = {"x": chance.uniform(-170, 170), "y": chance.uniform(-170, 170), "angle": chance.uniform(0, 360)}
        surely, perhaps = (any(holds(low, *p, by) and holds(high, *p, by) for p in grid) for by in (-1, 4))
        seen.add(is_covered := covers(low, high | {"layer": 1}) == [[1], []])
        assert surely <= is_covered <= perhaps
    assert seen == {True, False}


def test_given_covers_decide_the_play_and_coordinates_only_the_picture():
    at = [{"x": 0, "y": 0}, {"x": 10, "y": 0}]
    assert dealt({"at": at, "card_size": SIZE, "covered_by": [[], [0]]})["covered_by"] == [[], [0]]


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ({"at": [{"x": 0, "y": 0}]}, "needs `card_size`"),
        ({"at": [{"x": 0, "y": 0}, {"x": 0}], "card_size": SIZE}, "place 1 needs .* `y`"),
        ({"at": [{"x": 0, "y": 0, "rotation": 5}], "card_size": SIZE}, "place 0 .*`angle`.*unknown field `rotation`"),
        ({"at": [{"x": math.nan, "y": 0}], "card_size": SIZE}, "place 0: its `x` must be a finite number"),
        ({"at": [{"x": 0, "y": 0, "angle": math.inf}], "card_size": SIZE}, "place 0: its `angle`"),
        ({"at": [{"x": 0, "y": 10**400}], "card_size": SIZE}, "place 0: its `y`"),
        ({"at": [{"x": 0, "y": 0}], "card_size": SIZE, "covered_by": [[], []]}, "`at` has coordinates for 1 places"),
        ({"at": [], "card_size": SIZE}, "1 to 64 places"),
        *[
            ({"at": [{"x": 0, "y": 0}], "card_size": bad}, "`card_size` is")
            for bad in ([0, 1], [1, -1], [1], [1, math.nan])
        ],
        ({"at": [{"x": 0, "y": 0}, {"x": 50, "y": 0}], "card_size": SIZE}, "places 0 and 1 overlap.*`layer`"),
        ({"deck": "infinite"}, "deck"),
        ({"name": "x" * 256}, "may have 255"),
    ],
)
def test_a_wrong_shape_is_named_by_place_and_field(tmp_path, shape, cause):
    (tmp_path / "level.json").write_text(json.dumps(shape))
    for table, where in (shape, ""), (tmp_path / "level.json", "level.json: .*"):
        with pytest.raises(dealproof.BadInput, match=where + cause):
            dealproof.game("tripeaks", table=table)


def test_coordinates_with_fractions_survive_a_file_and_other_processes(tmp_path):
    at = [{"x": 0.5, "y": -1e2}, {"x": 30.25, "y": -90, "layer": 1, "angle": 12.5}]
    layout = {"table": ["6H", "7C"], "at": at, "card_size": [100.5, 140], "pile": "8S", "stock": []}
    (tmp_path / "level.json").write_text(json.dumps(layout))
    (read,) = TRIPEAKS.read(tmp_path / "level.json")
    assert dealproof.to_dict(read) == layout | {"covered_by": [[1], []], "wrap": True}
    assert {row["verdict"] for row in TRIPEAKS.verify([read] * 40, jobs=2)} == {"clearable"}


def test_an_answer_shares_nothing_that_can_change_with_its_shape():
    game = dealproof.game("tripeaks", table={"at": [{"x": 0, "y": 0}], "card_size": SIZE})
    before = dealproof.to_dict(layout := game.prove(1).layout)
    for changed in layout.at, layout.card_size, layout.covered_by[0], layout.table:
        changed.append(0)
    assert dealproof.to_dict(game.prove(1).layout) == before


def test_a_copy_of_a_layout_is_played_by_its_files_stock_rule(tmp_path):
    seed = next(row["seed"] for row in TRIPEAKS.verify(range(99)) if row["par"] and not row["chance"])
    layout = dealproof.to_dict(TRIPEAKS.prove(seed).layout)
    (tmp_path / "a.json").write_text(json.dumps({"layout": layout, "stock_rule": "when-stuck"}))
    (read,) = TRIPEAKS.read(tmp_path / "a.json")
    copies = [read, copy.copy(read), copy.deepcopy(read), pickle.loads(pickle.dumps(read))]
    copies += dealproof.to_dict(read), msgspec.structs.replace(read)
    verdicts = [TRIPEAKS.prove(each).verdict for each in copies] + [row["verdict"] for row in TRIPEAKS.verify(copies)]
    assert set(verdicts) == {"unclearable"} and TRIPEAKS.prove(layout).verdict == "clearable"
    with pytest.raises(dealproof.BadInput, match="stock_rule is when-stuck, not any-time"):
        TRIPEAKS.prove(read, stock_rule="any-time")


@pytest.mark.parametrize("wrong", [None, 5, b"file", "a\0b"])
def test_what_is_no_path_is_bad_input(wrong):
    with pytest.raises(dealproof.BadInput, match="must be a path"):
        TRIPEAKS.read(wrong)
    with pytest.raises(dealproof.BadInput, match="must be a path"):
        TRIPEAKS.daily("2026-01-01", secret="s", calendar=5 if wrong is None else wrong)

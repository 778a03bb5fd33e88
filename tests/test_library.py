import datetime as dt
import json
import subprocess
import sys
from itertools import count, islice

import numpy as np
import pandas as pd
import pytest

import dealproof
from dealproof.games.catalogue import GAMES
from tests import harness
from tests.reference import DATA, SECRET

GOLF, PILE, ACCORDION = map(dealproof.game, ["golf", "neighbour-pile", "accordion"])


def run_script(folder, source):
    (folder / "script.py").write_text(source)
    result = subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


@pytest.mark.parametrize("name", GAMES)
def test_each_method_gives_its_routes_json(service, name):
    def get(path):
        return service.http.get(f"/v1/{name}/{path}").json()

    def post(path, **body):
        return service.http.post(f"/v1/{name}/{path}", json=body).json()

    game = dealproof.game(name)
    proof = get(f"seeds/{256 if name in ('neighbour-pile', 'accordion') else game.practice(1).seed}")
    seed, layout, moves = proof["seed"], proof["layout"], proof["solution"][:3]
    assert dealproof.to_dict(game.practice(7)) == get("practice/7")
    assert dealproof.to_dict(game.daily(dt.date(2026, 1, 1), secret=SECRET)) == get("daily/2026-01-01")
    assert dealproof.to_dict(game.prove(seed)) == proof
    assert dealproof.to_dict(game.prove(layout)) == post("prove", layout=layout)
    assert dealproof.to_dict(game.solve(seed, moves)) == post("solve", seed=seed, moves=moves)
    assert dealproof.to_dict(game.replay(layout, moves)) == post("replay", layout=layout, moves=moves)


def test_a_numpy_seed_and_an_earlier_answers_layout_are_cards():
    proof = GOLF.prove(np.uint64(256))
    assert proof == GOLF.prove(256) and GOLF.prove(proof.layout).chance == proof.chance
    assert [row["item"] for row in GOLF.verify(np.arange(3))] == [0, 1, 2]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dealproof.game("klondike"), "dead-king-golf"),
        (lambda: PILE.prove(256, stock_rule="any_time"), "when-stuck or any-time"),
        (lambda: ACCORDION.prove(256, stock_rule="any-time"), "has no stock"),
        (lambda: PILE.prove(True), "whole number"),
        (lambda: PILE.prove(1.0), "whole number"),
        (lambda: PILE.prove("256"), "whole number"),
        (lambda: PILE.prove(2**53), "out of range"),
        (lambda: PILE.prove(-1), "negative"),
        (lambda: PILE.prove(PILE.practice(1)), "not a whole answer"),
        (lambda: PILE.prove(ACCORDION.prove(1).layout), "line"),
        (lambda: PILE.prove(1, effort=2), "always exact"),
        (lambda: PILE.practice(0), "out of range"),
        (lambda: PILE.practice(1, difficulty="Easy"), "gentle or easy"),
        (lambda: PILE.replay(256, "SS1"), "move 2 is illegal"),
        (lambda: PILE.replay(256, "S" * 257), "256"),
        (lambda: PILE.daily("1999-12-31", secret="s"), "dates run from"),
        (lambda: PILE.daily("2026-01-01", secret=""), "secret"),
        (lambda: PILE.daily("2026-01-01", secret="s", calendar="no-such-file"), "no calendar file"),
        (lambda: PILE.verify("seeds.csv"), "read"),
        (lambda: list(PILE.verify([1, None])), "item 2"),
        (lambda: PILE.read(DATA / "boards/ranks-only.json"), "a rank and then a suit"),
        (lambda: PILE.read("no-such-file"), "no-such-file"),
    ],
)
def test_what_the_api_would_refuse_is_bad_input(call, cause):
    with pytest.raises(dealproof.BadInput, match=cause):
        call()


def test_a_daily_follows_a_calendar_file(tmp_path):
    (tmp_path / "calendar.toml").write_text("[day.golf]\n2090-01-02 = 'expert'")
    assert GOLF.daily("2090-01-02", secret="s", calendar=tmp_path / "calendar.toml").difficulty == "expert"
    assert GOLF.daily("2090-01-02", secret="s").difficulty == "gentle"


def test_a_deal_prints_as_its_cards():
    assert str(PILE.practice(1)).splitlines()[0].split() == ["column", "1", "3C", "6C", "5C", "7H", "5S"]
    assert str(ACCORDION.practice(1)).count("3C") == 3


def test_rows_make_a_data_frame_and_come_as_they_are_read():
    frame = pd.DataFrame(islice(GOLF.verify(count()), 50))
    assert list(frame["seed"]) == list(range(50)) and frame["par"].max() <= 0


@pytest.mark.slow
def test_the_rows_of_a_file_are_those_of_the_command():
    path = DATA / "boards/kpat-48.board"
    written = harness.dealproof("verify", path, "--game", PILE.name, "--stock-rule", "any-time", "--figures").stdout
    assert list(PILE.verify(PILE.read(path), stock_rule="any-time", figures=True)) == [json.loads(written)]


@pytest.mark.slow
def test_two_jobs_need_no_main_guard(tmp_path):
    source = """import dealproof
golf = dealproof.game("golf")
print(list(golf.verify(range(1500), jobs=2)) == list(golf.verify(range(1500))))"""
    assert run_script(tmp_path, source) == ["True"]


def test_it_shows_only_its_public_names_and_loads_numba_only_to_search(tmp_path):
    source = """import sys, dealproof
dealproof.game("golf").replay(1, "S")
print(*dir(dealproof), *{"numba", "numpy", "service", "redis"} & sys.modules.keys())"""
    assert run_script(tmp_path, source) == ["BadInput", "Game", "__version__", "campaign", "game", "to_dict", "types"]


@pytest.mark.slow
def test_each_games_answers_are_typed(tmp_path):
    (tmp_path / "use.py").write_text(
        """import dealproof
ceiling: int = dealproof.game("neighbour-pile").practice(1).ceiling
best: int = dealproof.game("accordion").prove(1).best
dealproof.game("golf").practice(1).ceiling
"""
    )
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", tmp_path, tmp_path / "use.py"]
    said = subprocess.run(command, cwd=harness.ROOT, capture_output=True, text=True).stdout
    assert 'use.py:4: error: "GolfDeal" has no attribute "ceiling"' in said and "Found 1 error" in said

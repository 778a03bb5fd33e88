import json
import subprocess
import sys
from dataclasses import field
from pathlib import Path

import pytest

import dealproof
from dealproof import BadInput
from dealproof.specials import Place, Special
from tests.harness import ROOT
from tests.specials import published_cards
from tests.specials.levels import level, manual

PUBLISHED = Path(published_cards.__file__)


def solution(cards, layout):
    return dealproof.game("tripeaks", cards=cards).prove(layout).solution


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (level("K", "5", "", (0, "two-ranks", {"other": "6"})), [0]),
        (level("6Q", "5", "", (0, "two-ranks", {"other": "K"})), [0, 1]),
        (level("6J", "5", "", (0, "two-ranks", {"other": "K"})), None),
        (level("6", "5", "", (0, "ice")), [0, 0]),
        (level("6", "5", "", (0, "ice", {"is_cracked": True})), [0]),
        (level("656", "5", "", (0, "gate", {"removals": 2})), [2, 1, 0]),
        (level("656", "5", "", (0, "gate", {"removals": 3})), None),
        (level("6KK", "5", "", (0, "prize")), [0]),
        (level("KK9", "5", "", (0, "prize"), (2, "zap", {"takes": [0]}), covers={0: [1]}), [2]),
    ],
)
def test_the_manuals_four_cards_follow_their_rules(four, layout, expected):
    assert solution(four, layout) == expected


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (level("6", "5", "7", (0, "rope")), [0, 0]),
        (level("6", "5", "", (0, "rope")), [0, 0]),
        (level("65", "5", "", (1, "rope")), None),
        (level("676", "7", "", (2, "rope"), covers={1: [0], 2: [1]}), None),
        (level("6K7", "5", "", (1, "wild"), (2, "rope"), covers={1: [0], 2: [1]}), [0, 1, 2, 2]),
        (level("76", "K", "57", (1, "rope"), (0, "zap", {"takes": []})), [0, -1, 1, -1, 1]),
        (level("KK6", "5", "", (0, "pair", {"other": 1}), (1, "pair", {"other": 0}), covers={1: [2]}), [2]),
        (level("656", "5", "", (0, "shell", {"count": 2})), [2, 1, 0]),
        (level("6", "K", "5", (0, "shell", {"count": 0})), None),
        (level("6S 7C", "5", "K", (0, "colour")), [0, 1]),
        (level("6H 7C", "5", "K", (0, "colour")), None),
        (level("67K", "5", "", (0, "target"), (1, "target")), [0, 1]),
    ],
)
def test_published_games_cards_can_be_written_too(layout, expected):
    assert solution(PUBLISHED, layout) == expected


class Diary(Special, kind="diary"):
    """It can be played only if the two places went in this order, which nothing else in the position shows."""

    order: list[Place]
    seen: list[int] = field(default_factory=list)

    def on_removal(self, position, place):
        self.seen.append(place)

    def may_play(self, position):
        return self.seen == self.order


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_what_a_card_remembers_keeps_positions_apart(order):
    layout = level("KKK", "5", "", (0, "zap", {"takes": []}), (1, "zap", {"takes": []}), (2, "diary", {"order": order}))
    proof = dealproof.game("tripeaks", cards=[Diary]).prove(layout)
    assert (proof.solution, proof.chance, proof.layout.specials) == ([*order, 2], 0.5, layout["specials"])


def test_a_card_may_not_keep_notes_on_the_position():
    class Tally(Special, kind="tally"):
        def on_turn(self, position):
            position.turns = 1

    with pytest.raises(BadInput, match="place 0: a tally may add attributes to itself"):
        solution([Tally], level("6", "K", "5", (0, "tally")))


def test_a_rank_that_does_not_exist_is_refused(four):
    with pytest.raises(BadInput, match=r"place 0: .*'10' - at `other`"):
        solution(four, level("6", "5", "", (0, "two-ranks", {"other": "10"})))


def test_a_card_that_loses_the_game_as_the_last_to_go_does_not_clear_it():
    class Curse(Special, kind="curse"):
        def on_gone(self, position):
            position.lose()

    game, layout = dealproof.game("tripeaks", cards=[Curse]), level("6", "5", "", (0, "curse"))
    assert game.prove(layout).verdict == "unclearable" and not game.replay(layout, [0]).cleared


def test_a_studios_kind_replaces_a_built_in_one_in_its_own_game_alone():
    layout = level("65", "5", "", (0, "lock", {"keys": [1]}))
    for _ in range(2):  # As when a notebook's cell is run again.

        class Open(Special, kind="lock"):
            keys: list[Place]

        assert solution([Open], layout) == [0, 1]
    assert solution(None, layout) is None


class Boomerang(Special, kind="boomerang"):
    def play(self, position):
        pass


class Counter(Special, kind="counter"):
    hits: int = 0

    def play(self, position):
        self.hits += 1


class Spring(Special, kind="spring"):
    def may_play(self, position):
        return False

    def on_turn(self, position):
        position.stock += [position.pile, *position.stock]


@pytest.mark.parametrize("card", [Boomerang, Counter, Spring])
@pytest.mark.parametrize("ask", ["prove", "playtest"])
def test_a_card_that_lets_a_game_go_on_for_ever_is_named(four, card, ask):
    layout = level("66", "5", "55", (0, "ice"), (1, card.kind))
    game = dealproof.game("tripeaks", cards=[card, *four])
    with pytest.raises(BadInput, match=f"place 1: the {card.kind} card .* for ever"):
        getattr(game, ask)(layout)


SCRIPT = """from __future__ import annotations
import threading
from typing import Literal
import dealproof
from dealproof.specials import Place, Position, Special

class Mark(Special, kind="mark"):
    colour: Literal["red", "black"]
    others: list[Place]

    def may_play(self, position: Position) -> bool:
        return 1 / len(self.others) > 0 and super().may_play(position)

{start}
game = dealproof.game("tripeaks", cards=[Mark])
layout = {{"table": ["6C"], "covered_by": [[]], "pile": "5C", "stock": []}}
good, bad = (layout | {{"specials": [{{"place": 0, "kind": "mark", "colour": "red", "others": o}}]}} for o in ([0], []))
for row in game.verify([good] * 40 + [bad], jobs=2):
    print(row["verdict"])
"""
# With a second thread, as in a notebook, workers are spawned and get the classes by value.
STARTS = {"forked": "", "spawned": "threading.Thread(target=threading.Event().wait, daemon=True).start()"}


@pytest.mark.parametrize("start", STARTS)
def test_a_scripts_cards_work_on_several_processes_and_an_error_keeps_its_traceback(tmp_path, start):
    (tmp_path / "script.py").write_text(SCRIPT.format(start=STARTS[start]))
    result = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert set(result.stdout.split()) == {"clearable"} and len(result.stdout.split()) > 16
    message = result.stderr.partition("BadInput: item 41: ")[2]
    assert 'script.py", line 12, in may_play' in message and "ZeroDivisionError" in message, result.stderr


def test_a_files_cards_work_on_spawned_processes(folder):
    code = f"import threading, dealproof\n{STARTS['spawned']}\n"
    code += "game = dealproof.game('tripeaks', table='vault.json', cards='cards.py')\n"
    code += "assert list(game.verify(range(24), jobs=2)) == list(game.verify(range(24)))"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("command", "named"),
    [
        (["verify", "boss.json"], "boss.json: a card's"),
        (["solve", "boss.json"], "boss.json: a card's"),
        (["playtest", "boss.json"], "boss.json: a card's"),
        (["playtest", "shape.json"], "seed 0 of cave: a card's"),
        (["verify", "--table", "shape.json", "--seeds", "7"], "seed 7 of cave: a card's"),
    ],
)
def test_an_error_in_a_card_is_shown_with_its_traceback_and_its_level(run, folder, command, named):
    (folder / "cards.py").write_text(manual("python")[0].replace("position.win()", "position.wine()"))
    (folder / "boss.json").write_text(json.dumps(level("6", "5", "", (0, "prize"))))
    shape = {"name": "cave", "covered_by": [[]], "stock": 40, "specials": [{"place": 0, "kind": "prize"}]}
    (folder / "shape.json").write_text(json.dumps(shape))
    result = run(*command, "--cards", "cards.py")
    assert result.returncode == 1 and named in result.stderr and '"kind": "prize"' in result.stderr
    assert "in on_gone\n    position.wine()" in result.stderr and "AttributeError" in result.stderr
    assert str(ROOT / "dealproof") not in result.stderr

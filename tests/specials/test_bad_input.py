import json

import pytest

import dealproof
from dealproof import BadInput
from dealproof.specials import Special, Wild
from tests.harness import assert_refused
from tests.specials.levels import level

GAME = dealproof.game("tripeaks")


@pytest.mark.parametrize(
    ("specials", "cause"),
    [
        (
            [{"place": 1, "kind": "ice"}],
            "place 1: unknown `kind` 'ice'.* wild, lock, zap, plus, bomb, changing.*--cards",
        ),
        ([{"place": 1}], "place 1: it has no `kind`"),
        ([{"kind": "wild"}], "special 1 needs a `place`"),
        ([{"place": True, "kind": "wild"}], "special 1 needs a `place`"),
        ([{"place": 1, "kind": "wild"}, {"place": 1, "kind": "bomb", "moves": 2}], "place 1: .*already has a wild"),
        ([{"place": 3, "kind": "wild"}], "place 3: `place` names .*3.* from 0 to 2"),
        ([{"place": -1, "kind": "wild"}], "place -1: `place` names"),
        ([{"place": 1, "kind": "lock", "keys": [0, 9]}], "place 1: `keys` names .*9"),
        ([{"place": 1, "kind": "lock", "keys": []}], "place 1: .*length >= 1 - at `keys`"),
        ([{"place": 1, "kind": "zap", "takes": 2}], "place 1: Expected `array`, got `int` - at `takes`"),
        ([{"place": 1, "kind": "bomb"}], "place 1: .*missing required field `moves`"),
        ([{"place": 1, "kind": "bomb", "moves": 0}], "place 1: .*>= 1 - at `moves`"),
        ([{"place": 1, "kind": "bomb", "moves": 2, "seconds": 9}], "place 1: a bomb has no field 'seconds'"),
        ([{"place": 1, "kind": "plus", "cards": 65}], "place 1: .*`reserve` needs 65 cards"),
        ([{"place": 1, "kind": "plus", "cards": 10**30}], "place 1: "),
    ],
)
def test_a_wrong_special_is_named_by_place_and_field(specials, cause):
    with pytest.raises(BadInput, match=cause):
        GAME.prove(level("678", "5") | {"specials": specials})
    with pytest.raises(BadInput, match=cause):
        dealproof.game("tripeaks", table={"covered_by": [[], [], []], "specials": specials})


def test_a_short_reserve_is_named_at_the_card_that_it_fails():
    layout = level("678", "5", "", (0, "plus", {"cards": 2}), (2, "plus", {"cards": 1}), reserve="KK")
    with pytest.raises(BadInput, match="place 2: with this plus the `reserve` needs 3 cards, and has 2"):
        GAME.prove(layout)


def test_a_kind_may_be_written_in_capitals():
    assert GAME.prove(level("K", "5", "", (0, "Wild"))).solution == [0]


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ([1], "move 0 is illegal: the lock card at place 1 may not be played now"),
        ([2], "not a neighbour: KC does not go on 5C"),
        ([3], "not free: place 3"),
        ([-1], "a card still fits: place 0 can be played"),
        ([0, -1, -1], "move 2 is illegal: a special card has lost the game"),
        ([4], "malformed"),
    ],
)
def test_an_illegal_move_says_why(moves, reason):
    layout = level("64K9", "5", "22", (1, "lock", {"keys": [2]}), (2, "bomb", {"moves": 2}), covers={3: [2]})
    with pytest.raises(BadInput, match=reason):
        GAME.replay(layout, moves, stock_rule="when-stuck")


class Nameless(Special):
    pass


class Rival(Special, kind="wild"):
    pass


@pytest.mark.parametrize(
    ("cards", "cause"),
    [([Nameless], "a card is a class"), ([Wild(place=0)], "a card is a class"), (3, "a card is a class"),
     ([Wild, Rival], "Wild and Rival are both"), ("none.py", "no file of cards none.py")],
)  # fmt: skip
def test_cards_are_classes_with_a_kind_each(cards, cause):
    with pytest.raises(BadInput, match=cause):
        dealproof.game("tripeaks", cards=cards)


def test_a_file_of_cards_that_fails_shows_where(run, folder):
    (folder / "cards.py").write_text("import math\nmath.sqrt(-1)\n")
    assert 'cards.py", line 2' in run("playtest", "mine.json", "--cards", "cards.py").stderr
    (folder / "cards.py").write_text("class Ice(\n")
    assert "SyntaxError" in run("playtest", "mine.json", "--cards", "cards.py").stderr
    (folder / "cards.py").write_text("from dealproof.specials import Wild\n")
    assert_refused(run("playtest", "mine.json", "--cards", "cards.py"), "cards.py has no class")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["playtest", "vault.json"], "vault.json: line 1: the special at place 0: unknown `kind`"),
        (["verify", "--table", "vault.json", "--seeds", 1], "--cards FILE.py"),
        (["verify", "--game", "golf", "--seeds", 1, "--cards", "cards.py"], "do not apply to golf"),
        (["verify", "--seeds", 1, "--cards", "cards.py", "--url", "http://127.0.0.1:1"], "do not apply with --url"),
        (["verify", "--seeds", 1, "--cards", "cards.py", "--out", "cards.py"], "cards.py"),
    ],
)
def test_a_command_refuses_before_any_work(run, folder, command, cause):
    assert_refused(run(*command), cause)


def test_a_special_line_outside_its_board_is_refused(run, folder):
    board = str(GAME.prove(level("K", "5", "2")).layout)
    for text in "{special}\n{board}", "{board}\n{special}":
        special = "special " + json.dumps({"place": 0, "kind": "wild"})
        (folder / "board.txt").write_text(text.format(special=special, board=board))
        assert_refused(run("verify", "board.txt"), "`special` line")

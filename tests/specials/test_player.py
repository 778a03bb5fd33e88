from random import Random

import pytest

import dealproof
from dealproof.specials import Special
from tests.specials.levels import level
from tests.specials.published_cards import Colour


class Peek(Special, kind="peek"):
    """It takes another card with it, if the stock's first card, or the card at place 3, is a nine."""

    def play(self, position):
        super().play(position)
        if "9" in (position.stock[0][0], position.table[3][0]):
            position.remove(4)


class Urgent(Special, kind="urgent"):
    priority = 5


class Spare(Special, kind="spare"):
    priority = -5


class Judge(Special, kind="judge"):
    """Once the queen of hearts is turned, the game is won if place 0 went first."""

    first: int | None = None

    def may_play(self, position):
        return False

    def on_removal(self, position, place):
        self.first = place if self.first is None else self.first

    def on_move(self, position):
        if position.pile == "QH":
            position.win() if self.first == 0 else position.lose()


GAME = dealproof.game("tripeaks", cards=[Peek, Urgent, Spare, Judge, Colour])


def win_rate(layout, skill=1):
    return GAME.playtest(layout, skill=skill).win_rate


def test_a_bomb_comes_before_a_longer_run():
    layout = level("4326", "5", "5", (3, "bomb", {"moves": 1}))
    assert (win_rate(layout), win_rate(layout, skill=0), win_rate(layout, skill=0.5)) == (1, 0.5, 0.75)


def test_a_run_that_comes_to_a_bomb_beats_a_longer_one():
    assert win_rate(level("43267", "5", "5", (4, "bomb", {"moves": 2}))) == 1


def test_a_wild_card_is_kept_until_nothing_else_fits():
    layout = level("6KTJQ", "5", "", (1, "wild"))
    assert win_rate(layout) == 1 and win_rate(layout, skill=0) < 0.5


@pytest.mark.parametrize(("special", "expected"), [((3, "urgent"), 1), ((0, "spare"), 1), ((3, "spare"), 0)])
def test_a_studios_card_has_a_priority_too(special, expected):
    """Only a game that opens with the six is won, and the four begins the longer run."""
    assert win_rate(level("4326", "5", "3")) == 0
    assert win_rate(level("4326", "5", "3", special)) == expected


def test_a_run_follows_the_cards_own_rules():
    """The four would begin the longer run, but the three is locked until the six is gone."""
    assert win_rate(level("43267", "5", "5", (1, "lock", {"keys": [3]}))) == 1


def opens_with_place_0(layout):
    """How likely that is."""
    judge = {"place": len(layout["table"]), "kind": "judge"}
    more = {"table": "AC", "covered_by": [], "stock": "QH", "specials": judge}
    return win_rate(layout | {name: [*layout[name], last] for name, last in more.items()})


HIDDEN = [("wild",), ("plus", {"cards": 1}), ("bomb", {"moves": 9}), ("zap", {"takes": [4]}), ("urgent",)]


@pytest.mark.parametrize("hidden", HIDDEN)
def test_a_face_down_special_does_not_sway_the_choice(hidden):
    """Each of the two cards that fit frees one place, and place 3 covers two more."""
    covers = {2: [0], 3: [1], 4: [3], 5: [3]}
    assert opens_with_place_0(level("46K777", "5", "Q", (3, *hidden), covers=covers, reserve="8")) == 0.5


@pytest.mark.parametrize("card", ["peek", "colour"])
def test_a_card_that_looks_at_the_stock_or_under_others_gives_nothing_away(card):
    random, seen = Random(card), set()
    for _ in range(20):
        stock, under = random.choice("9KJ"), random.choice("9KJ")
        table = f"4C 6H TC {under}C QC 2C"
        seen.add(opens_with_place_0(level(table, "5", stock, (1, card), covers={3: [2], 5: [4]})))
    assert seen == {0.5}

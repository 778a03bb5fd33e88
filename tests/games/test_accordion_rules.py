import pytest

from dealproof.cards import DECK
from dealproof.errors import BadInput, IllegalMove, MalformedMove
from dealproof.games.accordion.rules import (
    AccordionLayout,
    AccordionMove,
    legal_moves,
    parse_layout,
    parse_moves,
    replay,
)


def moves(text: str) -> list[AccordionMove]:
    return [AccordionMove(*move.split(">")) for move in text.split()]


def test_a_pile_covers_its_neighbour_of_the_same_suit_and_the_gap_closes() -> None:
    assert replay(["2C", "9C", "KD"], moves("9C>2C")) == ["9C", "KD"]


def test_a_pile_jumps_three_places_onto_the_same_rank() -> None:
    assert replay(["7C", "2D", "3S", "7H", "KD"], moves("7H>7C")) == ["7H", "2D", "3S", "KD"]


def test_legal_moves_come_leftmost_first_and_the_jump_before_the_step() -> None:
    assert legal_moves(["7C", "2C", "3H", "7H"]) == moves("2C>7C 7H>7C 7H>3H")


def test_moves_do_not_wrap_round_the_left_end() -> None:
    assert legal_moves(["7C", "2D", "7H"]) == []


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("AC>2C", "covered card: AC is no longer on top of a pile"),
        ("2C>AC", "covered card: AC is no longer on top of a pile"),
        ("3D>3D", "same pile: 3D cannot go onto itself"),
        ("3D>4D", "wrong way: piles move left, and 4D is to the right of 3D"),
        ("2H>4D", "no match: 2H and 4D share neither suit nor rank"),
        ("2S>2C", "out of reach: 2C is 4 places left of 2S, not one or three"),
    ],
)
def test_an_illegal_move_is_refused_with_its_index_and_reason(move: str, reason: str) -> None:
    with pytest.raises(IllegalMove) as refusal:
        replay(["AC", "2C", "3D", "4D", "2H", "2S"], moves(f"2C>AC {move}"))
    assert (refusal.value.index, refusal.value.reason) == (1, reason)


@pytest.mark.parametrize("line", [["AC", "2C"], ["AC", "2C", "3D"]])
def test_a_move_after_the_end_is_told_that_the_deal_is_over(line: list[str]) -> None:
    with pytest.raises(IllegalMove, match="the deal is over"):
        replay(line, moves("2C>AC 3D>2C"))


def test_moves_take_every_spelling_of_a_card() -> None:
    assert parse_moves(moves("10h>t♠ a♦>AC")) == moves("TH>TS AD>AC")


def test_an_unknown_card_makes_a_move_malformed() -> None:
    with pytest.raises(MalformedMove, match="move 1 is malformed: unknown card '1X'"):
        parse_moves(moves("2C>AC 1X>2C"))


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (DECK[1:], "has 51 cards and needs 52.*missing AC"),
        ((*DECK, "5h"), "has 53 cards and needs 52.*repeated 5H"),
        (("2C", *DECK[1:]), "repeated 2C; missing AC"),
        (("joker", *DECK[1:]), "unknown card 'joker'"),
    ],
)
def test_a_faulty_layout_has_its_fault_named(line: tuple[str, ...], fault: str) -> None:
    with pytest.raises(BadInput, match=fault):
        parse_layout(AccordionLayout(list(line)))

"""The rules of Accordion. They share no code with the solver, so that they can check it."""

from collections.abc import Iterable, Sequence
from typing import Self, TypeAlias

from msgspec import Struct

from dealproof.cards import Card, check_deck, pack_cards, parse_card, unpack_cards
from dealproof.errors import BadInput, IllegalMove, MalformedMove
from dealproof.games.fields import Layout, picture

Line: TypeAlias = Sequence[Card]
"""The top card of each pile, leftmost first. Covered cards never matter again."""

PILES = 52
REACHES = (3, 1)


class AccordionLayout(Layout):
    """The 52 cards in a line, leftmost first."""

    line: list[Card]

    def __str__(self) -> str:
        return picture((f"piles {at + 1}-{at + 13}", self.line[at : at + 13]) for at in range(0, len(self.line), 13))

    def pack(self) -> bytes:
        return pack_cards(self.line)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        return cls(unpack_cards(packed))


class AccordionMove(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """The pile topped by `card` goes onto the pile topped by `onto`, one or three places to its left."""

    card: Card
    onto: Card

    def __str__(self) -> str:
        return f"{self.card}>{self.onto}"


def parse_layout(given: AccordionLayout) -> AccordionLayout:
    """A user's layout with its cards spelled the standard way, or BadInput naming what is wrong."""
    line = [parse_card(card) for card in given.line]
    try:
        check_deck(line)
    except BadInput as error:
        if len(line) == PILES:
            raise
        raise BadInput(f"the line has {len(line)} cards and needs {PILES}; {error}") from None
    return AccordionLayout(line)


def parse_moves(given: Iterable[AccordionMove]) -> list[AccordionMove]:
    moves = []
    for index, move in enumerate(given):
        try:
            moves.append(AccordionMove(parse_card(move.card), parse_card(move.onto)))
        except BadInput as error:
            raise MalformedMove(index, str(error)) from None
    return moves


def is_match(a: Card, b: Card) -> bool:
    """The same rank or the same suit."""
    return a[0] == b[0] or a[1] == b[1]


def legal_moves(line: Line) -> list[AccordionMove]:
    """The leftmost moving pile first, and its three-place move before its one-place move."""
    return [
        AccordionMove(card, line[place - reach])
        for place, card in enumerate(line)
        for reach in REACHES
        if place >= reach and is_match(card, line[place - reach])
    ]


def replay(line: Line, moves: Iterable[AccordionMove]) -> list[Card]:
    """The line after these well-formed moves, or IllegalMove at the first that the rules forbid."""
    tops = list(line)
    for index, move in enumerate(moves):
        try:
            source, target = tops.index(move.card), tops.index(move.onto)
        except ValueError:
            raise _refusal(tops, move, index) from None
        if source - target not in REACHES or not is_match(move.card, move.onto):
            raise _refusal(tops, move, index)
        tops[target] = tops.pop(source)
    return tops


def _refusal(line: Line, move: AccordionMove, index: int) -> IllegalMove:
    if len(line) == 1:
        return IllegalMove(index, "the deal is over")
    return IllegalMove(index, _fault(line, move) + ("" if legal_moves(line) else "; the deal is over"))


def _fault(line: Line, move: AccordionMove) -> str:
    for card in move.card, move.onto:
        if card not in line:
            return f"covered card: {card} is no longer on top of a pile"
    reach = line.index(move.card) - line.index(move.onto)
    if reach == 0:
        return f"same pile: {move.card} cannot go onto itself"
    if reach < 0:
        return f"wrong way: piles move left, and {move.onto} is to the right of {move.card}"
    if reach not in REACHES:
        return f"out of reach: {move.onto} is {reach} places left of {move.card}, not one or three"
    return f"no match: {move.card} and {move.onto} share neither suit nor rank"

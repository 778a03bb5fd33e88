"""The rules of a table with special cards.

Whatever a card can see of a position is in its `key`, so two positions with one key have the same future. A position
shares its lists and cards with the one before it, until a card's own code is about to run and might change them.
"""

from collections.abc import Hashable, Iterable
from copy import deepcopy
from functools import cache
from typing import TypeVar

import msgspec

from dealproof.cards import RANKS, Card
from dealproof.errors import BadInput
from dealproof.games.pile.layouts import TriPeaksLayout
from dealproof.games.pile.rules import Fits, Geometry
from dealproof.games.pile.table import TURN
from dealproof.specials.special import Special

T = TypeVar("T")

MAX_MOVES = 256
"""Enough to match each of 64 cards twice, and to turn a full stock and a full reserve."""
_FACE_DOWN = "AS"
_IMMUTABLE = int, str, float, frozenset
_encode = msgspec.msgpack.Encoder(order="deterministic").encode


class Position:
    """A game in progress, as a special card sees it.

    A card may change the lists `table` (the card at each place), `stock` and `reserve`, and any card in `specials`,
    which has those still on the table, by place. The sets `left` and `free` change only through `remove`.
    """

    def __init__(self, geometry: Geometry, fits: Fits, layout: TriPeaksLayout, specials: Iterable[Special]) -> None:
        self._geometry, self._fits = geometry, fits
        self.table, self.stock, self.reserve = layout.table, layout.stock, layout.reserve or []
        self.specials = {card.place: card for card in sorted(specials, key=lambda card: card.place)}
        self.left, self.free = geometry.places, frozenset[int](geometry.free.values())
        self.is_lost = False
        self._gone = self._moves = 0
        self._discards = sum(card.discards for card in self.specials.values())
        self._pile: tuple[tuple[Card, str], ...] = ()
        """From the top down: each card, and the ranks that it counts as."""
        self._awake = frozenset[int]()
        """The special cards on the table that have been told that they are free."""
        self._staller: Special | None = None
        """The last card that made the game longer."""
        self._is_shared, self._cards_key = True, b""
        self.put(layout.pile)
        self._wake()

    # For cards

    @property
    def pile(self) -> Card:
        return self._pile[0][0]

    def fits(self, ranks: str) -> bool:
        """Whether a card that counts as any of these ranks may go on the pile."""
        return not self._fitting.isdisjoint(ranks)

    def put(self, card: Card, ranks: str | None = None) -> None:
        """Lay a card on the pile, where it counts as these ranks, or else as its own."""
        self._pile = (card, card[0] if ranks is None else ranks), *self._pile[: self._discards]
        self._fitting = _ranks_on(self._fits, self._pile[0][1])

    def discard(self) -> None:
        """Take the top card off the pile. If none lies beneath it, turn the stock."""
        if not self._discards:
            raise RuntimeError("discard() was called more often than the cards' `discards` allow")
        self._discards -= 1
        if len(self._pile) == 1:
            return self.turn()
        _, beneath, *rest = self._pile
        self._pile = tuple(rest)
        self.put(*beneath)

    def turn(self) -> None:
        """Turn the stock's first card, if it has one."""
        if self.stock:
            self.put(self.stock[0])
            self.stock, self._cards_key = self.stock[1:], b""
            self._tell(self._awake, "on_turn")

    def remove(self, *places: int) -> None:
        """Take these cards off the table, free or not, unless they are gone."""
        for place in places:
            if place not in self.left:
                continue
            left = self.left = self.left - {place}
            beneath, covered_by = self._geometry.covers[place], self._geometry.covered_by
            freed = [below for below in beneath if below in left and left.isdisjoint(covered_by[below])]
            self.free = self.free.symmetric_difference([place, *freed] if place in self.free else freed)
            self._gone |= 1 << place
            if place in self.specials:
                self._awake -= {place}
                self._own().pop(place).on_gone(self)
            if self._awake:
                self._tell(self._awake, "on_removal", place)

    def win(self) -> None:
        """Clear the table at once."""
        self._own().clear()
        self.remove(*self.left)

    def lose(self) -> None:
        self.is_lost = True

    # For the search and the player

    def plays(self) -> list[int]:
        """The places that can be played."""
        table, specials, fitting = self.table, self.specials, self._fitting
        free = () if self.is_lost else sorted(self.free)
        return [at for at in free if (specials[at].may_play(self) if at in specials else table[at][0] in fitting)]

    def legal_moves(self, any_time: bool) -> list[int]:
        plays = self.plays()
        return [*plays, TURN] if (any_time or not plays) and self.stock and self.left and not self.is_lost else plays

    def after(self, move: int) -> "Position":
        """The position that a legal move leads to."""
        twin = _copy(self)
        twin._is_shared, twin._moves = True, self._moves + 1
        if move == TURN:
            twin.turn()
        elif move in self.specials:
            twin._tell([move], "play")
        else:
            twin.put(self.table[move])
            twin.remove(move)
        twin._wake()
        if self._awake:
            twin._tell(self._awake, "on_move")
            twin._wake()
        if (twin._moves > MAX_MOVES or len(twin.stock) > MAX_MOVES) and (card := twin._staller):
            endless = f"lets a game go on for ever, or at least past the limit of {MAX_MOVES} moves"
            raise BadInput(f"place {card.place}: the {card.kind} card ({type(card).__name__}) {endless}")
        return twin

    def score(self) -> int:
        """The cards left on the table, and after a win, minus those left in the stock."""
        return len(self.left) or (1 if self.is_lost else -len(self.stock))

    def priority(self, move: int) -> int:
        return self.specials[move].priority if move in self.specials else 0

    def key(self) -> Hashable:
        if not self._cards_key:
            specials = [vars(card) for card in self.specials.values()]
            self._cards_key = _encode(("".join(self.table), "".join(self.stock), "".join(self.reserve), specials))
        return self._gone, self._pile, self._discards, self.is_lost, self._cards_key

    def as_seen(self) -> "Position":
        """With one and the same plain card for all that are not in sight, so that nothing can be learnt of them."""
        twin = _copy(self)
        twin.table = [card if place in self.free else _FACE_DOWN for place, card in enumerate(self.table)]
        twin.stock, twin.reserve = [_FACE_DOWN] * len(self.stock), [_FACE_DOWN] * len(self.reserve)
        twin.specials = {place: card for place, card in self.specials.items() if place in self.free}
        return twin

    def _wake(self) -> None:
        while not self.free.isdisjoint(self.specials) and (freed := self.specials.keys() & self.free - self._awake):
            self._awake |= {min(freed)}
            self._tell([min(freed)], "on_free")

    def _tell(self, places: Iterable[int], event: str, *details: int) -> None:
        """Call that method of each card that is still on the table, from the lowest place up."""
        for place in sorted(places):
            if place in self.specials and (event == "play" or _overrides(type(self.specials[place]), event)):
                card, stock, attributes = self._own()[place], len(self.stock), len(vars(self))
                getattr(card, event)(self, *details)
                if len(vars(self)) > attributes:  # It would not be in the key.
                    raise BadInput(
                        f"place {place}: a {card.kind} may add attributes to itself, but not to the position"
                    )
                if len(self.stock) > stock or (event == "play" and place in self.left):
                    self._staller = card

    def _own(self) -> dict[int, Special]:
        """Stop sharing what a card could change, and give the specials."""
        if self._is_shared:
            self._is_shared, self._cards_key = False, b""
            self.table, self.stock, self.reserve = self.table[:], self.stock[:], self.reserve[:]
            self.specials = {place: _copy_card(card) for place, card in self.specials.items()}
        return self.specials


@cache
def _ranks_on(fits: Fits, ranks: str) -> frozenset[str]:
    return frozenset("".join(fits.ranks_on(RANKS.index(rank)) for rank in ranks))


def _overrides(kind: type[Special], method: str) -> bool:
    return getattr(kind, method) is not getattr(Special, method)


def _copy(original: T) -> T:
    """Several times as fast as `copy.copy`."""
    twin = object.__new__(type(original))
    twin.__dict__ = original.__dict__.copy()
    return twin


def _copy_card(card: Special) -> Special:
    twin = _copy(card)
    for name, value in vars(card).items():
        if not isinstance(value, _IMMUTABLE):
            vars(twin)[name] = deepcopy(value)
    return twin

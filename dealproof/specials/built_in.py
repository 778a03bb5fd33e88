"""The six cards that every level may use. They know only what a studio's own card may know."""

from typing import Annotated

from msgspec import Meta

from dealproof.cards import RANKS
from dealproof.specials.position import Position
from dealproof.specials.special import Place, Special


class Wild(Special, kind="wild"):
    """It fits on any card, and any card fits on it."""

    priority = -1

    def ranks(self, position: Position) -> str:
        return RANKS


class Lock(Special, kind="lock"):
    """It cannot be played until one of its keys is gone."""

    keys: Annotated[frozenset[Place], Meta(min_length=1)]

    def may_play(self, position: Position) -> bool:
        return super().may_play(position) and not position.left.issuperset(self.keys)


class Zap(Special, kind="zap"):
    """It can be played whenever it is free, and leaves the pile as it is. The places that it takes go with it."""

    takes: frozenset[Place]

    def may_play(self, position: Position) -> bool:
        return True

    def play(self, position: Position) -> None:
        position.remove(self.place, *sorted(self.takes))


class Plus(Special, kind="plus"):
    """As soon as it is free it goes by itself, and moves cards from the reserve to the front of the stock."""

    cards: Annotated[int, Meta(ge=0)]

    def reserve_needed(self) -> int:
        return self.cards

    def on_free(self, position: Position) -> None:
        position.stock[:0] = position.reserve[: self.cards]
        del position.reserve[: self.cards]
        position.remove(self.place)


class Bomb(Special, kind="bomb"):
    """The game is lost if it is still on the table after this many moves that began with it free."""

    moves: Annotated[int, Meta(ge=1, le=1000)]
    priority = 1

    def on_move(self, position: Position) -> None:
        self.moves -= 1
        if self.moves == 0:
            position.lose()


class Changing(Special, kind="changing"):
    """Each turn of the stock moves its rank by `step`, round from king to ace."""

    step: Annotated[int, Meta(ge=-1000, le=1000)]

    def on_turn(self, position: Position) -> None:
        card = position.table[self.place]
        position.table[self.place] = RANKS[(RANKS.index(card[0]) + self.step) % 13] + card[1]


BUILT_IN = Wild, Lock, Zap, Plus, Bomb, Changing

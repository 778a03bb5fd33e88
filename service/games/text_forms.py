"""What only the command line needs of a game: pictures, and board files."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, Generic, Protocol, TypeVar

from msgspec import Struct

from service.games.board_text import Line
from service.games.cards import Card
from service.games.errors import BadInput
from service.games.game import AnyGame, Deal, L, P, Proof, Step

D = TypeVar("D", bound=Deal)


class HasLayout(Protocol):
    @property
    def layout(self) -> Struct: ...


class TextForms(ABC, Generic[L, P, D]):
    """A second base of a game's class, for layout type L, proof type P and deal type D."""

    score_name: ClassVar[str] = "score"

    @abstractmethod
    def steps(self, proof: P) -> Iterator[Step]: ...

    @abstractmethod
    def picture(self, layout: L) -> list[tuple[str, Sequence[Card]]]:
        """The layout as labelled rows of cards, for a terminal."""

    @abstractmethod
    def parts(self, deal: D) -> Sequence[HasLayout]:
        """The deal itself, or each deal of a round."""

    @abstractmethod
    def read_board(self, text: str) -> L:
        """A checked layout from a board file: this API's JSON, or another solver's format."""

    @abstractmethod
    def read_boards(self, lines: Iterable[Line]) -> Iterator[L]:
        """The checked layouts of a text that holds one board or many. It is refused if it holds none."""

    @abstractmethod
    def write_board(self, layout: L) -> str: ...


def text_forms(game: AnyGame) -> TextForms[Struct, Proof, Deal]:
    if not isinstance(game, TextForms):
        raise BadInput(f"{game.name} has no pictures or board files: use --format json")
    return game

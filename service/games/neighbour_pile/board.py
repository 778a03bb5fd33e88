"""Board files: Solvitaire's JSON, or black-hole-solver's text of `Talon:`, `Foundations:` and seven columns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from service.games.board_json import find_layout
from service.games.board_text import Line, cards_on_line, filled_lines, is_title, numbered, only_board, words
from service.games.cards import Card
from service.games.errors import BadInput
from service.games.neighbour_pile.rules import COLUMNS, NeighbourPileLayout, parse_layout

_LABELLED = re.compile(r"""[\s"',;]*(talon|stock|foundations?|pile)\b\s*:?(.*)""", re.IGNORECASE)
_PARTS = {"talon": "Talon", "stock": "Talon", "foundation": "Foundations", "pile": "Foundations"}


def read_json(document: object) -> NeighbourPileLayout:
    if isinstance(document, dict) and "tableau piles" in document:
        # Solvitaire turns the last card of its stock first.
        stock = document.get("stock")
        stock = stock[::-1] if isinstance(stock, list) else stock
        document = document | {"columns": document["tableau piles"], "pile": document.get("hole"), "stock": stock}
    return parse_layout(find_layout(document, "neighbour-pile", NeighbourPileLayout))


@dataclass
class _Board:
    """A board as far as it has been read."""

    line: int
    opens_with_label: bool
    columns: list[list[Card]] = field(default_factory=list)
    parts: dict[str, list[Card]] = field(default_factory=dict)

    def is_whole(self) -> bool:
        return len(self.parts) == 2 and len(self.columns) >= COLUMNS

    def layout(self) -> NeighbourPileLayout:
        try:
            for part, holds in ("Talon", "the 16 stock cards"), ("Foundations", "the card on the pile"):
                if part not in self.parts:
                    raise BadInput(f"it has no '{part}:' line, with {holds} (for another game, give --game)")
            if len(pile := self.parts["Foundations"]) != 1:
                raise BadInput(f"the Foundations line needs one card, not {len(pile)}")
            return parse_layout(NeighbourPileLayout(self.columns, pile[0], self.parts["Talon"]))
        except BadInput as error:
            raise BadInput(f"the board at line {self.line}: {error}") from None


def read_boards(lines: Iterable[Line]) -> Iterator[NeighbourPileLayout]:
    """One board after another, each below any title."""
    board, title = None, None
    for number, line, found in filled_lines(lines):
        labelled = _LABELLED.match(line)
        part = labelled and _PARTS[labelled[1].lower().removesuffix("s")]
        found = words(labelled[2]) if labelled else found
        if (not board or board.is_whole()) and is_title(found):
            title = number, found
            continue
        # Where boards open with a label, an eighth column is a fault, and not the start of the next board.
        if board and (title or part in board.parts or (board.is_whole() and not board.opens_with_label)):
            yield board.layout()
            board = None
        board, title = board or _Board(number, bool(part)), None
        if part:
            board.parts[part] = cards_on_line(number, found)
        else:
            board.columns.append(cards_on_line(number, found))
        if len(board.columns) > 2 * COLUMNS:
            break  # It is refused below, however long it would have gone on.
    yield (board or _Board(1, False)).layout()
    if title:
        cards_on_line(*title)  # Words below the last board head nothing, so they are refused.


def read_board_text(text: str) -> NeighbourPileLayout:
    return only_board(read_boards(numbered(text)))


def write_board_text(layout: NeighbourPileLayout) -> str:
    lines = [["Talon:", *layout.stock], ["Foundations:", layout.pile], *layout.columns]
    return "".join(" ".join(line) + "\n" for line in lines)

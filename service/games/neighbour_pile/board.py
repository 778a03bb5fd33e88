"""Board files in black-hole-solver's text: a `Talon:` line, a `Foundations:` line and seven columns."""

import re

from service.games.board_text import cards_on_line, is_title, words
from service.games.cards import Card
from service.games.errors import BadInput
from service.games.neighbour_pile.rules import NeighbourPileLayout, parse_layout

_LABELLED = re.compile(r"""[\s"',;]*(talon|stock|foundations?|pile)\b\s*:?(.*)""", re.IGNORECASE)
_PARTS = {"talon": "Talon", "stock": "Talon", "foundation": "Foundations", "pile": "Foundations"}


def read_board_text(text: str) -> NeighbourPileLayout:
    columns: list[list[Card]] = []
    parts: dict[str, list[Card]] = {}
    for number, line in enumerate(text.splitlines(), 1):
        found = words(line.lstrip(": "))
        labelled = _LABELLED.match(line)
        if not found or (not parts and not columns and is_title(words(labelled[2]) if labelled else found)):
            continue
        if labelled:
            part = _PARTS[labelled[1].lower().removesuffix("s")]
            if part in parts:
                raise BadInput(f"line {number}: a second {part} line; a file holds one board")
            parts[part] = cards_on_line(number, words(labelled[2]))
        else:
            columns.append(cards_on_line(number, found))
    for part, holds in ("Talon", "the 16 stock cards"), ("Foundations", "the card on the pile"):
        if part not in parts:
            raise BadInput(f"the board has no '{part}:' line, with {holds} (for another game, give --game)")
    if len(parts["Foundations"]) != 1:
        raise BadInput(f"the Foundations line needs one card, not {len(parts['Foundations'])}")
    return parse_layout(NeighbourPileLayout(columns, parts["Foundations"][0], parts["Talon"]))


def write_board_text(layout: NeighbourPileLayout) -> str:
    lines = [["Talon:", *layout.stock], ["Foundations:", layout.pile], *layout.columns]
    return "".join(" ".join(line) + "\n" for line in lines)

"""Board files: a plain line of 52 cards, Solvitaire's JSON, or this API's JSON."""

import re
from collections.abc import Iterable, Iterator

from dealproof.cards import Card
from dealproof.errors import BadInput
from dealproof.files.board_json import find_layout
from dealproof.files.board_text import Line, cards_on_line, filled_lines, is_title, words
from dealproof.games.accordion.rules import PILES, AccordionLayout, parse_layout

_LABEL = re.compile(r"""^[\s"',;]*(line|accordion)\s*:""", re.IGNORECASE)
# A Golf board holds 52 distinct cards too, so it has to be told apart by its labels.
_GOLF_LABEL = re.compile(r"""[\s"',;]*(talon|stock|foundations?)\b""", re.IGNORECASE)


def read_json(document: object) -> AccordionLayout:
    if isinstance(document, list):
        document = {"accordion": document}
    if isinstance(document, dict) and isinstance(piles := document.get("accordion"), list):
        # Solvitaire reads a list of cards, and prints a list of piles.
        line = [pile[0] if isinstance(pile, list) and len(pile) == 1 else pile for pile in piles]
        document = document | {"line": line}
    return parse_layout(find_layout(document, "accordion", AccordionLayout))


def read_boards(lines: Iterable[Line]) -> Iterator[AccordionLayout]:
    """Each board's cards in reading order, over any number of rows, below any title."""
    line: list[Card] = []
    start, title = 0, None
    for number, row, found in filled_lines(lines):
        if _GOLF_LABEL.match(row):
            raise BadInput(f"line {number}: Accordion has no stock or foundation (for Golf, change --game)")
        if label := _LABEL.match(row):
            found = words(row[label.end() :])
        if (not line or len(line) >= PILES) and is_title(found):
            title = number, found
            continue
        # A board ends at the row that brings it nearest to 52 cards, so that a fault is blamed on the right board.
        if line and abs(len(line) + len(found) - PILES) > abs(len(line) - PILES):
            yield _checked(start, line)
            line = []
        start, title = start if line else number, None
        line += cards_on_line(number, found)
    if not line:
        raise BadInput("the board has no cards: write 52, such as 7H 10C KS, with spaces or commas between")
    yield _checked(start, line)
    if title:
        cards_on_line(*title)  # Words below the last board head nothing, so they are refused.


def _checked(start: int, line: list[Card]) -> AccordionLayout:
    try:
        return parse_layout(AccordionLayout(line))
    except BadInput as error:
        raise BadInput(f"the board at line {start}: {error}") from None


def write_board(layout: AccordionLayout) -> str:
    return " ".join(layout.line) + "\n"

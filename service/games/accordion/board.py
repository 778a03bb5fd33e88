"""Board files: a plain line of 52 cards, Solvitaire's JSON, or this API's JSON."""

import re

from service.games.accordion.rules import AccordionLayout, parse_layout
from service.games.board_json import find_layout, is_json, parse_json
from service.games.board_text import cards_on_line, is_title, words
from service.games.cards import Card
from service.games.errors import BadInput

_LABEL = re.compile(r"""^[\s"',;]*(line|accordion)\s*:""", re.IGNORECASE)
# A Golf board holds 52 distinct cards too, so it has to be told apart by its labels.
_GOLF_LABEL = re.compile(r"""[\s"',;]*(talon|stock|foundations?)\b""", re.IGNORECASE)


def read_board(text: str) -> AccordionLayout:
    text = text.removeprefix("\ufeff")
    return parse_layout(_read_json(text) if is_json(text) else _read_text(text))


def _read_json(text: str) -> AccordionLayout:
    document = parse_json(text)
    if isinstance(document, dict) and list(document) == ["accordion"]:
        document = {"line": document["accordion"]}
    elif isinstance(document, list):
        document = {"line": document}
    return find_layout(document, "accordion", AccordionLayout)


def _read_text(text: str) -> AccordionLayout:
    """The cards in reading order, over any number of rows, below any title."""
    line: list[Card] = []
    for number, row in enumerate(text.splitlines(), 1):
        if _GOLF_LABEL.match(row):
            raise BadInput(f"line {number}: Accordion has no stock or foundation (for Golf, change --game)")
        if (found := words(_LABEL.sub("", row))) and (line or not is_title(found)):
            line += cards_on_line(number, found)
    if not line:
        raise BadInput("the board has no cards: write 52, such as 7H 10C KS, with spaces or commas between")
    return AccordionLayout(line)


def write_board(layout: AccordionLayout) -> str:
    return " ".join(layout.line) + "\n"

"""Cards on the lines of a board file, as people type them or a spreadsheet saves them."""

import re

from service.games.cards import Card, parse_card
from service.games.errors import BadInput

_WORD = re.compile(r"""[^\s,;|"']+""")


def words(line: str) -> list[str]:
    """Spaces, commas, semicolons, bars and quotes all separate; `#` starts a comment."""
    return _WORD.findall(line.partition("#")[0])


def is_card(word: str) -> bool:
    try:
        parse_card(word)
    except BadInput:
        return False
    return True


def is_title(line_words: list[str]) -> bool:
    """Prose rather than cards. "As" is a word too, so a title may hold one that reads as a card.

    Passing over a title cannot misread a board, because all 52 cards must still be found.
    """
    return 2 * sum(map(is_card, line_words)) <= len(line_words)


def cards_on_line(number: int, line_words: list[str]) -> list[Card]:
    try:
        return [parse_card(word) for word in line_words]
    except BadInput as error:
        raise BadInput(f"line {number}: {error}") from None

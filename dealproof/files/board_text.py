"""Cards on the lines of a board file, as people type them or a spreadsheet saves them."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from dealproof.cards import Card, parse_card
from dealproof.errors import BadInput

Line: TypeAlias = tuple[int, str]
"""A line's number, counted from 1, and its text."""

MAX_BOARD = 65_536
CARD_FIELDS = {"card", "cards", "deck", "layout", "board", "line", "columns", "tableau", "pile", "stock", "talon"}

_WORD = re.compile(r"""[^\s,;|"']+""")
# What black-hole-solver prints around a board.
_MARKER = re.compile(r"\W*\[(start|end) board\]\W*", re.IGNORECASE)
_SUIT = "[CDHScdhs♣♦♥♠♧♢♡♤]"
_CARD = f"(?:1[0-3]|[1-9TJQKAtjqka]){_SUIT}"
# Five cards, apart, or twenty run together. It starts at the first card's suit, which is the quickest to search for.
_RUN_OF_CARDS = re.compile(rf"{_SUIT}(?:(?:\W+{_CARD}){{4}}\b|(?:{_CARD}){{19}})")
# Any other notation gives a tableau's worth of short words, or of cards spelled out.
_SHORT_WORDS = re.compile(r"\b(?:\w{1,3}+\W++){34}\w")
_SPELLED_CARD = re.compile("suit|rank|club|diamond|heart|spade|[🂡-🃞]")


def words(line: str) -> list[str]:
    """Spaces, commas, semicolons, bars and quotes all separate; `#` starts a comment."""
    return _WORD.findall(line.partition("#")[0])


def is_card(word: str) -> bool:
    try:
        parse_card(word)
    except BadInput:
        return False
    return True


def holds_cards(text: str) -> bool:
    """Whether text looks like cards, even in a notation that cannot be read. Such text is never passed over."""
    if _RUN_OF_CARDS.search(text):
        return True
    return len(text) > 2 * 34 and (bool(_SHORT_WORDS.search(text)) or len(_SPELLED_CARD.findall(text.lower())) > 34)


def is_field_of_cards(name: str, text: str) -> bool:
    """Under a name that speaks of cards, one card is enough, and so is text long enough to be a deck in some code."""
    return name.lower() in CARD_FIELDS and (len(text) >= 26 or any(map(is_card, words(text))))


def is_title(line_words: list[str]) -> bool:
    """Prose rather than cards. "As" is a word too, so a title may hold one that reads as a card.

    Passing over a title cannot misread a board, because all 52 cards must still be found.
    """
    return 2 * sum(map(is_card, line_words)) <= len(line_words) and not holds_cards(" ".join(line_words))


def numbered(text: str) -> Iterator[Line]:
    return enumerate(text.splitlines(), 1)


def filled_lines(lines: Iterable[Line]) -> Iterator[tuple[int, str, list[str]]]:
    """Each line that has words, with them. Too much text without any card is refused, so that no input is endless."""
    since_cards = 0
    for number, line in lines:
        found = [] if _MARKER.fullmatch(line) else words(line.lstrip(": \t"))
        since_cards = len(line) + 1 + (0 if found and is_card(found[-1]) else since_cards)
        if since_cards > MAX_BOARD:
            raise BadInput(f"line {number}: a board may take {MAX_BOARD:,} characters, and this one takes more")
        if found:
            yield number, line, found


def cards_on_line(number: int, line_words: list[str]) -> list[Card]:
    try:
        return [parse_card(word) for word in line_words]
    except BadInput as error:
        raise BadInput(f"line {number}: {error}") from None

"""Finding the layout in a JSON board file."""

from typing import Any, TypeVar

import msgspec

from dealproof.errors import BadInput, quoted

L = TypeVar("L", bound=msgspec.Struct)

HAS_MOVES = "this file has moves; a board is the layout before any move"


def is_json(text: str) -> bool:
    """Whether a board file opens as JSON does. A title in brackets does not."""
    squeezed = "".join(text[:200].split())
    return squeezed.startswith(("{", '["', "[[", "[{"))


def _check_cards_are_text(layout: object) -> None:
    """Looks at the first card of each field, which is enough to tell how all are written."""
    for card in layout.values() if isinstance(layout, dict) else ():
        while isinstance(card, list) and card:
            card = card[0]
        if type(card) is int or isinstance(card, dict):
            found = f"numbers, such as {quoted(card)}" if type(card) is int else "objects"
            raise BadInput(f'its cards are {found}: write each as text, a rank and then a suit, such as "AH" or "10S"')


def find_layout(document: Any, game: str, shape: type[L]) -> L:
    """The layout of a deal, a proof or a question, or a layout on its own. Its cards are not checked yet."""
    fields = shape.__struct_fields__
    if isinstance(document, dict):
        if document.get("game", game) != game:
            raise BadInput(f"this board names another game than {game}: choose it with --game")
        if "deals" in document and "layout" not in document:
            raise BadInput("this JSON holds several deals, or none, where one is wanted")
        if document.get("moves"):
            raise BadInput(HAS_MOVES)
        document = document.get("layout") or {name: document[name] for name in fields if name in document}
    _check_cards_are_text(document)
    try:
        return msgspec.convert(document, shape)
    except msgspec.ValidationError as error:
        raise BadInput(f"this JSON holds no {game} layout, which has {', '.join(fields)}: {error}") from None

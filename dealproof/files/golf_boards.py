"""Board files: Solvitaire's JSON, or black-hole-solver's text of `Talon:`, `Foundations:` and seven columns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from dealproof.cards import DECK, RANKS, Card
from dealproof.errors import BadInput, quoted
from dealproof.files.board_json import find_layout
from dealproof.files.board_text import Line, cards_on_line, filled_lines, is_title, words
from dealproof.games.catalogue import GAMES
from dealproof.games.table.columns import COLUMNS, GivenGolfLayout, GolfLayout, parse_layout
from dealproof.games.table.rules import WRAP, Fits

_LABELLED = re.compile(r"""[\s"',;]*(talon|stock|foundations?|pile)\b\s*:?(.*)""", re.IGNORECASE)
_PARTS = {"talon": "Talon", "stock": "Talon", "foundation": "Foundations", "pile": "Foundations"}
_BARE_DECK = "this is a bare deck of 52 cards, which does not show how it was dealt: deal it, and write {}"


_NO_CARD: tuple[list[str], ...] = ([], ["-"], ["--"])
# Fields, without punctuation, in which other programs say what fits: whether the second rank goes on the first.
_RULE_FIELDS = {
    **dict.fromkeys(["wrap", "wraps", "wrapranks", "wraparound", "wrapping", "acekingwrap", "holebuildloops"], "AK"),
    **dict.fromkeys(["queensonkings", "queenonking"], "KQ"),
}
_SAID = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _check_rule_fields(document: dict[str, object], game: str, fits: Fits) -> None:
    """A file that says what fits is not proved under another rule."""
    for name, value in document.items():
        if name == "rules" and isinstance(value, dict):
            _check_rule_fields(value, game, fits)
        elif pair := _RULE_FIELDS.get(re.sub(r"[-_ ]", "", name[:40]).lower()):
            said = _SAID.get(str(value).lower())
            if said is not None and said != _goes_on(fits, pair):
                others = [each.name for each in GAMES.values() if _goes_on(getattr(each, "fits", None), pair) == said]
                raise BadInput(
                    f"it says {quoted(name)} is {str(said).lower()}, which is not the rule of {game}: "
                    f"choose the game {' or '.join(others)}"
                )


def _goes_on(fits: Fits | None, pair: str) -> bool | None:
    return fits and pair[1] in fits.ranks_on(RANKS.index(pair[0]))


def read_json(document: object, game: str) -> GolfLayout:
    if isinstance(document, dict):
        _check_rule_fields(document, game, getattr(GAMES.get(game), "fits", WRAP))
    if isinstance(document, list) and len(document) == len(DECK):
        raise BadInput(_BARE_DECK.format('{"columns": [seven lists of five cards], "pile": …, "stock": […]}'))
    if isinstance(document, dict) and "tableau piles" in document:
        # Solvitaire turns the last card of its stock first.
        stock = document.get("stock")
        stock = stock[::-1] if isinstance(stock, list) else stock
        document = document | {"columns": document["tableau piles"], "pile": document.get("hole"), "stock": stock}
    return parse_layout(find_layout(document, game, GivenGolfLayout))


@dataclass
class _Board:
    """A board as far as it has been read."""

    line: int
    opens_with_label: bool
    columns: list[list[Card]] = field(default_factory=list)
    parts: dict[str, list[Card]] = field(default_factory=dict)

    def is_whole(self) -> bool:
        return len(self.parts) == 2 and len(self.columns) >= COLUMNS

    def layout(self) -> GolfLayout:
        try:
            for part, holds in ("Talon", "the 16 stock cards"), ("Foundations", "the card on the pile"):
                if part not in self.parts:
                    raise BadInput(f"it has no '{part}:' line, with {holds} (for another game, give --game)")
            if len(pile := self.parts["Foundations"]) > 1:
                raise BadInput(f"the Foundations line needs one card, or - for none, not {len(pile)} cards")
            return parse_layout(GivenGolfLayout(self.columns, pile[0] if pile else None, self.parts["Talon"]))
        except BadInput as error:
            raise BadInput(f"the board at line {self.line}: {error}") from None


def read_boards(lines: Iterable[Line]) -> Iterator[GolfLayout]:
    """One board after another, each below any title."""
    board, title = None, None
    for number, line, found in filled_lines(lines):
        labelled = _LABELLED.match(line)
        part = labelled and _PARTS[labelled[1].lower().removesuffix("s")]
        found = words(labelled[2]) if labelled else found
        is_empty_pile = part == "Foundations" and found in _NO_CARD
        if len(found) == len(DECK) and not is_title(found):
            form = "a 'Talon:' line with the stock, a 'Foundations:' line with the pile, and a line for each column"
            raise BadInput(f"line {number}: {_BARE_DECK.format(form)}")
        if (not board or board.is_whole()) and is_title(found) and not is_empty_pile:
            title = number, found
            continue
        # Where boards open with a label, an eighth column is a fault, and not the start of the next board.
        if board and (title or part in board.parts or (board.is_whole() and not board.opens_with_label)):
            yield board.layout()
            board = None
        board, title = board or _Board(number, bool(part)), None
        if part:
            board.parts[part] = [] if is_empty_pile else cards_on_line(number, found)
        else:
            board.columns.append(cards_on_line(number, found))
        if len(board.columns) > 2 * COLUMNS:
            break  # It is refused below, however long it would have gone on.
    yield (board or _Board(1, False)).layout()
    if title:
        cards_on_line(*title)  # Words below the last board head nothing, so they are refused.


def write_board_text(layout: GolfLayout) -> str:
    lines = [["Talon:", *layout.stock], ["Foundations:", layout.pile], *layout.columns]
    return "".join(" ".join(line) + "\n" for line in lines)

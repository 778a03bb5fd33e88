"""Boards in text: black-hole-solver's form, a plain line of cards, and whatever `deal` and `solve` draw."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from dealproof.cards import DECK, parse_card
from dealproof.errors import BadInput, blaming, quoted
from dealproof.files.entries import TRUTH
from dealproof.files.text_file import Line, fault
from dealproof.games.accordion.rules import AccordionLayout
from dealproof.games.catalogue import GAMES
from dealproof.games.fields import Layout
from dealproof.games.pile.columns import GolfLayout

MAX_BOARD = 65_536

_WORD = re.compile(r"""[^\s,;|"']+""")
# Each group is named after the field that its label stands for. A column's number says nothing that its order does not.
_LABEL = re.compile(
    r"(?:(?P<stock_rule>stock[ _-]rule)|(?P<stock>talon|stock)|(?P<pile>foundations?|pile)|(?P<table>table)"
    r"|(?P<covered_by>covered[ _]by)|(?P<wrap>wrap)|(?P<line>line|accordion)|(?P<reserve>reserve)"
    r"|column \d|piles [\d-]+)\b|",
    re.IGNORECASE,
)
_SPECIAL = re.compile(r"\s*special\s+(\{.*)", re.IGNORECASE)
_COVERS = re.compile(r"([0-9]{1,9}):([0-9]{1,9}(?:\+[0-9]{1,9})*)")
_ANSWERS = [answer for game in GAMES.values() for answer in (game.types.deal, game.types.proof)]
_FIGURES = {name.replace("_", " ") for answer in _ANSWERS for name in answer.__struct_fields__} - {"game", "stock rule"}
# What black-hole-solver, `deal` and `solve` print around a board.
_AROUND = re.compile(
    r"\W*\[(?i:start|end) board\]|A (card fits|pile goes)| *\d+  \w\w (from|onto) "
    rf"|move  |(?:{'|'.join(_FIGURES)})  "
    rf"|({'|'.join(game.title for game in GAMES.values())})$"
)


def _split(line: str) -> tuple[str | None, list[str]]:
    """A line's label and its words. Spaces, commas, semicolons, bars and quotes all separate; `#` starts a comment."""
    text = " ".join(_WORD.findall(line.partition("#")[0])).lstrip(": ")
    label = _LABEL.match(text)
    assert label
    return label.lastgroup, text[label.end() :].lstrip(": ").split()


def _is_card(word: str) -> bool:
    try:
        return bool(parse_card(word.rpartition(":")[2]))
    except BadInput:
        return False


def _is_part(label: str | None, words: list[str]) -> bool:
    """Whether a line belongs to a board, and is not prose. "As" is a word too, so most of its words must be cards."""
    text = "".join(words)
    is_cardless = label in ("covered_by", "wrap") or (label == "pile" and not text.strip("-"))
    is_table = label == "table" and bool(re.match(r"\d+:", text))
    return is_cardless or is_table or 2 * sum(map(_is_card, words)) > len(words)


def is_board_line(line: str) -> bool:
    return _is_part(*_split(line))


@dataclass
class _Board:
    """A board as far as it has been read."""

    line: int
    fields: dict[str, Any]
    parts: dict[str, list[str]] = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)
    specials: list[object] = field(default_factory=list)
    cards: int = 0

    def is_whole(self) -> bool:
        return "stock" in self.parts if "table" in self.parts else self.cards >= len(DECK)

    def ends_before(self, label: str | None, words: list[str]) -> bool:
        """A deck ends at the row that brings it nearest to 52 cards, so that a fault is blamed on the right board."""
        if label in self.parts or label == "table":
            return True
        is_further = abs(self.cards + len(words) - len(DECK)) > abs(self.cards - len(DECK))
        return is_further and "table" not in self.parts and label != "wrap" and "-" not in "".join(words)

    def add(self, label: str | None, words: list[str]) -> None:
        if label not in ("covered_by", "wrap"):
            words = [word for word in words if word.strip("-")]
            for word in words:
                parse_card(word.rpartition(":")[2])
            self.cards += len(words)
        if label:
            self.parts[label] = words
        if label in (None, "table", "line"):
            self.rows.append(words)

    def as_json(self) -> tuple[str, object]:
        """Where it is, and the JSON that says the same."""
        parts, cards, where = self.parts, [card for row in self.rows for card in row], f"the board at line {self.line}"
        fields = self.fields | {"wrap": " ".join(parts.get("wrap", []))}
        if not parts.keys() & {"table", "stock", "pile", "reserve"} and not self.specials:
            return where, fields | {"line" if "line" in parts else "layout": cards}
        with blaming(where):
            if "stock" not in parts or len(parts.get("pile", "no line")) > 1:
                raise BadInput("it needs a 'Talon:' line with the stock, and a 'Foundations:' line with one card or -")
            layout: dict[str, object] = _table(cards, parts) if "table" in parts else {"columns": self.rows}
        layout |= {"specials": self.specials} if self.specials else {}
        layout |= {"reserve": parts["reserve"]} if "reserve" in parts else {}
        return where, fields | {"layout": layout | {"pile": "".join(parts["pile"]) or None, "stock": parts["stock"]}}


def _table(cells: list[str], parts: dict[str, list[str]]) -> dict[str, object]:
    """From cells such as `3:8H`, and pairs such as `0:3+4`."""
    cards, places = dict(cell.partition(":")[::2] for cell in cells), list(map(str, range(len(cells))))
    if missing := [place for place in places if place not in cards]:
        raise BadInput(f"its table has no place {missing[0]}: number its cards from 0, as in 0:8S")
    wrap = "".join(parts.get("wrap", ["yes"])).lower()
    layout: dict[str, object] = {"table": [cards[place] for place in places], "wrap": TRUTH.get(wrap, wrap)}
    if "covered_by" in parts:
        covers = dict[str, list[int]]()
        for word in [] if parts["covered_by"] == ["none"] else parts["covered_by"]:
            if not (pair := _COVERS.fullmatch(word)) or pair[1] not in cards or pair[1] in covers:
                raise BadInput(f"{quoted(word)} is not one of its places with those that cover it, as in 0:3+4")
            covers[pair[1]] = list(map(int, pair[2].split("+")))
        layout["covered_by"] = [covers.get(place, []) for place in places]
    return layout


def read_boards(lines: Iterable[Line]) -> Iterator[tuple[str, object]]:
    """Each board as JSON, with the words that say where it is. Its titles are fields that will not be read."""
    board, titles, size = None, dict[str, Any](), 0
    for number, line in lines:
        label, words = _split(line)
        if (size := size + len(line)) > MAX_BOARD:
            raise fault(number, f"a board may take {MAX_BOARD:,} characters, and this one takes more")
        if not (label or words) or _AROUND.match(line):
            continue
        if special := _SPECIAL.match(line):
            if not board or board.is_whole():
                raise fault(number, "a `special` line stands between its board's table and stock")
            try:
                board.specials.append(msgspec.json.decode(special[1]))
            except (ValueError, RecursionError) as error:
                raise fault(number, f"this special cannot be read: {error}") from None
        elif label == "stock_rule":
            titles[label] = " ".join(words)
        elif (not board or board.is_whole()) and not _is_part(label, words):
            titles["text: " + re.sub(r"\d+", "N", line.strip())] = True
        else:
            if board and board.ends_before(label, words):
                yield board.as_json()
                board, size = None, 0
            if not board:
                board, titles = _Board(number, titles), {}
            with blaming(f"line {number}"):
                board.add(label, words)
    if board:
        board.fields |= titles
        yield board.as_json()


def write_board(layout: Layout) -> str:
    """In the form that other solvers read, where there is one."""
    if isinstance(layout, GolfLayout):
        rows = [["Talon:", *layout.stock], ["Foundations:", layout.pile], *layout.columns]
        return "".join(" ".join(row) + "\n" for row in rows)
    return f"{' '.join(layout.line) if isinstance(layout, AccordionLayout) else layout}\n"

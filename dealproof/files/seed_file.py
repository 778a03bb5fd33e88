"""Seeds as people keep them in text: one a line, or a table with a `seed` column.

Whatever is not plainly a seed stops the reading with its line number. Nothing is guessed or rounded.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from dealproof.errors import quoted
from dealproof.files.board_text import CARD_FIELDS, Line, holds_cards, is_field_of_cards, is_title, numbered, words
from dealproof.files.own_layouts import PLAY_FIELDS
from dealproof.files.text_file import fault

# The header is looked for among this many lines that are not blank.
HEAD = 30
SEPARATORS = ",;\t"
_HEADINGS = ("seed", "seeds")
_FILLER = SEPARATORS + ' \r\n\xa0"'

_NUMBER = re.compile(r"[-+−]?[\d.,]*\d([eE][-+]?\d+)?")
# "#12" may be meant as a seed, and "#N/A" or "#REF!" is where a spreadsheet lost one.
_COMMENT = re.compile(r"#(?!\d|(N/[AD]|NV|[A-Z][A-Z/0]*[!?])$)")
# Above a plain list: words that speak of seeds, such as "Seeds for March", but not "seed 12".
_TITLE = re.compile(r"(?!.*\bseed\W*\d)([^\W\d].*)?\bseeds?\b", re.IGNORECASE)
_CELLS = re.compile(r"\d\s*[,;\t]\s*\S")
_DIGITS = re.compile(r"[0-9]{1,30}")
_TOTAL = re.compile(r"(grand |sub)?totals?")


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]
    column: int

    def is_of_a_table(self) -> bool:
        return bool(self.column or any(self.cells[1:]))


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _as_header(number: int, line: str) -> Header | None:
    for separator in sorted(SEPARATORS, key=line.count, reverse=True):
        cells = _cells(line, separator)
        columns = [at for at, cell in enumerate(cells) if cell.lower().lstrip("# ") in _HEADINGS]
        if len(columns) > 1:
            raise fault(number, "two columns are called seed; keep one")
        if columns:
            return Header(number, separator, cells, columns[0])
    return None


def _find_header(head: Iterable[Line]) -> Header | None:
    """The last line above the data that has a cell called seed: an earlier one is a title like "Seeds"."""
    header, bare_number = None, None
    for number, line in islice((line for line in head if line[1].strip(_FILLER)), HEAD):
        if header and any(_NUMBER.fullmatch(cell) for cell in _cells(line, header.separator)):
            break
        if found := _as_header(number, line):
            if bare_number:
                raise fault(bare_number, f"a number stands above the header on line {number}; move or remove it")
            header = found
        elif line.strip(_FILLER).isdigit():
            bare_number = bare_number or number
    return header


def is_seed_file(start: str) -> bool:
    """It is a board file if it has cards, unless a table's header or a list of numbers stands above them."""
    head = list(numbered(start))[: 10 * HEAD]
    above = list(takewhile(lambda line: is_title(words(line[1])), head))
    if len(above) == len(head) or sum(line.strip(_FILLER).isdigit() for _, line in above) > 1:
        return True
    return bool((header := _find_header(head[: len(above) + 1])) and header.is_of_a_table())


def _from_list(lines: Iterable[Line], is_first: bool) -> Iterator[Line]:
    for number, line in lines:
        text = line.strip(_FILLER)
        if not text or _COMMENT.match(text) or text.lower() in _HEADINGS or (is_first and _TITLE.match(text)):
            continue
        if is_first and not re.match(r"[-+−.]?\d", text):
            advice = "under a title or over a table, write a header line with 'seed' in it"
            raise fault(number, f"{quoted(text)} is not a seed, and no column is called seed: {advice}")
        is_first = False
        if _CELLS.search(text) and not re.fullmatch(r"[-\d]+,\d+([eE].*)?|\d+(,\d{3})+", text):
            raise fault(number, f"{quoted(text)} is several cells, but no header names a seed column among them")
        yield number, text


def _is_totals(name: str, value: int, count: int, total: int) -> bool:
    """A row called total, or one whose number is what its name says of the seeds above it."""
    name = name.lower().removesuffix(":")
    figure = {"count": count, "sum": total, "average": total / count}.get(name) if count else None
    # A spreadsheet keeps fifteen digits.
    return bool(_TOTAL.fullmatch(name)) or (figure is not None and abs(value - figure) < 1 + figure / 1e14)


def _from_table(lines: Iterable[Line], header: Header) -> Iterator[Line]:
    rows = csv.reader((line for _, line in lines), delimiter=header.separator, skipinitialspace=True, strict=True)
    others = [at for at, name in enumerate(header.cells) if at != header.column and name.lower() not in PLAY_FIELDS]
    named = [at for at in others if header.cells[at].lower() in CARD_FIELDS]
    start, count, total = header.line + 1, 0, 0
    try:
        for row in rows:
            number, start = start, header.line + rows.line_num + 1
            cells = [cell.strip() for cell in row] + [""] * (len(header.cells) - len(row))
            if not any(cells) or cells == header.cells or (len(row) == 1 and cells[0].startswith("# ")):
                continue
            beside = ",".join([cells[at] for at in others] + cells[len(header.cells) :])
            if holds_cards(beside) or any(is_field_of_cards(header.cells[at], cells[at]) for at in named):
                advice = "to prove those, write NDJSON with a layout on each line; to prove the seeds, remove the cards"
                raise fault(number, f"it has cards beside its seed: {advice}")
            if any(cells[len(header.cells) :]):
                raise fault(number, f"it has more cells than the header; is a {header.separator!r} unquoted?")
            seed = cells[header.column]
            value = int(digits[0]) if (digits := _DIGITS.match(seed)) else 0
            if _is_totals(cells[0], value, count, total):
                raise fault(number, f"{quoted(cells[0])} looks like a row of totals, not a seed; remove or rename it")
            count, total = count + 1, total + value
            yield number, seed
    except csv.Error as error:
        raise fault(start, f"its quotes do not pair up ({error})") from None


def seed_cells(lines: Iterator[Line]) -> Iterator[Line]:
    """The text that stands for each seed, with its line."""
    head = list(islice((line for line in lines if line[1].strip(_FILLER)), 1))
    head += islice(lines, 10 * HEAD)
    header = _find_header(head)
    below = (line for line in chain(head, lines) if not header or line[0] > header.line)
    return _from_table(below, header) if header and header.is_of_a_table() else _from_list(below, not header)

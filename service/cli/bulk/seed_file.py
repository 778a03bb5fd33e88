"""Seeds as people keep them: one a line, a table with a `seed` column, or NDJSON rows.

Whatever is not plainly a seed stops the reading with its line number. Nothing is guessed or rounded.
"""

import csv
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, TextIO, TypeAlias

import msgspec

from service.cli.arguments import check_is_text, parse_item
from service.games.errors import BadInput, quoted

MAX_SEEDS = 10_000_000
MAX_LINE = 100_000
# The header is looked for among this many lines that are not blank.
HEAD = 30
SEPARATORS = ",;\t"
_HEADINGS = ("seed", "seeds")
_FILLER = SEPARATORS + ' \r\n\xa0"'

_NUMBER = re.compile(r"[-+−]?[\d.,]*\d([eE][-+]?\d+)?")
# "#12" may be meant as a seed, and "#N/A" or "#REF!" is where a spreadsheet lost one.
_NO_COMMENT = re.compile(r"#(\d.*|[A-Z][A-Z/0]*[!?]?)")
_SUMMARY = re.compile(r"(grand |sub)?totals?:?|(sum|average|count):?", re.IGNORECASE)

Line: TypeAlias = tuple[int, str]


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]
    column: int


class _Row(msgspec.Struct):
    seed: msgspec.Raw


def _fault(line: int, cause: object) -> BadInput:
    return BadInput(f"line {line}: {cause}")


def _lines(stream: TextIO) -> Iterator[Line]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE + 1), ""), 1):
        check_is_text(line)
        if len(line) > MAX_LINE:
            raise _fault(number, f"it is longer than {MAX_LINE:,} characters; write one seed a line")
        yield number, line.lstrip("\ufeff")  # Files joined end to end keep each one's byte-order mark.


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _as_header(number: int, line: str) -> Header | None:
    for separator in sorted(SEPARATORS, key=line.count, reverse=True):
        cells = _cells(line, separator)
        columns = [at for at, cell in enumerate(cells) if cell.lower().lstrip("# ") in _HEADINGS]
        if len(columns) > 1:
            raise _fault(number, "two columns are called seed; keep one")
        if columns:
            return Header(number, separator, cells, columns[0])
    return None


def _starts_like_a_number(text: str) -> bool:
    return bool(re.match(r"[-+−.]?\d", text.strip(_FILLER)))


def _find_header(head: Sequence[Line]) -> Header | None:
    """The last line above the data that has a cell called seed: an earlier one is a title like "Seeds"."""
    header, bare_number = None, None
    for number, line in head:
        if header and any(_NUMBER.fullmatch(cell) for cell in _cells(line, header.separator)):
            break
        if found := _as_header(number, line):
            if bare_number:
                raise _fault(bare_number, f"a number stands above the header on line {number}; move or remove it")
            header = found
        elif line.strip(_FILLER).isdigit():
            bare_number = bare_number or number
    return header


def _is_title(line: str) -> bool:
    """Above a plain list: words that speak of seeds, such as "Seeds for March", but not "seed 12"."""
    speaks = re.match(r"[^\W\d].*\bseeds?\b|seeds?\b", line.strip(_FILLER), re.IGNORECASE)
    return bool(speaks) and not re.search(r"\bseed\W*\d", line, re.IGNORECASE)


def _from_list(lines: Iterable[Line], is_headed: bool) -> Iterator[Line]:
    is_first = not is_headed
    for number, line in lines:
        text = line.strip(_FILLER)
        is_comment = text.startswith("#") and not _NO_COMMENT.fullmatch(text)
        if not text or is_comment or text.lower() in _HEADINGS:
            continue
        if is_first and not _starts_like_a_number(text):
            if _is_title(text):
                continue
            raise _fault(
                number,
                f"{quoted(text)} is not a seed, and no column is called seed: "
                "under a title or over a table, write a header line with 'seed' in it",
            )
        is_first = False
        if re.search(r"\d\s*[,;\t]\s*\S", text) and not re.fullmatch(r"[-\d]+,\d+([eE].*)?|\d+(,\d{3})+", text):
            raise _fault(number, f"{quoted(text)} is several cells, but no header names a seed column among them")
        yield number, text


def _from_table(lines: Iterable[Line], header: Header) -> Iterator[Line]:
    rows = csv.reader((line for _, line in lines), delimiter=header.separator, skipinitialspace=True, strict=True)
    start = header.line + 1
    try:
        for row in rows:
            number, start = start, header.line + rows.line_num + 1
            cells = [cell.strip() for cell in row]
            if not any(cells) or cells == header.cells or (len(cells) == 1 and cells[0].startswith("# ")):
                continue
            if any(cells[len(header.cells) :]):
                raise _fault(number, f"it has more cells than the header; is a {header.separator!r} unquoted?")
            if _SUMMARY.fullmatch(cells[0]):
                raise _fault(number, f"{quoted(cells[0])} looks like a row of totals, not a seed; remove or rename it")
            yield number, cells[header.column] if header.column < len(cells) else ""
    except csv.Error as error:
        raise _fault(start, f"its quotes do not pair up ({error})") from None


def _from_ndjson(lines: Iterable[Line]) -> Iterator[Line]:
    decoder = msgspec.json.Decoder(_Row)
    for number, line in lines:
        if line.strip():
            try:
                text = bytes(decoder.decode(line).seed).decode().strip('"')
            except (msgspec.DecodeError, RecursionError) as error:
                raise _fault(number, f"it is not a JSON object with a seed, on one line: {error}") from None
            yield number, "" if text == "null" else text


def _values(stream: TextIO) -> Iterator[Line]:
    rest = _lines(stream)
    head = list(islice((line for line in rest if line[1].strip(_FILLER)), 1))
    head += islice(rest, 10 * HEAD)
    filled = [line for line in head if line[1].strip(_FILLER)][:HEAD]
    if filled and filled[0][1].lstrip().startswith("{"):
        return _from_ndjson(chain(head, rest))
    header = _find_header(filled)
    below = (line for line in chain(head, rest) if not header or line[0] > header.line)
    if header and (header.column or any(header.cells[1:])):
        return _from_table(below, header)
    return _from_list(below, is_headed=header is not None)


def read_seeds(stream: TextIO) -> Sequence[int]:
    """In the file's order, with repeats, at eight bytes each."""
    seeds = array("Q")
    for number, text in _values(stream):
        if not text:
            raise _fault(number, "its seed is empty; fill it in or remove the row (for PySolFC deals, use --pysol)")
        # "12.0" is how data frames write 12. "12.000" may be twelve thousand, and is refused.
        whole = text if text.isdigit() else re.sub(r"^(\d+)\.00?$", r"\1", text)
        try:
            seeds.append(parse_item("seeds", whole))
        except BadInput as error:
            raise _fault(number, error) from None
        if len(seeds) > MAX_SEEDS:
            raise _fault(number, f"a file may hold {MAX_SEEDS:,} seeds; split it, or use --seeds A..B")
    if not seeds:
        raise BadInput("the file holds no seeds")
    return seeds

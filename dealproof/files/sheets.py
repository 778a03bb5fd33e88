"""Text as people keep it or a spreadsheet saves it: a sheet under a header, or a plain list with one value a line."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from dealproof.errors import quoted
from dealproof.files.text_file import MAX_LINE, Line, fault
from dealproof.rows import cell_text

# The header is looked for among this many lines that are not blank.
HEAD = 30
SEPARATORS = ",;\t"
FILLER = SEPARATORS + ' \r\n\xa0"'

_NUMBER = re.compile(r"[-+−]?[\d.,]*\d([eE][-+]?\d+)?\s?%?")
# "#12" may be meant as a seed, and "#N/A" or "#REF!" is where a spreadsheet lost one.
_COMMENT = re.compile(r"#(?!\d|(N/[AD]|NV|[A-Z][A-Z/0]*[!?])$)")
_TOTAL = re.compile(r"(grand |sub)?totals?:?", re.IGNORECASE)
# A line, which goes on past any break inside a quoted cell. A quote that does not open and close a cell is only text.
_ROW = re.compile(r'(?=(?s:.))(?:(?<![^,;\t\n]) *+"(?:[^"]|"")*+" *+(?![^,;\t\n])| +|.)*+\n?')


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]

    def is_of_a_sheet(self) -> bool:
        return any(self.names[1:])


def unbroken(text: str, first: int = 1) -> Iterator[Line]:
    """Its lines, counted from `first`. Those of a quoted title or heading are joined, and take the last's number."""
    for row in _ROW.finditer(text):
        first += 1 + row[0].count("\n", 0, -1)
        yield first - 1, row[0][:MAX_LINE].replace("\n", " ")


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def named(cells: Iterable[str], headings: Sequence[str]) -> list[str]:
    """A cell such as "Seeds" or "# seed" is the heading "seed", and "Win rate" is "win_rate"."""
    known = {heading.replace("_", ""): heading for heading in headings}
    return [known.get(re.sub(r"^#+|[-_\s]|s$", "", cell.lower()), " ".join(cell.split())) for cell in cells]


def find_header(head: Iterable[Line], headings: Sequence[str], others: Sequence[str] = ()) -> Header | None:
    """The last line above the data that has one of these headings: an earlier one is a title like "Seeds"."""
    header, bare_number = None, None
    for number, line in islice((line for line in head if line[1].strip(FILLER)), HEAD):
        if header and any(_NUMBER.fullmatch(cell) for cell in _cells(line, header.separator)):
            break
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            names = named(_cells(line, separator), (*headings, *others))
            if any(name in headings for name in names):
                found = [name for name in names if name in (*headings, *others)]
                if len(set(found)) < len(found):
                    raise fault(number, f"two columns are called {max(found, key=found.count)}; keep one")
                if bare_number:
                    raise fault(bare_number, f"a number stands above the header on line {number}; move or remove it")
                header = Header(number, separator, names)
                break
        if line.strip(FILLER).isdigit():
            bare_number = bare_number or number
    return header


def _from_list(lines: Iterable[Line], headings: Sequence[str], is_first: bool) -> Iterator[tuple[int, dict[str, str]]]:
    name, any_name = headings[0], " or ".join(headings)
    # With no header, a title must speak of what is listed, as "Seeds for March" does. "seed 12" is no title.
    title = re.compile(rf"(?!.*\b{name}\W*\d)([^\W\d].*)?\b{name}s?\b", re.IGNORECASE)
    for number, line in lines:
        text = line.strip(FILLER)
        if not text or _COMMENT.match(text) or (title.match(text) and (is_first or text.isalpha())):
            continue
        if is_first and not re.match(r"[-+−.]?\d", text):
            advice = f"under a title or over a sheet, write a header line with a cell that says just {any_name}"
            raise fault(number, f"{quoted(text)} is not a {name}, and no column is called {any_name}: {advice}")
        is_first = False
        if re.search(r"\d\s*[,;\t]", text) and not _NUMBER.fullmatch(text):
            raise fault(number, f"{quoted(text)} is several cells, but no header names a {any_name} column among them")
        yield number, {name: text}


def _from_sheet(lines: Iterable[Line], header: Header, headings: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    rows = csv.reader((line for _, line in lines), delimiter=header.separator, skipinitialspace=True, strict=True)
    names, start = [name or f"column {at}" for at, name in enumerate(header.names, 1)], header.line + 1
    try:
        for row in rows:
            number, start = start, header.line + rows.line_num + 1
            cells = [cell.strip() for cell in row] + [""] * (len(names) - len(row))
            if not any(cells) or named(cells, headings) == header.names or (len(row) == 1 and row[0][:2] == "# "):
                continue
            if any(cells[len(names) :]):
                raise fault(number, f"it has more cells than the header; is a {header.separator!r} unquoted?")
            if _TOTAL.fullmatch(cells[0]):
                raise fault(number, f"{quoted(cells[0])} looks like a row of totals; remove or rename it")
            yield number, dict(zip(names, map(cell_text, cells), strict=False))
    except csv.Error as error:
        raise fault(start, f"its quotes do not pair up ({error})") from None


def sheet_rows(
    lines: Iterator[Line], headings: Sequence[str], others: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by name. A sheet has one of the headings, and perhaps the others.

    A list with no heading is of the first.
    """
    head = [*islice((line for line in lines if line[1].strip(FILLER)), 1), *islice(lines, 10 * HEAD)]
    joined = list(unbroken("".join(text for _, text in head), head[0][0])) if head else []
    header = find_header(joined, headings, others)
    if header and header.is_of_a_sheet():
        return _from_sheet((line for line in chain(head, lines) if line[0] > header.line), header, (*headings, *others))
    below = (line for line in chain(joined, lines) if not header or line[0] > header.line)
    return _from_list(below, header.names[:1] if header else headings, is_first=not header)

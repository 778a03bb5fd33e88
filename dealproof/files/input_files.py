"""The files and folders that `solve` and `verify` are given, whatever their form."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from dealproof.errors import BadInput
from dealproof.files.boards import is_board_line, read_boards
from dealproof.files.json_file import json_values
from dealproof.files.sheets import FILLER, find_header, sheet_rows, unbroken
from dealproof.files.text_file import Line, fault, lines
from dealproof.games.fields import MAX_LABEL, as_label

# A file's first value is looked for among this many characters.
START = 65_536
_HEADINGS = ("seed", "layout")
# A title in brackets is not JSON.
_JSON = re.compile(r"""\s*(\{|\[\s*["[{])""")


class InputFile(NamedTuple):
    name: str
    label: str | None
    """Its own name, or its path below the folder that was given."""


def _in_counting_order(path: Path) -> list[int | str]:
    """2.json comes before 10.json."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]+)", path.name))]


def _files_below(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if (real := folder.resolve()) in above:
        raise BadInput(f"{folder}: this link leads back to a folder that holds it: remove it, or name the files")
    for path in sorted(folder.iterdir(), key=_in_counting_order):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _files_below(path, above | {real})
        elif path.is_file():
            yield path
        else:  # Opening a FIFO would wait for ever.
            raise BadInput(f"{path}: this is a broken link, a pipe or a device: move it out, or name the files")


def list_files(names: Iterable[str]) -> list[InputFile]:
    """`-` is standard input, and a folder stands for every file below it that is not hidden."""
    files = list[tuple[str, str]]()
    for name in names:
        if name.startswith("-") and name != "-" and not Path(name).exists():
            raise BadInput(f"there is no option or file {name}: --help lists the options")
        if name == "-" or not (name and Path(name).is_dir()):
            files.append((name, Path(name).name))
        elif below := list(_files_below(Path(name))):
            files += ((str(path), path.relative_to(name).as_posix()) for path in below)
        else:
            raise BadInput(f"{name}: the folder holds no files")
    return [InputFile(name, None if name == "-" else as_label(label[-MAX_LABEL:])) for name, label in files]


def read_values(stream: TextIO) -> Iterator[tuple[str, object]]:
    """Each row, board or JSON value, with the words that say where it is. The first one chooses the reader."""
    start = stream.read(START)
    if _JSON.match(start):
        return json_values(stream, start)
    if _opens_with_a_board(start):
        return read_boards(lines(stream, start))
    return ((f"line {number}", row) for number, row in sheet_rows(lines(stream, start), _HEADINGS))


def _opens_with_a_board(start: str) -> bool:
    """One number may be a board's title, but a second makes a list."""
    titles, numbers = list[Line](), 0
    for number, line in unbroken(start):
        if _JSON.match(line) or line.strip() == "[":
            raise fault(number, "JSON starts here, and JSON can have no title or comment: remove the lines above")
        if is_board_line(line):
            return not ((header := find_header(titles, _HEADINGS)) and header.is_of_a_sheet())
        titles.append((number, line))
        if (numbers := numbers + line.lstrip(FILLER)[:1].isdigit()) > 1 and line.strip(FILLER).isdigit():
            break
    return False

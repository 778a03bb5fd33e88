"""The files and folders that `solve` and `verify` are given, whatever their form."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from dealproof.errors import BadInput
from dealproof.files.board_json import is_json
from dealproof.files.forms import forms
from dealproof.files.json_file import json_values
from dealproof.files.own_layouts import MAX_LABEL, FileItem, checked_label, find_items
from dealproof.files.seed_file import is_seed_file, seed_cells
from dealproof.files.text_file import check_is_text, fault, lines, reading
from dealproof.games.patience import Patience

STANDARD_INPUT = "-"
MAX_LAYOUT_FILE = 10**9
# A file's form is told from this many characters.
START = 65_536

_JSON_LINE = re.compile(r'^[ \t]*(\[\s*)?\{\s*"\w', re.MULTILINE)
_XML = re.compile(r"\s*<[?!]?\w")


class InputFile(NamedTuple):
    name: str
    label: str | None
    """Its own name, or its path below the folder that was given."""

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        """Bad input found meanwhile is reported with this file's name."""
        try:
            yield
        except BadInput as error:
            raise BadInput(str(error) if self.name == STANDARD_INPUT else f"{self.name}: {error}") from None

    def check_size(self) -> None:
        if self.name != STANDARD_INPUT and Path(self.name).stat().st_size > MAX_LAYOUT_FILE:
            raise BadInput(f"a file of layouts may take {MAX_LAYOUT_FILE:,} bytes; split it")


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


def _as_label(name: str) -> str | None:
    return checked_label(name[-MAX_LABEL:])


def list_files(names: Iterable[str]) -> list[InputFile]:
    """A folder stands for every file below it that is not hidden."""
    files = []
    for name in names:
        if name == STANDARD_INPUT:
            files.append(InputFile(name, None))
        elif name.startswith("-") and not Path(name).exists():
            raise BadInput(f"there is no option or file {name}: --help lists the options")
        elif not (name and Path(name).is_dir()):
            files.append(InputFile(name, _as_label(Path(name).name)))
        elif below := list(_files_below(Path(name))):
            files += (InputFile(str(path), _as_label(path.relative_to(name).as_posix())) for path in below)
        else:
            raise BadInput(f"{name}: the folder holds no files")
    return files


def _from_json(game: Patience, start: str, rest: TextIO) -> Iterator[tuple[str, FileItem]]:
    read_json = forms(game).read_json
    for place, document in json_values(start, rest):
        try:
            entries = find_items(read_json, document)
        except BadInput as error:
            raise BadInput(f"{place}: {error}") from None
        yield from ((place, entry) for entry in entries)


def read_items(
    game: Patience, file: InputFile, programs: set[str], *, may_be_seeds: bool
) -> Iterator[tuple[str, FileItem]]:
    """Each seed or layout of a file, with the words that say where it is.

    If the file is in another program's form, that program is added to `programs`.
    """
    with reading(file.name) as stream:
        start = stream.read(START)
        check_is_text(start)
        if _XML.match(start):
            raise BadInput("this is XML or HTML, which is not read: write JSON with a layout on each line, or boards")
        if is_json(start.lstrip()):
            if '"tableau piles"' in start:
                programs.add("solvitaire")
            yield from _from_json(game, start, stream)
        elif json_line := _JSON_LINE.search(start):
            line = start.count("\n", 0, json_line.start()) + 1
            raise fault(line, "JSON starts here, and a JSON file can have no title or comment: remove the lines above")
        elif may_be_seeds and is_seed_file(start):
            yield from ((f"line {number}", FileItem(None, cell)) for number, cell in seed_cells(lines(start, stream)))
        else:
            programs.add("black-hole-solver")
            boards = enumerate(forms(game).read_boards(lines(start, stream)), 1)
            yield from ((f"board {number}", FileItem(layout)) for number, layout in boards)

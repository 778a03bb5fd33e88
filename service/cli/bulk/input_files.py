"""The files and folders that `solve` and `verify` are given, whatever their form."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from service.cli.arguments import check_is_text, reading
from service.cli.bulk.json_file import json_values
from service.cli.bulk.seed_file import is_seed_file, seed_cells
from service.cli.bulk.text_file import fault, lines
from service.games.board_json import is_json
from service.games.errors import BadInput
from service.games.game import AnyGame
from service.games.own_layouts import MAX_LABEL, Entry, find_entries
from service.games.text_forms import text_forms

STANDARD_INPUT = "-"
MAX_LAYOUT_FILE = 10**9
# A file's form is told from this many characters.
START = 65_536

_JSON_LINE = re.compile(r'^[ \t]*(\[\s*)?\{\s*"\w', re.MULTILINE)


class InputFile(NamedTuple):
    name: str
    label: str | None
    """Its own name, or its path below the folder that was given."""

    @contextmanager
    def blamed(self) -> Iterator[None]:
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


def _files_below(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=_in_counting_order):
        if not path.name.startswith("."):
            yield from _files_below(path) if path.is_dir() else [path]


def list_files(names: Iterable[str]) -> list[InputFile]:
    """A folder stands for every file below it that is not hidden."""
    files = []
    for name in names:
        if name == STANDARD_INPUT:
            files.append(InputFile(name, None))
        elif name.startswith("-") and not Path(name).exists():
            raise BadInput(f"there is no option or file {name}: --help lists the options")
        elif not (name and Path(name).is_dir()):
            files.append(InputFile(name, Path(name).name))
        elif below := list(_files_below(Path(name))):
            files += (InputFile(str(path), path.relative_to(name).as_posix()[-MAX_LABEL:]) for path in below)
        else:
            raise BadInput(f"{name}: the folder holds no files")
    return files


def _from_json(game: AnyGame, start: str, rest: TextIO) -> Iterator[tuple[str, Entry]]:
    for place, document in json_values(start, rest):
        try:
            entries = find_entries(game, document)
        except BadInput as error:
            raise BadInput(f"{place}: {error}") from None
        yield from ((place, entry) for entry in entries)


def read_entries(game: AnyGame, file: InputFile, *, may_be_seeds: bool) -> Iterator[tuple[str, Entry]]:
    """Each seed or layout of a file, with the words that say where it is."""
    with reading(file.name) as stream:
        start = stream.read(START)
        check_is_text(start)
        if is_json(start.lstrip()):
            yield from _from_json(game, start, stream)
        elif json_line := _JSON_LINE.search(start):
            line = start.count("\n", 0, json_line.start()) + 1
            raise fault(line, "JSON starts here, and a JSON file can have no title or comment: remove the lines above")
        elif may_be_seeds and is_seed_file(start):
            yield from ((f"line {number}", Entry(None, cell)) for number, cell in seed_cells(lines(start, stream)))
        else:
            boards = enumerate(text_forms(game).read_boards(lines(start, stream)), 1)
            yield from ((f"board {number}", Entry(layout)) for number, layout in boards)

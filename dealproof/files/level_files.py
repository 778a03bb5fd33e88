"""The levels that a designer gives: files of shapes, or of whatever `verify` reads."""

from collections.abc import Sequence

from msgspec.structs import replace

from dealproof.errors import BadInput
from dealproof.files.entries import Reader, is_shape, our_names
from dealproof.files.file_task import FileTask
from dealproof.files.input_files import InputFile
from dealproof.files.json_file import json_values, with_numbers
from dealproof.files.text_file import reading
from dealproof.games.pile.shapes import Shape, parse_shape
from dealproof.games.pile.table import Kinds
from dealproof.games.pile.tripeaks import cards_of

MAX_LEVELS = 20_000


def read_shape(name: str, cards: Kinds) -> Shape:
    with reading(name) as stream:
        values = json_values(stream)
        if not (first := next(values, None)) or next(values, None):
            raise BadInput('it should hold one shape, such as {"covered_by": [[1, 2], [], []], "stock": 5}')
        return parse_shape(with_numbers(our_names(first[1])), cards)


class LevelFiles(FileTask):
    """It has either `shapes` or a task. A shape without a name takes its file's, and a number if there are several."""

    def __init__(self, reader: Reader, files: Sequence[InputFile]) -> None:
        if len(files) > MAX_LEVELS:
            raise BadInput(f"a run may read {MAX_LEVELS:,} files, and these are {len(files):,}: split the folder")
        self.shapes = list[Shape]()
        super().__init__(reader, files)

    def _read(self, file: InputFile) -> None:
        first = len(self.shapes)
        super()._read(file)
        for number, shape in enumerate(own := self.shapes[first:], 1):
            name = file.label if len(own) == 1 else f"{file.label or 'shape'} {number}"
            self.shapes[first + number - 1] = replace(shape, name=shape.name or name)

    def _take(self, value: object, file: InputFile, is_large: bool) -> None:
        if is_shape(fields := our_names(value)) != bool(self.shapes) and self.count:
            this, those = ("layout or a seed", "shapes") if self.shapes else ("shape", "layouts or seeds")
            raise BadInput(f"this is a {this}, and those before it are {those}: playtest each kind in a run of its own")
        if not is_shape(fields):
            return super()._take(value, file, is_large)
        if self.count == MAX_LEVELS:
            raise BadInput(f"a run may read {MAX_LEVELS:,} shapes: split it")
        self.reader.settle_on_shapes()
        self.shapes.append(parse_shape(with_numbers(fields), cards_of(self.reader.game)))
        self.count += 1

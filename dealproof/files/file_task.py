"""Everything in the input files, read and checked before any work begins."""

from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from dealproof.errors import BadInput, blaming, quoted
from dealproof.files.entries import MAX_UNREAD, Entry, Reader, own_layout
from dealproof.files.input_files import InputFile, read_values
from dealproof.files.text_file import reading
from dealproof.parsing import parse_seed
from dealproof.rows import OwnLayout, Task, true_seed

MAX_ITEMS = 10_000_000
MAX_LAYOUT_FILE = 10**9


class OwnLayouts(Sequence[OwnLayout]):
    """A list that takes about 75 bytes a layout, plus its label."""

    _decoder = msgspec.msgpack.Decoder(OwnLayout)

    def __init__(self) -> None:
        self._packed = bytearray()
        self._starts = array("Q", [0])

    def append(self, layout: OwnLayout) -> None:
        self._packed += msgspec.msgpack.encode(layout)
        self._starts.append(len(self._packed))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, at: Any) -> Any:
        if isinstance(places := range(len(self))[at], range):
            return [self[place] for place in places]
        return self._decoder.decode(self._packed[self._starts[places] : self._starts[places + 1]])


class FileTask:
    """The entries so far, both as seeds and as layouts, for as long as every one of them can be had in that form."""

    def __init__(self, reader: Reader, files: Iterable[InputFile]) -> None:
        self.reader, self.count, self.has_specials = reader, 0, False
        self.seeds, self.labels, self.layouts = array("Q"), dict[int, str](), OwnLayouts()
        self.fits = set[str]()
        """What fits on what in each of the layouts, in words."""
        for file in files:
            self._read(file)

    def task(self) -> Task:
        """In the files' order, with repeats. Layouts that are all their seeds' shuffles are a task of seeds."""
        task = Task(self.reader.game, "seeds", self.seeds, self.reader.rule, unread=list(self.reader.unread))
        if len(self.seeds) == self.count:
            return task._replace(labels=self.labels)
        return task._replace(kind="layouts", items=self.layouts, has_specials=self.has_specials)

    def unread_notes(self) -> list[str]:
        names = ", ".join(map(quoted, self.reader.unread)) + (" and more" * (len(self.reader.unread) == MAX_UNREAD))
        return [f"Not read, so the verdicts take no account of them: {names}."] if names else []

    def _read(self, file: InputFile) -> None:
        before = self.count
        with reading(file.name) as stream:
            is_large = file.name != "-" and Path(file.name).stat().st_size > MAX_LAYOUT_FILE
            for place, value in read_values(stream):
                with blaming(place):
                    self._take(value, file, is_large)
            if self.count == before:
                raise BadInput("the file holds no seeds or layouts")

    def _take(self, value: object, file: InputFile, is_large: bool) -> None:
        for entry in self.reader.entries(value):
            if is_large and entry.layout:
                raise BadInput(f"a file of layouts may take {MAX_LAYOUT_FILE:,} bytes; split it")
            self._add(entry, file.label)

    def _add(self, entry: Entry, file_label: str | None) -> None:
        game, are_all_seeds = self.reader.game, len(self.seeds) == self.count
        self.count += 1
        if self.count > MAX_ITEMS:
            raise BadInput(f"a run may read {MAX_ITEMS:,} seeds or layouts; split it, or use --seeds A..B")
        if entry.layout:
            own = own_layout(game, self.count, entry._replace(label=entry.label or file_label))
            self.layouts.append(own)
            self.has_specials |= bool(getattr(entry.layout, "specials", None))
            self.fits.add(game.rule_in_words(entry.layout))
            seed = true_seed(game, entry.layout, own.claimed_seed) if are_all_seeds else None
        elif entry.seed:
            seed = parse_seed(entry.seed)
        else:
            raise BadInput("its seed is empty; fill it in or remove the row (for PySolFC deals, use --pysol)")
        if seed is not None:
            self.seeds.append(seed)
            if entry.label not in (None, entry.seed):
                self.labels[self.count - 1] = entry.label or ""
        if self.count not in (len(self.seeds), len(self.layouts)):
            raise BadInput(
                "seeds without cards are mixed with layouts that are not their seeds' shuffles here: "
                "give every row its layout, or verify the seeds in a run of their own"
            )

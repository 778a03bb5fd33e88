"""Everything in the input files, read and checked before any work begins."""

from array import array
from collections.abc import Iterable

from dealproof.bulk.rows import Task
from dealproof.errors import BadInput
from dealproof.files.board_json import HAS_MOVES
from dealproof.files.input_files import InputFile, read_items
from dealproof.files.own_layouts import FileItem, OwnLayouts, checked_label, own_layout, true_seed
from dealproof.games.fields import StockRule
from dealproof.games.patience import Patience
from dealproof.parsing import parse_seed

MAX_ITEMS = 10_000_000

_MIXED = (
    "seeds without cards are mixed with layouts that are not their seeds' shuffles here: "
    "give every row its layout, or verify the seeds in a run of their own"
)


class _Collected:
    """The entries so far, as seeds and as layouts. Either is None once an entry cannot be had in that form."""

    def __init__(self, game: Patience, *, may_be_seeds: bool) -> None:
        self.game = game
        self.may_be_seeds = may_be_seeds
        self.count = 0
        self.programs = set[str]()
        self.labels: dict[int, str] = {}
        """By place among the seeds, the labels that say more than the seed does."""
        self.seeds = array("Q") if may_be_seeds else None
        self.layouts: OwnLayouts | None = OwnLayouts()

    def read(self, file: InputFile) -> None:
        count_before, is_sized = self.count, False
        for place, entry in read_items(self.game, file, self.programs, may_be_seeds=self.may_be_seeds):
            if entry.layout is not None and not is_sized:
                file.check_size()
                is_sized = True
            try:
                self._add(entry, file.label)
            except BadInput as error:
                raise BadInput(f"{place}: {error}") from None
        if self.count == count_before:
            raise BadInput("the file holds no seeds or layouts")

    def _add(self, entry: FileItem, file_label: str | None) -> None:
        self.count += 1
        if self.count > MAX_ITEMS:
            raise BadInput(f"a run may read {MAX_ITEMS:,} seeds or layouts; split it, or use --seeds A..B")
        if entry.has_moves and not self.may_be_seeds:
            raise BadInput(HAS_MOVES)
        if entry.layout is None and self.may_be_seeds:
            if not entry.seed:
                raise BadInput("its seed is empty; fill it in or remove the row (for PySolFC deals, use --pysol)")
            seed: int | None = parse_seed(entry.seed)
            self.layouts = None
        else:
            own = own_layout(self.game, self.count, entry)
            own.label = file_label if own.label is None else own.label
            if self.layouts is not None:
                self.layouts.append(own)
            seed = None if self.seeds is None else true_seed(self.game, own.layout(self.game), own.claimed_seed)
        if seed is not None and self.seeds is not None:
            self.seeds.append(seed)
            if entry.label not in (None, entry.seed):
                self.labels[self.count - 1] = checked_label(entry.label) or ""
        elif self.layouts is None:
            raise BadInput(_MIXED)
        else:
            self.seeds = None


def read_task(game: Patience, rule: StockRule | None, files: Iterable[InputFile], *, may_be_seeds: bool = True) -> Task:
    """In the files' order, with repeats. Layouts that are all their seeds' shuffles are a task of seeds."""
    collected = _Collected(game, may_be_seeds=may_be_seeds)
    for file in files:
        with file.naming_errors():
            collected.read(file)
    if collected.seeds is not None:
        return Task(game, "seeds", collected.seeds, rule, labels=collected.labels)
    assert collected.layouts is not None
    return Task(game, "layouts", collected.layouts, rule, programs=frozenset(collected.programs))

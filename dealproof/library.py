"""The public interface. Like the API, it checks what it is given and then asks a game's patience."""

import datetime as dt
import operator
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from itertools import groupby
from pathlib import Path
from typing import Any, Generic, SupportsFloat, SupportsIndex, TypeAlias

import msgspec
from msgspec import Struct
from typing_extensions import TypeVar

from dealproof import deals
from dealproof.calendar.file import read_calendar
from dealproof.calendar.model import Calendar
from dealproof.errors import BadInput, blaming, quoted
from dealproof.files.entries import Reader
from dealproof.files.file_task import FileTask
from dealproof.files.input_files import list_files
from dealproof.files.json_file import with_shape_file
from dealproof.games.catalogue import find_game
from dealproof.games.fields import ITEMS, Difficulty, Layout, StockRule
from dealproof.games.options import EFFORTS, check_difficulty, check_kind, parse_stock_rule, with_effort
from dealproof.games.patience import Patience
from dealproof.games.pile.shapes import parse_shape
from dealproof.games.pile.tripeaks import with_shape
from dealproof.levels import WITHIN, make_levels
from dealproof.parallel import MAX_JOBS
from dealproof.parsing import parse_daily_date, parse_pysol, parse_whole
from dealproof.rows import OwnLayout, Task, true_seed, verify_rows

Deal = TypeVar("Deal", default=Any)
Proof = TypeVar("Proof", default=Any)
Advice = TypeVar("Advice", default=Any)
Outcome = TypeVar("Outcome", default=Any)
Level = TypeVar("Level", default=Any)
Own = TypeVar("Own", bound=Layout, default=Any)
Moves = TypeVar("Moves", default=Any)

Cards: TypeAlias = SupportsIndex | Mapping[str, Any] | Own
"""A seed, or a layout: a dict, or the `layout` of an earlier answer."""
FilePath: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = Mapping[str, Any] | FilePath
"""A shape, or the path of its JSON file."""


class Game(Generic[Deal, Proof, Advice, Outcome, Level, Own, Moves]):
    """One game, from `dealproof.game(name)`. Its methods are named after the API's routes, and give what those give.

    A wrong argument raises BadInput. `effort` multiplies the solver's budget, for Accordion and large tables.
    """

    def __init__(self, name: str, *, table: Table | None = None) -> None:
        self._patience = find_game(str(name))
        if isinstance(table, str | os.PathLike):
            self._patience = with_shape_file(self._patience, os.fspath(table))
        elif table is not None:
            self._patience = with_shape(self._patience, parse_shape(_as_json(table)))

    def __repr__(self) -> str:
        return f"dealproof.game({self.name!r}{', table=…' if self._patience.has_own_shape else ''})"

    @property
    def name(self) -> str:
        return self._patience.name

    def practice(
        self,
        number: SupportsIndex,
        *,
        difficulty: Difficulty | None = None,
        stock_rule: StockRule | None = None,
        effort: SupportsIndex = 1,
    ) -> Deal:
        """The deal of a number from 1 to 10^12, which means the same cards for ever."""
        patience = self._searching(effort)
        check_difficulty(patience, difficulty)
        draw = deals.practice(patience, _whole(number, "a practice number", ITEMS["practice"]), difficulty)
        return draw.deal(parse_stock_rule(patience, stock_rule))  # type: ignore[return-value]

    def daily(
        self,
        date: dt.date | str,
        *,
        secret: str | os.PathLike[str],
        calendar: FilePath | None = None,
        difficulty: Difficulty | None = None,
        stock_rule: StockRule | None = None,
        effort: SupportsIndex = 1,
    ) -> Deal:
        """What a service with this daily secret and calendar file deals on any date, even one that has not begun.

        `secret` is the text itself, or the `Path` of its file.
        """
        patience, day = self._searching(effort), _day(date)
        check_difficulty(patience, difficulty)
        recipe = _calendar(calendar).recipe(_secret(secret), patience, day, difficulty)
        return deals.daily(patience, day, recipe).deal(parse_stock_rule(patience, stock_rule))  # type: ignore[return-value]

    def pysol(self, number: SupportsIndex | str) -> Own:
        """The layout that PySolFC deals for this number. KPat's game N is "msN"."""
        check_kind(self._patience, "pysol")
        item = parse_pysol(number) if isinstance(number, str) else _whole(number, "a PySolFC number", ITEMS["pysol"])
        return self._patience.lay_out("pysol", item)  # type: ignore[return-value]

    def levels(
        self,
        chances: Iterable[SupportsFloat],
        *,
        within: float = WITHIN,
        first_seed: SupportsIndex = 0,
        stock_rule: StockRule | None = None,
        effort: SupportsIndex = 1,
        jobs: SupportsIndex = 1,
    ) -> list[Level]:
        """A proved level near each chance, in order, each from another seed. `jobs` is how many processes.

        A chance that the seeds do not reach raises BadInput, with the nearest that was seen.
        """
        patience, rule = self._searching(effort), parse_stock_rule(self._patience, stock_rule)
        first = _whole(first_seed, "first_seed", ITEMS["seeds"])
        processes = _whole(jobs, "jobs", range(1, MAX_JOBS + 1))
        return make_levels(patience, chances, within, first, rule, processes)

    def prove(self, cards: Cards[Own], *, stock_rule: StockRule | None = None, effort: SupportsIndex = 1) -> Proof:
        """The verdict and figures, with a solution that the rules have replayed."""
        patience, rule, question = self._searching(effort), self._rule(cards, stock_rule), self._question(cards)
        layout = patience.layout_of(question)
        seed = true_seed(patience, layout, _noted(cards).get("seed")) if question.seed is None else question.seed
        return patience.prove_layout(layout, rule, seed)  # type: ignore[return-value]

    def solve(
        self, cards: Cards[Own], moves: Moves, *, stock_rule: StockRule | None = None, effort: SupportsIndex = 1
    ) -> Advice:
        """How to go on after these moves, or how many of them to take back."""
        question = self._question(cards, moves=moves, stock_rule=self._rule(cards, stock_rule))
        return self._searching(effort).advise(question)  # type: ignore[return-value]

    def replay(self, cards: Cards[Own], moves: Moves, *, stock_rule: StockRule | None = None) -> Outcome:
        """What these moves score by the rules."""
        question = self._question(cards, moves=moves, stock_rule=self._rule(cards, stock_rule))
        return self._patience.replay(question)  # type: ignore[return-value]

    def verify(
        self,
        many: Iterable[Cards[Own]],
        *,
        stock_rule: StockRule | None = None,
        figures: bool = False,
        jobs: SupportsIndex = 1,
        effort: SupportsIndex = 1,
    ) -> Iterator[dict[str, Any]]:
        """A row for each seed or layout, in order, as the `verify` command writes it. `jobs` is how many processes.

        It works as the rows are read, so `many` may be endless. A bad item raises BadInput after the rows before it.
        """
        if isinstance(many, str | bytes | os.PathLike | Mapping) or not isinstance(many, Iterable):
            raise BadInput("verify takes many seeds or layouts: give a list, a range, or read(path) for a file")
        task = Task(self._searching(effort), "seeds", (), self._rule(None, stock_rule), figures=bool(figures))
        return self._verified(task, many, stock_rule, _whole(jobs, "jobs", range(1, MAX_JOBS + 1)))

    def read(self, path: FilePath) -> list[Own]:
        """The layouts in a file or folder, in any form that the `verify` command reads. A seed gives its layout.

        Each remembers the file's label and seed, for its row, and the file's stock rule, which it is played by.
        A warning names the fields that were not read.
        """
        try:
            found = FileTask(Reader(self._patience), list_files([str(Path(path).absolute())]))
        except OSError as error:
            raise BadInput(f"{error.filename}: {error.strerror}") from error
        for note in found.unread_notes():
            warnings.warn(note, stacklevel=2)
        task, layouts = found.task(), list[Any]()
        for place, item in enumerate(task.items):
            if isinstance(item, OwnLayout):
                layouts.append(item.layout(task.game))
                noted = {"seed": item.claimed_seed, "label": item.label}
            else:
                layouts.append(task.game.lay_out("seeds", found.seeds[place]))
                noted = {"seed": found.seeds[place], "label": task.labels.get(place)}
            vars(layouts[-1]).update(noted, stock_rule=found.reader.named_rule)
        return layouts

    def _rule(self, cards: object, asked: StockRule | None) -> StockRule | None:
        named = _noted(cards).get("stock_rule")
        rule = parse_stock_rule(self._patience, named if asked is None else asked)
        if named not in (None, rule):
            raise BadInput(f"its file's stock_rule is {named}, not {rule}: to overrule it, give to_dict(layout)")
        return rule

    def _searching(self, effort: SupportsIndex) -> Patience:
        return with_effort(self._patience, _whole(effort, "effort", EFFORTS))

    def _question(self, cards: object, **fields: object) -> Any:
        """Checked by the type of the API's request body, so that both refuse the same things."""
        if isinstance(cards, Mapping | Layout):
            fields["layout"] = cards
        elif isinstance(cards, Struct):
            raise BadInput("cards are a seed or a layout, not a whole answer: give a deal's or a proof's layout")
        else:
            fields["seed"] = _whole(cards, "a seed", ITEMS["seeds"])
        if fields.get("stock_rule", "") is None:
            del fields["stock_rule"]
        try:
            return msgspec.convert(_as_json(fields), self._patience.types.question)
        except msgspec.ValidationError as error:
            raise BadInput(str(error)) from None

    def _item(self, number: int, cards: object) -> int | OwnLayout:
        if type(cards) is int and cards in ITEMS["seeds"]:
            return cards
        question, noted = self._question(cards), _noted(cards)
        if question.seed is not None:
            return int(question.seed)
        packed = self._patience.layout_of(question).pack()
        return OwnLayout(number, packed, noted.get("seed"), noted.get("label"))

    def _verified(self, task: Task, many: Iterable[object], asked: StockRule | None, jobs: int) -> Iterator[Any]:
        def checked() -> Iterator[tuple[StockRule | None, int | OwnLayout]]:
            for number, cards in enumerate(many, 1):
                with blaming(f"item {number}"):
                    yield self._rule(cards, asked), self._item(number, cards)

        for rule, group in groupby(checked(), operator.itemgetter(0)):
            with closing(verify_rows(task._replace(rule=rule), (item for _, item in group), jobs)) as parts:
                for rows in parts:
                    yield from msgspec.to_builtins(rows)


def _noted(cards: object) -> dict[str, Any]:
    """The label, seed and stock rule that `read` found beside a layout."""
    return vars(cards) if isinstance(cards, Layout) else {}


def _as_json(value: object) -> object:
    try:
        return msgspec.to_builtins(value, enc_hook=_plain)
    except (TypeError, RecursionError) as error:
        raise BadInput(str(error)) from None


def _plain(value: Any) -> object:
    """NumPy's arrays and strings, and any other mapping, as JSON's types."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot stand for cards, moves or a shape")


def _whole(value: Any, name: str, allowed: range) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex) or getattr(value, "shape", ()) != ():
        raise BadInput(f"{name} must be a whole number, not the {type(value).__name__} {quoted(value)}")
    # Python refuses to write out a number of thousands of digits.
    return parse_whole(str(max(-(10**40), min(operator.index(value), 10**40))), name, allowed)


def _day(value: object) -> dt.date:
    if isinstance(value, dt.datetime):
        raise BadInput("a daily belongs to a date, not to a moment: give .date() in the service's time zone")
    return parse_daily_date(str(value))


def _secret(value: object) -> str:
    """The line break at the end of the data folder's file is not part of the secret."""
    if isinstance(value, os.PathLike):
        try:
            value = Path(value).read_text("utf-8")
        except (OSError, UnicodeError) as error:
            raise BadInput(f"cannot read the daily secret: {error}") from None
    elif isinstance(value, str) and _is_like_a_path(value.strip()):
        raise BadInput("secret looks like the path of a file: give it as pathlib.Path(...), and that file is read")
    if not isinstance(value, str) or not value.strip():
        raise BadInput("secret must be the service's daily secret, as text or as the Path of its file")
    return value.strip("\r\n")


def _is_like_a_path(text: str) -> bool:
    """A secret in base64 has slashes too, so they alone prove nothing."""
    path = Path(text)
    with suppress(OSError):  # A long secret is too long for a name.
        if path.is_file() or (path.parent.name and path.parent.is_dir()):
            return True
    return bool(re.search(r"(^|[/\\])daily-secret(\.\w+)?$|^[.~]+[/\\]", text))


def _calendar(path: FilePath | None) -> Calendar:
    if path is None:
        return Calendar()
    if not Path(path).is_file():
        raise BadInput(f"there is no calendar file {os.fspath(path)}: leave `calendar` out if the service has none")
    return read_calendar(Path(path))


def to_dict(answer: object) -> dict[str, Any]:
    """An answer, or a layout, as the API's JSON."""
    if not isinstance(answer, Struct | dict):
        raise BadInput(f"to_dict takes an answer or a layout, not a {type(answer).__name__}")
    fields: dict[str, Any] = msgspec.to_builtins(answer)
    return fields

"""The public interface. Like the API, it checks what it is given and then asks a game's patience."""

import datetime as dt
import operator
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any, Generic, SupportsFloat, SupportsIndex, TypeAlias

import msgspec
from msgspec import Struct
from typing_extensions import TypeVar

from dealproof import deals
from dealproof.arguments import (
    FilePath,
    GivenCards,
    GivenTable,
    as_calendar,
    as_day,
    as_game,
    as_json,
    as_path,
    as_secret,
)
from dealproof.design.campaign import WITHIN, make_pack
from dealproof.design.plan import Plan, Wanted
from dealproof.design.player import CLOSE_BY, GAMES, SKILL, Player, parse_player, playable
from dealproof.design.playtest import Playtest, of_layout, of_shape, seeds_for
from dealproof.errors import BadInput, blaming
from dealproof.files.entries import Reader
from dealproof.files.file_task import FileTask
from dealproof.files.input_files import list_files
from dealproof.games.catalogue import GameName
from dealproof.games.fields import ITEMS, Difficulty, Layout, StockRule
from dealproof.games.options import EFFORTS, check_difficulty, check_kind, parse_stock_rule, with_effort
from dealproof.games.patience import Patience
from dealproof.games.pile.ruled import with_rule
from dealproof.parallel import MAX_JOBS
from dealproof.parsing import parse_pysol, parse_share, whole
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


class Game(Generic[Deal, Proof, Advice, Outcome, Level, Own, Moves]):
    """One game, from `dealproof.game(name)`. Its methods are named after the API's routes, and give what those give.

    A wrong argument raises BadInput. `effort` multiplies the solver's budget, for Accordion and large tables.
    """

    def __init__(self, name: str, *, table: GivenTable | None = None, cards: GivenCards | None = None) -> None:
        self._patience: Patience = as_game(str(name), table, cards)
        self._label = self._patience.label or (Path(table).name if isinstance(table, str | os.PathLike) else name)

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
        draw = deals.practice(patience, whole(number, "a practice number", ITEMS["practice"]), difficulty)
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
        patience, day = self._searching(effort), as_day(date)
        check_difficulty(patience, difficulty)
        recipe = as_calendar(calendar).recipe(as_secret(secret), patience, day, difficulty)
        return deals.daily(patience, day, recipe).deal(parse_stock_rule(patience, stock_rule))  # type: ignore[return-value]

    def pysol(self, number: SupportsIndex | str) -> Own:
        """The layout that PySolFC deals for this number. KPat's game N is "msN"."""
        check_kind(self._patience, "pysol")
        item = parse_pysol(number) if isinstance(number, str) else whole(number, "a PySolFC number", ITEMS["pysol"])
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
        if isinstance(chances, str | bytes) or not isinstance(chances, Iterable):
            raise BadInput("levels takes a chance for each level, such as [0.8, 0.5, 0.2]")
        plan, player = Plan.of({"chance": chance} for chance in chances), Player(SKILL, CLOSE_BY, GAMES)
        return _pack(plan.wanted(self._searching(effort), None), player, within, first_seed, stock_rule, jobs)

    def playtest(
        self,
        cards: Cards[Own] | None = None,
        *,
        skill: float = SKILL,
        close_by: SupportsIndex = CLOSE_BY,
        games: SupportsIndex = GAMES,
        first_seed: SupportsIndex = 0,
        target: float | None = None,
        effort: SupportsIndex = 1,
    ) -> Playtest:
        """How often a simulated player, who cannot see the hidden cards, wins this deal, and how often it is close.

        With no cards, it plays `games` seeds once each, and `target` asks for the smallest stock with that win rate.
        """
        patience, player = playable(self._searching(effort)), parse_player(skill, close_by, games)
        seeds = seeds_for(player, whole(first_seed, "first_seed", ITEMS["seeds"]))
        if cards is None:
            return of_shape(
                patience, self._label, seeds, player, None if target is None else parse_share(target, "target")
            )
        if target is not None or seeds.start:
            raise BadInput("target and first_seed are for shapes: a deal's cards and stock are already settled")
        question = self._question(cards)
        label = _noted(cards).get("label") if question.seed is None else str(question.seed)
        return of_layout(patience, patience.layout_of(question), label, player)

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
        return self._verified(task, many, stock_rule, whole(jobs, "jobs", range(1, MAX_JOBS + 1)))

    def read(self, path: FilePath) -> list[Own]:
        """The layouts in a file or folder, in any form that the `verify` command reads. A seed gives its layout.

        If the file names a stock rule that is not the game's default, each has it as the field `stock_rule`, and is
        played by it. Each also remembers the file's label and seed, for its row. A warning names unread fields.
        """
        try:
            found = FileTask(Reader(self._patience), list_files([str(as_path(path, "read's argument").absolute())]))
        except OSError as error:
            raise BadInput(f"{error.filename}: {error.strerror}") from error
        for note in found.unread_notes():
            warnings.warn(note, stacklevel=2)
        task, layouts = found.task(), list[Any]()
        for place, item in enumerate[int | OwnLayout](task.items):
            layouts.append(task.layout(item))
            if isinstance(item, OwnLayout):
                noted = {"seed": item.claimed_seed, "label": item.label}
            else:
                noted = {"seed": found.seeds[place], "label": task.labels.get(place)}
            if task.rule and task.rule != task.game.default_stock_rule:
                layouts[-1] = with_rule(layouts[-1], task.rule)
            vars(layouts[-1]).update(noted)
        return layouts

    def _rule(self, cards: object, asked: StockRule | None) -> StockRule | None:
        named = cards.get("stock_rule") if isinstance(cards, Mapping) else getattr(cards, "stock_rule", None)
        rule = parse_stock_rule(self._patience, named if asked is None else asked)
        if named not in (None, rule) and isinstance(cards, Layout):
            raise BadInput(f"its file's stock_rule is {named}, not {rule}: to overrule it, give to_dict(layout)")
        return rule

    def _searching(self, effort: SupportsIndex) -> Patience:
        return with_effort(self._patience, whole(effort, "effort", EFFORTS))

    def _question(self, cards: object, **fields: object) -> Any:
        """Checked by the type of the API's request body, so that both refuse the same things."""
        if isinstance(cards, Mapping | Layout):
            given: Any = as_json(cards)
            fields["layout"] = {name: value for name, value in given.items() if name != "stock_rule"}
        elif isinstance(cards, Struct):
            raise BadInput("cards are a seed or a layout, not a whole answer: give a deal's or a proof's layout")
        else:
            fields["seed"] = whole(cards, "a seed", ITEMS["seeds"])
        if fields.get("stock_rule", "") is None:
            del fields["stock_rule"]
        try:
            return msgspec.convert(as_json(fields), self._patience.types.question)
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


def campaign(
    plan: Iterable[Mapping[str, Any]] | FilePath,
    *,
    game: GameName | None = None,
    table: GivenTable | None = None,
    cards: GivenCards | None = None,
    close: float | None = None,
    skill: float = SKILL,
    close_by: SupportsIndex = CLOSE_BY,
    games: SupportsIndex = GAMES,
    within: float = WITHIN,
    first_seed: SupportsIndex = 0,
    stock_rule: StockRule | None = None,
    effort: SupportsIndex = 1,
    jobs: SupportsIndex = 1,
) -> list[Any]:
    """A proved level for each row of a plan, which is a dict for each level or the path of a spreadsheet's file.

    A row has `win_rate` or `chance`, and may have `close`, `table`, `stock` and `name`. `game`, `table` and `close`
    are for the rows that say no other. BadInput names every row that cannot be met, and a warning the unread columns.
    """
    if isinstance(plan, Mapping) or not isinstance(plan, Iterable | os.PathLike):
        raise BadInput("a plan is a list with a dict for each level, or the path of its file")
    rows = Plan.read(str(as_path(plan, "a plan").absolute())) if isinstance(plan, str | os.PathLike) else Plan.of(plan)
    for note in rows.unread_notes():
        warnings.warn(note, stacklevel=2)
    patience = with_effort(as_game(game or rows.implied_game(), table, cards), whole(effort, "effort", EFFORTS))
    wanted = rows.wanted(patience, None if close is None else parse_share(close, "close", may_be_zero=True))
    return _pack(wanted, parse_player(skill, close_by, games), within, first_seed, stock_rule, jobs)


def _pack(
    wanted: list[Wanted], player: Player, within: float, first_seed: object, rule: str | None, jobs: object
) -> list[Any]:
    first, processes = whole(first_seed, "first_seed", ITEMS["seeds"]), whole(jobs, "jobs", range(1, MAX_JOBS + 1))
    return make_pack(wanted, player, within, first, parse_stock_rule(wanted[0].game, rule), processes)


def _noted(cards: object) -> dict[str, Any]:
    """The label and seed that `read` found beside a layout."""
    return vars(cards) if isinstance(cards, Layout) else {}


def to_dict(answer: object) -> dict[str, Any]:
    """An answer, or a layout, as the API's JSON."""
    if not isinstance(answer, Struct | dict):
        raise BadInput(f"to_dict takes an answer or a layout, not a {type(answer).__name__}")
    fields: dict[str, Any] = msgspec.to_builtins(answer)
    return fields

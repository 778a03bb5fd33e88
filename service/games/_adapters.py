"""The classes and functions of release 0.2.0 whose shape has changed since, in terms of today's."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

import msgspec
from msgspec import UNSET, Struct, UnsetType

from dealproof import numbering
from dealproof.bulk.rows import Items
from dealproof.cards import Card
from dealproof.errors import BadInput, quoted
from dealproof.files import accordion_boards, golf_boards, own_layouts
from dealproof.files.board_json import is_json
from dealproof.files.board_text import Line
from dealproof.games import engine
from dealproof.games.accordion import game as accordion
from dealproof.games.engine import Kind, L, P, Q, Rule, Seed
from dealproof.games.golf import neighbour_pile, proving, rules, shapes
from dealproof.games.golf.rules import WRAP, GolfLayout, StockRule
from service.games._boards import parse_json, read_accordion_board, read_board_text

D = TypeVar("D")


class Occasion(NamedTuple):
    number: int | UnsetType = UNSET
    date: dt.date | UnsetType = UNSET
    expires_at: dt.datetime | UnsetType = UNSET


class Shapes(NamedTuple):
    deal: type
    proof: type
    summary: type
    row: type
    question: type
    advice: type
    outcome: type


class Game(engine.Engine[L, P, Q]):
    layout_question: type[Struct]

    @abstractmethod
    def solve(self, question: Q) -> engine.Advice: ...
    @abstractmethod
    def replay(self, question: Q) -> engine.Outcome: ...
    @abstractmethod
    def deal(self, proofs: Sequence[P], occasion: Any) -> engine.Deal: ...

    def prove_question(self, question: Any) -> P:
        return self.prove_own(question)

    def check(self, layout: L, rule: Rule, seed: int | None) -> P:
        return super().prove_for_row(layout, rule, seed)

    def prove_for_row(self, layout: L, rule: Rule, seed: int | None, figures: bool = False) -> P:
        return self.check(layout, rule, seed)

    def read_layout(self, document: object) -> L:
        raise BadInput(f"{self.name} proves only seeds")

    def examples(self) -> Any:
        return {}


# A subclass did not have to write these.
Game.__abstractmethods__ -= {"rule_in_words", "parse_layout", "steps", "to_cards", "from_cards"}
AnyGame: TypeAlias = Game[Any, Any, Any]


class HasLayout(Protocol):
    @property
    def layout(self) -> Struct: ...


class TextForms(ABC, Generic[L, P, D]):
    score_name = "score"

    def picture(self, layout: L) -> list[tuple[str, Sequence[Card]]]:
        return [(line[:12].strip(), line[12:].split()) for line in str(layout).splitlines()]

    def parts(self, deal: Any) -> Sequence[HasLayout]:
        return engine.parts(deal)

    @abstractmethod
    def steps(self, proof: Any) -> Iterator[engine.Step]: ...
    @abstractmethod
    def read_board(self, text: str) -> L: ...
    @abstractmethod
    def read_boards(self, lines: Iterable[Line]) -> Iterator[L]: ...
    @abstractmethod
    def write_board(self, layout: L) -> str: ...


class _BuiltIn(Game[Any, Any, Any]):
    """The two games' methods, with their old arguments."""

    _today: Any

    def solve(self, question: Any) -> Any:
        return type(self._today).solve(self, question)

    def replay(self, question: Any) -> Any:
        return type(self._today).replay(self, question)

    def deal(self, proofs: Sequence[Any], occasion: Any) -> Any:
        return msgspec.structs.replace(self._today.deal(proofs, 0), **occasion._asdict())

    def examples(self) -> Any:
        return msgspec.json.decode(Path(__file__).with_name(f"{self._today.name}.json").read_bytes())


# Accordion


class AccordionTextForms(TextForms[Any, Any, Any]):
    score_name = "piles"
    steps = accordion.Accordion.steps
    read_board = staticmethod(read_accordion_board)
    read_boards = staticmethod(accordion_boards.read_boards)
    write_board = staticmethod(accordion_boards.write_board)


class Accordion(_BuiltIn, accordion.Accordion, AccordionTextForms):
    _today = accordion.Accordion()
    shapes: Any = Shapes(*_today.shapes[:4], *_today.shapes[5:])
    layout_question: Any = _today.shapes.start
    read_layout = staticmethod(accordion_boards.read_json)


# Neighbour Pile


class NeighbourPileQuestion(Struct, forbid_unknown_fields=True):
    seed: Seed | None = None
    layout: GolfLayout | None = None
    moves: shapes.Moves = ""
    stock_rule: StockRule = "when-stuck"


class NeighbourPileLayoutQuestion(Struct, forbid_unknown_fields=True):
    layout: GolfLayout
    stock_rule: StockRule = "when-stuck"


class NeighbourPileAdvice(Struct):
    game: shapes.Name
    stock_rule: StockRule
    verdict: shapes.ExactVerdict
    solution: shapes.Moves | None
    undo: int | None


def are_neighbours(a: Card, b: Card) -> bool:
    return a in rules.cards_that_fit(WRAP)[b]


class Position(rules.Position):
    score = property(lambda self: self.points, lambda self, score: setattr(self, "points", score))

    def fitting_feet(self) -> list[Card]:
        return [column[-1] for column in self.columns if column and are_neighbours(column[-1], self.pile)]


def replay(layout: GolfLayout, moves: str, rule: StockRule) -> Position:
    position = Position(layout, rule)
    position.play(moves)
    return position


def confirm(layout: GolfLayout, moves: str, rule: StockRule) -> int:
    return proving.confirm(layout, moves, rule, WRAP).points


def prove(layout: GolfLayout, rule: StockRule, seed: int | None) -> shapes.NeighbourPileProof:
    return NEIGHBOUR_PILE.prove_layout(layout, rule, seed)


def advise(layout: GolfLayout, moves: str, rule: StockRule) -> NeighbourPileAdvice:
    solution, undo, _ = proving.advise(layout, moves, rule, WRAP, NEIGHBOUR_PILE.best_solution)
    return NeighbourPileAdvice("neighbour-pile", rule, proving.verdict(solution), solution, undo)


def read_json(document: object) -> GolfLayout:
    return golf_boards.read_json(document, "neighbour-pile")


class NeighbourPileTextForms(TextForms[Any, Any, Any]):
    steps = neighbour_pile.NeighbourPile().steps
    read_boards = staticmethod(golf_boards.read_boards)
    write_board = staticmethod(golf_boards.write_board_text)

    def read_board(self, text: str) -> GolfLayout:
        return read_json(parse_json(text)) if is_json(text) else read_board_text(text)


class NeighbourPile(_BuiltIn, neighbour_pile.NeighbourPile, NeighbourPileTextForms):
    _today = neighbour_pile.NeighbourPile()
    shapes: Any = Shapes(*_today.shapes[:4], NeighbourPileQuestion, NeighbourPileAdvice, _today.shapes.outcome)
    layout_question = NeighbourPileLayoutQuestion
    read_layout = staticmethod(read_json)

    def solve(self, question: Any) -> Any:
        return advise(self.layout_of(question), rules.parse_moves(question.moves), question.stock_rule)

    def shortlist(self, candidates: numbering.Candidates, difficulty: str | None) -> range:
        """No screening, because a subclass may shuffle in its own way."""
        return range(self.candidate_count)


# Any game

NEIGHBOUR_PILE, ACCORDION = NeighbourPile(), Accordion()
GAMES: dict[str, AnyGame] = {game.name: game for game in (NEIGHBOUR_PILE, ACCORDION)}


class Task(NamedTuple):
    game: AnyGame
    kind: Kind
    items: Items
    rule: Rule
    difficulty: str | None = None

    def parts(self, size: int) -> Iterator[Items]:
        return (self.items[start : start + size] for start in range(0, len(self.items), size))


def find_game(name: str) -> AnyGame:
    if name not in GAMES:
        raise BadInput(f"unknown game {quoted(name)}: use {' or '.join(GAMES)}")
    return GAMES[name]


STEPS = [game.warm for game in GAMES.values()]


def warm_games() -> None:
    for game in GAMES.values():
        game.warm()


def text_forms(game: AnyGame) -> TextForms[Any, Any, Any]:
    if not isinstance(game, TextForms):
        raise BadInput(f"{game.name} has no pictures or board files: use --format json")
    return game


def either(seed: int | None, layout: L | None) -> int | L:
    if seed is not None and layout is not None:
        raise BadInput("give either seed or layout, not both")
    if (cards := layout if seed is None else seed) is None:
        raise BadInput("give a seed or a layout")
    return cards


def practice_candidates(number: int) -> numbering.Candidates:
    return partial(numbering.practice_seed, number)


def find_entries(game: AnyGame, document: object) -> list[own_layouts.FileItem]:
    return own_layouts.find_items(game.read_layout, document)

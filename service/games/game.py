"""The one interface behind which every game stands. Store, workers and batches know nothing else of a game."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType

from service.games.cards import Card
from service.games.errors import BadInput, quoted
from service.games.numbering import MAX_NUMBER, Candidates
from service.games.shuffle import MAX_SEED

Verdict: TypeAlias = Literal["clearable", "unclearable", "unknown"]
VERDICTS: tuple[Verdict, ...] = ("clearable", "unclearable", "unknown")
Kind: TypeAlias = Literal["seeds", "practice", "pysol"]
Rule: TypeAlias = str | None
"""A stock rule, or None for a game that has no choice of rules."""

Seed: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEED, description="Stands for one shuffle.")]

ITEMS: dict[Kind, range] = {
    "seeds": range(MAX_SEED + 1),
    "practice": range(1, MAX_NUMBER + 1),
    "pysol": range(1, MAX_SEED + 1),
}
ITEM_NAMES: dict[Kind, str] = {"seeds": "seed", "practice": "practice number", "pysol": "PySolFC number"}


class Proof(Protocol):
    """What every game's proof has. `seed` is None where the layout did not come from one."""

    @property
    def seed(self) -> int | None: ...
    @property
    def verdict(self) -> Verdict: ...
    @property
    def layout(self) -> Any: ...
    @property
    def solution(self) -> Any: ...


class Occasion(NamedTuple):
    """What a deal is dealt for: a practice number, or a date."""

    number: int | UnsetType = UNSET
    date: dt.date | UnsetType = UNSET
    expires_at: dt.datetime | UnsetType = UNSET


class Shapes(NamedTuple):
    """A game's msgspec types, from which its operations in the OpenAPI document are typed."""

    deal: type[Struct]
    proof: type[Struct]
    summary: type[Struct]
    row: type[Struct]
    question: type[Struct]
    advice: type[Struct]
    outcome: type[Struct]


class Step(NamedTuple):
    """One move of a solution, for people to read, and the score after it."""

    move: str
    score: int


L = TypeVar("L", bound=Struct)
P = TypeVar("P", bound=Proof)
Q = TypeVar("Q", bound=Struct)


class Game(ABC, Generic[L, P, Q]):
    """A game with layout type L, proof type P and question type Q (a position sent to solve or replay).

    Every solution that a method returns has been replayed by the rules; otherwise it raises FailedReplay.
    Only `warm` and the methods that search may load Numba.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    shapes: ClassVar[Shapes]
    rules: ClassVar[tuple[Rule, ...]] = (None,)
    """The default comes first. Only its proofs are cached, dailies apart."""
    difficulties: ClassVar[tuple[str, ...]] = ()
    kinds: ClassVar[tuple[Kind, ...]] = ("seeds", "practice")
    round_size: ClassVar[int] = 1
    """How many seeds a practice number or a date deals."""
    score_name: ClassVar[str] = "score"
    row_bytes: ClassVar[int]
    """An upper estimate of what one row takes in Redis, compressed as a result or packed as a record."""

    # Searching

    @abstractmethod
    def warm(self) -> None:
        """Call every kernel, so that it is compiled or loaded before a fork."""

    @abstractmethod
    def prove_layout(self, layout: L, rule: Rule, seed: int | None = None) -> P: ...

    @abstractmethod
    def choose(self, candidates: Candidates, rule: Rule) -> dict[int, P]:
        """The proofs of the seeds dealt, by candidate index. The choice never depends on `rule`."""

    @abstractmethod
    def solve(self, question: Q) -> Struct: ...

    def prove(self, seed: int, rule: Rule) -> P:
        return self.prove_layout(self.lay_out("seeds", seed), rule, seed)

    def check(self, layout: L, rule: Rule, seed: int | None) -> P:
        """A proof for a result row. Under a rule other than the default it may leave the figures out."""
        return self.prove_layout(layout, rule, seed)

    # Playing

    @abstractmethod
    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> L: ...

    @abstractmethod
    def replay(self, question: Q) -> Struct: ...

    # Storing

    @abstractmethod
    def pack(self, proof: P) -> bytes:
        """A stored format: at most 58 bytes, so that Redis keeps a sealed record in a compact hash."""

    @abstractmethod
    def unpack(self, seed: int, rule: Rule, packed: bytes) -> P:
        """The proof again, with its solution replayed. Bytes that are no proof raise FailedReplay."""

    @abstractmethod
    def summarise(self, seed: int, packed: bytes) -> Struct:
        """Seed, verdict and figures under the default rule, without the cost of a shuffle."""

    # Showing

    @abstractmethod
    def deal(self, proofs: Sequence[P], occasion: Occasion) -> Struct: ...

    @abstractmethod
    def row(self, proof: P, kind: Kind, item: int) -> Struct: ...

    @abstractmethod
    def solution_text(self, solution: Any) -> str:
        """A solution as one CSV cell."""

    @abstractmethod
    def steps(self, proof: P) -> Iterator[Step]: ...

    @abstractmethod
    def picture(self, layout: L) -> list[tuple[str, Sequence[Card]]]:
        """The layout as labelled rows of cards, for a terminal."""

    @abstractmethod
    def parts(self, deal: Any) -> Sequence[Any]:
        """What has a `layout` in the answer of `deal`: the deal itself, or each deal of a round."""

    @abstractmethod
    def read_board(self, text: str) -> L:
        """A checked layout from a board file: this API's JSON, or another solver's format."""

    @abstractmethod
    def write_board(self, layout: L) -> str: ...

    # Options

    def parse_rule(self, rule: str | None) -> Rule:
        """The rule asked for, or the default. A game without stock rules refuses the option by name."""
        if rule is None:
            return self.rules[0]
        if self.rules == (None,):
            raise BadInput(f"stock_rule does not apply to {self.name}, which has no stock")
        if rule not in self.rules:
            raise BadInput(f"stock_rule must be {' or '.join(map(str, self.rules))}, not {quoted(rule)}")
        return rule

    def check_kind(self, kind: Kind) -> None:
        if kind not in self.kinds:
            raise BadInput(f"kind {kind} does not apply to {self.name}: use {' or '.join(self.kinds)}")


AnyGame: TypeAlias = Game[Any, Any, Any]


def either(seed: int | None, layout: L | None) -> int | L:
    """The one of the two by which a question names its cards."""
    if seed is not None and layout is not None:
        raise BadInput("give either seed or layout, not both")
    if seed is not None:
        return seed
    if layout is None:
        raise BadInput("give a seed or a layout")
    return layout

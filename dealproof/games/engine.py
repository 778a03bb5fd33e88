"""What the library and the service need of a game. They know nothing else of one."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, Generic, Literal, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from msgspec import Meta, Struct, UnsetType

from dealproof.cards import Card
from dealproof.errors import BadInput, quoted
from dealproof.numbering import CANDIDATES, MAX_NUMBER, MAX_SEED, Candidates, practice_seed
from dealproof.numbers import PLAIN_NUMBERS, SEEDS

Verdict: TypeAlias = Literal["clearable", "unclearable", "unknown"]
VERDICTS: tuple[Verdict, ...] = ("clearable", "unclearable", "unknown")
Kind: TypeAlias = Literal["seeds", "practice", "pysol", "layouts"]
Rule: TypeAlias = str | None
"""A stock rule, or None for a game that has no choice of rules."""

Seed: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEED, description="Stands for one shuffle.")]
Instant: TypeAlias = Annotated[dt.datetime, Meta(tz=True)]
Label: TypeAlias = Annotated[
    str | None, Meta(description="For your own layouts: the input's `id`, `name`, `number` or `seed`, as text.")
]

ITEMS: dict[Kind, range] = {
    "seeds": SEEDS,
    "practice": range(1, MAX_NUMBER + 1),
    "pysol": PLAIN_NUMBERS,
}
EFFORTS = range(1, 100_001)
ITEM_NAMES: dict[Kind, str] = {"seeds": "seed", "practice": "practice number", "pysol": "PySolFC number"}


# Each game has msgspec types of its own. These protocols name the fields that other packages may read from them.


class Summary(Protocol):
    """A verdict and its figures. `seed` is None where the layout did not come from one."""

    @property
    def seed(self) -> int | None: ...
    @property
    def verdict(self) -> Verdict: ...
    @property
    def par(self) -> int | None: ...
    @property
    def difficulty(self) -> str | None: ...


class Proof(Summary, Protocol):
    @property
    def layout(self) -> Struct: ...
    @property
    def solution(self) -> Sequence[object] | None: ...


class Row(Summary, Protocol):
    label: str | UnsetType | None

    @property
    def item(self) -> int | str: ...
    @property
    def solution(self) -> Sequence[object] | None: ...


class Deal(Protocol):
    @property
    def par(self) -> int: ...
    @property
    def difficulty(self) -> str | None: ...


class Advice(Protocol):
    @property
    def verdict(self) -> Verdict: ...


class Outcome(Protocol):
    @property
    def cleared(self) -> bool: ...


class Unrated(Struct):
    """A base for the types of a game that has no difficulty bands. It adds nothing to their JSON."""

    @property
    def difficulty(self) -> None:
        return None


class Printable(Struct):
    """Its `str` shows its cards, and so does a notebook."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Layout(Printable, dict=True, forbid_unknown_fields=True):
    """The base of each game's layout. The library notes in its `__dict__` what a file said beside the cards."""


def picture(rows: Iterable[tuple[str, Sequence[Card]]]) -> str:
    return "\n".join(f"{label:<12} {' '.join(cards)}" for label, cards in rows)


class Start(Protocol):
    """A user's own cards, not checked yet."""

    @property
    def layout(self) -> Any: ...


class Position(Start, Protocol):
    """A seed or a user's own cards, and the moves made so far."""

    @property
    def seed(self) -> int | None: ...


class Shapes(NamedTuple):
    """A game's msgspec types, from which its operations in the OpenAPI document are typed."""

    deal: type[Deal]
    proof: type[Proof]
    summary: type[Summary]
    row: type[Row]
    start: type[Start]
    position: type[Position]
    advice: type[Advice]
    outcome: type[Outcome]


class Step(NamedTuple):
    """One move of a solution, for people to read, and the score after it."""

    move: str
    score: int


L = TypeVar("L", bound=Struct)
P = TypeVar("P", bound=Proof)
Q = TypeVar("Q", bound=Position)


class Engine(ABC, Generic[L, P, Q]):
    """A game with layout type L, proof type P and position type Q.

    Every solution that a method returns has been replayed by the rules; otherwise it raises FailedReplay.
    Only `warm` and the methods that search may load Numba.
    """

    name: str
    title: str
    shapes: Shapes
    rules: tuple[Rule, ...] = (None,)
    """The default comes first. Only its proofs are cached, dailies apart."""
    difficulties: tuple[str, ...] = ()
    default_week: tuple[str, ...] | None = None
    """The bands of its dailies from Monday on, until the calendar gives it a week. None leaves them to chance."""
    kinds: tuple[Kind, ...] = ("seeds", "practice")
    """The kinds of number that it deals. Every game also takes the kind `layouts`."""
    round_size = 1
    """How many seeds a practice number or a date deals."""
    candidate_count = CANDIDATES
    score_name = "score"
    row_bytes: int
    """An upper estimate of what one row takes in Redis, compressed as a result or packed as a record."""

    @property
    def default_rule(self) -> Rule:
        return self.rules[0]

    @abstractmethod
    def rule_in_words(self) -> str:
        """What fits on what, as a sentence."""

    # Searching

    @abstractmethod
    def warm(self) -> None:
        """Call every kernel, so that it is compiled or loaded before a fork."""

    @abstractmethod
    def prove_layout(self, layout: L, rule: Rule, seed: int | None = None) -> P: ...

    def prove(self, seed: int, rule: Rule) -> P:
        return self.prove_layout(self.lay_out("seeds", seed), rule, seed)

    def prove_own(self, start: Start) -> P:
        return self.prove_layout(self.parse_layout(start.layout), getattr(start, "stock_rule", None))

    def prove_for_row(self, layout: L, rule: Rule, seed: int | None, figures: bool = False) -> P:
        """Unless `figures` asks for them, a game may leave out figures that cost far more than the verdict."""
        return self.prove_layout(layout, rule, seed)

    def practice_candidates(self, number: int) -> Candidates:
        return partial(practice_seed, number)

    @abstractmethod
    def choose(
        self, candidates: Candidates, rule: Rule, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, P]:
        """The proofs of the seeds dealt, by candidate index. The choice never depends on `rule`.

        `difficulty` allows only that band, and each redeal passes over the seeds that would have been dealt.
        """

    @abstractmethod
    def solve(self, position: Q) -> Advice: ...

    def cost(self, difficulty: str | None = None, figures: bool = False) -> int:
        """Roughly how long one row takes, in units of a quarter of a millisecond. It sizes chunks and pages."""
        return len(self.difficulties) if difficulty else 1

    def with_effort(self, effort: int) -> Self:
        """The game with `effort` times its solver's budget."""
        if effort != 1:
            raise BadInput(f"effort does not apply to {self.name}, whose verdicts are always exact")
        return self

    # Playing

    @abstractmethod
    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> L: ...

    @abstractmethod
    def parse_layout(self, given: Any) -> L:
        """A user's layout with its cards spelled the standard way, or BadInput naming what is wrong."""

    def layout_of(self, position: Position) -> L:
        if position.seed is None and position.layout is None:
            raise BadInput("give a seed or a layout")
        if position.seed is None:
            return self.parse_layout(position.layout)
        if position.layout is not None:
            raise BadInput("give either seed or layout, not both")
        return self.lay_out("seeds", position.seed)

    @abstractmethod
    def replay(self, position: Q) -> Outcome: ...

    @abstractmethod
    def steps(self, proof: P) -> Iterator[Step]: ...

    # Storing

    @abstractmethod
    def to_cards(self, layout: L) -> Sequence[Card]:
        """The deck in the order in which it was dealt."""

    @abstractmethod
    def from_cards(self, cards: list[Card]) -> L: ...

    @abstractmethod
    def pack(self, proof: P) -> bytes:
        """A stored format: at most 58 bytes, so that a seed's sealed record stays within Redis's 64 for packing."""

    @abstractmethod
    def unpack(self, seed: int, rule: Rule, packed: bytes) -> P:
        """The proof again, with its solution replayed. Bytes that are no proof raise FailedReplay."""

    @abstractmethod
    def summarise(self, seed: int, packed: bytes) -> Summary:
        """Seed, verdict and figures under the default rule, without the cost of a shuffle."""

    # Answering

    @abstractmethod
    def deal(self, proofs: Sequence[P], which: int | dt.date) -> Deal:
        """`which` is the practice number or the date that these proofs were chosen for."""

    @abstractmethod
    def row(self, proof: P, kind: Kind, item: int) -> Row: ...

    @abstractmethod
    def solution_text(self, solution: Any) -> str:
        """A solution as one CSV cell."""

    # Options

    def parse_rule(self, rule: str | None) -> Rule:
        """The rule asked for, or the default. A game without stock rules refuses the option by name."""
        if rule is None:
            return self.default_rule
        if self.default_rule is None:
            raise BadInput(f"stock_rule does not apply to {self.name}, which has no stock")
        if rule not in self.rules:
            raise BadInput(f"stock_rule must be {' or '.join(map(str, self.rules))}, not {quoted(rule)}")
        return rule

    def check_difficulty(self, difficulty: str | None) -> None:
        if difficulty is None or difficulty in self.difficulties:
            return
        if not self.difficulties:
            raise BadInput(f"difficulty does not apply to {self.name}, which has no bands")
        raise BadInput(f"difficulty must be {' or '.join(self.difficulties)}, not {quoted(difficulty)}")

    def check_kind(self, kind: Kind) -> None:
        if kind not in (*self.kinds, "layouts"):
            raise BadInput(f"kind {kind} does not apply to {self.name}: use {' or '.join(self.kinds)}")


AnyGame: TypeAlias = Engine[Struct, Proof, Position]
"""A game as the other packages see it. They hand it back only its own layouts, proofs and positions."""


def number_or_date(which: int | dt.date) -> dict[str, Any]:
    """As the field of a deal."""
    return {"number" if isinstance(which, int) else "date": which}


def parts(deal: Deal) -> Sequence[Any]:
    """The deal itself, or each deal of a round. Each has a `seed` and a `layout`."""
    return getattr(deal, "deals", [deal])

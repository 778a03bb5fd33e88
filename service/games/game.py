"""What the service needs of a game. Store, workers and API know nothing else of one."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType

from service.games.cards import Card
from service.games.errors import BadInput, quoted
from service.games.numbering import MAX_NUMBER, Candidates
from service.games.numbers import SEEDS
from service.games.pysol_numbers import PLAIN_NUMBERS
from service.games.shuffle import MAX_SEED

Verdict: TypeAlias = Literal["clearable", "unclearable", "unknown"]
VERDICTS: tuple[Verdict, ...] = ("clearable", "unclearable", "unknown")
Kind: TypeAlias = Literal["seeds", "practice", "pysol", "layouts"]
Rule: TypeAlias = str | None
"""A stock rule, or None for a game that has no choice of rules."""

Seed: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEED, description="Stands for one shuffle.")]
Label: TypeAlias = Annotated[
    str | None, Meta(description="Only for kind `layouts`: the input's `id`, `name`, `number` or `seed`, as text.")
]

ITEMS: dict[Kind, range] = {
    "seeds": SEEDS,
    "practice": range(1, MAX_NUMBER + 1),
    "pysol": PLAIN_NUMBERS,
}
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


class Occasion(NamedTuple):
    """What a deal is dealt for: a practice number, or a date."""

    number: int | UnsetType = UNSET
    date: dt.date | UnsetType = UNSET
    expires_at: dt.datetime | UnsetType = UNSET


class Shapes(NamedTuple):
    """A game's msgspec types, from which its operations in the OpenAPI document are typed."""

    deal: type[Deal]
    proof: type[Proof]
    summary: type[Summary]
    row: type[Row]
    question: type[Struct]
    advice: type[Advice]
    outcome: type[Outcome]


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
    layout_question: ClassVar[type[Struct]]
    """The body of `/prove`."""
    rules: ClassVar[tuple[Rule, ...]] = (None,)
    """The default comes first. Only its proofs are cached, dailies apart."""
    difficulties: ClassVar[tuple[str, ...]] = ()
    kinds: ClassVar[tuple[Kind, ...]] = ("seeds", "practice")
    """The kinds of number that it deals. Every game also takes the kind `layouts`."""
    round_size: ClassVar[int] = 1
    """How many seeds a practice number or a date deals."""
    row_bytes: ClassVar[int]
    """An upper estimate of what one row takes in Redis, compressed as a result or packed as a record."""

    @property
    def default_rule(self) -> Rule:
        return self.rules[0]

    # Searching

    @abstractmethod
    def warm(self) -> None:
        """Call every kernel, so that it is compiled or loaded before a fork."""

    @abstractmethod
    def prove_layout(self, layout: L, rule: Rule, seed: int | None = None) -> P: ...

    @abstractmethod
    def choose(
        self, candidates: Candidates, rule: Rule, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, P]:
        """The proofs of the seeds dealt, by candidate index. The choice never depends on `rule`.

        `difficulty` allows only that band, and each redeal passes over the seeds that would have been dealt.
        """

    @abstractmethod
    def solve(self, question: Q) -> Advice: ...

    def prove_question(self, question: Any) -> P:
        """The proof of a `layout_question`, once its cards are checked."""
        raise BadInput(f"{self.name} proves only seeds")

    def prove(self, seed: int, rule: Rule) -> P:
        return self.prove_layout(self.lay_out("seeds", seed), rule, seed)

    def check(self, layout: L, rule: Rule, seed: int | None) -> P:
        """A proof for a result row. Under a rule other than the default it may leave the figures out."""
        return self.prove_layout(layout, rule, seed)

    # Playing

    @abstractmethod
    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> L: ...

    @abstractmethod
    def replay(self, question: Q) -> Outcome: ...

    # Users' own layouts. These are not abstract, so that a subclass that proves only seeds can still be made.

    def read_layout(self, document: object) -> L:
        """A checked layout from decoded JSON: this API's, alone or under `layout`, or another solver's."""
        raise BadInput(f"{self.name} proves only seeds")

    def to_cards(self, layout: L) -> Sequence[Card]:
        """The deck in the order in which it was dealt."""
        raise NotImplementedError

    def from_cards(self, cards: list[Card]) -> L:
        raise NotImplementedError

    # Storing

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
    def deal(self, proofs: Sequence[P], occasion: Occasion) -> Deal: ...

    @abstractmethod
    def row(self, proof: P, kind: Kind, item: int) -> Row: ...

    @abstractmethod
    def solution_text(self, solution: Any) -> str:
        """A solution as one CSV cell."""

    def examples(self) -> Mapping[str, object]:
        """JSON for the API's documentation, by schema name. A schema may go without."""
        return {}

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


AnyGame: TypeAlias = Game[Struct, Proof, Struct]
"""A game as the other packages see it. They hand it back only its own layouts, proofs and questions."""


def either(seed: int | None, layout: L | None) -> int | L:
    """The one of the two by which a question names its cards."""
    if seed is not None and layout is not None:
        raise BadInput("give either seed or layout, not both")
    if seed is not None:
        return seed
    if layout is None:
        raise BadInput("give a seed or a layout")
    return layout

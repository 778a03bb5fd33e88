"""What the library and the service need of a game, and the types of its questions and answers."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from copy import copy
from types import ModuleType
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeAlias, get_args

import msgspec
from msgspec import UNSET, Meta, UnsetType, defstruct
from msgspec.structs import asdict

from dealproof.errors import BadInput, quoted
from dealproof.games.accordion import types as accordion
from dealproof.games.fields import Kind, Layout, Seed, StockRule
from dealproof.games.pile import types as pile
from dealproof.numbering import CANDIDATES, Candidates
from dealproof.parsing import pysol_json

Deal: TypeAlias = pile.GolfDeal | pile.NeighbourPileDeal | pile.TriPeaksDeal | accordion.AccordionRound
Proof: TypeAlias = pile.GolfProof | pile.NeighbourPileProof | pile.TriPeaksProof | accordion.AccordionProof
Level: TypeAlias = pile.GolfLevel | pile.NeighbourPileLevel | pile.TriPeaksLevel
Question: TypeAlias = pile.GolfQuestion | pile.TriPeaksQuestion | accordion.AccordionQuestion
Advice: TypeAlias = pile.GolfAdvice | pile.TriPeaksAdvice | accordion.AccordionAdvice
Outcome: TypeAlias = pile.GolfOutcome | accordion.AccordionOutcome
# These are made from each game's question and proof, below.
LayoutQuestion: TypeAlias = Any
Row: TypeAlias = Any
Summary: TypeAlias = Any

_ITEM = Annotated[int | str, Meta(description="A string only for a PySolFC number above 2^53 − 1 or with `ms`.")]
_LABEL = Annotated[str | None, Meta(description="For your own layouts: the input's `id`, `name`, `number` or `seed`.")]


class Types(NamedTuple):
    """One game's choice from each of those. They decode its requests, and type its part of the OpenAPI document."""

    deal: Any
    proof: Any
    question: Any
    advice: Any
    outcome: Any
    level: Any
    layout_question: Any
    row: Any
    summary: Any


def types_named(module: ModuleType, prefix: str) -> Types:
    """`GolfDeal`, `GolfProof` and so on. A row and a summary have the proof's fields, less the bulky ones."""
    kinds = "Deal", "Proof", "Question", "Advice", "Outcome", "Level"
    deal, proof, question, *others = list[Any](getattr(module, prefix + kind, None) for kind in kinds)
    asked = {field.name: field for field in msgspec.structs.fields(question)}
    rule = [(each.name, each.type, each.default) for each in asked.values() if each.name == "stock_rule"]
    given: list[Any] = [("layout", get_args(asked["layout"].type)[0]), *rule]
    layout_question = defstruct(f"{prefix}LayoutQuestion", given, forbid_unknown_fields=True)
    layout_question.__doc__ = "Your own cards, before any move."
    figures = {field.name: field.type for field in msgspec.structs.fields(proof)}
    game, layout = figures.pop("game"), figures.pop("layout")
    optional: list[Any] = [("layout", layout | UnsetType, UNSET), ("label", _LABEL | UnsetType, UNSET)]
    row = defstruct(f"{prefix}Row", [("game", game), ("kind", Kind), ("item", _ITEM), *figures.items(), *optional])
    row.__module__, vars(module)[row.__name__] = module.__name__, row  # So that pickle finds it.
    row.__doc__ = "A result of a batch: a proof, with the item asked for. Only `verify --table` writes its `layout`."
    del figures["solution"]
    summary = defstruct(f"{prefix}Summary", (figures | {"seed": Seed}).items())
    summary.__doc__ = "A verified seed, with its verdict and figures under the default stock rule."
    return Types._make([deal, proof, question, *others, layout_question, row, summary])


def parts(deal: Deal) -> Sequence[Any]:
    """The deal itself, or each deal of a round. Each has a `seed` and a `layout`."""
    return getattr(deal, "deals", [deal])


EFFORTS = range(1, 100_001)


class Step(NamedTuple):
    """One move of a solution, for people to read, and the score after it."""

    move: str
    score: int


class Patience(ABC):
    """A game's rules, solver and stored formats. `dealproof.Game` and the API check what users give, and then ask it.

    It is handed only its own layouts, proofs and questions, and a stock rule of None only if it has no stock.
    Every solution that a method returns has been replayed by the rules; otherwise it raises FailedReplay.
    Only the methods that search may load Numba.
    """

    name: str
    title: str
    types: Types
    stock_rules: tuple[StockRule | None, ...] = (None,)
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
    effort: int | None = None
    """What multiplies the solver's budget, if it has one."""
    has_own_shape = False
    """Whether its seeds deal a user's shape, and so mean nothing without it."""

    @property
    def default_stock_rule(self) -> StockRule | None:
        return self.stock_rules[0]

    @abstractmethod
    def rule_in_words(self, layout: Any = None) -> str:
        """What fits on what, as a sentence. A layout may have a rule of its own."""

    # Searching

    @abstractmethod
    def prove_layout(self, layout: Any, rule: StockRule | None, seed: int | None = None) -> Proof: ...

    def prove(self, seed: int, rule: StockRule | None) -> Proof:
        return self.prove_layout(self.lay_out("seeds", seed), rule, seed)

    def prove_for_row(self, layout: Any, rule: StockRule | None, seed: int | None, figures: bool = False) -> Proof:
        """Unless `figures` asks for them, a game may leave out figures that cost far more than the verdict."""
        return self.prove_layout(layout, rule, seed)

    @abstractmethod
    def choose(
        self, candidates: Candidates, rule: StockRule | None, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, Proof]:
        """The proofs of the seeds dealt, by candidate index. The choice never depends on `rule`.

        `difficulty` allows only that band, and each redeal passes over the seeds that would have been dealt.
        """

    @abstractmethod
    def advise(self, question: Any) -> Advice: ...

    def cost(self, difficulty: str | None = None, figures: bool = False) -> int:
        """Roughly how long one row takes, in units of a quarter of a millisecond. It sizes chunks and pages."""
        return len(self.difficulties) if difficulty else 1

    # Playing

    @abstractmethod
    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> Layout: ...

    @abstractmethod
    def parse_layout(self, given: Any) -> Layout:
        """A user's layout with its cards spelled the standard way, or BadInput naming what is wrong."""

    def layout_of(self, question: Question) -> Any:
        return self.parse_layout(question.layout) if question.seed is None else self.lay_out("seeds", question.seed)

    @abstractmethod
    def replay(self, question: Any) -> Outcome: ...

    @abstractmethod
    def steps(self, proof: Any) -> Iterator[Step]: ...

    # Storing

    @abstractmethod
    def pack_layout(self, layout: Any) -> bytes:
        """A stored format. It opens with each card's index in the ordered deck, in dealing order."""

    @abstractmethod
    def unpack_layout(self, packed: bytes) -> Layout: ...

    @abstractmethod
    def pack(self, proof: Any) -> bytes:
        """A stored format: at most 58 bytes, so that a seed's sealed record stays within Redis's 64 for packing."""

    @abstractmethod
    def unpack(self, seed: int, rule: StockRule | None, packed: bytes) -> Proof:
        """The proof again, with its solution replayed. Bytes that are no proof raise FailedReplay."""

    @abstractmethod
    def summarise(self, seed: int, packed: bytes) -> Summary:
        """Seed, verdict and figures under the default stock rule, without the cost of a shuffle."""

    # Answering

    @abstractmethod
    def deal(self, proofs: Sequence[Any], which: int | dt.date) -> Deal:
        """`which` is the practice number or the date that these proofs were chosen for."""

    def row(self, proof: Proof, kind: Kind, item: int) -> Row:
        fields = asdict(proof)
        if not self.has_own_shape:
            del fields["layout"]
        return self.types.row(**fields, kind=kind, item=pysol_json(item) if kind == "pysol" else item)

    # Options

    def with_effort(self, effort: int) -> Self:
        if effort == 1:
            return self
        if self.effort is None:
            raise BadInput(f"effort does not apply to {self.name}, whose verdicts are always exact")
        game = copy(self)
        game.effort = effort
        return game

    def with_shape(self, shape: object) -> "Patience":
        """The game whose seeds deal this shape, which is decoded JSON and has not been checked yet."""
        raise BadInput(f"a table of your own does not apply to {self.name}: it is played as tripeaks")

    def parse_stock_rule(self, rule: str | None) -> StockRule | None:
        """The rule asked for, or the default. A game without stock rules refuses the option by name."""
        if rule is None:
            return self.default_stock_rule
        if self.default_stock_rule is None:
            raise BadInput(f"stock_rule does not apply to {self.name}, which has no stock")
        for known in self.stock_rules:
            if rule == known:
                return known
        raise BadInput(f"stock_rule must be {' or '.join(map(str, self.stock_rules))}, not {quoted(rule)}")

    def check_difficulty(self, difficulty: str | None) -> None:
        if difficulty is None or difficulty in self.difficulties:
            return
        if not self.difficulties:
            raise BadInput(f"difficulty does not apply to {self.name}, which has no bands")
        raise BadInput(f"difficulty must be {' or '.join(self.difficulties)}, not {quoted(difficulty)}")

    def check_kind(self, kind: Kind) -> None:
        if kind not in (*self.kinds, "layouts"):
            raise BadInput(f"kind {kind} does not apply to {self.name}: use {' or '.join(self.kinds)}")


def number_or_date(which: int | dt.date) -> dict[str, Any]:
    """As the field of a deal."""
    return {"number" if isinstance(which, int) else "date": which}

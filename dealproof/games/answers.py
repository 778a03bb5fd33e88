"""What every game's questions and answers have in common, and the types that follow from a game's proof."""

import datetime as dt
from collections.abc import Callable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Any, Generic, NamedTuple, TypeAlias, TypeVar, get_args

from msgspec import UNSET, Meta, Struct, UnsetType, defstruct
from msgspec.structs import fields

from dealproof.games.fields import Day, Instant, Kind, Layout, Number, Printable, Seed, Verdict

_Item: TypeAlias = Annotated[
    int | str, Meta(description="A string only for a PySolFC number above 2^53 − 1 or with `ms`.")
]
Label: TypeAlias = Annotated[
    str | None, Meta(description="For your own layouts: the input's `label`, `id`, `name` or the like.")
]


class _Decided:
    """A mixin declares no field. It says which ones each game has, in the order that its own JSON gives them."""

    __slots__ = ()
    verdict: Verdict


class _Scored:
    __slots__ = ()
    par: int | None


class _Solved(_Decided, _Scored):
    __slots__ = ()
    seed: int | None
    layout: Layout
    solution: Sequence[object] | None


class _Labelled:
    __slots__ = ()
    label: str | UnsetType | None


class Answer(Struct):
    game: str


class Proof(_Solved, Answer):
    pass


class Row(_Labelled, Proof):
    kind: Kind
    item: _Item


class Summary(_Decided, Struct):
    seed: Seed


class Advice(_Decided, Answer):
    pass


class Outcome(Answer, kw_only=True):
    score: int
    cleared: bool
    finished: bool


class Deal(_Scored, Printable, kw_only=True):
    game: str
    number: int | UnsetType = UNSET
    date: dt.date | UnsetType = UNSET
    expires_at: Instant | UnsetType = UNSET


class _Strict(Struct, forbid_unknown_fields=True):
    pass


class Question(_Strict):
    seed: Seed | None = None
    layout: Layout | None = None
    moves: Sequence[object] = ()
    date: Day | None = None
    number: Number | None = None


class Step(NamedTuple):
    """One move of a solution, for people to read, and the score after it."""

    move: str
    score: int


def parts(deal: Deal) -> Sequence[Any]:
    """The deal itself, or each deal of a round. Each has a `seed` and a `layout`."""
    return getattr(deal, "deals", [deal])


def number_or_date(which: int | dt.date) -> dict[str, Any]:
    """As the field of a deal."""
    return {"number" if isinstance(which, int) else "date": which}


def _derived(proof: type[Proof], kind: str, members: Sequence[Any], base: type, doc: str) -> type:
    name = proof.__name__.replace("Proof", kind)
    return defstruct(name, members, bases=(base,), module=proof.__module__, namespace={"__doc__": doc})


def row_of(proof: type[Proof]) -> type[Row]:
    """Assign it to its name beside the proof, such as `GolfRow`, so that pickle finds it."""
    types = {field.name: field.type for field in fields(proof)}
    last = [("layout", types.pop("layout") | UnsetType, UNSET), ("label", Label | UnsetType, UNSET)]
    doc = "A result of a batch: a proof, with the item asked for. Only `verify --table` writes its `layout`."
    return _derived(proof, "Row", [*types.items(), *last], Row, doc)


P = TypeVar("P", bound=Proof)


class Types(Generic[P]):
    """One game's types. They decode its requests, and type its part of the OpenAPI document."""

    def __init__(
        self,
        deal: type[Deal],
        proof: type[P],
        row: type[Row],
        question: type[Question],
        advice: Callable[..., Advice],
        outcome: Callable[..., Outcome],
    ) -> None:
        self.deal, self.proof, self.row = deal, proof, row
        self.question, self.advice, self.outcome = question, advice, outcome
        self.row_values: Callable[[Proof], tuple[Any, ...]] = attrgetter(*row.__struct_fields__[3:-2])
        """What a row takes from its proof, in order."""

    @cached_property
    def layout(self) -> type[Layout]:
        """As answers have it."""
        return next(field.type for field in fields(self.proof) if field.name == "layout")  # type: ignore[no-any-return]

    @cached_property
    def given_layout(self) -> type[Layout]:
        """As users may write it."""
        (optional,) = (field.type for field in fields(self.question) if field.name == "layout")
        return get_args(optional)[0]  # type: ignore[no-any-return]

    @cached_property
    def layout_question(self) -> type[Struct]:
        rule = [(each.name, each.type, each.default) for each in fields(self.question) if each.name == "stock_rule"]
        members = [("layout", self.given_layout), *rule]
        return _derived(self.proof, "LayoutQuestion", members, _Strict, "Your own cards, before any move.")

    @cached_property
    def summary(self) -> Callable[..., Summary]:
        bulky = "game", "seed", "layout", "solution"
        members = [(each.name, each.type) for each in fields(self.proof) if each.name not in bulky]
        doc = "A verified seed, with its verdict and figures under the default stock rule."
        return _derived(self.proof, "Summary", members, Summary, doc)

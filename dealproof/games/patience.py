"""What a game does: it lays cards out, proves them, chooses a deal, and follows a player's moves."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Generic, Literal

from typing_extensions import TypeVar

from dealproof.games.answers import Advice, Deal, Outcome, Proof, Question, Step, Types
from dealproof.games.fields import Kind, Layout, StockRule
from dealproof.numbering import CANDIDATES, Candidates

L = TypeVar("L", bound=Layout, default=Layout)
P = TypeVar("P", bound=Proof, default=Proof)
Q = TypeVar("Q", bound=Question, default=Question)


class Patience(ABC, Generic[L, P, Q]):
    """A game, with its own layout, proof and question. `dealproof.Game` and the API check what users give it.

    It is handed a stock rule of None only if it has no stock.
    Every solution that a method returns has been replayed by the rules; otherwise it raises FailedReplay.
    Only the methods that search may load Numba.
    """

    name: str
    title: str
    types: Types[P]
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
    effort: int | None = None
    """What multiplies the solver's budget, if it has one."""
    has_own_shape = False
    """Whether its seeds deal a user's shape, and so mean nothing without it."""
    label: str | None = None
    """The name of that shape."""
    is_slow = False
    """Whether that shape has special cards, which are searched and played in Python."""

    @property
    def default_stock_rule(self) -> StockRule | None:
        return self.stock_rules[0]

    @abstractmethod
    def rule_in_words(self, layout: L | None = None) -> str:
        """What fits on what, as a sentence. A layout may have a rule of its own."""

    # Laying out

    @abstractmethod
    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> L: ...

    @abstractmethod
    def parse_layout(self, given: Any) -> L:
        """A `types.given_layout` with its cards spelled the standard way, or BadInput naming what is wrong."""

    def layout_of(self, question: Q) -> L:
        return self.parse_layout(question.layout) if question.seed is None else self.lay_out("seeds", question.seed)

    # Proving and dealing

    @abstractmethod
    def prove_layout(self, layout: L, rule: StockRule | None, seed: int | None = None) -> P: ...

    def prove(self, seed: int, rule: StockRule | None) -> P:
        return self.prove_layout(self.lay_out("seeds", seed), rule, seed)

    def prove_for_row(self, layout: L, rule: StockRule | None, seed: int | None, figures: bool = False) -> P:
        """Unless `figures` asks for them, a game may leave out figures that cost far more than the verdict."""
        return self.prove_layout(layout, rule, seed)

    @abstractmethod
    def choose(
        self, candidates: Candidates, rule: StockRule | None, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, P]:
        """The proofs of the seeds dealt, by candidate index. The choice never depends on `rule`.

        `difficulty` allows only that band, and each redeal passes over the seeds that would have been dealt.
        """

    @abstractmethod
    def deal(self, proofs: Sequence[P], which: int | dt.date) -> Deal:
        """`which` is the practice number or the date that these proofs were chosen for."""

    # Playing

    @abstractmethod
    def replay(self, question: Q) -> Outcome: ...

    @abstractmethod
    def advise(self, question: Q) -> Advice: ...

    @abstractmethod
    def steps(self, proof: P) -> Iterator[Step]: ...

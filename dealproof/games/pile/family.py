"""What every pile game shares. This is where a solver meets the rules: nothing that it finds leaves unreplayed."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache, partial
from typing import Any, NamedTuple

from msgspec.structs import asdict

from dealproof.cards import RANKS, SUITS, Card
from dealproof.errors import BadInput, FailedReplay, IllegalMove
from dealproof.games.fields import Difficulty, Kind, StockRule
from dealproof.games.patience import Advice, Deal, Outcome, Patience, Proof, Step, Summary, number_or_date
from dealproof.games.pile.rules import Fits, Move, Position
from dealproof.numbering import GOLF_CANDIDATES, Candidates

# The least chance of each band. The bands hold roughly a fifth of Neighbour Pile's dealt games each.
BANDS: dict[Difficulty, float] = {"gentle": 0.20, "easy": 0.09, "medium": 0.03, "hard": 0.007, "expert": 0}
# From Monday on. Dailies follow it by default, so it must never change.
GENTLE_WEEK = ("gentle", "easy", "easy", "medium", "medium", "hard", "medium")

_RANK_BYTES = bytes.maketrans(RANKS.encode(), bytes(range(13)))
_SUIT_BYTES = SUITS.encode()


class Finding(NamedTuple):
    """What a solver or a stored record says. The rules have not checked it yet."""

    solution: Sequence[Move] | None
    par: int | None = None
    chance: float | None = None
    more: Mapping[str, int | None] = {}
    """The figures that only this game has."""
    is_decided: bool = True
    """Whether having no solution means that there is none."""

    def figures(self) -> dict[str, Any]:
        """As the fields of an answer."""
        chance = self.chance and rounded(self.chance)
        return {"verdict": self.verdict(), "par": self.par, "chance": chance, "difficulty": band(chance), **self.more}

    def verdict(self) -> str:
        return "clearable" if self.solution is not None else "unclearable" if self.is_decided else "unknown"


def band(chance: float | None) -> Difficulty | None:
    for name, least in BANDS.items():
        if chance and chance >= least:
            return name
    return None


def rounded(chance: float) -> float:
    """Nine digits hide the order in which a solver happens to add, so the figure outlives its tuning."""
    return float(f"{chance:.9g}")


def rank_bytes(cards: Iterable[Card]) -> bytes:
    """As the solvers take cards. Translating them as one text is quicker than card by card."""
    return "".join(cards).encode().translate(_RANK_BYTES, _SUIT_BYTES)


@cache
def fits_bytes(fits: Fits) -> bytes:
    """As the solvers take it: for each rank, 1 if the rank below goes on it, plus 2 if the rank above does."""
    takes = [fits.ranks_on(rank) for rank in range(13)]
    return bytes((RANKS[rank - 1] in takes[rank]) + 2 * (RANKS[(rank + 1) % 13] in takes[rank]) for rank in range(13))


class PileGame(Patience):
    """Its defaults are Golf's."""

    stock_rules: tuple[StockRule, ...] = ("any-time", "when-stuck")
    difficulties = tuple(BANDS)
    # Left to chance, two thirds or more of the deals of a game without the wrap are hard or expert.
    default_week: tuple[str, ...] | None = GENTLE_WEEK
    kinds: tuple[Kind, ...] = ("seeds", "practice", "pysol")
    candidate_count = GOLF_CANDIDATES
    row_bytes = 70

    @abstractmethod
    def start(self, layout: Any, rule: Any) -> Position: ...

    @abstractmethod
    def parse_moves(self, moves: Any, position: Position) -> Sequence[Move]:
        """A user's moves, or MalformedMove."""

    @abstractmethod
    def search(self, position: Position) -> Finding:
        """The best-scoring way to clear from here, and the figures."""

    @abstractmethod
    def quick_search(self, position: Position, searches: int = 1) -> Finding:
        """Any way to clear from here. If the solver has a budget, this many searches share it."""

    @abstractmethod
    def chance(self, seed: int) -> tuple[float | None, int]:
        """That figure alone, which is cheap; and the positions that it took, where those vary much."""

    @abstractmethod
    def read_record(self, packed: bytes) -> Finding:
        """The reverse of `pack`. It raises FailedReplay for bytes that are no record."""

    def rule_in_words(self, layout: Any = None) -> str:
        return str(self.start(layout or self.lay_out("seeds", 0), None).fits)

    def written(self, moves: Iterable[Move]) -> Sequence[Move]:
        """As answers hold them."""
        return list(moves)

    def score(self, position: Position) -> int:
        """The cards left on the table, and once there are none, minus those left in the stock."""
        return len(position.left) or -len(position.stock)

    def cost(self, difficulty: str | None = None, figures: bool = False) -> int:
        return 32 if difficulty else 4

    # Proving

    def _confirm(self, position: Position, solution: Sequence[Move] | None) -> int | None:
        """The score, once the rules have seen the solution clear the table."""
        if solution is None:
            return None
        try:
            position.play(solution)
        except IllegalMove as error:
            raise FailedReplay(f"solution {solution}: {error}") from error
        if not position.is_cleared():
            raise FailedReplay(f"solution {solution} does not clear the deal")
        return self.score(position)

    def _proof(self, layout: Any, seed: int | None, start: Position, found: Finding) -> Proof:
        score = self._confirm(start, found.solution)
        if found.par not in (None, score):
            raise FailedReplay(f"solution {found.solution} scores {score}, not par {found.par}")
        proof: Proof = self.types.proof(self.name, seed, start.rule, layout, solution=found.solution, **found.figures())
        return proof

    def prove_layout(self, layout: Any, rule: StockRule | None, seed: int | None = None) -> Proof:
        start = self.start(layout, rule)
        return self._proof(layout, seed, start, self.search(start))

    def unpack(self, seed: int, rule: StockRule | None, packed: bytes) -> Proof:
        layout = self.lay_out("seeds", seed)
        return self._proof(layout, seed, self.start(layout, rule), self.read_record(packed))

    def summarise(self, seed: int, packed: bytes) -> Summary:
        return self.types.summary(seed, self.default_stock_rule, **self.read_record(packed).figures())

    # Dealing

    def shortlist(self, candidates: Candidates, difficulty: str | None) -> Iterable[int]:
        """The indexes of the candidates worth proving. It may leave out only those that would not be dealt."""
        return range(self.candidate_count)

    def choose(
        self, candidates: Candidates, rule: StockRule | None, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, Proof]:
        for index in self.shortlist(candidates, difficulty):
            proof: Any = self.prove(candidates(index), "when-stuck")
            if proof.verdict == "unknown" or (difficulty and proof.verdict == "clearable" and proof.chance is None):
                raise BadInput(f"seed {proof.seed} may be the one to deal, but it is past the budget: raise effort")
            if proof.verdict == "clearable" and difficulty in (None, proof.difficulty):
                if not redeals:
                    return {index: proof if rule == "when-stuck" else self.prove(candidates(index), rule)}
                redeals -= 1
        raise BadInput(f"too few of the {self.candidate_count:,} candidates are {difficulty or 'clearable'}")

    def deal(self, proofs: Sequence[Any], which: int | date) -> Deal:
        (proof,) = proofs
        fields = asdict(proof)
        fields.pop("fewest_left", None)
        if fields.pop("verdict") != "clearable" or not fields.pop("solution") or proof.chance == 0:
            raise FailedReplay(f"seed {proof.seed} is not proved clearable under both stock rules, so it is not dealt")
        deal: Deal = self.types.deal(**fields, **number_or_date(which))
        return deal

    # Playing

    def _after(self, layout: Any, rule: StockRule, moves: Any) -> Position:
        position = self.start(layout, rule)
        position.play(self.parse_moves(moves, position))
        return position

    def replay(self, question: Any) -> Outcome:
        end = self._after(self.layout_of(question), question.stock_rule, question.moves)
        outcome: Outcome = self.types.outcome(self.name, end.rule, self.score(end), end.is_cleared(), end.is_finished())
        return outcome

    def advise(self, question: Any) -> Advice:
        after = partial(self._after, self.layout_of(question), question.stock_rule)
        here = after(question.moves)
        moves, legal, verdicts = list(here.moves), here.legal_moves(), set[str]()

        def is_dead(made: list[Move], searches: int) -> bool:
            position = after(self.written(made))
            found = self.quick_search(position, searches)
            verdicts.add(found.verdict())
            return self._confirm(position, found.solution) is None

        # A verdict costs far less than the best score, so it comes first.
        found, undo, safe = self.quick_search(here), None, []
        if found.solution is not None:
            found, undo = best if (best := self.search(here)).solution else found, 0
            self._confirm(here, found.solution)
            hint = (found.solution or [None])[0]
            safe = [move for move in legal if move == hint or not is_dead([*moves, move], len(legal))]
        elif found.is_decided:
            # Every position before a clearable one is clearable, so a game dies at one move, found by bisection.
            steps = len(moves).bit_length()
            first_dead = bisect_left(range(len(moves)), True, key=lambda made: is_dead(moves[:made], steps))
            undo = len(moves) - first_dead + 1 if first_dead and "unknown" not in verdicts else None
        is_safe_exact = found.verdict() == "unclearable" or (undo == 0 and "unknown" not in verdicts)
        figures = found.verdict(), found.solution, undo, self.written(safe) if is_safe_exact else None
        advice: Advice = self.types.advice(self.name, here.rule, *figures)
        return advice

    def steps(self, proof: Any) -> Iterator[Step]:
        position = self.start(proof.layout, proof.stock_rule)
        for move in proof.solution or ():
            position.play([move])
            kind = "column" if isinstance(move, str) else "place"
            source = "the stock" if move == position.geometry.turn else f"{kind} {move}"
            yield Step(f"{position.pile} from {source}", self.score(position))

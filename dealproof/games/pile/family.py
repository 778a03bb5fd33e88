"""What every pile game shares. This is where a solver meets the rules: nothing that it finds leaves unreplayed."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache, partial
from typing import Any, TypeAlias

from dealproof.cards import RANKS, SUITS, Card
from dealproof.errors import BadInput, FailedReplay, IllegalMove
from dealproof.games.answers import Advice, Deal, Outcome, Step, number_or_date
from dealproof.games.fields import Kind, StockRule, Verdict
from dealproof.games.patience import L, Patience
from dealproof.games.pile.finding import BANDS, Finding
from dealproof.games.pile.rules import Fits, Move, Position
from dealproof.games.pile.shapes import Shape
from dealproof.games.pile.types import GolfQuestion, PileProof, TriPeaksQuestion
from dealproof.numbering import GOLF_CANDIDATES, Candidates

AnyProof: TypeAlias = PileProof[L, Any, Any, Any]
AnyQuestion: TypeAlias = GolfQuestion | TriPeaksQuestion

# From Monday on. Dailies follow it by default, so it must never change.
GENTLE_WEEK = ("gentle", "easy", "easy", "medium", "medium", "hard", "medium")

_RANK_BYTES = bytes.maketrans(RANKS.encode(), bytes(range(13)))
_SUIT_BYTES = SUITS.encode()


def rank_bytes(cards: Iterable[Card]) -> bytes:
    """As the solvers take cards. Translating them as one text is quicker than card by card."""
    return "".join(cards).encode().translate(_RANK_BYTES, _SUIT_BYTES)


@cache
def fits_bytes(fits: Fits) -> bytes:
    """As the solvers take it: for each rank, 1 if the rank below goes on it, plus 2 if the rank above does."""
    takes = [fits.ranks_on(rank) for rank in range(13)]
    return bytes((RANKS[rank - 1] in takes[rank]) + 2 * (RANKS[(rank + 1) % 13] in takes[rank]) for rank in range(13))


class PileGame(Patience[L, AnyProof[L], AnyQuestion]):
    """Its defaults are Golf's."""

    stock_rules: tuple[StockRule, ...] = ("any-time", "when-stuck")
    difficulties = tuple(BANDS)
    # Left to chance, two thirds or more of the deals of a game without the wrap are hard or expert.
    default_week: tuple[str, ...] | None = GENTLE_WEEK
    kinds: tuple[Kind, ...] = ("seeds", "practice", "pysol")
    candidate_count = GOLF_CANDIDATES
    shape: Shape | None = None
    """What its seeds deal. The games of columns have none."""

    @abstractmethod
    def start(self, layout: L, rule: StockRule | None) -> Position: ...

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
    def chance(self, layout: L) -> tuple[float | None, int]:
        """That figure alone, which is cheap; and the positions that it took, where those vary much."""

    def rule_in_words(self, layout: L | None = None) -> str:
        return str(self.start(layout or self.lay_out("seeds", 0), None).fits)

    def written(self, moves: Iterable[Move]) -> Sequence[Move]:
        """As answers hold them."""
        return list(moves)

    def score(self, position: Position) -> int:
        return position.score()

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

    def confirmed(self, layout: L, seed: int | None, start: Position, found: Finding) -> AnyProof[L]:
        """The proof, once the rules bear out what was found. Par is the score of a solution that none beats."""
        score = self._confirm(start, found.solution)
        if (found.figures.get("par") or score) != score:
            raise FailedReplay(f"solution {found.solution} scores {score}, not par {found.figures['par']}")
        fields = found.fields(score if found.is_best else None)
        return self.types.proof(self.name, seed, start.rule, layout, solution=found.solution, **fields)

    def prove_layout(self, layout: L, rule: StockRule | None, seed: int | None = None) -> AnyProof[L]:
        start = self.start(layout, rule)
        return self.confirmed(layout, seed, start, self.search(start))

    def verdict(self, layout: L, rule: StockRule | None) -> Verdict:
        """Without the cost of the figures."""
        found = self.quick_search(start := self.start(layout, rule))
        self._confirm(start, found.solution)
        return found.verdict()

    # Dealing

    def shortlist(self, candidates: Candidates, difficulty: str | None) -> Iterable[int]:
        """The indexes of the candidates worth proving. It may leave out only those that would not be dealt."""
        return range(self.candidate_count)

    def choose(
        self, candidates: Candidates, rule: StockRule | None, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, AnyProof[L]]:
        for index in self.shortlist(candidates, difficulty):
            proof = self.prove(candidates(index), "when-stuck")
            if proof.verdict == "unknown" or (difficulty and proof.verdict == "clearable" and proof.chance is None):
                raise BadInput(f"seed {proof.seed} may be the one to deal, but it is past the budget: raise effort")
            if proof.verdict == "clearable" and difficulty in (None, proof.difficulty):
                if not redeals:
                    return {index: proof if rule == "when-stuck" else self.prove(candidates(index), rule)}
                redeals -= 1
        raise BadInput(f"too few of the {self.candidate_count:,} candidates are {difficulty or 'clearable'}")

    def deal(self, proofs: Sequence[AnyProof[L]], which: int | date) -> Deal:
        (proof,) = proofs
        if proof.verdict != "clearable" or proof.solution is None or proof.chance == 0:
            raise FailedReplay(f"seed {proof.seed} is not proved clearable under both stock rules, so it is not dealt")
        names = self.types.deal.__struct_fields__[len(Deal.__struct_fields__) :]
        fields = {name: getattr(proof, name) for name in names}
        return self.types.deal(game=self.name, **number_or_date(which), **fields)

    # Playing

    def _after(self, layout: L, rule: StockRule, moves: Sequence[Move]) -> Position:
        position = self.start(layout, rule)
        position.play(self.parse_moves(moves, position))
        return position

    def replay(self, question: AnyQuestion) -> Outcome:
        end = self._after(self.layout_of(question), question.stock_rule, question.moves)
        score, cleared, finished = self.score(end), end.is_cleared(), end.is_finished()
        return self.types.outcome(self.name, end.rule, score=score, cleared=cleared, finished=finished)

    def advise(self, question: AnyQuestion) -> Advice:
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
        return self.types.advice(self.name, here.rule, *figures)

    def steps(self, proof: AnyProof[L]) -> Iterator[Step]:
        position = self.start(proof.layout, proof.stock_rule)
        for move in proof.solution or ():
            if move == position.geometry.turn:
                words = f"{position.stock[0]} from the stock"
            else:
                kind = "column" if isinstance(move, str) else "place"
                words = f"{position.table[position.free[move]]} from {kind} {move}"
            position.play([move])
            yield Step(words, self.score(position))

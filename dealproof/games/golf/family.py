"""What Neighbour Pile and the Golf games share: all but their scores and their practice numbering."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain
from typing import Any, Literal, TypeVar, cast

from msgspec.structs import asdict

from dealproof.cards import Card
from dealproof.errors import FailedReplay
from dealproof.games.engine import Deal, Engine, Kind, Rule, Step, number_or_date
from dealproof.games.golf import proving, rules
from dealproof.games.golf.pysol import pysol_layout
from dealproof.games.golf.rules import TURN, Fits, GivenGolfLayout, GolfLayout, Position
from dealproof.games.golf.shapes import GolfAdvice, GolfOutcome, GolfPosition, GolfProof, NeighbourPileProof
from dealproof.numbering import Candidates, shuffle

P = TypeVar("P", GolfProof, NeighbourPileProof)


class GolfFamily(Engine[GolfLayout, P, GolfPosition]):
    fits: Fits
    difficulties = tuple(proving.BANDS)
    kinds: tuple[Kind, ...] = ("seeds", "practice", "pysol")
    row_bytes = 70

    @abstractmethod
    def score(self, position: Position) -> int: ...

    @abstractmethod
    def best_solution(self, position: Position) -> str | None:
        """The solver's best-scoring way to clear from here. It has not been replayed yet."""

    def rule_in_words(self) -> str:
        return str(self.fits)

    def warm(self) -> None:
        from dealproof.games.golf.solver import warm

        warm()

    def shortlist(self, candidates: Candidates, difficulty: str | None) -> Iterable[int]:
        return proving.shortlist(candidates, self.candidate_count, self.fits, difficulty)

    def choose(
        self, candidates: Candidates, rule: Rule, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, P]:
        for index in self.shortlist(candidates, difficulty):
            proof = self.prove(candidates(index), "when-stuck")
            if proof.verdict == "clearable" and difficulty in (None, proof.difficulty):
                if not redeals:
                    return {index: proof if rule == "when-stuck" else self.prove(candidates(index), rule)}
                redeals -= 1
        raise FailedReplay(f"too few of the {self.candidate_count} candidates are {difficulty or 'clearable'}")

    def solve(self, position: GolfPosition) -> GolfAdvice:
        layout, moves, rule = self.layout_of(position), rules.parse_moves(position.moves), position.stock_rule
        solution, undo, safe = proving.advise(layout, moves, rule, self.fits, self.best_solution)
        return cast(type[GolfAdvice], self.shapes.advice)(
            self.name, rule, proving.verdict(solution), solution, undo, safe
        )

    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> GolfLayout:
        return pysol_layout(item) if kind == "pysol" else rules.lay_out(shuffle(item))

    def parse_layout(self, given: GivenGolfLayout) -> GolfLayout:
        return rules.parse_layout(given)

    def replay(self, position: GolfPosition) -> GolfOutcome:
        end = rules.replay(self.layout_of(position), rules.parse_moves(position.moves), position.stock_rule, self.fits)
        outcome = cast(type[GolfOutcome], self.shapes.outcome)
        return outcome(self.name, end.rule, self.score(end), end.is_cleared(), end.is_finished())

    def steps(self, proof: P) -> Iterator[Step]:
        position = Position(proof.layout, proof.stock_rule, self.fits)
        for move in proof.solution or "":
            position.play(move)
            source = "the stock" if move == TURN else f"column {move}"
            yield Step(f"{position.pile} from {source}", self.score(position))

    def to_cards(self, layout: GolfLayout) -> list[Card]:
        return [*chain(*zip(*layout.columns, strict=True)), layout.pile, *layout.stock]

    def from_cards(self, cards: list[Card]) -> GolfLayout:
        return rules.lay_out(cards)

    def deal(self, proofs: Sequence[P], which: int | date) -> Deal:
        (proof,) = proofs
        fields: dict[str, Any] = asdict(proof)
        if fields.pop("verdict") != "clearable" or not fields.pop("solution") or not proof.difficulty:
            raise FailedReplay(f"seed {proof.seed} is not proved clearable under both stock rules, so it is not dealt")
        return self.shapes.deal(**fields, **number_or_date(which))

    def solution_text(self, solution: str) -> str:
        return solution


def pack_solution(solution: str | None) -> bytes:
    """A stored format: a big-endian number in octal, with a leading 1 and then a digit a move, 0 for the stock."""
    number = 0 if solution is None else int("1" + solution.replace(TURN, "0"), 8)
    return number.to_bytes((number.bit_length() + 7) // 8)


def unpack_solution(packed: bytes) -> str | None:
    number = int.from_bytes(packed)
    return f"{number:o}"[1:].replace("0", TURN) if number else None

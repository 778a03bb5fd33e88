"""Neighbour Pile behind the game interface."""

from collections.abc import Iterator, Sequence
from typing import Literal, cast

from msgspec.structs import asdict

from service.games.board_json import find_layout, is_json, parse_json
from service.games.cards import Card
from service.games.errors import FailedReplay
from service.games.game import Game, Kind, Occasion, Rule, Shapes, Step, Verdict, either
from service.games.neighbour_pile import proving, record, rules
from service.games.neighbour_pile.board import read_board_text, write_board_text
from service.games.neighbour_pile.pysol import pysol_layout
from service.games.neighbour_pile.rules import NeighbourPileLayout, StockRule
from service.games.neighbour_pile.shapes import (
    NeighbourPileAdvice,
    NeighbourPileDeal,
    NeighbourPileOutcome,
    NeighbourPileProof,
    NeighbourPileQuestion,
    NeighbourPileRow,
    NeighbourPileSummary,
)
from service.games.numbering import CANDIDATES, Candidates
from service.games.shuffle import shuffle


class NeighbourPile(Game[NeighbourPileLayout, NeighbourPileProof, NeighbourPileQuestion]):
    name = "neighbour-pile"
    title = "Neighbour Pile"
    shapes = Shapes(
        NeighbourPileDeal,
        NeighbourPileProof,
        NeighbourPileSummary,
        NeighbourPileRow,
        NeighbourPileQuestion,
        NeighbourPileAdvice,
        NeighbourPileOutcome,
    )
    rules = ("when-stuck", "any-time")
    difficulties = tuple(proving.BANDS)
    kinds = ("seeds", "practice", "pysol")
    row_bytes = 70

    def warm(self) -> None:
        from service.games.neighbour_pile.solver import warm

        warm()

    def prove_layout(self, layout: NeighbourPileLayout, rule: Rule, seed: int | None = None) -> NeighbourPileProof:
        return proving.prove(layout, cast(StockRule, rule), seed)

    def check(self, layout: NeighbourPileLayout, rule: Rule, seed: int | None) -> NeighbourPileProof:
        prove = proving.prove_verdict if rule == "any-time" else proving.prove
        return prove(layout, cast(StockRule, rule), seed)

    def choose(self, candidates: Candidates, rule: Rule) -> dict[int, NeighbourPileProof]:
        for index in range(CANDIDATES):
            proof = self.prove(candidates(index), "when-stuck")
            if proof.verdict == "clearable":
                return {index: proof if rule == "when-stuck" else self.prove(candidates(index), rule)}
        raise FailedReplay(f"the solver cleared none of {CANDIDATES} candidates")

    def solve(self, question: NeighbourPileQuestion) -> NeighbourPileAdvice:
        return proving.advise(self._layout(question), rules.parse_moves(question.moves), question.stock_rule)

    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> NeighbourPileLayout:
        return pysol_layout(item) if kind == "pysol" else rules.lay_out(shuffle(item))

    def _layout(self, question: NeighbourPileQuestion) -> NeighbourPileLayout:
        cards = either(question.seed, question.layout)
        return self.lay_out("seeds", cards) if isinstance(cards, int) else rules.parse_layout(cards)

    def replay(self, question: NeighbourPileQuestion) -> NeighbourPileOutcome:
        end = rules.replay(self._layout(question), rules.parse_moves(question.moves), question.stock_rule)
        return NeighbourPileOutcome("neighbour-pile", end.rule, end.score, end.is_cleared(), end.is_finished())

    def pack(self, proof: NeighbourPileProof) -> bytes:
        assert proof.ceiling is not None and proof.chance is not None
        return record.pack(record.Record(proof.par, proof.ceiling, proof.chance, proof.solution))

    def unpack(self, seed: int, rule: Rule, packed: bytes) -> NeighbourPileProof:
        layout = self.lay_out("seeds", seed)
        return proving.confirmed_proof(layout, cast(StockRule, rule), seed, record.unpack(packed))

    def summarise(self, seed: int, packed: bytes) -> NeighbourPileSummary:
        par, ceiling, chance, _ = record.unpack(packed)
        verdict: Verdict = "unclearable" if par is None else "clearable"
        band = proving.difficulty(chance)
        return NeighbourPileSummary(seed, "when-stuck", verdict, par, ceiling, chance, band)

    def deal(self, proofs: Sequence[NeighbourPileProof], occasion: Occasion) -> NeighbourPileDeal:
        (proof,) = proofs
        fields = asdict(proof)
        if fields.pop("verdict") != "clearable" or not fields.pop("solution"):
            raise FailedReplay(f"seed {proof.seed} is not proved clearable, so it is not dealt")
        return NeighbourPileDeal(**fields, **occasion._asdict())

    def row(self, proof: NeighbourPileProof, kind: Kind, item: int) -> NeighbourPileRow:
        fields = asdict(proof)
        del fields["layout"]
        return NeighbourPileRow(**fields, kind=kind, item=item)

    def solution_text(self, solution: str) -> str:
        return solution

    def steps(self, proof: NeighbourPileProof) -> Iterator[Step]:
        position = rules.Position(proof.layout, proof.stock_rule)
        for move in proof.solution or "":
            position.play(move)
            source = "the stock" if move == rules.TURN else f"column {move}"
            yield Step(f"{position.pile} from {source}", position.score)

    def picture(self, layout: NeighbourPileLayout) -> list[tuple[str, Sequence[Card]]]:
        columns = [(f"column {number}", column) for number, column in enumerate(layout.columns, 1)]
        return [*columns, ("pile", [layout.pile]), ("stock", layout.stock)]

    def parts(self, deal: NeighbourPileDeal) -> list[NeighbourPileDeal]:
        return [deal]

    def read_board(self, text: str) -> NeighbourPileLayout:
        if is_json(text):
            return rules.parse_layout(find_layout(parse_json(text), self.name, NeighbourPileLayout))
        return read_board_text(text)

    def write_board(self, layout: NeighbourPileLayout) -> str:
        return write_board_text(layout)


GAME = NeighbourPile()

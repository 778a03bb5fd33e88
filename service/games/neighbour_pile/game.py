"""Neighbour Pile behind the game interface."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Literal, cast

import msgspec
from msgspec.structs import asdict

from service.games.cards import Card
from service.games.errors import FailedReplay
from service.games.game import Game, Kind, Occasion, Rule, Shapes, either
from service.games.neighbour_pile import board, proving, record, rules
from service.games.neighbour_pile.pysol import pysol_layout
from service.games.neighbour_pile.rules import NeighbourPileLayout, StockRule
from service.games.neighbour_pile.shapes import (
    ExactVerdict,
    NeighbourPileAdvice,
    NeighbourPileDeal,
    NeighbourPileLayoutQuestion,
    NeighbourPileOutcome,
    NeighbourPileProof,
    NeighbourPileQuestion,
    NeighbourPileRow,
    NeighbourPileSummary,
)
from service.games.neighbour_pile.text_forms import NeighbourPileTextForms
from service.games.numbering import CANDIDATES, Candidates
from service.games.pysol_numbers import pysol_json
from service.games.shuffle import shuffle


class NeighbourPile(Game[NeighbourPileLayout, NeighbourPileProof, NeighbourPileQuestion], NeighbourPileTextForms):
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
    layout_question = NeighbourPileLayoutQuestion
    row_bytes = 70

    def warm(self) -> None:
        from service.games.neighbour_pile.solver import warm

        warm()

    def prove_layout(self, layout: NeighbourPileLayout, rule: Rule, seed: int | None = None) -> NeighbourPileProof:
        return proving.prove(layout, cast(StockRule, rule), seed)

    def check(self, layout: NeighbourPileLayout, rule: Rule, seed: int | None) -> NeighbourPileProof:
        prove = proving.prove_verdict if rule == "any-time" else proving.prove
        return prove(layout, cast(StockRule, rule), seed)

    def choose(
        self, candidates: Candidates, rule: Rule, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, NeighbourPileProof]:
        for index in range(CANDIDATES):
            proof = self.prove(candidates(index), "when-stuck")
            if proof.verdict == "clearable" and difficulty in (None, proof.difficulty):
                if not redeals:
                    return {index: proof if rule == "when-stuck" else self.prove(candidates(index), rule)}
                redeals -= 1
        raise FailedReplay(f"too few of the {CANDIDATES} candidates are {difficulty or 'clearable'}")

    def prove_question(self, question: NeighbourPileLayoutQuestion) -> NeighbourPileProof:
        return self.prove_layout(rules.parse_layout(question.layout), question.stock_rule)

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

    def read_layout(self, document: object) -> NeighbourPileLayout:
        return board.read_json(document)

    def to_cards(self, layout: NeighbourPileLayout) -> list[Card]:
        return [*chain(*zip(*layout.columns, strict=True)), layout.pile, *layout.stock]

    def from_cards(self, cards: list[Card]) -> NeighbourPileLayout:
        return rules.lay_out(cards)

    def pack(self, proof: NeighbourPileProof) -> bytes:
        assert proof.ceiling is not None and proof.chance is not None
        return record.pack(record.Record(proof.par, proof.ceiling, proof.chance, proof.solution))

    def unpack(self, seed: int, rule: Rule, packed: bytes) -> NeighbourPileProof:
        layout = self.lay_out("seeds", seed)
        return proving.confirmed_proof(layout, cast(StockRule, rule), seed, record.unpack(packed))

    def summarise(self, seed: int, packed: bytes) -> NeighbourPileSummary:
        par, ceiling, chance, _ = record.unpack(packed)
        verdict: ExactVerdict = "unclearable" if par is None else "clearable"
        band = proving.difficulty(chance)
        return NeighbourPileSummary(seed, "when-stuck", verdict, par, ceiling, chance, band)

    def deal(self, proofs: Sequence[NeighbourPileProof], occasion: Occasion) -> NeighbourPileDeal:
        (proof,) = proofs
        fields = asdict(proof)
        if fields.pop("verdict") != "clearable" or not fields.pop("solution"):
            raise FailedReplay(f"seed {proof.seed} is not proved clearable, so it is not dealt")
        return NeighbourPileDeal(**fields, **occasion._asdict())

    def row(self, proof: NeighbourPileProof, kind: Kind, item: int) -> NeighbourPileRow:
        figures = proof.par, proof.ceiling, proof.chance, proof.difficulty
        shown = pysol_json(item) if kind == "pysol" else item
        return NeighbourPileRow(
            proof.game, kind, shown, proof.seed, proof.stock_rule, proof.verdict, proof.solution, *figures
        )

    def solution_text(self, solution: str) -> str:
        return solution

    def examples(self) -> dict[str, object]:
        return msgspec.json.decode(Path(__file__).with_name("examples.json").read_bytes(), type=dict[str, object])


GAME = NeighbourPile()

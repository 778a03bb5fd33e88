"""Accordion on a terminal and in board files."""

from collections.abc import Iterable, Iterator, Sequence

from service.games.accordion import board
from service.games.accordion.rules import AccordionLayout
from service.games.accordion.shapes import AccordionDeal, AccordionProof, AccordionRound
from service.games.board_text import Line
from service.games.cards import Card
from service.games.game import Step
from service.games.text_forms import TextForms

_ROW = 13
"""Cards in a row of the picture, so that it fits a terminal."""


class AccordionTextForms(TextForms[AccordionLayout, AccordionProof, AccordionRound]):
    score_name = "piles"

    def steps(self, proof: AccordionProof) -> Iterator[Step]:
        for made, move in enumerate(proof.solution, 1):
            yield Step(f"{move.card} onto {move.onto}", len(proof.layout.line) - made)

    def picture(self, layout: AccordionLayout) -> list[tuple[str, Sequence[Card]]]:
        starts = range(0, len(layout.line), _ROW)
        return [(f"piles {start + 1}-{start + _ROW}", layout.line[start : start + _ROW]) for start in starts]

    def parts(self, deal: AccordionRound) -> list[AccordionDeal]:
        return deal.deals

    def read_board(self, text: str) -> AccordionLayout:
        return board.read_board(text)

    def read_boards(self, lines: Iterable[Line]) -> Iterator[AccordionLayout]:
        return board.read_boards(lines)

    def write_board(self, layout: AccordionLayout) -> str:
        return board.write_board(layout)

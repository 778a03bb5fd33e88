"""Neighbour Pile on a terminal and in board files."""

from collections.abc import Iterable, Iterator, Sequence

from service.games.board_json import is_json, parse_json
from service.games.board_text import Line
from service.games.cards import Card
from service.games.game import Step
from service.games.neighbour_pile import rules
from service.games.neighbour_pile.board import read_board_text, read_boards, read_json, write_board_text
from service.games.neighbour_pile.rules import NeighbourPileLayout
from service.games.neighbour_pile.shapes import NeighbourPileDeal, NeighbourPileProof
from service.games.text_forms import TextForms


class NeighbourPileTextForms(TextForms[NeighbourPileLayout, NeighbourPileProof, NeighbourPileDeal]):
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
        return read_json(parse_json(text)) if is_json(text) else read_board_text(text)

    def read_boards(self, lines: Iterable[Line]) -> Iterator[NeighbourPileLayout]:
        return read_boards(lines)

    def write_board(self, layout: NeighbourPileLayout) -> str:
        return write_board_text(layout)

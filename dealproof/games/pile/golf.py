"""The Golf games: seven columns of five, with any rule for what fits."""

from collections.abc import Iterable
from typing import Literal

from dealproof.cards import RANK
from dealproof.errors import MalformedMove, quoted
from dealproof.games import solvers
from dealproof.games.answers import Types
from dealproof.games.fields import StockRule
from dealproof.games.pile import columns, types
from dealproof.games.pile.columns import COLUMNS, GEOMETRY, MOVES, TURN, GolfLayout
from dealproof.games.pile.family import PileGame, fits_bytes, rank_bytes
from dealproof.games.pile.finding import BANDS, Finding
from dealproof.games.pile.pysol import pysol_deck
from dealproof.games.pile.rules import Fits, Position
from dealproof.numbering import Candidates, shuffle


class Golf(PileGame[GolfLayout]):
    types = Types(
        types.GolfDeal, types.GolfProof, types.GolfRow, types.GolfQuestion, types.GolfAdvice, types.GolfOutcome
    )
    parse_layout = staticmethod(columns.parse_layout)

    def __init__(self, name: str, title: str, fits: Fits) -> None:
        self.name, self.title, self.fits = name, title, fits

    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> GolfLayout:
        return columns.lay_out(pysol_deck(item) if kind == "pysol" else shuffle(item))

    def start(self, layout: GolfLayout, rule: StockRule | None) -> Position:
        rule = rule or self.stock_rules[0]
        return Position(GEOMETRY, self.fits, rule, columns.by_place(layout), layout.pile, layout.stock)

    def parse_moves(self, moves: str, position: Position) -> str:
        moves = moves.replace("s", TURN)
        for index, move in enumerate(moves):
            if move not in MOVES:
                raise MalformedMove(index, f"{quoted(move)} is neither a column, 1 to 7, nor S for the stock")
        return moves

    def written(self, moves: Iterable[str]) -> str:
        return "".join(moves)

    def board(self, position: Position, run: int = 0) -> "solvers.golf.Board":
        standing, feet = columns.columns_of(rank_bytes(position.table)), position.free
        if position.moves:
            standing = [
                ranks[: feet.get(move, -1) // COLUMNS + 1] for move, ranks in zip(MOVES, standing, strict=False)
            ]
        return solvers.golf.Board(standing, RANK[position.pile], rank_bytes(position.stock), run, fits_bytes(self.fits))

    def search(self, position: Position) -> Finding:
        solution, chance = solvers.golf.fewest_turns(self.board(position), position.rule == "any-time")
        return Finding(solution, {"chance": chance})

    def quick_search(self, position: Position, searches: int = 1) -> Finding:
        return Finding(solvers.golf.find_solution(self.board(position), position.rule == "any-time"))

    def chance(self, layout: GolfLayout) -> tuple[float | None, int]:
        return solvers.golf.fewest_turns(self.board(self.start(layout, "when-stuck")), any_time=False)[1], 0

    def shortlist(self, candidates: Candidates, difficulty: str | None) -> Iterable[int]:
        least = next((edge for name, edge in BANDS.items() if name == difficulty), 0)
        below = min((edge for edge in BANDS.values() if difficulty and edge > least), default=2)
        return solvers.golf.screen(map(candidates, range(self.candidate_count)), fits_bytes(self.fits), least, below)

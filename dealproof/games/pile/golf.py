"""The Golf games: seven columns of five, with any rule for what fits."""

import struct
from collections.abc import Iterable
from typing import Any, Literal

from dealproof.cards import RANK, pack_cards, unpack_cards
from dealproof.errors import FailedReplay, MalformedMove, quoted
from dealproof.games import solvers
from dealproof.games.patience import types_named
from dealproof.games.pile import columns, types
from dealproof.games.pile.columns import COLUMNS, GEOMETRY, MOVES, STOCK, TURN, GolfLayout
from dealproof.games.pile.family import BANDS, Finding, PileGame, fits_bytes, rank_bytes
from dealproof.games.pile.pysol import pysol_deck
from dealproof.games.pile.rules import Fits, Position
from dealproof.numbering import Candidates, shuffle

# A record is `chance` as a big-endian double, and then the solution, whose turns give par.
_CHANCE = struct.Struct(">d")


class Golf(PileGame):
    types = types_named(types, "Golf")
    parse_layout = staticmethod(columns.parse_layout)

    def __init__(self, name: str, title: str, fits: Fits) -> None:
        self.name, self.title, self.fits = name, title, fits

    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> GolfLayout:
        return columns.lay_out(pysol_deck(item) if kind == "pysol" else shuffle(item))

    def start(self, layout: GolfLayout, rule: Any) -> Position:
        return Position(GEOMETRY, self.fits, rule, columns.by_place(layout), layout.pile, layout.stock)

    def parse_moves(self, moves: str, position: Position) -> str:
        moves = moves.replace("s", TURN)
        for index, move in enumerate(moves):
            if move not in MOVES:
                raise MalformedMove(index, f"{quoted(move)} is neither a column, 1 to 7, nor S for the stock")
        return moves

    def written(self, moves: Iterable[str]) -> str:
        return "".join(moves)

    # Searching

    def board(self, position: Position, run: int = 0) -> "solvers.golf.Board":
        ranks, feet = rank_bytes(position.table), position.free
        standing = [ranks[column : feet.get(MOVES[column], -1) + 1 : COLUMNS] for column in range(COLUMNS)]
        return solvers.golf.Board(standing, RANK[position.pile], rank_bytes(position.stock), run, fits_bytes(self.fits))

    def search(self, position: Position) -> Finding:
        solution, chance = solvers.golf.fewest_turns(self.board(position), position.rule == "any-time")
        return Finding(solution, None if solution is None else solution.count(TURN) - len(position.stock), chance)

    def quick_search(self, position: Position, searches: int = 1) -> Finding:
        return Finding(solvers.golf.find_solution(self.board(position), position.rule == "any-time"))

    def chance(self, seed: int) -> tuple[float | None, int]:
        start = self.start(self.lay_out("seeds", seed), "when-stuck")
        return solvers.golf.fewest_turns(self.board(start), any_time=False)[1], 0

    def shortlist(self, candidates: Candidates, difficulty: str | None) -> Iterable[int]:
        least = next((edge for name, edge in BANDS.items() if name == difficulty), 0)
        below = min((edge for edge in BANDS.values() if difficulty and edge > least), default=2)
        return solvers.golf.screen(map(candidates, range(self.candidate_count)), fits_bytes(self.fits), least, below)

    # Storing

    def pack_layout(self, layout: GolfLayout) -> bytes:
        return pack_cards([*columns.by_place(layout), layout.pile, *layout.stock])

    def unpack_layout(self, packed: bytes) -> GolfLayout:
        return columns.lay_out(unpack_cards(packed))

    def pack(self, proof: Any) -> bytes:
        return _CHANCE.pack(proof.chance) + pack_solution(proof.solution)

    def read_record(self, packed: bytes) -> Finding:
        solution, chance = split_record(_CHANCE, packed)
        return Finding(solution, None if solution is None else solution.count(TURN) - STOCK, chance)


def pack_solution(solution: str | None) -> bytes:
    """A stored format: a big-endian number in octal, with a leading 1 and then a digit a move, 0 for the stock."""
    number = 0 if solution is None else int("1" + solution.replace(TURN, "0"), 8)
    return number.to_bytes((number.bit_length() + 7) // 8)


def split_record(figures: struct.Struct, packed: bytes) -> tuple[Any, ...]:
    """The solution, which is stored last, and then each figure."""
    if len(packed) < figures.size:
        raise FailedReplay("the record is cut short")
    number = int.from_bytes(packed[figures.size :])
    return f"{number:o}"[1:].replace("0", TURN) if number else None, *figures.unpack_from(packed)

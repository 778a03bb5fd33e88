"""A plain search of every game of a table, with nothing pruned. It uses no code of the product."""

from functools import cache
from typing import NamedTuple

RANKS = "A23456789TJQK"
TURN = -1
GOLF_COVERS = [[place + 7] if place < 28 else [] for place in range(35)]


class Truth(NamedTuple):
    score: int
    """Golf's best score: the fewest cards left, or minus the most stock left by a game that clears."""
    chance: float
    points: int | None
    """Neighbour Pile's most points from here for a game that clears."""
    ceiling: int
    safe: list[int]


def golf_table(layout):
    """A Golf layout, written as a table."""
    table = [column[height] for height in range(5) for column in layout.columns]
    return {"table": table, "covered_by": GOLF_COVERS, "pile": layout.pile, "stock": layout.stock}


def search(layout, rule, moves=(), on_ace="2K", on_king="QA", counts_runs=False):
    """The truth after these moves, which are places and -1."""
    table, covered_by, stock = layout["table"], layout["covered_by"], layout["stock"]
    takes = dict(zip(RANKS, [on_ace, *(RANKS[at - 1] + RANKS[at + 1] for at in range(1, 12)), on_king], strict=True))

    def after(move, left, top, turns, run):
        if move == TURN:
            return left, stock[turns][0], turns + 1, 0
        return left - {move}, table[move][0], turns, min(run + 1, 8) if counts_runs else 0

    @cache
    def visit(left, top, turns, run):
        if not left:
            return Truth(turns - len(stock), 1.0, 0, 0, [])
        plays = [
            place for place in sorted(left) if table[place][0] in takes[top] and left.isdisjoint(covered_by[place])
        ]
        legal = plays + [TURN] * (turns < len(stock) and (rule == "any-time" or not plays))
        if not legal:
            return Truth(len(left), 0.0, None, 0, [])
        then = {move: visit(*after(move, left, top, turns, run)) for move in legal}
        gain = {move: 10 * min(run + 1, 8) + 50 * (move < 7) for move in plays} | {TURN: 0}
        safe = [move for move in legal if then[move].score <= 0]
        return Truth(
            min(truth.score for truth in then.values()),
            sum(then[move].chance for move in plays or legal) / len(plays or legal),
            max((gain[move] + then[move].points for move in safe), default=None),
            max(gain[move] + then[move].ceiling for move in legal),
            safe,
        )

    position = frozenset(range(len(table))), layout["pile"][0], 0, 0
    for move in moves:
        position = after(move, *position)
    return visit(*position)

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


def random_layout(random, most=11):
    """Few ranks make long runs and twins. The places come in any order."""
    places = list(range(random.randint(1, most)))
    random.shuffle(places)
    density = random.choice([0, 0.1, 0.3, 0.6])
    covers = {place: [above for above in places[:at] if random.random() < density] for at, place in enumerate(places)}
    ranks = random.choice(["A23", "QKA2", "JQKA234", RANKS])
    pile, *cards = (random.choice(ranks) + "C" for _ in range(len(places) + 1 + random.randint(0, 8)))
    table, stock, covered_by = cards[: len(places)], cards[len(places) :], [covers[at] for at in sorted(places)]
    return {"table": table, "covered_by": covered_by, "pile": pile, "stock": stock, "wrap": random.random() < 0.7}


def search(layout, rule, moves=(), on_ace="2K", on_king="QA", counts_runs=False):
    """The truth after these moves, which are places and -1."""
    table, covered_by, stock = layout["table"], layout["covered_by"], layout["stock"]
    takes = dict(zip(RANKS, [on_ace, *(RANKS[at - 1] + RANKS[at + 1] for at in range(1, 12)), on_king], strict=True))

    fitting = {top: [place for place, card in enumerate(table) if card[0] in takes[top]] for top in RANKS}
    # A set of places has a bit for each. A place is free if it is the only one left of itself and its covers.
    with_covers = [sum(1 << at for at in {place, *above}) for place, above in enumerate(covered_by)]

    def after(move, left, top, turns, run):
        if move == TURN:
            return left, stock[turns][0], turns + 1, 0
        return left ^ 1 << move, table[move][0], turns, min(run + 1, 8) if counts_runs else 0

    @cache
    def visit(left, top, turns, run):
        if not left:
            return turns - len(stock), 1.0, 0, 0, []
        plays = [place for place in fitting[top] if left & with_covers[place] == 1 << place]
        legal = plays + [TURN] * (turns < len(stock) and (rule == "any-time" or not plays))
        score, chance, points, ceiling, safe = left.bit_count(), 0.0, None, 0, []
        for move in legal:
            its_score, its_chance, its_points, its_ceiling, _ = visit(*after(move, left, top, turns, run))
            gain = 0 if move == TURN else 10 * min(run + 1, 8) + 50 * (move < 7)
            score, ceiling = min(score, its_score), max(ceiling, gain + its_ceiling)
            if move != TURN or not plays:
                chance += its_chance / len(plays or legal)
            if its_score <= 0:
                points = max(points or 0, gain + its_points)
                safe.append(move)
        return score, chance, points, ceiling, safe

    position = 2 ** len(table) - 1, layout["pile"][0], 0, 0
    for move in moves:
        position = after(move, *position)
    return Truth(*visit(*position))

"""How often a simulated player clears each band at the first try: `python -m benchmarks.blind_player [DEALS]`.

The player sees the columns but not the stock. It plays the longest run that it can see, choosing at random among
equals, and turns the stock when no card fits. It never takes a move back.
"""

import random
import sys
from collections.abc import Iterator

from service.games.cards import Card
from service.games.catalogue import GAMES
from service.games.neighbour_pile.rules import TURN, NeighbourPileLayout, Position, are_neighbours
from service.games.numbering import practice_candidates

GAME = GAMES["neighbour-pile"]


def runs(columns: list[list[Card]], pile: Card) -> Iterator[str]:
    """Every way to play on until no foot fits."""
    fitting = [at for at, column in enumerate(columns) if column and are_neighbours(column[-1], pile)]
    for at in fitting:
        rest = [*columns[:at], columns[at][:-1], *columns[at + 1 :]]
        yield from (f"{at + 1}{more}" for more in runs(rest, columns[at][-1]))
    if not fitting:
        yield ""


def clears(layout: NeighbourPileLayout, chance: random.Random) -> bool:
    position = Position(layout, "when-stuck")
    while not position.is_finished():
        position.play(max(runs(position.columns, position.pile), key=lambda run: (len(run), chance.random())) or TURN)
    return position.is_cleared()


def main(deals: int = 1000) -> None:
    print("| band | cleared at the first try |\n|---|---|")
    for band in GAME.difficulties:
        chosen = (GAME.choose(practice_candidates(number), "when-stuck", band) for number in range(1, deals + 1))
        cleared = sum(clears(proof.layout, random.Random(proof.seed)) for each in chosen for proof in each.values())
        print(f"| `{band}` | {cleared / deals:.0%} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

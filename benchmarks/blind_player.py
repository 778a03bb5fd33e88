"""How hard each game is: `python -m benchmarks.blind_player [DEALS [SEEDS]]`.

It prints how often a simulated player clears each band at the first try, and the share of seeds that can be cleared.

The player sees only the cards that are face up. It plays the longest run that it can see, choosing at random among
equals, and turns the stock when no card fits. It never takes a move back.
"""

import random
import sys
from collections.abc import Iterator

import dealproof
from dealproof.cards import Card
from dealproof.games.catalogue import GAMES
from dealproof.games.patience import Patience
from dealproof.games.pile.rules import Move, Position, cards_that_fit
from dealproof.machine import cores

FAMILY = [game for game in GAMES.values() if game.difficulties]


def runs(position: Position) -> Iterator[list[Move]]:
    """Every way to play on until no card fits. A covered TriPeaks card is face down, so no run counts on one."""
    geometry, table, fitting = position.geometry, position.table, cards_that_fit(position.fits)
    seen = position.left if isinstance(geometry.turn, str) else set(position.free.values())

    def after(left: set[int], pile: Card) -> Iterator[list[Move]]:
        plays = [at for at in seen & left if table[at] in fitting[pile] and left.isdisjoint(geometry.covered_by[at])]
        for at in sorted(plays, key=geometry.moves.__getitem__):
            yield from ([geometry.moves[at], *more] for more in after(left - {at}, table[at]))
        if not plays:
            yield []

    return after(position.left, position.pile)


def clears(position: Position, chance: random.Random) -> bool:
    while not position.is_finished():
        position.play(max(runs(position), key=lambda run: (len(run), chance.random())) or [position.geometry.turn])
    return position.is_cleared()


def _success(game: Patience, band: str, deals: int) -> str:
    dealt = (
        dealproof.game(game.name).practice(n, difficulty=band, stock_rule="when-stuck") for n in range(1, deals + 1)
    )
    cleared = sum(clears(game.start(deal.layout, "when-stuck"), random.Random(deal.seed)) for deal in dealt)
    return f"{cleared / deals:.0%}"


def _share(game: Patience, rule: str, seeds: int) -> str:
    rows = dealproof.game(game.name).verify(range(seeds), stock_rule=rule, jobs=cores())
    return f"{sum(row['verdict'] == 'clearable' for row in rows) / seeds:.1%}"


def main(deals: int = 2000, seeds: int = 100_000) -> None:
    print("| |", " | ".join(game.title for game in FAMILY), "|\n|---|" + "---|" * len(FAMILY))
    for band in FAMILY[0].difficulties:
        print(f"| `{band}` |", " | ".join(_success(game, band, deals) for game in FAMILY), "|", flush=True)
    for rule in "any-time", "when-stuck":
        print(f"| clearable `{rule}` |", " | ".join(_share(game, rule, seeds) for game in FAMILY), "|", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

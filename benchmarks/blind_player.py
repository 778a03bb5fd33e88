"""How hard each game is: `python -m benchmarks.blind_player [DEALS [SEEDS]]`.

It prints how often a simulated player clears each band at the first try, and the share of seeds that can be cleared.

The player sees the columns but not the stock. It plays the longest run that it can see, choosing at random among
equals, and turns the stock when no card fits. It never takes a move back.
"""

import random
import sys
from collections.abc import Iterator

import dealproof
from dealproof.cards import Card
from dealproof.games.catalogue import GAMES
from dealproof.games.patience import Patience
from dealproof.games.table.columns import TURN, GolfLayout
from dealproof.games.table.rules import Fits, Position, cards_that_fit
from service.processes import cores

FAMILY = [game for game in GAMES.values() if game.difficulties]


def runs(columns: list[list[Card]], pile: Card, fits: Fits) -> Iterator[str]:
    """Every way to play on until no foot fits."""
    fitting = [at for at, column in enumerate(columns) if column and column[-1] in cards_that_fit(fits)[pile]]
    for at in fitting:
        rest = [*columns[:at], columns[at][:-1], *columns[at + 1 :]]
        yield from (f"{at + 1}{more}" for more in runs(rest, columns[at][-1], fits))
    if not fitting:
        yield ""


def clears(layout: GolfLayout, fits: Fits, chance: random.Random) -> bool:
    position = Position(layout, "when-stuck", fits)
    while not position.is_finished():
        position.play(
            max(runs(position.columns, position.pile, fits), key=lambda run: (len(run), chance.random())) or TURN
        )
    return position.is_cleared()


def _success(game: Patience, band: str, deals: int) -> str:
    dealt = (
        dealproof.game(game.name).practice(n, difficulty=band, stock_rule="when-stuck") for n in range(1, deals + 1)
    )
    return f"{sum(clears(deal.layout, game.fits, random.Random(deal.seed)) for deal in dealt) / deals:.0%}"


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

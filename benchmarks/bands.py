"""What the bands mean, as docs/choosing-deals.md shows it: `python -m benchmarks.bands [DEALS [SEEDS]]`.

It prints the simulated player's mean win rate on each band's first practice deals, and the share of seeds that can be
cleared.
"""

import sys
from statistics import fmean

import dealproof
from dealproof.games.catalogue import GAMES
from dealproof.machine import cores

FAMILY = [game for game in GAMES.values() if game.difficulties]


def _win_rate(name: str, band: str, deals: int) -> str:
    game = dealproof.game(name)
    seeds = (game.practice(number, difficulty=band, stock_rule="when-stuck").seed for number in range(1, deals + 1))
    return f"{fmean(game.playtest(seed).win_rate for seed in seeds):.0%}"


def _share(name: str, rule: str, seeds: int) -> str:
    rows = dealproof.game(name).verify(range(seeds), stock_rule=rule, jobs=cores())
    return f"{sum(row['verdict'] == 'clearable' for row in rows) / seeds:.1%}"


def main(deals: int = 2000, seeds: int = 100_000) -> None:
    print("| band |", " | ".join(game.title for game in FAMILY), "|\n|---|" + "---|" * len(FAMILY))
    for band in FAMILY[0].difficulties:
        print(f"| `{band}` |", " | ".join(_win_rate(game.name, band, deals) for game in FAMILY), "|", flush=True)
    for rule in "any-time", "when-stuck":
        print(f"| clearable `{rule}` |", " | ".join(_share(game.name, rule, seeds) for game in FAMILY), "|", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Finding a seed for each of the levels that share a table and an aim."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, islice

import numpy as np

from dealproof.design.misses import Misses
from dealproof.design.player import jobs_for
from dealproof.design.screening import Search, Tried, try_seeds
from dealproof.errors import BadInput
from dealproof.games.pile.family import rank_bytes
from dealproof.numbering import MAX_SEED
from dealproof.parallel import in_order, part_size

# Seeds are tried in rounds of some seconds, and a level that a whole round misses is refused. A round has this many
# seeds, or on a slow table as many as cost this much between them, times the effort.
ROUND_SEEDS = 100_000
ROUND_COST = 200_000_000
# Seeds that a process takes at once: enough to hide the cost of passing them, and few enough to stop soon.
_PART = 128


def find_seeds(
    search: Search,
    values: Sequence[float],
    seeds: range,
    taken: set[bytes],
    jobs: int,
    advance: Callable[[int], object],
) -> list[int | str]:
    """For each value, a seed or else why there is none. `taken` has the ranks of the deals that are levels already.

    Each seed in turn takes the nearest level that has none.
    """
    waiting, found, refused = sorted(values), list[Tried](), defaultdict[float, list[str]](list)
    outcomes = _tried(search, waiting, seeds, jobs)
    with closing(outcomes):
        while waiting:
            seen, kept, repeats = list[Tried](), list[float](), list[float]()
            for tried in _round(outcomes, search.game.effort or 1):
                seen.append(tried)
                if not (tried.value and tried.may_be_level and tried.close >= (search.close or 0)):
                    continue
                if level := _nearest(waiting, tried.value, search.within):
                    if (ranks := _ranks(search, tried.seed)) in taken:
                        repeats.append(tried.value)
                        continue
                    del waiting[bisect_left(waiting, level)]
                    taken.add(ranks)
                    found.append(tried)
                    insort(kept, tried.value)
                    advance(1)
                    if not waiting:
                        break
            misses = Misses(search, seen, repeats, is_slow=len(seen) < ROUND_SEEDS // 10)
            for level in [level for level in waiting if not _is_met(level, kept, search.within)]:
                del waiting[bisect_left(waiting, level)]
                refused[level].append(misses.explain(level))
    # The hardest seed goes to the hardest level, and so on. Each is then still near, and a falling curve falls.
    found.sort(key=lambda tried: -(tried.value or 0))
    by_place = {
        place: refused[values[place]].pop() if refused[values[place]] else found.pop().seed
        for place in sorted(range(len(values)), key=lambda place: (values[place], -place))
    }
    return [by_place[place] for place in range(len(values))]


def _tried(search: Search, waiting: list[float], seeds: range, jobs: int) -> Generator[Tried]:
    """Win rates are screened in ever longer runs of seeds, each for the levels that were waiting when it began."""
    size = len(seeds) if search.aim == "chance" else 16
    most = part_size(_PART, search.game.is_slow)
    while run := seeds[:size]:
        work = partial(try_seeds, search, np.array(waiting))
        with closing(in_order(work, run, jobs_for(search.game, 32 * size, jobs), most)) as parts:
            yield from chain.from_iterable(parts)
        seeds, size = seeds[size:], min(2 * size, ROUND_SEEDS)
    raise BadInput(f"the seeds end at {MAX_SEED}: give a lower first seed")


def _round(outcomes: Iterator[Tried], effort: int) -> Iterator[Tried]:
    cost = 0
    for tried in islice(outcomes, ROUND_SEEDS):
        yield tried
        if (cost := cost + tried.cost) >= ROUND_COST * effort:
            return


def _around(ascending: list[float], value: float) -> list[float]:
    at = bisect_left(ascending, value)
    return ascending[max(0, at - 1) : at + 1]


def _nearest(levels: list[float], value: float, within: float) -> float | None:
    level = min(_around(levels, value), key=lambda level: abs(value - level) / level)
    return level if abs(value - level) <= within * level else None


def _is_met(level: float, values: list[float], within: float) -> bool:
    return any(abs(value - level) <= within * level for value in _around(values, level))


def _ranks(search: Search, seed: int) -> bytes:
    """As they are dealt, before a special card can add to the stock."""
    layout = search.game.lay_out("seeds", seed)
    return rank_bytes([*search.game.start(layout, None).table, layout.pile, *layout.stock])

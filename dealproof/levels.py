"""Packs of levels: for each chance that is asked for, a seed that has nearly that chance."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import Any, SupportsFloat

from msgspec.structs import asdict

from dealproof.errors import BadInput, FailedReplay, quoted
from dealproof.games.answers import Proof
from dealproof.games.fields import StockRule
from dealproof.games.patience import Patience
from dealproof.games.pile import types
from dealproof.games.pile.family import PileGame, rounded
from dealproof.numbering import MAX_SEED
from dealproof.parallel import in_order

MAX_LEVELS = 20_000
WITHIN = 0.02
# Seeds are tried in rounds of a few seconds, and a chance that a whole round misses is refused. A round has this many
# seeds, or on a large table as many as have this many positions between them, times the effort.
ROUND_SEEDS = 100_000
ROUND_POSITIONS = 200_000_000
# Seeds that a process takes at once: enough to hide the cost of passing them, and few enough to stop soon.
_PART = 32


def make_levels(
    game: Patience,
    chances: Iterable[SupportsFloat],
    within: float,
    first_seed: int,
    rule: StockRule | None,
    jobs: int,
    advance: Callable[[int], object] = lambda levels: None,
) -> list[Any]:
    """Only `chance` is worked out for the seeds that are tried, and the whole proof for those that are kept."""
    if not isinstance(game, PileGame):
        raise BadInput(f"{game.name} has no chance to make levels by: choose tripeaks, neighbour-pile or a Golf game")
    wanted = _checked(chances)
    if not is_chance(within) or within > 0.5:
        raise BadInput(f"within is a fraction of each chance, above 0 and at most 0.5, not {quoted(within)}")
    found = _find_seeds(game, wanted, within, first_seed, jobs, advance)
    found.sort(key=lambda each: -each[0])
    # The easiest seed goes to the easiest level, and so on. Each is then still near, and a falling curve falls.
    places = sorted(range(len(wanted)), key=lambda place: -wanted[place])
    seeds = [seed for _, (_, seed) in sorted(zip(places, found, strict=True))]
    proofs = chain.from_iterable(in_order(partial(_prove, game, rule), seeds, jobs, _PART))
    return [
        getattr(types, game.types.proof.__name__.replace("Proof", "Level"))(**asdict(proof), level=level)
        for level, proof in enumerate(proofs, 1)
    ]


def geometric_curve(first: float, last: float, count: int) -> list[float]:
    """Each chance is the same fraction of the one before."""
    _checked([first, last])
    return [first * (last / first) ** (step / max(1, count - 1)) for step in range(count)]


def _checked(chances: Iterable[SupportsFloat]) -> list[float]:
    if isinstance(chances, str | bytes) or not isinstance(chances, Iterable):
        raise BadInput("levels takes a chance for each level, such as [0.8, 0.5, 0.2]")
    wanted = list(islice(chances, MAX_LEVELS + 1))
    if not 1 <= len(wanted) <= MAX_LEVELS:
        raise BadInput(f"a pack has 1 to {MAX_LEVELS:,} levels: for more, make another pack from a later first seed")
    for level, chance in enumerate(wanted, 1):
        if not is_chance(chance):
            raise BadInput(f"level {level}: a chance is a number above 0 and at most 1, not {quoted(chance)}")
    return [float(chance) for chance in wanted]


def is_chance(value: Any) -> bool:
    try:
        return not isinstance(value, bool) and isinstance(value, SupportsFloat) and 0 < float(value) <= 1
    except (TypeError, OverflowError):
        return False


def _chances(game: PileGame, seeds: Sequence[int]) -> list[tuple[int, float | None, int]]:
    figures = zip(seeds, [game.chance(game.lay_out("seeds", seed)) for seed in seeds], strict=True)
    return [(seed, chance and rounded(chance), positions) for seed, (chance, positions) in figures]


def _prove(game: PileGame, rule: StockRule | None, seeds: Sequence[int]) -> Sequence[Proof]:
    proofs = [game.prove(seed, rule) for seed in seeds]
    if unproved := [proof.seed for proof in proofs if proof.verdict != "clearable"]:
        raise FailedReplay(f"seed {unproved[0]} has a chance but no solution")
    return proofs


def _around(ascending: list[float], chance: float) -> list[float]:
    at = bisect_left(ascending, chance)
    return ascending[max(0, at - 1) : at + 1]


def _miss(chance: float, wanted: float) -> float:
    return abs(chance - wanted) / wanted


def _find_seeds(
    game: PileGame, wanted: list[float], within: float, first_seed: int, jobs: int, advance: Callable[[int], object]
) -> list[tuple[float, int]]:
    """A chance and a seed for each level, in no order. Each seed in turn takes the nearest level that has none."""
    waiting, found = sorted(wanted), list[tuple[float, int]]()
    seen, positions = list[float | None](), 0
    with closing(in_order(partial(_chances, game), range(first_seed, MAX_SEED + 1), jobs, _PART)) as parts:
        for seed, chance, cost in chain.from_iterable(parts):
            seen.append(chance)
            positions += cost
            if chance and _miss(chance, level := min(_around(waiting, chance), key=partial(_miss, chance))) <= within:
                del waiting[bisect_left(waiting, level)]
                found.append((chance, seed))
                advance(1)
                if not waiting:
                    return found
            if len(seen) == ROUND_SEEDS or positions >= ROUND_POSITIONS * (game.effort or 1):
                _refuse_if_missed(game, wanted, waiting, within, seen)
                seen, positions = [], 0
    raise BadInput(f"the seeds end at {MAX_SEED}: give a lower first seed")


def _refuse_if_missed(
    game: PileGame, wanted: list[float], waiting: list[float], within: float, seen: list[float | None]
) -> None:
    reached = sorted(filter(None, seen)) or [0.0]
    nearest = {level: min(_around(reached, level), key=partial(_miss, wanted=level)) for level in waiting}
    missed = [level for level in waiting if _miss(nearest[level], level) > within]
    if not missed:
        return
    worst = max(missed, key=lambda level: _miss(nearest[level], level))
    others = f", like {len(missed) - 1:,} more," if len(missed) > 1 else ""
    dial = "give the table" if game.has_own_shape else "draw a table of your own with"
    stock = "smaller" if worst < sum(reached) / len(seen) else "larger"
    message = (
        f"level {wanted.index(worst) + 1}{others} is out of reach: it asks for a chance of {worst:.3g}, and none of "
        f"{len(seen):,} seeds came within {within * 100:g}% of it. The nearest was {nearest[worst]:.3g}. "
        f"Change the curve, allow a wider miss with `within`, or {dial} a {stock} stock."
    )
    if None in seen or len(seen) < ROUND_SEEDS // 10:
        message += f" The table is slow, and {seen.count(None):,} seeds were past the budget: raise `effort` for more."
    raise BadInput(message)

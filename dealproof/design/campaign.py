"""A pack of levels from a plan. It depends on the plan and the first seed, and not on the number of processes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any, TypeAlias, get_args

from msgspec.structs import asdict

from dealproof.design.plan import Wanted
from dealproof.design.player import Player, figures
from dealproof.errors import BadInput, FailedReplay
from dealproof.games.fields import StockRule
from dealproof.games.pile.levels import Level
from dealproof.numbering import MAX_SEED
from dealproof.parallel import in_order, part_size, spread, unwatched
from dealproof.parsing import parse_share

WITHIN = 0.02
# Two deals with this many random cards have the same ranks less than once in 10^22.
_MANY_CARDS = 20

Group: TypeAlias = tuple[list[int], range]
"""The places in the plan of some levels that share a table and an aim, and the seeds that are theirs to try."""


def make_pack(
    wanted: Sequence[Wanted],
    player: Player,
    within: object,
    first_seed: int,
    rule: StockRule | None,
    jobs: int,
    advance: Callable[[int], object] = unwatched,
) -> list[Level]:
    """`advance` counts each level twice: when its seed is found, and when it is proved."""
    seeds, refused = dict[int, int](), dict[int, str]()
    search = partial(_search, wanted, parse_share(within, "within", most=0.5), player, rule)
    with closing(spread(search, _bundles(wanted, first_seed), jobs, advance)) as outcomes:
        for place, outcome in (pair for some in outcomes for pair in some):
            if isinstance(outcome, str):
                refused[place] = f"{wanted[place].title()} is out of reach: {outcome}"
            else:
                seeds[place] = outcome
    if refused:
        heading = [f"{len(refused):,} of {len(wanted):,} levels cannot be made:"] * (len(refused) > 1)
        raise BadInput("\n".join([*heading, *map(refused.__getitem__, sorted(refused))]))
    is_played = any(each.aim == "win_rate" or each.close is not None for each in wanted)
    finish = partial(_levels, wanted, player if is_played else None, any(each.label for each in wanted), rule)
    most = part_size(32 if len(seeds) > 64 * jobs else 4, any(each.game.is_slow for each in wanted))
    pack = list[Level]()
    with closing(in_order(finish, sorted(seeds.items()), jobs, most)) as parts:
        for levels in parts:
            pack += levels
            advance(len(levels))
    return pack


def _bundles(wanted: Sequence[Wanted], first_seed: int) -> list[list[Group]]:
    """The groups take the seeds in turn. Those that might deal the same ranks are searched one after another."""
    groups, bundles = defaultdict[object, list[int]](list), defaultdict[object, list[Group]](list)
    for place, each in enumerate(wanted):
        groups[each.game, each.aim, each.close].append(place)
    for turn, places in enumerate(groups.values()):
        shape = wanted[places[0]].game.shape
        is_small = shape and shape.table.count(None) + 1 + shape.stock < _MANY_CARDS
        key = (len(shape.table), shape.stock) if shape and is_small else turn
        bundles[key].append((places, range(first_seed + turn, MAX_SEED + 1, len(groups))))
    return list(bundles.values())


def _search(
    wanted: Sequence[Wanted],
    within: float,
    player: Player,
    rule: StockRule | None,
    bundle: list[Group],
    jobs: int,
    advance: Callable[[int], object],
) -> list[tuple[int, int | str]]:
    # These load NumPy, which dealing does without.
    from dealproof.design.matching import find_seeds
    from dealproof.design.screening import Search

    outcomes, taken = list[tuple[int, int | str]](), set[bytes]()
    for places, seeds in bundle:
        first, values = wanted[places[0]], [wanted[place].value for place in places]
        search = Search(first.game, first.aim, first.close, within, player, rule)
        outcomes += zip(places, find_seeds(search, values, seeds, taken, jobs, advance), strict=True)
    return outcomes


def _levels(
    wanted: Sequence[Wanted],
    player: Player | None,
    is_labelled: bool,
    rule: StockRule | None,
    seeds: list[tuple[int, int]],
) -> list[Level]:
    levels = []
    for place, seed in seeds:
        game = wanted[place].game
        if (proof := game.prove(seed, rule)).verdict != "clearable":
            raise FailedReplay(f"seed {seed} was found to be clearable, but has no solution")
        more: dict[str, Any] = {"label": wanted[place].label} if is_labelled else {}
        if player:
            more |= figures(game, proof.layout, player)._asdict() | {"skill": player.skill}
        (kind,) = (each for each in get_args(Level) if issubclass(each, type(proof)))
        levels.append(kind(**asdict(proof), level=place + 1, **more))
    return levels

"""Estimates: seeds are dealt, and played by a player whose luck comes from a generator of its own."""

from typing import Any

import numpy as np

from dealproof.compiling.intrinsics import lowest, ones, signed, split_mix, unsigned
from dealproof.compiling.kernels import helper, kernel
from dealproof.games.pile.player.choice import best_of, free_of, see_cards

DEALT = 13
# The player's generator starts from this output of the seed's, which no deal comes near.
_LUCK = 2**32


@helper
def _deal(seed: int, is_endless: bool, deck: Any, given: bytes, ranks: Any) -> None:
    """As docs/rules.md deals. A card's number in the ordered deck, mod 13, is its rank."""
    for card in range(len(deck)):
        deck[card] = (split_mix(seed, card) if is_endless else unsigned(card)) % unsigned(13)
    for drawn in range(0 if is_endless else len(deck) - 1):
        last = unsigned(len(deck) - 1 - drawn)
        other = split_mix(seed, drawn) % (last + unsigned(1))
        deck[last], deck[other] = deck[other], deck[last]
    dealt = 0
    for at in range(len(given)):
        ranks[at] = deck[dealt] if given[at] == DEALT else given[at]
        dealt += given[at] == DEALT


@helper
def _play(view: Any, pile: Any, skill: float, luck: int) -> tuple[int, int]:
    """Give the cards left on the table, and the turns made. `pile` is the top card and then the stock."""
    left, top, turns = view.start, pile[0], 0
    while left:
        free = free_of(view, left)
        while not free & view.fitting[top]:
            if turns == len(pile) - 1:
                return ones(left), turns
            turns += 1
            top = pile[turns]
        plays = free & view.fitting[top]
        if plays & plays - 1:
            # One half of a draw says whether the player takes care, and the other half which card it picks.
            draw = signed(split_mix(luck, ones(left)))
            if draw & 0xFFFFFFFF < skill * 2**32:
                plays = best_of(view, left, free, plays)
            for _ in range((draw >> 32 & 0xFFFFFFFF) * ones(plays) >> 32):
                plays &= plays - 1
        left, top = left ^ plays & -plays, view.ranks[lowest(plays)]
    return 0, turns


@kernel
def simulate(
    memory: Any,
    given: bytes,
    fits: bytes,
    is_endless: bool,
    seeds: Any,
    games: int,
    skill: float,
    close_by: int,
    stream: int,
    wins: Any,
    close: Any,
    wins_by_turns: Any,
) -> None:
    view, dealt = memory[0], 0
    for rank in given:
        dealt += rank == DEALT
    deck, ranks = np.empty(dealt if is_endless else (dealt + 51) // 52 * 52, np.uint8), np.empty(len(given), np.uint8)
    pile = ranks[ones(view.start) :]
    for index in range(len(seeds)):
        _deal(seeds[index], is_endless, deck, given, ranks)
        see_cards(view, ranks, fits)
        luck = split_mix(split_mix(seeds[index], _LUCK), stream)
        for game in range(games):
            left, turns = _play(view, pile, skill, split_mix(luck, game))
            wins[index] += left == 0
            wins_by_turns[turns] += left == 0
            close[index] += (left if left else len(pile) - 1 - turns) <= close_by

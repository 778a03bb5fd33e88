"""`par` and `ceiling` under `any-time`, by the least loss with which each set of heights can be reached.

*Loss*, in tens, is what the cards played fell short of 80 each. The heights fix the rest of the score.
Each stock card in turn starts runs from the heights reached so far. Two prunes spare most of them:
- Heights that an earlier card of the same rank started from, at the same loss, have nothing new to give.
- A run stops where an earlier one, hence with no more turns made, stood with the same last card and did as
  well both now and once its cards score 80. Whatever follows lies between those two cases.

Starts go in rising order of loss, so one stock card revisits a position only with a shorter run.
"""

import numpy as np

from service.games.compiled import kernel
from service.games.neighbour_pile.solver.bits import lowest, ones, signed, unsigned
from service.games.neighbour_pile.solver.encoding import CLEARED, HEIGHTS, PILE, RUN, STRIDE, TURNS, Words, play, unpack

# By the run so far: the loss still to come if it goes on.
_DUE = np.array([28, 21, 15, 10, 6, 3, 1, 0], np.int64)
# No game loses more than 7 a card. Tables hold this less the loss, so that 0 means unreached.
_FULL = 7 * 35 + 1


@kernel
def _cards(feet: int) -> int:
    cards = 0
    for height in range(1, 6):
        cards += height * ones(feet & CLEARED << height)
    return cards


@kernel
def sweep(board: bytes, runs: Words) -> tuple[int, int, int]:
    """How many runs the best solution has, par (-1 without a solution) and ceiling.

    `runs` receives those runs, last first, each as `turns made << 19 | index of the heights before it`.
    """
    fits = np.empty(13, np.int64)
    start, origin = unpack(board, fits)
    # By index: the best `_FULL - loss`, one more than the turns it took, and its last run's entry in the log.
    kept, since = np.empty(HEIGHTS, np.uint8), np.empty(HEIGHTS, np.uint8)
    links = np.empty(HEIGHTS, np.int32)
    # By index and last column played: `_FULL - loss << 3 | run`.
    visits = np.empty(7 * HEIGHTS, np.uint16)
    for index in range(origin + 1):
        kept[index] = 0
    for visit in range(7 * origin):
        visits[visit] = 0
    # Keys are `index << 42 | feet`. Memory is touched only as far as these lists grow.
    reached, chosen, starts = np.empty(HEIGHTS, np.int64), np.empty(HEIGHTS, np.int64), np.empty(2 * HEIGHTS, np.int64)
    log = np.empty(17 * HEIGHTS + 1, np.int64)
    stack, ends, tried = np.empty(72, np.int64), np.empty(_FULL + 1, np.int64), np.empty(13, np.int64)
    for rank in range(13):
        tried[rank] = 0
    reached[0], kept[origin], since[origin], links[origin] = origin << 42 | start, _FULL, 0, 0
    count = logged = 1

    for turned in range(board[TURNS] + 1):
        top = board[PILE + turned]
        fitting, found = fits[top], 0
        for i in range(count):
            chosen[unsigned(found)] = key = reached[i]
            found += (key & fitting != 0) & (since[unsigned(key >> 42)] >= tried[top])
        tried[top] = turned + 1
        # A counting sort by loss. It copies each start's link, which this card's own runs may replace.
        for loss in range(_FULL + 1):
            ends[loss] = 0
        for i in range(found):
            ends[_FULL + 1 - kept[chosen[i] >> 42]] += 1
        for loss in range(_FULL):
            ends[loss + 1] += ends[loss]
        for i in range(found):
            loss = _FULL - kept[chosen[i] >> 42]
            starts[2 * ends[loss]], starts[2 * ends[loss] + 1] = chosen[i], links[chosen[i] >> 42]
            ends[loss] += 1

        loss, before = 0, 0 if turned else signed(board[RUN])
        for i in range(found):
            while ends[loss] <= i:
                loss += 1
            key, settled = starts[2 * i], _FULL - loss - _DUE[before]
            log[logged] = starts[2 * i + 1] << 24 | turned << 19 | key >> 42
            moves, depth, improved = key & fitting, 0, False
            while moves or depth:
                if not moves:
                    depth -= 1
                    key, moves = stack[unsigned(2 * depth)], stack[unsigned(2 * depth + 1)]
                    continue
                place = lowest(moves)
                child = play(key, moves) - (STRIDE[place] << 42)
                moves &= moves - 1
                run = min(before + depth + 1, 7)
                worth, at = settled + _DUE[unsigned(run)], unsigned(child >> 42)
                if worth > kept[at]:
                    if not kept[at]:
                        reached[count] = child
                        count += 1
                    kept[at], since[at], links[at], improved = worth, turned + 1, logged, True
                onward = child & fits[board[place]]
                if not onward:
                    continue
                slot = unsigned(7) * at + place // unsigned(6)
                earlier = signed(visits[slot])
                if earlier >> 3 >= worth and (earlier >> 3) - _DUE[earlier & 7] >= settled:
                    continue
                visits[slot] = worth << 3 | run
                stack[unsigned(2 * depth)], stack[unsigned(2 * depth + 1)] = key, moves
                key, moves, depth = child, onward, depth + 1
            logged += improved

    par, ceiling = -1, 0
    for i in range(count):
        key = reached[i]
        played, emptied = _cards(start) - _cards(key), ones(key & CLEARED & ~start)
        score = 80 * played + 50 * emptied - 10 * (_FULL - kept[key >> 42])
        ceiling = max(ceiling, score)
        if key == CLEARED:
            par = score
    length, link = 0, signed(links[0]) if par >= 0 else 0
    while link:
        runs[length], link = log[link] & (1 << 24) - 1, log[link] >> 24
        length += 1
    return length, par, ceiling

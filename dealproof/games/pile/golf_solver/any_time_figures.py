"""`par` and `ceiling` under `any-time`, by the least loss with which each set of heights can be reached.

*Loss*, in tens, is what the cards played fell short of 80 each. The heights fix the rest of the score. A game's
*shortfall* is its loss and the worth, in tens, of the cards and column bonuses that it leaves.
Each stock card in turn starts runs from the heights reached so far. Three prunes spare nearly all of them:
- A pass has a limit, and drops whatever must end with a greater shortfall, by the bound of `_least_loss`.
  The limit rises until a pass finds its answer within it.
- Heights that an earlier card of the same rank started from, at the same loss, have nothing new to give.
- A run stops where an earlier one, hence with no more turns made, stood with the same last card and did as
  well both now and once its cards score 80. Whatever follows lies between those two cases.

Starts go in rising order of loss, so one stock card revisits a position only with a shorter run.
"""

import numpy as np

from dealproof.compiling.intrinsics import lesser_bytes, lowest, ones, signed, unsigned
from dealproof.compiling.kernels import kernel
from dealproof.games.pile.golf_solver.encoding import CLEARED, FITS, HEIGHTS, PILE, RUN, STRIDE, TURNS, Words, unpack
from dealproof.games.pile.supply import NO_RANK, followers

# By the run so far: the loss still to come if it goes on.
_DUE = np.array([28, 21, 15, 10, 6, 3, 1, 0], np.int64)
# No game loses more than 7 a card. A *worth* is this less the loss, so that 0 means unreached.
_FULL = 7 * 35 + 1
# What the first pass allows beyond the least loss. Par needs about 17 on average, but a tight pass is cheap.
_FIRST_MARGIN = 10

# A node is a set of heights. Its row starts with the last visit by each column's card, as `worth << 3 | run`.
# Then come its best worth, one more than the turns that this took, and the entry in the log for its last run.
_WORTH, _SINCE, _LINK, _ROW = 7, 8, 9, 10


def sweep(board: bytes, runs: Words, may_clear: bool = True) -> tuple[int, int, int]:
    """How many runs the best solution has, par (-1 without a solution) and ceiling.

    `runs` receives those runs, last first, each as `turns made << 19 | index of the heights before it`.
    Where the board is known to be unclearable, saying so spares the passes that would prove it.
    """
    least = _least_loss(board)
    numbers, nodes = np.empty(len(least), np.int32), np.empty((len(least), _ROW), np.int32)
    margin, sought = _FIRST_MARGIN, 2 * _FULL
    while True:
        limit = min(int(least[-1]) + margin, sought)
        count, loss, shortfall = _sweep_within(board, least, limit, numbers, nodes, runs)
        # The ceiling falls short by no more than par, so a limit that admits par admits both.
        sought = loss if may_clear else shortfall
        if sought <= limit:
            break
        margin *= 2
    perfect = sum(80 * height + 50 for height in board[:RUN:6] if height)
    return count, perfect - 10 * loss if loss < _FULL else -1, perfect - 10 * shortfall


@kernel
def _sweep_within(
    board: bytes, least: Words, limit: int, numbers: Words, nodes: Words, runs: Words
) -> tuple[int, int, int]:
    """The best solution's number of runs and its loss (`_FULL` without one), and the least shortfall of any game.

    `numbers` gives the node for an index. It is never cleared: an entry counts only if its node has that index.
    """
    fits = np.empty(13, np.int64)
    start, origin = unpack(board, fits)
    # Keys are `index << 42 | feet`. Memory is touched only as far as these lists grow.
    keys, chosen, starts = np.empty(HEIGHTS, np.int64), np.empty(HEIGHTS, np.int64), np.empty(2 * HEIGHTS, np.int64)
    log = np.empty(17 * HEIGHTS + 1, np.int64)
    stack, ends, tried = np.empty(72, np.int64), np.empty(_FULL + 1, np.int64), np.empty(13, np.int64)
    for rank in range(13):
        tried[rank] = 0
    keys[0], nodes[0, _WORTH], nodes[0, _SINCE], nodes[0, _LINK] = origin << 42 | start, _FULL, 0, 0
    count = logged = 1

    for turned in range(board[TURNS] + 1):
        top, before = board[PILE + turned], 0 if turned else signed(board[RUN])
        fitting, found = fits[top], 0
        # A counting sort by loss. It copies each start's link, which this card's own runs may replace.
        for loss in range(_FULL + 1):
            ends[loss] = 0
        for node in range(count):
            key, loss = keys[node], _FULL - nodes[node, _WORTH]
            if key & fitting and nodes[node, _SINCE] >= tried[top] and (before or loss + least[key >> 42] <= limit):
                chosen[found] = node
                ends[loss + 1] += 1
                found += 1
        tried[top] = turned + 1
        for loss in range(_FULL):
            ends[loss + 1] += ends[loss]
        for i in range(found):
            node = chosen[i]
            loss = _FULL - nodes[node, _WORTH]
            starts[2 * ends[loss]], starts[2 * ends[loss] + 1] = keys[node], nodes[node, _LINK]
            ends[loss] += 1

        loss = 0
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
                child = key - ((moves & -moves) >> 1) - (STRIDE[place] << 42)
                moves &= moves - 1
                at = unsigned(child >> 42)
                # Going on with a run saves, over starting one, at most what the run has lost so far.
                if _FULL - settled + least[at] - _DUE[0] > limit:
                    continue
                row = unsigned(numbers[at])
                if row >= unsigned(count) or keys[row] != child:
                    row = unsigned(count)
                    numbers[at], keys[row] = count, child
                    for cell in range(_ROW):
                        nodes[row, cell] = 0
                    count += 1
                run = min(before + depth + 1, 7)
                worth = settled + _DUE[unsigned(run)]
                if worth > nodes[row, _WORTH]:
                    nodes[row, _WORTH], nodes[row, _SINCE], nodes[row, _LINK] = worth, turned + 1, logged
                    improved = True
                onward, column = child & fits[board[place]], place // unsigned(6)
                earlier = nodes[row, column]
                if not onward or (earlier >> 3 >= worth and (earlier >> 3) - _DUE[earlier & 7] >= settled):
                    continue
                nodes[row, column] = worth << 3 | run
                stack[unsigned(2 * depth)], stack[unsigned(2 * depth + 1)] = key, moves
                key, moves, depth = child, onward, depth + 1
            logged += improved

    loss, link, shortfall = _FULL, 0, 2 * _FULL
    for node in range(count):
        short = _FULL - nodes[node, _WORTH] + 5 * ones(CLEARED & ~keys[node])
        for height in range(1, 6):
            short += 8 * height * ones(keys[node] & CLEARED << height)
        shortfall = min(shortfall, short)
        if keys[node] == CLEARED:
            loss, link = short, signed(nodes[node, _LINK])
    length = 0
    while link:
        runs[length], link = log[link] & (1 << 24) - 1, log[link] >> 24
        length += 1
    return length, loss, shortfall


# A *ladder* is a word of eight bytes: byte r is the least loss to come where the run so far is r.
_EVERY_BYTE = unsigned(0x0101010101010101)
_LAST_BYTE = -1 << 56
# The next card's loss, by the run so far.
_LOSSES = int.from_bytes(bytes([7, 6, 5, 4, 3, 2, 1, 0]), "little")
_NO_LADDER = -1


def _least_loss(board: bytes) -> Words:
    """A lower bound on the loss to come: the least with which a set of heights clears if a run may start at any card.

    Without the stock, it depends on the heights alone, so one pass over them in rising order fills an array by index.
    A card that is never played falls short by more than any that is, so it also holds for games that do not clear.
    """
    least = np.empty(sum(height * 6**column for column, height in enumerate(board[:RUN:6])) + 1, np.uint8)
    # By a foot's place: its rank, the two ranks that go on the card that lay on it, and its share of the index.
    places = [
        (board[place] if place % 6 else NO_RANK, *followers(cover, board[FITS + cover]), place % 6 * 6 ** (place // 6))
        for place, cover in enumerate(board[1 : RUN + 1])
    ]
    _fill(board, np.array(places, np.int64).ravel(), least)
    return least


@kernel
def _fill(board: bytes, places: Words, least: Words) -> None:
    # The ladder for playing a foot is written at the heights that the move leads to, and read one stride later, at
    # the heights that it leaves. So a column needs only one stride of slots, which it uses over and over.
    ladders = np.empty(2 * 6**6, np.int64)
    by_rank = np.empty(NO_RANK + 1, np.int64)
    one, two, three, four = unsigned(1), unsigned(2), unsigned(3), unsigned(4)
    feet = CLEARED
    while True:
        # The best ladder for playing a foot of each rank, and for playing any.
        for rank in range(NO_RANK + 1):
            by_rank[rank] = _NO_LADDER
        best, index, rest = _NO_LADDER if feet != CLEARED else 0, 0, feet
        for column in range(7):
            at = four * lowest(rest)
            rank = places[at]
            ladder = ladders[unsigned(STRIDE[6 * column] + index)] | -(rank == NO_RANK)
            by_rank[unsigned(rank)] = lesser_bytes(by_rank[unsigned(rank)], ladder)
            best = lesser_bytes(best, ladder)
            index, rest = index + places[at + three], rest & rest - 1
        least[unsigned(index)] = best & 255
        # Each card that lay on a foot leads here. The run then goes on to a neighbour, or a new one starts.
        afresh, index, rest = signed(unsigned(best & 255) * _EVERY_BYTE), 0, feet
        for column in range(7):
            at = four * lowest(rest)
            onward = lesser_bytes(by_rank[unsigned(places[at + one])], by_rank[unsigned(places[at + two])])
            ladder = lesser_bytes(onward, afresh)
            ladders[unsigned(STRIDE[6 * column] + index)] = (ladder >> 8 & ~_LAST_BYTE | ladder & _LAST_BYTE) + _LOSSES
            index, rest = index + places[at + three], rest & rest - 1

        # The next heights, counted as on an odometer.
        empty = 0
        while feet >> empty + board[empty] & 1:
            feet += (1 << empty) - (1 << empty + board[empty])
            empty += 6
            if empty == 42:
                return
        feet += feet & 63 << empty

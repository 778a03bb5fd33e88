"""Depth-first search and a layered pass over every position."""

import numpy as np

from service.games.compiled import kernel
from service.games.neighbour_pile.solver.encoding import (
    CLEARED,
    HEIGHTS,
    MOVE,
    PILE,
    RUN,
    STRIDE,
    TURN,
    TURNS,
    Bytes,
    lowest,
    unpack,
)


@kernel
def search(board: bytes, any_time: bool, line: Bytes) -> int:
    fits = np.empty(13, np.int64)
    feet, index = unpack(board, fits)
    seen = np.zeros(HEIGHTS, np.int32)
    stack = np.empty((53, 4), np.int64)
    depth = turned = 0
    moves = feet & fits[board[PILE]]
    may_turn = any_time or moves == 0
    while feet != CLEARED:
        if moves:
            place = lowest(moves)
            stack[depth, 0], stack[depth, 1] = feet, index
            stack[depth, 2], stack[depth, 3] = moves & (moves - 1), turned * 2 + may_turn
            line[depth] = MOVE[place]
            feet -= 1 << (place - 1)
            index -= STRIDE[place]
            top = board[place]
        elif may_turn and turned < board[TURNS] and not seen[index] >> turned & 1:
            seen[index] |= 1 << turned
            stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3] = feet, index, 0, turned * 2
            line[depth] = TURN
            turned += 1
            top = board[PILE + turned]
        elif depth:
            depth -= 1
            feet, index, moves = stack[depth, 0], stack[depth, 1], stack[depth, 2]
            turned, may_turn = stack[depth, 3] >> 1, stack[depth, 3] & 1 == 1
            continue
        else:
            return -1
        depth += 1
        moves = feet & fits[top]
        may_turn = any_time or moves == 0
    return depth


@kernel
def sweep(board: bytes, any_time: bool, line: Bytes) -> tuple[int, int, float, int]:
    fits = np.empty(13, np.int64)
    feet, _ = unpack(board, fits)
    # Each position maps to its score, its chance, and its moves as 4-bit digits in four words.
    starts = {feet: (0, 1.0, 0, 0, 0, 0)}
    par, ceiling, chance, length = -1, 0, 0.0, -1
    for turned in range(board[TURNS] + 1):
        front = {key | np.int64(board[PILE + turned]) << 42: value for key, value in starts.items()}
        starts.clear()
        run = 0 if turned else np.int64(board[RUN])
        while len(front):
            run += 1
            current = front.copy()
            front.clear()
            for key, (score, share, a, b, c, d) in current.items():
                feet = key & (1 << 42) - 1
                ceiling = max(ceiling, score)
                if feet == CLEARED:
                    chance += share
                    if score > par:
                        par, length = score, 0
                        for word in (a, b, c, d):
                            for shift in range(56, -1, -4):
                                digit = word >> shift & 15
                                if digit:
                                    line[length] = TURN if digit == 8 else 48 + digit
                                    length += 1
                    continue
                moves = feet & fits[key >> 42]
                count = 0
                for place in range(42):
                    count += moves >> place & 1
                low = (1 << 60) - 1
                a, b, c, d = a << 4 | b >> 56, b << 4 & low | c >> 56, c << 4 & low | d >> 56, d << 4 & low
                if any_time or not moves:
                    old = starts[feet] if feet in starts else (-1, 0.0, 0, 0, 0, 0)
                    total = old[1] + (0.0 if moves else share)
                    if score > old[0]:
                        starts[feet] = (score, total, a, b, c, d | 8)
                    else:
                        starts[feet] = (old[0], total, old[2], old[3], old[4], old[5])
                while moves:
                    place = lowest(moves)
                    moves &= moves - 1
                    child = feet - (1 << (place - 1)) | np.int64(board[place]) << 42
                    gained = score + 10 * min(run, 8) + (50 if place % 6 == 1 else 0)
                    old = front[child] if child in front else (-1, 0.0, 0, 0, 0, 0)
                    total = old[1] + share / count
                    if gained > old[0]:
                        front[child] = (gained, total, a, b, c, d | place // 6 + 1)
                    else:
                        front[child] = (old[0], total, old[2], old[3], old[4], old[5])
    return par, ceiling, chance, length

"""`par`, `ceiling` and `chance` under `when-stuck`, in one forward pass over every reachable position.

A *generation* holds positions with the same turns made and the same run, so what follows depends only on the
feet and the legal moves. Two ways into one position may therefore merge: their probabilities add, and the
higher score stays. Stuck positions merge likewise and open the next turn. A missed merge only repeats work.

A node is four words: feet, moves left to try, the *trail* `score << 32 | link`, and the probability of taking
each move. A link points into a log of `earlier link << 6 | place played`. Scores leave out the column bonus,
which the final feet determine. The loops write first and count afterwards, so that they need no branches.
"""

import numpy as np

from service.games.compiled import kernel
from service.games.neighbour_pile.solver.bits import lowest, ones, pick, scatter, signed, unsigned
from service.games.neighbour_pile.solver.encoding import (
    CLEARED,
    MOVE,
    PILE,
    RUN,
    TURN,
    TURNS,
    UNCLEARABLE,
    UNDECIDED,
    Words,
    play,
    unpack,
)

_LINK = (1 << 32) - 1
_SHARE = np.array([1 / max(moves, 1) for moves in range(8)])
# Few ways meet within a run, so merging at every card costs more than it saves.
_MERGE_EVERY = 3


@kernel
def _merge(nodes: Words, reals: Words, table: Words, first: int, end: int) -> int:
    """Merge the twins among these nodes in place and give the new end.

    The table is never cleared. An old entry cannot point at a twin, as the twin would have overwritten it.
    """
    bits = 2
    while 1 << bits < 4 * (end - first) and 2 << bits <= len(table):
        bits += 1
    kept = base = unsigned(first)
    for node in range(base, unsigned(end)):
        feet, moves, trail, share = nodes[node, 0], nodes[node, 1], nodes[node, 2], reals[node, 3]
        nodes[kept, 0], nodes[kept, 1], nodes[kept, 2], nodes[kept, 3] = feet, moves, 0, 0
        slot = scatter(feet ^ moves << 17, bits)
        twin = base + min(unsigned(table[slot]), kept - base)
        twin = pick((nodes[twin, 0] ^ feet) | (nodes[twin, 1] ^ moves) == 0, twin, kept)
        table[slot] = twin - base
        nodes[twin, 2] = max(nodes[twin, 2], trail)
        reals[twin, 3] += share
        kept += unsigned(twin == kept)
    return signed(kept)


@kernel
def sweep(board: bytes, scratch: Words, line: bytearray) -> tuple[int, int, int, float]:
    """The length of the solution written into `line`, then par, ceiling and chance.

    The length is UNCLEARABLE where there is no solution, and UNDECIDED where the scratch is too small.
    """
    fits = np.empty(13, np.int64)
    start, _ = unpack(board, fits)
    follows = np.empty(42, np.int64)
    for place in range(42):
        follows[place] = fits[board[place]]
    # Three lists of nodes: the stuck positions, and two generations that take turns.
    room = len(scratch) // 17
    nodes = scratch[: 12 * room].reshape(3 * room, 4)
    reals = nodes.view(np.float64)
    table = scratch[12 * room : 13 * room].view(np.uint32)
    log = scratch[13 * room :].view(np.uint32)

    nodes[0, 0], nodes[0, 1], nodes[0, 2], reals[0, 3] = start, 0, 0, 1.0
    stuck = logged = signed(1)
    for turned in range(board[TURNS] + 1):
        fitting = fits[board[PILE + turned]]
        waiting = _merge(nodes, reals, table, signed(0), stuck)
        stuck, first, end = signed(0), room, room
        for node in range(unsigned(waiting)):
            feet, trail, share = nodes[node, 0], nodes[node, 2], reals[node, 3]
            moves = feet & fitting
            to = pick(moves != 0, end, stuck)
            nodes[to, 0], nodes[to, 1], nodes[to, 2] = feet, moves, trail
            reals[to, 3] = share * _SHARE[unsigned(ones(moves))]
            end += moves != 0
            stuck += moves == 0
        run = 0 if turned else signed(board[RUN])
        while first < end:
            most = 7 * (end - first)
            if stuck + most >= room or logged + most > len(log):
                return UNDECIDED, 0, 0, 0.0
            run += 1
            gain = 10 * min(run, 8) << 32
            head, tail = unsigned(first), unsigned(end)
            first = end = 3 * room - first
            while head < tail:
                feet, moves, trail, share = nodes[head, 0], nodes[head, 1], nodes[head, 2], reals[head, 3]
                head += unsigned(1)
                # A node plays one move, and joins the queue again if it has more.
                rest = moves & (moves - 1)
                nodes[tail, 0], nodes[tail, 1], nodes[tail, 2], reals[tail, 3] = feet, rest, trail, share
                tail += unsigned(rest != 0)
                played = lowest(moves)
                log[unsigned(logged)] = trail << 6 | signed(played)
                feet = play(feet, moves)
                moves = feet & follows[played]
                to = pick(moves != 0, end, stuck)
                nodes[to, 0], nodes[to, 1], nodes[to, 2] = feet, moves, (trail & ~_LINK) + gain + logged
                reals[to, 3] = share * _SHARE[unsigned(ones(moves))]
                logged += 1
                end += moves != 0
                stuck += moves == 0
            if run % _MERGE_EVERY == 0:
                end = _merge(nodes, reals, table, first, end)

    best, ceiling, chance = -1, 0, 0.0
    for node in range(unsigned(stuck)):
        ceiling = max(ceiling, (nodes[node, 2] >> 32) + 50 * ones(nodes[node, 0] & CLEARED & ~start))
        if nodes[node, 0] == CLEARED:
            best = max(best, nodes[node, 2])
            chance += reals[node, 3]
    if best < 0:
        return UNCLEARABLE, 0, ceiling, 0.0

    # The log gives the cards, last first; the turns between them are forced.
    cards, link = 0, best & _LINK
    while link:
        follows[cards], link = log[link] & 63, signed(log[link] >> 6)
        cards += 1
    length, feet, top, next_turn = 0, start, board[PILE], PILE + 1
    while cards:
        if feet & fits[top]:
            cards -= 1
            line[length], top = MOVE[follows[cards]], board[follows[cards]]
            feet = play(feet, 1 << follows[cards])
        else:
            line[length], top = TURN, board[next_turn]
            next_turn += 1
        length += 1
    return length, (best >> 32) + 50 * ones(CLEARED & ~start), ceiling, chance

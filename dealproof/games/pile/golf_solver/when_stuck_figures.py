"""`par`, `ceiling` and `chance` under `when-stuck`, in one forward pass over every reachable position.

A *generation* holds positions with the same turns made and the same run, so what follows depends only on the
feet and the legal moves. Two ways into one position may therefore merge: their probabilities add, and the
higher score stays. Stuck positions merge likewise and open the next turn. A missed merge only repeats work.

A node is four words: feet, moves left to try, the *trail* `score << 32 | link`, and the probability of taking
each move. Nodes are known by where they start in the scratch, which spares a product at every access.
A link points into a log of `earlier link << 6 | place played`. Scores leave out the column bonus,
which the final feet determine. The loops write first and count afterwards, so that they need no branches.

Given the chains, the pass is *pruned*, and looks only at games that may still clear. Before each turn it drops
the positions that fail the supply prune, and it gives up once the rest are together less likely than `least`. It
also rewards a cleared position for each stock card that it leaves, so the solution is one with the fewest turns.

Of equally good solutions, the one logged last wins. So a change to the order of work, the hash or the number of slots
changes which one is published. It also changes the last digit of the rare chance that lies halfway between two.
"""

from math import frexp
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

from dealproof.compiling.intrinsics import as_real, as_word, lowest, ones, pick, scatter, signed, unsigned
from dealproof.compiling.kernels import helper, kernel
from dealproof.games.pile.golf_solver.encoding import (
    CLEARED,
    MOVE,
    PILE,
    RUN,
    TURN,
    TURNS,
    UNCLEARABLE,
    UNDECIDED,
    Words,
    unpack,
)
from dealproof.games.pile.golf_solver.slack import may_clear

_MOVES, _TRAIL, _CHANCE, _NODE = map(unsigned, (1, 2, 3, 4))
_LINK = (1 << 32) - 1
# The scratch opens with small lookups, so that the hot loop needs one pointer. By a card's place: the places that go
# on it, and what playing it takes from the feet. By the number of moves: the probability of each.
_FOLLOWS, _DROPS, _SHARES, _STUCK = map(unsigned, (0, 42, 84, 96))
# Few ways meet within a run, so merging at every card costs more than it saves.
_MERGE_EVERY = 3
# A key takes 42 bits of a slot, which leaves room to tell this many addresses apart.
_SPAN = unsigned(1 << 22)
# Trails start from this, so that they are in the same order as floats, whose maximum is one instruction.
_NO_TRAIL = 1 << 62
# In a trail, this outweighs any score.
_SPARED_TURN = 1 << 44


@extending.intrinsic
def _copy_node(context: Any, nodes: Any, to: Any, source: Any) -> Any:
    def emit(context: Any, code: Any, _: Any, args: Any) -> None:
        start, whole = context.make_array(nodes)(context, code, args[0]).data, ir.VectorType(ir.IntType(64), 4)
        to, source = (code.bitcast(code.gep(start, [index]), whole.as_pointer()) for index in args[1:])
        code.store(code.load(source, align=8), to, align=8)  # One store for four: stores limit the hot loop.

    return types.none(nodes, types.uint64, types.uint64), emit


@helper
def _merge(nodes: Words, slots: Words, first: int, end: int, movable: int) -> int:
    """Merge the twins among these nodes in place and give the new end.

    `movable` masks their moves. It is 0 for stuck nodes, which lets the compiler leave the moves out. A slot holds the
    sum of a node's key and address, because a look at the node itself would have to wait for the stores before it.
    """
    if end - first > _SPAN:
        return end
    _, bits = frexp(min(max(signed(end - first), 4) - 1, len(slots) // 2))  # Its bit length, with no branch.
    for slot in range(unsigned(1 << bits)):
        slots[slot] = 0
    kept = node = first
    while node < end:
        feet, moves = nodes[node], nodes[node + _MOVES] & movable
        trail, share = nodes[node + _TRAIL], nodes[node + _CHANCE]
        node += _NODE
        nodes[kept], nodes[kept + _TRAIL], nodes[kept + _CHANCE] = feet, 0, 0
        if movable:
            nodes[kept + _MOVES] = moves
        key, slot = unsigned(feet | moves >> 1) * _SPAN, scatter(feet ^ moves << 17, bits)
        is_new = unsigned(slots[slot]) - key - first >= _SPAN
        twin = pick(is_new, kept, unsigned(slots[slot]) - key)
        slots[slot] = key + twin
        nodes[twin + _TRAIL] = as_word(max(as_real(nodes[twin + _TRAIL]), as_real(trail)))
        nodes[twin + _CHANCE] = as_word(as_real(nodes[twin + _CHANCE]) + as_real(share))
        kept = pick(is_new, kept + _NODE, kept)
    return kept


@helper
def _prune(nodes: Words, end: int, chains: Words, top: int, turned: int) -> tuple[int, float]:
    """Keep the stuck nodes that may clear from this turn on. Give their end, and their probability in all."""
    kept = node = _STUCK
    hope = 0.0
    while node < end:
        feet, trail, share = nodes[node], nodes[node + _TRAIL], nodes[node + _CHANCE]
        node += _NODE
        alive = may_clear(chains, feet, top, turned)
        nodes[kept], nodes[kept + _TRAIL], nodes[kept + _CHANCE] = feet, trail + (feet == CLEARED) * _SPARED_TURN, share
        hope += as_real(share * alive)
        kept = pick(alive, kept + _NODE, kept)
    return kept, hope


@kernel
def sweep(board: bytes, chains: Words, least: float, scratch: Words, line: bytearray) -> tuple[int, int, int, float]:
    """The length of the solution written into `line`, then par, ceiling and chance.

    The length is UNCLEARABLE where there is no solution or the pass gave up, and UNDECIDED where the scratch is too
    small. Par and ceiling hold only if `chains` is empty, so that nothing is pruned.
    """
    fits = np.empty(13, np.int64)
    start, _ = unpack(board, fits)
    for place in range(42):
        scratch[_FOLLOWS + place], scratch[_DROPS + place] = fits[board[place]], 1 << place >> 1
    for moves in range(8):
        scratch[_SHARES + moves] = as_word(1 / max(moves, 1))
    # Three lists of nodes: the stuck positions, and two generations that take turns. Then the slots and the log.
    nodes, room = scratch, len(scratch) // 17 * 4
    logged = 3 * room + room * 2 // 7
    slots = scratch[3 * room : logged]

    nodes[_STUCK], nodes[_STUCK + _TRAIL], nodes[_STUCK + _CHANCE] = start, _NO_TRAIL, as_word(1.0)
    stuck = _STUCK + _NODE
    for turned in range(board[TURNS] + 1):
        fitting = fits[board[PILE + turned]]
        if len(chains):
            stuck, hope = _prune(nodes, stuck, chains, board[PILE + turned], turned)
            if hope == 0 or hope < least:
                return UNCLEARABLE, 0, 0, 0.0
        waiting = _merge(nodes, slots, _STUCK, stuck, signed(0))
        node = stuck = _STUCK
        first = end = unsigned(room)
        while node < waiting:
            feet, trail, share = nodes[node], nodes[node + _TRAIL], nodes[node + _CHANCE]
            node += _NODE
            moves = feet & fitting
            to = pick(moves != 0, end, stuck)
            nodes[to], nodes[to + _MOVES], nodes[to + _TRAIL] = feet, moves, trail
            nodes[to + _CHANCE] = as_word(as_real(share) * as_real(scratch[_SHARES + unsigned(ones(moves))]))
            end, stuck = pick(moves != 0, to + _NODE, end), pick(moves != 0, stuck, to + _NODE)
        run = 0 if turned else signed(board[RUN])
        while first < end:
            most = 7 * signed(end - first)
            if signed(stuck) + most >= room or logged + most // 4 > len(scratch):
                return UNDECIDED, 0, 0, 0.0
            run += 1
            gain = 10 * min(run, 8) << 32
            node, tail = first, end
            first = end = unsigned(3 * room) - first
            while node < tail:
                feet, moves = nodes[node], nodes[node + _MOVES]
                trail, share = nodes[node + _TRAIL], nodes[node + _CHANCE]
                # A node plays one move, and joins the queue again if it has more.
                _copy_node(nodes, tail, node)  # type: ignore[call-arg]  # Numba supplies `context`.
                nodes[tail + _MOVES] = rest = moves & (moves - 1)
                node, tail = node + _NODE, pick(rest != 0, tail + _NODE, tail)
                played = lowest(moves)
                scratch[unsigned(logged)] = trail << 6 | signed(played)
                feet -= scratch[_DROPS + played]
                moves = feet & scratch[_FOLLOWS + played]
                to = pick(moves != 0, end, stuck)
                nodes[to], nodes[to + _MOVES], nodes[to + _TRAIL] = feet, moves, (trail & ~_LINK) + gain + logged
                nodes[to + _CHANCE] = as_word(as_real(share) * as_real(scratch[_SHARES + unsigned(ones(moves))]))
                logged += 1
                end, stuck = pick(moves != 0, to + _NODE, end), pick(moves != 0, stuck, to + _NODE)
            if run % _MERGE_EVERY == 0:
                end = _merge(nodes, slots, first, end, signed(-1))

    best, ceiling, chance, node = -1, 0, 0.0, _STUCK
    while node < stuck:
        feet, trail = nodes[node], nodes[node + _TRAIL] - _NO_TRAIL
        ceiling = max(ceiling, (trail >> 32) + 50 * ones(feet & CLEARED & ~start))
        if feet == CLEARED:
            best = max(best, trail)
            chance += as_real(nodes[node + _CHANCE])
        node += _NODE
    if best < 0:
        return UNCLEARABLE, 0, ceiling, 0.0

    # The log gives the cards, last first; the turns between them are forced.
    places, cards, link = np.empty(35, np.int64), 0, best & _LINK
    while link:
        places[cards], link = scratch[link] & 63, scratch[link] >> 6 & _LINK
        cards += 1
    length, feet, top, next_turn = 0, start, board[PILE], PILE + 1
    while cards:
        if feet & fits[top]:
            cards -= 1
            line[length], top = MOVE[places[cards]], board[places[cards]]
            feet -= scratch[_DROPS + places[cards]]
        else:
            line[length], top = TURN, board[next_turn]
            next_turn += 1
        length += 1
    return length, (best >> 32) + 50 * ones(CLEARED & ~start), ceiling, chance

"""The stored form of a Neighbour Pile proof.

Big-endian: `par` in 2 bytes (0 for none), `ceiling` in 2, `chance` as an 8-byte IEEE double. Then the
solution, if any, as a number in octal: a leading 1, and a digit a move (0 for the stock, 1 to 7 for a column).
"""

import struct
from typing import NamedTuple

from service.games.errors import FailedReplay
from service.games.neighbour_pile.rules import TURN

_FIGURES = struct.Struct(">HHd")


class Record(NamedTuple):
    par: int | None
    ceiling: int
    chance: float
    solution: str | None


def pack(record: Record) -> bytes:
    moves = 0 if record.solution is None else int("1" + record.solution.replace(TURN, "0"), 8)
    figures = _FIGURES.pack(record.par or 0, record.ceiling, record.chance)
    return figures + moves.to_bytes((moves.bit_length() + 7) // 8, "big")


def unpack(packed: bytes) -> Record:
    if len(packed) < _FIGURES.size:
        raise FailedReplay("the record is cut short")
    par, ceiling, chance = _FIGURES.unpack_from(packed)
    moves = int.from_bytes(packed[_FIGURES.size :], "big")
    return Record(par or None, ceiling, chance, f"{moves:o}"[1:].replace("0", TURN) if moves else None)

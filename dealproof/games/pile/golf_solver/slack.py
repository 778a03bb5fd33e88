"""The supply prune for seven columns. Its `chains` gain a row for each foot: the slack of its column."""

import numpy as np

from dealproof.compiling.intrinsics import lowest
from dealproof.compiling.kernels import helper, kernel
from dealproof.compiling.lanes import add, every, load, none_negative, store
from dealproof.games.pile.golf_solver.encoding import FITS, PILE, Words
from dealproof.games.pile.supply import ROWS, STOCK, SUPPLY, choose_chains, slack_of

BY_FOOT = ROWS


@helper
def may_clear(chains: Words, feet: int, top: int, turned: int) -> bool:
    slack = add(load(chains, SUPPLY + top), load(chains, STOCK + turned))
    for _ in range(7):
        slack = add(slack, load(chains, BY_FOOT + lowest(feet)))
        feet &= feet - 1
    return none_negative(slack)


def chains_of(board: bytes, any_time: bool = False) -> Words:
    chains = np.empty((BY_FOOT + 42, 16), np.int8)
    _fill(board, chains, any_time)
    return chains


@kernel
def _fill(board: bytes, chains: Words, any_time: bool) -> None:
    in_columns = np.empty(13, np.int16)
    for rank in range(13):
        in_columns[rank] = 0
    # An `any-time` search is widest in mid-game, so deep cards and those late in the stock weigh more in its chains.
    for place in range(42):
        if 0 < place % 6 <= board[place - place % 6]:
            in_columns[board[place]] += 10 - place % 6 if any_time else 1
    choose_chains(chains, in_columns, board[FITS:PILE], board[PILE:], 0, any_time)
    slack = every(0)
    for place in range(42):
        slack = add(slack, slack_of(chains, board[place])) if place % 6 else every(0)
        store(chains, BY_FOOT + place, slack)

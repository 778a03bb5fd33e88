"""The start and the end of a pool of solver processes."""

import os
from concurrent.futures import ProcessPoolExecutor

from service.processes import die_with, name_process, reset_signals


def join_pool(parent: int, niceness: int) -> None:
    """The initializer of every process pool."""
    die_with(parent)
    reset_signals()
    name_process("solver")
    os.nice(niceness)


def kill_pool(pool: ProcessPoolExecutor) -> None:
    """A search cannot be interrupted, and nobody waits for it any more. (Python 3.14 has a method for this.)"""
    for process in list((pool._processes or {}).values()):
        process.kill()
    pool.shutdown(wait=False, cancel_futures=True)

"""Making sure that child processes end when they should."""

import ctypes
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor

_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None)

REFUSED = 78
"""The exit status (EX_CONFIG) of a process that starting again will not help."""


def die_with(parent: int) -> None:
    """Have Linux kill this process when its parent dies, even by SIGKILL, so that no orphan is left."""
    if sys.platform == "linux":
        _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def join_pool(parent: int, niceness: int) -> None:
    """For the processes of a pool: the parent handles Ctrl-C, and they give way to whatever serves deals."""
    die_with(parent)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(niceness)


def kill_pool(pool: ProcessPoolExecutor) -> None:
    """A search cannot be interrupted, and nobody waits for it any more. (Python 3.14 has a method for this.)"""
    for process in list((pool._processes or {}).values()):
        process.kill()
    pool.shutdown(wait=False, cancel_futures=True)

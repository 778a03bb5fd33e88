"""Verifying on this machine's cores, with no Redis."""

import gc
import multiprocessing
import os
import sys
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial

from dealproof.bulk.parallel import PART, in_order
from dealproof.bulk.rows import Rows, Task, prove_rows
from service.errors import CannotRun
from service.processes import CHILDREN, join_pool, kill_pool

# The most processes that a pool may have on Windows.
WINDOWS_JOBS = 61


def _open_pool(jobs: int) -> ProcessPoolExecutor:
    context = CHILDREN if hasattr(os, "fork") else multiprocessing.get_context("spawn")
    processes = min(jobs, WINDOWS_JOBS) if sys.platform == "win32" else jobs
    return ProcessPoolExecutor(processes, context, join_pool, (os.getpid(), 0))


def local_rows(task: Task, jobs: int) -> Generator[Rows]:
    """In item order. Forking, where it can be done, spares each process the second that loading Numba takes."""
    parts = task.parts(PART)
    prove = partial(prove_rows, task.game, task.kind, rule=task.rule, difficulty=task.difficulty, figures=task.figures)
    # The first part compiles or loads just the kernels that this task needs, before any other process starts.
    yield prove(next(parts))
    gc.freeze()
    if jobs == 1:
        yield from map(prove, parts)
        return
    pool = _open_pool(jobs)
    try:
        yield from in_order(pool, jobs, prove, parts)
    except BrokenProcessPool:
        raise CannotRun("a solver process was killed, perhaps for lack of memory: try fewer --jobs") from None
    finally:
        kill_pool(pool)

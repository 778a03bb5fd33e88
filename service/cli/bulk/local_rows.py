"""Verifying on this machine's cores, with no Redis."""

import gc
import multiprocessing
import os
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from service.errors import CannotRun
from service.games.rows import Rows, Task, prove_rows
from service.processes import join_pool, kill_pool

# Small enough for smooth progress and an even finish; large enough to hide the cost of passing it around.
PART = 256


def local_rows(task: Task, jobs: int) -> Generator[Rows]:
    """In item order. Only a few parts for each process are in flight, so memory stays flat."""
    parts = task.parts(PART)
    # The first part loads just the kernels that this task needs, before any fork.
    yield prove_rows(task.game, task.kind, next(parts), task.rule)
    gc.freeze()
    if jobs == 1:
        yield from (prove_rows(task.game, task.kind, items, task.rule) for items in parts)
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), join_pool, (os.getpid(), 0))
    pending: deque[Future[Rows]] = deque()
    try:
        for items in parts:
            pending.append(pool.submit(prove_rows, task.game, task.kind, items, task.rule))
            if len(pending) >= 4 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise CannotRun("a solver process was killed, perhaps for lack of memory: try fewer --jobs") from None
    finally:
        kill_pool(pool)

"""Work shared between processes, with its results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Items in a part: few enough for smooth progress and an even finish, and enough to hide the cost of passing it around.
PART = 256
MAX_JOBS = 1024


def in_order(pool: Executor, jobs: int, work: Callable[[T], R], parts: Iterable[T]) -> Iterator[R]:
    """Unlike `Executor.map`, it takes only a few parts ahead for each process, so memory stays flat."""
    pending: deque[Future[R]] = deque()
    for part in parts:
        pending.append(pool.submit(work, part))
        if len(pending) >= 4 * jobs:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()

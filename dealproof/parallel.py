"""Work shared between processes, with its results in order.

An executor would not do. It finishes what was submitted before a script may end, and its workers outlive a parent that
is killed.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_JOBS = 1024
# The most pipes that Windows can wait for.
WINDOWS_JOBS = 61


class _Undone(NamedTuple):
    """A part that is left to the caller's process."""

    part: list[Any]


def _parts(items: Iterable[T], size: int, most: int) -> Iterator[list[T] | Exception]:
    """They grow: small ones share out a few slow items, and large ones hide the cost of passing many around."""
    part, errors = list[T](), []
    try:
        for item in items:
            part.append(item)
            if len(part) == size:
                yield part
                part, size = [], min(size + 1, most)
    except Exception as error:
        errors.append(error)
    if part:
        yield part
    yield from errors


def part_size(usual: int, is_slow: bool) -> int:
    """For `in_order`. Where an item may take seconds, a usual part would leave the other processes idle for minutes."""
    return min(usual, 2) if is_slow else usual


def in_order(work: Callable[[list[T]], R], items: Iterable[T], jobs: int, most: int) -> Generator[R]:
    """`work` on up to `most` items at a time, on `jobs` processes. It reads little ahead, so they may be endless.

    An error in either is raised after the results before it. The processes end as soon as this is closed, or its
    own process ends. The first part is done here, so that kernels are loaded once, and a short run starts no process.
    So is a part for which no process can start, or that fails in one: an error thus keeps its class and traceback.
    """
    parts, jobs = _parts(items, min(16, most), most), min(jobs, WINDOWS_JOBS) if sys.platform == "win32" else jobs
    for part in islice(parts, 1 if jobs > 1 else None):
        if isinstance(part, Exception):
            raise part
        yield work(part)
    idle: list[Any] = []
    busy: dict[Any, list[R | _Undone | Exception]] = {}
    # For each part taken, a list that holds its outcome once it has one.
    pending = deque[list[R | _Undone | Exception]]()
    with ExitStack() as workers:
        while True:
            for part in islice(parts, min(jobs - len(busy), 8 * jobs - len(pending))):
                if isinstance(part, Exception) or not (pipe := idle.pop() if idle else _start(work, workers)):
                    pending.append([part if isinstance(part, Exception) else _Undone(part)])
                    break
                with suppress(OSError):  # A dead worker is reported when its answer is read.
                    pipe.send(part)
                pending.append(busy.setdefault(pipe, []))
            if not pending:
                return
            if not pending[0]:
                for pipe in wait(list(busy)):
                    busy.pop(pipe).append(_answer(pipe))
                    idle.append(pipe)
            elif isinstance(outcome := pending.popleft()[0], Exception):
                raise outcome
            else:
                yield work(outcome.part) if isinstance(outcome, _Undone) else outcome


def unwatched(done: int) -> None:
    """For progress that nobody follows."""


def spread(
    work: Callable[[T, int, Callable[[int], object]], R],
    items: Sequence[T],
    jobs: int,
    advance: Callable[[int], object],
) -> Generator[R]:
    """`work(item, jobs, advance)` in order. Many items get a process each, and a few each get all the processes."""
    if len(items) < 4 * jobs or jobs == 1:
        yield from (work(item, jobs, advance) for item in items)
        return
    with closing(in_order(partial(_alone, work), items, jobs, 1)) as outcomes:
        for outcome, done in outcomes:
            advance(done)
            yield outcome


def _alone(work: Callable[[T, int, Callable[[int], object]], R], items: list[T]) -> tuple[R, int]:
    steps = list[int]()
    return work(items[0], 1, steps.append), sum(steps)


def _answer(pipe: Any) -> Any:
    try:
        return pipe.recv()
    except (EOFError, OSError):
        return ChildProcessError("a solver process was killed, perhaps for lack of memory: try fewer jobs")


def _start(work: Callable[[Any], object], workers: ExitStack) -> Connection | None:
    """A fork spares each process the second that loading Numba takes, but is safe only on Linux with one thread."""
    can_fork = sys.platform == "linux" and hasattr(os, "fork") and threading.active_count() == 1
    # A pool's worker may have no children, and a frozen program that is started again runs its own main.
    if multiprocessing.current_process().daemon or (hasattr(sys, "frozen") and not can_fork):
        return None
    try:
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            process = _process(work, theirs, can_fork)
            process.start()
    except (OSError, TypeError, pickle.PicklingError):
        return None
    workers.callback(process.join, timeout=1)
    workers.callback(process.terminate)
    return workers.enter_context(ours)


def _process(work: Callable[[Any], object], pipe: Connection, can_fork: bool) -> Any:
    if can_fork:
        return multiprocessing.get_context("fork").Process(target=_serve, args=(work, pipe, os.getpid()), daemon=True)
    # loky's processes do not import the caller's script, so that needs no main guard. Its classes are sent whole.
    from loky.backend import process, reduction

    arguments, path = (bytes(reduction.dumps(work)), pipe, os.getpid()), os.pathsep.join(map(str, sys.path))
    return process.LokyProcess(target=_serve, args=arguments, daemon=True, env={"PYTHONPATH": path})


def _serve(work: Any, pipe: Connection, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_after, args=(parent,), daemon=True).start()
    gc.freeze()  # A collection would copy the pages that are shared with the parent.
    with suppress(EOFError, OSError):
        while True:
            part = pipe.recv()
            try:
                work = pickle.loads(work) if isinstance(work, bytes) else work
                pipe.send(work(part))
            except Exception:
                pipe.send(_Undone(part))


def exit_after(parent: int) -> None:
    """Windows reports another id, or a dead parent's. There a worker ends when it finds its pipe closed."""
    while os.getppid() == parent or sys.platform == "win32":
        threading.Event().wait(0.2)
    os._exit(1)

"""Bounded pools of solver processes. Searching never shares the event loop's core or its interpreter lock."""

import asyncio
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from multiprocessing.context import BaseContext
from typing import TypeVar, TypeVarTuple

from dealproof.games.catalogue import warm_games
from service.api.problems import try_later
from service.logs import log
from service.processes import BACKGROUND_NICENESS, CHILDREN, join_pool, kill_pool, start_quiet_tracker
from service.settings import Settings

T = TypeVar("T")
Args = TypeVarTuple("Args")


class SolverPool:
    def __init__(self, processes: int, waiting: int, niceness: int) -> None:
        self._processes = processes
        self._capacity = processes + waiting
        self._niceness = niceness
        self._pool: ProcessPoolExecutor | None = None
        self._self_test: Future[None] | None = None
        self._fault: str | None = None
        self.taken = 0

    def start(self, context: BaseContext = CHILDREN) -> ProcessPoolExecutor:
        """Call it before the server has threads or connections, which a forked process must not inherit."""
        if context.get_start_method() == "spawn":
            start_quiet_tracker()
        self._pool = ProcessPoolExecutor(self._processes, context, join_pool, (os.getpid(), self._niceness))
        self._self_test = self._pool.submit(warm_games)
        self._self_test.add_done_callback(partial(self._note_result, is_new_pool=True))
        return self._pool

    def _open(self) -> ProcessPoolExecutor:
        """A replacement is spawned, since by then it is too late to fork. It loads the solvers for itself."""
        return self._pool or self.start(multiprocessing.get_context("spawn"))

    def _discard(self, broken: ProcessPoolExecutor) -> None:
        if self._pool is broken:
            log.error("a solver process died; starting another")
            self._pool = None

    def _note_result(self, self_test: Future[None], is_new_pool: bool = False) -> None:
        """A process that dies is replaced, so its death is a fault only if it never got as far as solving."""
        error = None if self_test.cancelled() else self_test.exception()
        if is_new_pool or not isinstance(error, BrokenProcessPool):
            fault = type(error).__name__ if error else None
            if fault and fault != self._fault:
                log.error("the solvers cannot run", cause=repr(error))
            self._fault = fault

    def fault(self) -> str | None:
        """Why the last self-test failed, if it did. Asking starts the next, so that an idle pool is noticed too."""
        try:
            self._test_again()
        except OSError as error:
            return f"cannot start a process: {error.strerror}"
        return self._fault

    def _test_again(self) -> None:
        pool = self._open()
        if self._self_test and self._self_test.done():
            try:
                self._self_test = pool.submit(warm_games)
                self._self_test.add_done_callback(self._note_result)
            except BrokenProcessPool:
                self._discard(pool)
                self._open()

    async def run(self, work: Callable[[*Args], T], *args: *Args) -> T:
        """Refuses with 503 at once when full. Work whose process was killed is tried once more."""
        if self.taken >= self._capacity:
            raise try_later("the solvers are busy; prepared deals are still served", 1)
        self.taken += 1
        try:
            for _ in range(2):
                pool = self._open()
                with suppress(BrokenProcessPool):
                    return await asyncio.wrap_future(pool.submit(work, *args))
                self._discard(pool)
            raise try_later("the solver's process died twice on this request", 1)
        finally:
            self.taken -= 1

    def close(self) -> None:
        if self._pool is not None:
            kill_pool(self._pool)


class SolverPools:
    """One deal takes a millisecond or so. It has a pool of its own so as not to wait behind long searches."""

    def __init__(self, settings: Settings) -> None:
        self.deals = SolverPool(settings.solvers, waiting=256, niceness=1)
        self.searches = SolverPool(settings.solvers, waiting=settings.solver_queue, niceness=BACKGROUND_NICENESS)

    def start(self) -> None:
        self.deals.start()
        self.searches.start()

    def close(self) -> None:
        self.deals.close()
        self.searches.close()

    def fault(self) -> str | None:
        """Why the solvers cannot run, for `/readyz`."""
        deals, searches = self.deals.fault(), self.searches.fault()
        return deals or searches

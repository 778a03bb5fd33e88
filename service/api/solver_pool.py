"""Bounded pools of solver processes. Searching never shares the event loop's core or its interpreter lock."""

import asyncio
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

from service.api.problems import try_later
from service.games.catalogue import DEFAULT_GAME, GAMES, warm_games
from service.logs import log
from service.processes import join_pool, kill_pool
from service.settings import Settings
from service.store.entries import practice_entry, prove_entries

T = TypeVar("T")


class SolverPool:
    def __init__(self, processes: int, waiting: int, niceness: int) -> None:
        self._processes = processes
        self._capacity = processes + waiting
        self._niceness = niceness
        self._pool: ProcessPoolExecutor | None = None
        self.taken = 0
        self.fault: str | None = None

    def _open(self) -> ProcessPoolExecutor:
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._processes, context, join_pool, (os.getpid(), self._niceness))
        return self._pool

    def warm(self, work: Callable[..., object], *args: Any) -> None:
        """Start the processes ahead of the first request."""
        for _ in range(self._processes):
            self._open().submit(work, *args).add_done_callback(self._note_fault)

    def _note_fault(self, warming: Future[object]) -> None:
        error = None if warming.cancelled() else warming.exception()
        self.fault = None if error is None or isinstance(error, BrokenProcessPool) else type(error).__name__

    async def run(self, work: Callable[..., T], *args: Any) -> T:
        """Refuses with 503 at once when full. Work whose process was killed is tried once more."""
        if self.taken >= self._capacity:
            raise try_later("the solvers are busy; prepared deals are still served", 1)
        self.taken += 1
        try:
            for _ in range(2):
                pool = self._open()
                with suppress(BrokenProcessPool):
                    return await asyncio.wrap_future(pool.submit(work, *args))
                if self._pool is pool:
                    log.error("a solver process died; starting another")
                    self._pool = None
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
        self.searches = SolverPool(settings.solvers, waiting=settings.solver_queue, niceness=10)

    def start(self) -> None:
        first = GAMES[DEFAULT_GAME]
        self.deals.warm(prove_entries, [practice_entry(first, 1, first.default_rule)])
        self.searches.warm(warm_games)

    def close(self) -> None:
        self.deals.close()
        self.searches.close()

    def fault(self) -> str | None:
        """Why the solvers cannot run, for `/readyz`."""
        return self.deals.fault or self.searches.fault

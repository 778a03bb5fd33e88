"""Bounded pools of solver processes. Searching never shares the event loop's core or its interpreter lock."""

import asyncio
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextvars import ContextVar
from multiprocessing.context import BaseContext
from typing import TypeVar, TypeVarTuple

from litestar.types import Receive

from dealproof.games.solvers import warm_games
from service.api.problems import ProblemError, try_later
from service.logs import log
from service.pools import join_pool, kill_pool
from service.processes import CHILDREN

T = TypeVar("T")
Args = TypeVarTuple("Args")

CLIENT: ContextVar[Receive | None] = ContextVar("client", default=None)
"""What tells the present request that its client has closed the connection."""


class SolverPool:
    def __init__(self, processes: int, waiting: int, niceness: int) -> None:
        self._processes = processes
        self._capacity = processes + waiting
        self._niceness = niceness
        # Work waits for its turn here, because the executor cannot take back what it has queued.
        self._turns = asyncio.Semaphore(processes)
        self.taken = 0

    def start(self, context: BaseContext = CHILDREN) -> None:
        """Call it before the server has threads or connections, which a forked process must not inherit."""
        self._pool = ProcessPoolExecutor(self._processes, context, join_pool, (os.getpid(), self._niceness))
        self._loading = self._pool.submit(warm_games)

    def fault(self) -> str | None:
        """Why the solvers could not be loaded, if they could not."""
        error = self._loading.exception() if self._loading.done() else None
        return type(error).__name__ if error else None

    async def run(self, work: Callable[[*Args], T], *args: *Args) -> T:
        """Refuses with 503 at once when full. Work that is still waiting when its client leaves is dropped."""
        if self.taken >= self._capacity:
            raise try_later("the solvers are busy; prepared deals are still served", 1)
        self.taken += 1
        try:
            await self._wait_for_turn()
            try:
                return await self._solve(work, *args)
            finally:
                self._turns.release()
        finally:
            self.taken -= 1

    async def _wait_for_turn(self) -> None:
        if not self._turns.locked() or (receive := CLIENT.get()) is None:
            await self._turns.acquire()
            return

        async def give_up_when_client_leaves() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            patience.reschedule(0)

        watcher = asyncio.create_task(give_up_when_client_leaves())
        try:
            async with asyncio.timeout(None) as patience:
                await self._turns.acquire()
        except TimeoutError:
            raise ProblemError(499, "the client left before its turn") from None
        finally:
            watcher.cancel()

    async def _solve(self, work: Callable[[*Args], T], *args: *Args) -> T:
        """Work whose process was killed is tried once more, in a spawned one: by then it is too late to fork."""
        for _ in range(2):
            pool = self._pool
            try:
                return await asyncio.wrap_future(pool.submit(work, *args))
            except BrokenProcessPool:
                if self._pool is pool:
                    log.error("a solver process died; starting another")
                    self.start(multiprocessing.get_context("spawn"))
        raise try_later("the solver's process died twice on this request", 1)

    def close(self) -> None:
        kill_pool(self._pool)

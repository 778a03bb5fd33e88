"""The API's way to Redis: the store's own code, run in threads."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from itertools import islice, repeat
from typing import TypeVar

import redis
from redis import Redis, RedisError

from service.api.problems import ProblemError
from service.logs import log
from service.store import records, server
from service.store.connection import connect
from service.store.keys import HashField

T = TypeVar("T")

THREADS = 16
# For getting a connection, and then for each round trip, so that a distant Redis may take many.
TIMEOUT_SECONDS = 0.4
# After a timeout, Redis is left alone for this long, so that requests do not queue up behind one another to wait.
REST_SECONDS = 1.5


class RedisUnavailable(ProblemError):
    """A 503. `fault` completes "Redis is …"."""

    def __init__(self, fault: str, detail: str = "", retry_after: int = 2) -> None:
        super().__init__(503, detail or f"Redis is {fault}", {"retry-after": str(retry_after)})
        self.fault = fault


class RedisLink:
    """An empty URL means that there is no Redis."""

    def __init__(self, url: str) -> None:
        # A thread has a client to itself, so that no other can take the connection that it has just opened.
        self._clients = [connect(url, TIMEOUT_SECONDS) for _ in range(THREADS) if url]
        self._threads = ThreadPoolExecutor(THREADS, thread_name_prefix="redis")
        self._readers: list[tuple[Sequence[HashField], asyncio.Future[list[bytes | None]]]] = []
        self._reading: asyncio.Task[None] | None = None
        self._resting_until = 0.0
        self._faults: set[str] = set()

    async def read(self, fields: Sequence[HashField]) -> list[bytes | None]:
        """The record in each field. While Redis is away, every field gives None.

        Reads that arrive during one round trip share the next, which costs far more than the reads in it.
        """
        answer = asyncio.Future[list[bytes | None]]()
        self._readers.append((fields, answer))
        if not self._reading or self._reading.done():
            self._reading = asyncio.create_task(self._serve_readers())
        return await answer

    async def _serve_readers(self) -> None:
        while readers := self._readers:
            self._readers, wanted = [], [field for fields, _ in readers for field in fields]
            found: Iterator[bytes | None] = repeat(None)
            try:
                found = iter(await self.call(partial(records.read, fields=wanted)))
            except RedisUnavailable:
                pass
            except Exception:
                log.exception("records could not be read")
            for fields, answer in readers:
                own = list(islice(found, len(fields)))
                if not answer.cancelled():
                    answer.set_result(own)

    async def call(self, work: Callable[[Redis], T]) -> T:
        """Raises RedisUnavailable if Redis fails. Work that has no connection within the timeout is never done."""
        start: Future[None] = Future()
        answer = asyncio.get_running_loop().run_in_executor(self._threads, self._run, work, start)
        await asyncio.wait([answer], timeout=TIMEOUT_SECONDS)
        if not answer.done() and start.cancel():
            answer.cancel()  # Its thread goes on connecting, for the sake of later calls.
            raise self._unavailable(redis.TimeoutError("still connecting"))
        return await answer

    def in_background(self, work: Callable[[Redis], object]) -> None:
        """A write that nobody waits for, and that may fail: the next reader will try it again."""
        self._threads.submit(self._run, work, Future())

    def _run(self, work: Callable[[Redis], T], start: Future[None]) -> T:
        if not self._clients:
            raise RedisUnavailable("not installed", "this route needs Redis, and the service is running without it", 60)
        if time.monotonic() < self._resting_until:
            raise RedisUnavailable(server.NOT_ANSWERING)
        client = self._clients.pop()
        try:
            client.connection_pool.release(client.connection_pool.get_connection())  # Connects, if it has to.
            if not start.set_running_or_notify_cancel():
                raise CancelledError
            return work(client)
        except (RedisError, OSError) as error:
            raise self._unavailable(error) from None
        finally:
            self._clients.append(client)

    def _unavailable(self, error: RedisError | OSError) -> RedisUnavailable:
        if isinstance(error, redis.TimeoutError):
            self._resting_until = time.monotonic() + REST_SECONDS
        self.log_fault(fault := server.name_fault(error), server.explain(error))
        return RedisUnavailable(fault)

    def log_fault(self, fault: str, cause: str) -> None:
        """Once, until Redis is back."""
        if fault not in self._faults:
            self._faults.add(fault)
            log.warning("Redis cannot be used", cause=cause)

    def log_recovery(self, client: Redis) -> None:
        """Redis is back when it takes writes again."""
        if self._faults:
            server.try_write(client)
            self._faults.clear()
            log.info("Redis is back")

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

"""The API's two ways to Redis: `read` for answers that can do without it, and `call` for those that need it.

Neither waits for half a second on a Redis that has stopped answering. Both work with one that is far away.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from redis import Redis, RedisError

from service.api.problems import ProblemError
from service.api.redis_reader import ANY_FIELD, READ_SECONDS, RedisReader
from service.logs import log
from service.store import faults
from service.store.connection import connect
from service.store.keys import HashField

T = TypeVar("T")

CALL_SECONDS = 0.4
LONGEST_CALL_SECONDS = 20
# A fault that fails every call is logged this often.
LOG_SECONDS = 60


class RedisUnavailable(ProblemError):
    """A 503. `fault` completes "Redis is …"."""

    def __init__(self, fault: str, detail: str = "", retry_after: int = 2) -> None:
        super().__init__(503, detail or f"Redis is {fault}", {"retry-after": str(retry_after)})
        self.fault = fault


class RedisLink:
    """An empty URL means that there is no Redis."""

    def __init__(self, url: str) -> None:
        self._client = connect(url, timeout=5) if url else None
        self._reader = RedisReader(url) if url else None
        self._threads = ThreadPoolExecutor(8, thread_name_prefix="redis")
        self._logged_at: dict[str, float] = {}

    async def start(self) -> None:
        """Waits for the first attempt to connect. Without this, the first read or call begins it."""
        if self._reader is not None:
            await self._reader.start()

    async def read(self, fields: Sequence[HashField]) -> list[bytes | None]:
        """The record in each field. While Redis is away, every field gives None."""
        records = await self._reader.read(fields) if self._reader else None
        return [None] * len(fields) if records is None else records

    async def call(self, work: Callable[[Redis], T], seconds: float = CALL_SECONDS) -> T:
        """Runs store code in a thread, or raises RedisUnavailable.

        The work always has `seconds`. It has longer while Redis still answers reads, because connecting and a run of
        round trips take a distant Redis more time than a frozen one should be given.
        """
        if self._client is None or self._reader is None:
            raise RedisUnavailable("not installed", "this route needs Redis, and the service is running without it", 60)
        self._reader.begin_connecting()
        began = time.monotonic()
        job = asyncio.get_running_loop().run_in_executor(self._threads, work, self._client)
        try:
            await asyncio.wait([job], timeout=seconds - READ_SECONDS)
            while not job.done():
                check = self._reader.read([ANY_FIELD])
                await asyncio.wait([job], timeout=READ_SECONDS)
                is_late = time.monotonic() - began > LONGEST_CALL_SECONDS
                if not job.done() and (is_late or await check is None):
                    raise TimeoutError
            return job.result()
        except (RedisError, OSError) as error:
            fault = faults.name_fault(error)
            self.log_fault(fault, faults.explain(error))
            raise RedisUnavailable(fault) from None
        finally:
            job.cancel()  # Work that has not begun is dropped.

    def log_fault(self, fault: str, cause: str) -> None:
        now = time.monotonic()
        if fault not in self._logged_at or now - self._logged_at[fault] >= LOG_SECONDS:
            self._logged_at[fault] = now
            log.warning("Redis cannot be used", cause=cause)

    def in_background(self, work: Callable[[Redis], object]) -> None:
        """A write that nobody waits for, and that may fail: the next reader will try it again."""
        if self._client is not None:
            self._threads.submit(work, self._client)

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._reader is not None:
            await self._reader.close()

"""The API's two ways to Redis. Neither keeps a request waiting for as long as half a second."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from redis import Redis, RedisError
from redis.exceptions import OutOfMemoryError

from service.api.problems import try_later
from service.logs import log
from service.store import records
from service.store.connection import connect, connect_async
from service.store.keys import HashField

T = TypeVar("T")

READ_SECONDS = 0.2
CALL_SECONDS = 0.4
REST_SECONDS = 1.0


class RedisLink:
    """An empty URL means that there is no Redis."""

    def __init__(self, url: str) -> None:
        self._client = connect(url, timeout=2) if url else None
        self._reader = connect_async(url) if url else None
        self._threads = ThreadPoolExecutor(8, thread_name_prefix="redis")
        self._resting_until = 0.0
        self._is_down = False
        self._asked: list[tuple[Sequence[HashField], asyncio.Future[list[bytes | None]]]] = []
        self._fetching: set[asyncio.Task[None]] = set()

    async def read(self, fields: Sequence[HashField]) -> list[bytes | None]:
        """For answers that can do without Redis: if it fails, every field is empty.

        Requests that arrive together share one round trip, which costs more than the reads in it.
        """
        if self._reader is None or time.monotonic() < self._resting_until:
            return [None] * len(fields)
        if not self._asked:
            task = asyncio.create_task(self._fetch(self._reader))
            self._fetching.add(task)
            task.add_done_callback(self._fetching.discard)
        found: asyncio.Future[list[bytes | None]] = asyncio.get_running_loop().create_future()
        self._asked.append((fields, found))
        return await found

    async def _fetch(self, reader: Any) -> None:
        asked, self._asked = self._asked, []
        fields = [field for some, _ in asked for field in some]
        held: list[bytes | None] = [None] * len(fields)
        try:
            async with asyncio.timeout(READ_SECONDS):
                held = await records.read_async(reader, fields)
        except (RedisError, OSError) as error:
            self._resting_until = time.monotonic() + REST_SECONDS
            if not self._is_down:
                log.warning("Redis is away; deals are proved on the spot", cause=str(error) or "timed out")
            self._is_down = True
        else:
            if self._is_down:
                log.info("Redis is back")
            self._is_down = False
        finally:
            each = iter(held)
            for some, found in asked:
                share = [next(each) for _ in some]
                if not found.done():
                    found.set_result(share)

    async def call(self, work: Callable[[Redis], T], seconds: float = CALL_SECONDS) -> T:
        """For answers that need Redis: runs store code in a thread, or refuses with 503."""
        if self._client is None:
            raise try_later("this route needs Redis, and the service is running without it", 60)
        try:
            async with asyncio.timeout(seconds):
                return await asyncio.get_running_loop().run_in_executor(self._threads, work, self._client)
        except (RedisError, OSError) as error:
            is_full = isinstance(error, OutOfMemoryError) or "OOM" in str(error)
            log.debug("Redis call failed", cause=str(error) or "timed out")
            raise try_later(f"Redis is {'out of memory' if is_full else 'not answering'}", 2) from None

    def in_background(self, work: Callable[[Redis], object]) -> None:
        """A write that nobody waits for, and that may fail: the next reader will try it again."""
        if self._client is not None:
            self._threads.submit(work, self._client)

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._reader is not None:
            await self._reader.aclose()

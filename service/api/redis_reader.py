"""Reads records from Redis within a deadline. Connecting takes several round trips, so a task of its own does it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeAlias

from redis import RedisError
from redis.asyncio import Redis

from service.logs import log
from service.store import faults, keys, records
from service.store.connection import connect_async
from service.store.keys import HashField

# A deal needs at most two reads, and none follows one that failed, so it never waits on Redis for half a second.
READ_SECONDS = 0.2
CONNECT_SECONDS = 3
RECONNECT_AFTER_SECONDS = 0.5
# Hosts and firewalls drop idle connections, so one read is made this often, on each connection in turn.
KEEP_ALIVE_SECONDS = 5
CONNECTIONS = 4

ANY_FIELD = HashField(keys.IDENTITY, "format")
"""For reads that only find out whether Redis answers."""

Records: TypeAlias = list[bytes | None] | None
"""What each field holds, or None if the read failed."""


class RedisReader:
    def __init__(self, url: str) -> None:
        # A client is used by one read at a time, so each keeps a single connection.
        self._clients = [connect_async(url) for _ in range(CONNECTIONS)]
        self._free_clients: asyncio.Queue[Redis] = asyncio.Queue()
        for client in self._clients:
            self._free_clients.put_nowait(client)
        self._waiting: list[tuple[Sequence[HashField], asyncio.Future[Records]]] = []
        self._fetches: set[asyncio.Task[None]] = set()
        self._connector: asyncio.Task[None] | None = None
        self._has_tried = asyncio.Event()
        self._is_away = asyncio.Event()
        self._logged_fault = ""

    def begin_connecting(self) -> None:
        self._connector = self._connector or asyncio.create_task(self._stay_connected())

    async def start(self) -> None:
        """Returns once the first attempt to connect has ended, well or badly."""
        self.begin_connecting()
        await self._has_tried.wait()

    def read(self, fields: Sequence[HashField]) -> asyncio.Future[Records]:
        """Reads that arrive together share one round trip, which costs more than the reads in it."""
        answer: asyncio.Future[Records] = asyncio.get_running_loop().create_future()
        if not self._waiting:
            task = asyncio.create_task(self._answer_waiting())
            self._fetches.add(task)
            task.add_done_callback(self._fetches.discard)
        self._waiting.append((fields, answer))
        return answer

    async def _answer_waiting(self) -> None:
        client = await self._free_clients.get()
        reads, self._waiting = self._waiting, []
        found = None
        try:
            found = await self._fetch(client, [field for fields, _ in reads for field in fields])
        finally:
            self._free_clients.put_nowait(client)
            each = iter(found or ())
            for fields, answer in reads:
                share = None if found is None else [next(each) for _ in fields]
                if not answer.done():
                    answer.set_result(share)

    async def _fetch(self, client: Redis, fields: Sequence[HashField]) -> Records:
        try:
            async with asyncio.timeout(READ_SECONDS):
                await self.start()
                return None if self._is_away.is_set() else await records.read_async(client, fields)
        except (RedisError, OSError) as error:
            if self._has_tried.is_set():
                self._mark_away(error)
            return None

    async def _stay_connected(self) -> None:
        await self._connect()
        self._has_tried.set()
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_away.wait(), KEEP_ALIVE_SECONDS)
            if self._is_away.is_set():
                await asyncio.sleep(RECONNECT_AFTER_SECONDS)
                await self._connect()
            else:
                await self.read([ANY_FIELD])

    async def _connect(self) -> None:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                pings = await asyncio.gather(*(client.ping() for client in self._clients), return_exceptions=True)
            for outcome in pings:
                if isinstance(outcome, BaseException):
                    raise outcome
            # A server may take connections and still be too slow, or refuse reads.
            async with asyncio.timeout(READ_SECONDS):
                await records.read_async(self._clients[0], [ANY_FIELD])
        except (RedisError, OSError) as error:
            self._mark_away(error)
        else:
            if self._is_away.is_set():
                log.info("Redis is back")
            self._is_away.clear()
            self._logged_fault = ""

    def _mark_away(self, error: RedisError | OSError) -> None:
        self._is_away.set()
        if (fault := faults.name_fault(error)) != self._logged_fault:
            self._logged_fault = fault
            log.warning("Redis is away; deals are proved on the spot", cause=faults.explain(error))

    async def close(self) -> None:
        if self._connector is not None:
            self._connector.cancel()
        for client in self._clients:
            await client.aclose()

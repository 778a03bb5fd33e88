"""How long `/daily` takes at a modest rate while everything else is as busy as it can be."""

import asyncio
import json
import multiprocessing
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import quantiles

from benchmarks.accordion import play_out
from benchmarks.table import Row, at_most
from benchmarks.throughput import DAILY
from tests.harness import ADMIN, Service, wait_for

RATE = 200
ROUNDS = 3
# More than the solvers and their queue hold, so that it is always full.
ASKERS = 24


def _sample(port: int, seconds: float) -> list[float]:
    """A bare socket, so that the client's own work hides nothing."""
    request, times = f"GET {DAILY} HTTP/1.1\r\nHost: x\r\n\r\n".encode(), []
    with socket.create_connection(("127.0.0.1", port)) as connection:
        for _ in range(round(seconds * RATE)):
            began = time.perf_counter()
            connection.sendall(request)
            answer = connection.recv(65536)
            while not answer.endswith(b"}"):
                answer += connection.recv(65536)
            times.append(time.perf_counter() - began)
            assert answer.startswith(b"HTTP/1.1 200")
            time.sleep(max(0, 1 / RATE - times[-1]))
    return times


def _ask_for_ever(port: int, body: bytes) -> None:
    """Each asker sends again as soon as it is answered, or after Retry-After if it is refused."""
    request = b"POST /v1/accordion/solve HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)

    async def ask() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while True:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
            await asyncio.sleep(head.startswith(b"HTTP/1.1 503"))

    async def ask_together() -> None:
        await asyncio.gather(*(ask() for _ in range(ASKERS)))

    asyncio.run(ask_together())


@contextmanager
def _busy(service: Service) -> Iterator[None]:
    dead_end = [{"card": move.card, "onto": move.onto} for move in play_out(1, lambda legal: legal[0])]
    body = json.dumps({"seed": 1, "moves": dead_end}).encode()
    refused = service.metric("dealproof_requests_total", status="503")
    batch_id = service.submit(range={"first": 10**9, "count": 1_000_000})
    askers = multiprocessing.Process(target=_ask_for_ever, args=(service.settings["PORT"], body))
    askers.start()
    try:
        wait_for(
            lambda: (
                service.batch(batch_id)["done"] and service.metric("dealproof_requests_total", status="503") > refused
            )
        )
        yield
    finally:
        askers.kill()
        askers.join()
        service.http.delete(f"/v1/batches/{batch_id}", headers=ADMIN)
    # Answered only once the queue before it has drained.
    wait_for(lambda: service.http.post("/v1/accordion/solve", content=body).is_success)
    time.sleep(2)


def rows(service: Service, seconds: int) -> Iterator[Row]:
    idle: list[float] = []
    busy: list[float] = []
    service.http.get(DAILY)
    for _ in range(ROUNDS):
        idle += _sample(service.settings["PORT"], seconds)
        with _busy(service):
            busy += _sample(service.settings["PORT"], seconds)
    calm, loaded = (quantiles(times, n=100)[98] * 1e3 for times in (idle, busy))
    what = f"p99 of `/daily` at {RATE} requests/s, with a batch running and `/solve` saturated"
    yield at_most(what, f"{loaded:.2f} ms", f"idle, {calm:.2f} ms", loaded / calm, 10)

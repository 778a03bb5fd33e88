"""Verifying through batches on a running service."""

import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import httpx
import msgspec

from service.cli import remote
from service.errors import CannotRun
from service.games.game import Verdict
from service.games.rows import CHUNK_ROWS, Rows, Task
from service.store.batch_shapes import MAX_LIST, MAX_RANGE

POLL_SECONDS = 0.2
RESUMES = 5


class _Judged(msgspec.Struct):
    verdict: Verdict


def _request(task: Task, items: Sequence[int]) -> dict[str, Any]:
    which = {"range": {"first": items[0], "count": len(items)}} if isinstance(items, range) else {"items": list(items)}
    return {"game": task.game.name, "kind": task.kind, "stock_rule": task.rule, **which}


def _finish(client: httpx.Client, path: str, advance: Callable[[int], None]) -> int:
    """Wait for a batch, and give its number of rows. Whatever ends the wait early cancels it."""
    done = 0
    try:
        while True:
            batch = remote.get_patiently(client, path)
            advance(batch["done"] - done)
            done = int(batch["done"])
            if batch["status"] == "finished":
                return done
            if batch["ended_at"]:
                raise CannotRun(f"batch {batch['id']} ended as {batch['status']}: {batch['error'] or 'not by us'}")
            time.sleep(POLL_SECONDS)
    except BaseException:
        with suppress(httpx.HTTPError):
            client.delete(path, timeout=2)
        raise


def _lines(client: httpx.Client, path: str, total: int) -> Iterator[bytes]:
    """Whole lines only. An answer that breaks off is resumed where it broke."""
    have = 0
    for _ in range(RESUMES):
        with suppress(httpx.TransportError), client.stream("GET", f"{path}/results?offset={have}") as answer:
            pending = b""
            for piece in () if answer.status_code == 503 else remote.check(answer).iter_bytes():
                *lines, pending = (pending + piece).split(b"\n")
                have += len(lines)
                yield from lines
        if have == total:
            return
        time.sleep(1)
        remote.get_patiently(client, path)
    raise CannotRun(f"the service sent {have} of {total} rows; they stay at {path}/results")


def remote_rows(task: Task, url: str, token: str, advance: Callable[[int], None]) -> Generator[Rows]:
    """More items than a batch may hold go as several batches, one after another."""
    most = MAX_RANGE if isinstance(task.items, range) else MAX_LIST
    decoder = msgspec.json.Decoder(_Judged)
    with remote.connected(url, token) as client:
        for items in task.parts(most):
            batch = remote.as_json(client.post("/v1/batches", json=_request(task, items)))
            path = f"/v1/batches/{batch['id']}"
            lines = _lines(client, path, _finish(client, path, advance))
            while some := list(islice(lines, CHUNK_ROWS)):
                ndjson = b"\n".join(some) + b"\n"
                yield Rows(ndjson, Counter(row.verdict for row in decoder.decode_lines(ndjson)))

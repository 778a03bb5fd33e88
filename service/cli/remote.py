"""Asking a running service, for `--url`: single answers, and rows through its batches."""

import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx
import msgspec

from dealproof.errors import BadInput, CannotRun
from dealproof.games.patience import Patience, Row
from dealproof.parsing import pysol_json
from dealproof.rows import CHUNK_ROWS, Items, OwnLayout, Task, decode_rows
from service.data_folder import ADMIN_TOKEN, read_secret
from service.settings import load_settings
from service.store.batches.request import MAX_BODY, MAX_LAYOUTS, MAX_LIST, MAX_RANGE

# Long enough for a service or its Redis to be restarted.
PATIENCE_SECONDS = 120
LOOPBACK = ("localhost", "127.0.0.1", "::1")
TRY_LATER = (429, 502, 503, 504)


@contextmanager
def connected(url: str) -> Iterator[httpx.Client]:
    """Any failure to reach the service leaves as CannotRun."""
    try:
        with httpx.Client(base_url=url if "://" in url else f"http://{url}", timeout=60) as client:
            yield client
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise CannotRun(f"cannot reach the service at --url: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    """Some of httpx's errors have no text."""
    return str(error).strip() or type(error).__name__


def _refusal(answer: httpx.Response) -> str:
    answer.read()
    try:
        detail = answer.json()["detail"]
    except (ValueError, LookupError, TypeError):
        detail = None
    detail = detail or httpx.codes.get_reason_phrase(answer.status_code) or "it gave no reason"
    return f"the service answered {answer.status_code}: {detail}"


def check(answer: httpx.Response) -> httpx.Response:
    if not answer.is_success:
        raise CannotRun(_refusal(answer))
    return answer


def as_json(answer: httpx.Response) -> Any:
    try:
        return check(answer).json()
    except ValueError:
        raise CannotRun("the answer is not JSON: is --url a dealproof service?") from None


def patiently(send: Callable[[], httpx.Response]) -> httpx.Response:
    """The answer to a request that is safe to repeat. It waits out a busy or absent service, and says so once."""
    deadline, has_said = time.monotonic() + PATIENCE_SECONDS, False
    while (left := deadline - time.monotonic()) > 0:
        wait = ""
        try:
            answer = send()
            if answer.status_code not in TRY_LATER:
                return check(answer)
            cause, wait = _refusal(answer), answer.headers.get("retry-after", "")
        except httpx.TransportError as error:
            cause = f"no answer from the service: {_cause(error)}"
        if not has_said:
            print(f"dealproof: {cause}; trying again for {PATIENCE_SECONDS} s", file=sys.stderr)
            has_said = True
        time.sleep(min(left, max(1, int(wait)) if wait.isdecimal() else 1))
    return check(send())


BATCHES = "/v1/batches"
POLL_SECONDS = 0.2
# A download is given up after this many attempts in a row that bring no row.
RESUMES = 5
# How long a command that has been told to stop waits for each step of cancelling.
PARTING_SECONDS = 2


def _as_json(game: Patience, item: int | OwnLayout) -> object:
    if isinstance(item, int):
        return pysol_json(item)
    return {"id": item.label, "seed": item.claimed_seed, "layout": item.layout(game)}


def _token(host: str, data_dir: Path | None) -> str:
    """The data folder's token belongs to this machine's service, and is sent to no other."""
    settings = load_settings({"data_dir": data_dir})
    if token := settings.admin_token or (host in LOOPBACK and read_secret(settings.data_dir, ADMIN_TOKEN)):
        return token
    raise BadInput("batches need the service's admin token: set DEALPROOF_ADMIN_TOKEN")


def _bodies(task: Task, items: Items, cache: bool) -> Iterator[bytes]:
    """One request for the items, or several where long labels make it too large."""
    request: dict[str, object] = {"game": task.game.name, "kind": task.kind, "stock_rule": task.rule}
    request |= {"difficulty": task.difficulty, "figures": task.figures, "cache": cache}
    if isinstance(items, range):
        request["range"] = {"first": pysol_json(items[0]), "count": len(items)}
    else:
        request["layouts" if task.kind == "layouts" else "items"] = [_as_json(task.game, item) for item in items]
    if len(body := msgspec.json.encode(request)) <= MAX_BODY:
        yield body
    else:
        yield from _bodies(task, items[: len(items) // 2], cache)
        yield from _bodies(task, items[len(items) // 2 :], cache)


def _run_batch(client: httpx.Client, body: bytes, advance: Callable[[int], object]) -> tuple[str, int]:
    """The finished batch's path, and its number of rows. Whatever ends the wait early cancels it."""
    headers = {"content-type": "application/json", "idempotency-key": uuid4().hex}
    post = partial(client.post, BATCHES, content=body, headers=headers)
    path = None
    try:
        path = f"{BATCHES}/{as_json(patiently(post))['id']}"
        return path, _wait(client, path, advance)
    except BaseException as error:
        with suppress(httpx.HTTPError, CannotRun):
            if path is None and not isinstance(error, Exception):
                # The interrupted request may have made the batch. Its key leads to the same one.
                path = f"{BATCHES}/{as_json(post(timeout=PARTING_SECONDS))['id']}"
            if path is not None:
                client.delete(path, timeout=PARTING_SECONDS)
        raise


def _wait(client: httpx.Client, path: str, advance: Callable[[int], object]) -> int:
    done = 0
    while True:
        batch = as_json(patiently(partial(client.get, path)))
        advance(batch["done"] - done)
        done = int(batch["done"])
        if batch["status"] == "finished":
            return done
        if batch["ended_at"]:
            raise CannotRun(f"batch {batch['id']} ended as {batch['status']}: {batch['error'] or 'not by us'}")
        time.sleep(POLL_SECONDS)


def _lines(client: httpx.Client, path: str, total: int) -> Iterator[bytes]:
    """Whole lines only. An answer that breaks off is resumed where it broke."""
    have, failures = 0, 0
    while have < total:
        had, pending, request = have, b"", client.build_request("GET", f"{path}/results?offset={have}")
        with closing(patiently(partial(client.send, request, stream=True))) as answer, suppress(httpx.TransportError):
            for piece in answer.iter_bytes():
                *lines, pending = (pending + piece).split(b"\n")
                have += len(lines)
                yield from lines
        if (failures := 0 if have > had else failures + 1) == RESUMES:
            raise CannotRun(f"the service sent {have} of {total} rows; they stay at {path}/results")


def remote_rows(
    task: Task, url: str, data_dir: Path | None, cache: bool, advance: Callable[[int], object]
) -> Generator[list[Row]]:
    """More items than a batch may hold go as several batches, one after another."""
    most = MAX_RANGE if isinstance(task.items, range) else MAX_LAYOUTS if task.kind == "layouts" else MAX_LIST
    earlier = 0
    with connected(url) as client:
        client.headers["authorization"] = f"Bearer {_token(client.base_url.host, data_dir)}"
        client.get("/healthz")  # A wrong address fails at once. From here on, an absent service is waited for.
        parts = (task.items[start : start + most] for start in range(0, len(task.items), most))
        for body in (body for items in parts for body in _bodies(task, items, cache)):
            path, total = _run_batch(client, body, advance)
            lines = _lines(client, path, total)
            while some := list(islice(lines, CHUNK_ROWS)):
                rows = decode_rows(task.game, b"\n".join(some))
                for row in rows if task.kind == "layouts" else ():
                    row.item = int(row.item) + earlier  # Each batch counts its layouts from 1.
                yield rows
            earlier += total

"""`dealproof verify --url`: rows through a service's batches."""

import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from uuid import uuid4

import httpx
import msgspec
from tqdm import tqdm

from dealproof.errors import BadInput, CannotRun
from dealproof.games.answers import Row
from dealproof.games.patience import Patience
from dealproof.parsing import pysol_json
from dealproof.rows import Items, OwnLayout, Task, decode_rows
from service.cli.remote import TRY_LATER, as_json, check, connected, patiently
from service.data_folder import ADMIN_TOKEN, read_line
from service.settings import load_settings
from service.store.batches.request import MAX_BODY, MAX_LAYOUTS, MAX_LIST, MAX_RANGE

LOOPBACK = ("localhost", "127.0.0.1", "::1")
BATCHES = "/v1/batches"
ROWS_AT_A_TIME = 4096
POLL_SECONDS = 0.2
# After this many polls without a new row, the service is asked whether it has a worker. One that is starting has come.
IDLE_POLLS = 10
NO_WORKER = "no worker is running, so the batch waits: start one with `dealproof worker`, or cancel it with Ctrl-C"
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
    if token := settings.admin_token or (host in LOOPBACK and read_line(settings.data_dir, ADMIN_TOKEN)):
        return token
    raise BadInput("batches need the service's admin token: set DEALPROOF_ADMIN_TOKEN")


def _listing(task: Task, cache: bool) -> str:
    if task.kind != "seeds" or task.rule != task.game.default_stock_rule:
        return "These will not go on the service's public list, which takes only seeds under the default stock rule."
    if cache:
        return "These seeds will go on the service's public list."
    return "These seeds will not go on the service's public list: --cache does that."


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
    done, idle, has_said = 0, 0, False
    while True:
        batch = as_json(patiently(partial(client.get, path)))
        advance(gained := batch["done"] - done)
        done, idle = int(batch["done"]), 0 if gained else idle + 1
        if batch["status"] == "finished":
            return done
        if batch["ended_at"]:
            raise CannotRun(f"batch {batch['id']} ended as {batch['status']}: {batch['error'] or 'not by us'}")
        if idle and idle % IDLE_POLLS == 0 and not has_said and (has_said := _has_no_worker(client)):
            tqdm.write(f"dealproof: {NO_WORKER}", sys.stderr)
        time.sleep(POLL_SECONDS)


def _has_no_worker(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError, CannotRun):  # A proxy may hide this route.
        return bool(as_json(client.get("/readyz"))["workers"] == 0)
    return False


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
        # A wrong address or token fails at once. From here on, an absent service is waited for.
        if (first := client.get(f"{BATCHES}?count=1")).status_code not in TRY_LATER:
            check(first)
        tqdm.write(_listing(task, cache), sys.stderr)
        parts = (task.items[start : start + most] for start in range(0, len(task.items), most))
        for body in (body for items in parts for body in _bodies(task, items, cache)):
            path, total = _run_batch(client, body, advance)
            lines = _lines(client, path, total)
            while some := list(islice(lines, ROWS_AT_A_TIME)):
                rows = decode_rows(task.game, b"\n".join(some))
                for row in rows if task.kind == "layouts" else ():
                    row.item = int(row.item) + earlier  # Each batch counts its layouts from 1.
                yield rows
            earlier += total

"""Requests a second, by wrk. The two sides of a ratio take turns, and the medians are compared."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

import httpx

from benchmarks.batches import idle_service
from benchmarks.table import Row, at_least
from dealproof.games.catalogue import GAMES
from tests.harness import ROOT, Running, Service, free_port
from tests.nginx import Nginx

DAILY = "/v1/neighbour-pile/daily"
ROUNDS = 9
SPREAD = 'request = function() return wrk.format("GET", "/v1/neighbour-pile/practice/" .. math.random(%d)) end'
POPULAR = """local bands = {"gentle", "easy", "medium", "hard", "expert"}
request = function()
  local deal = math.random(100) .. "?difficulty=" .. bands[math.random(5)]
  return wrk.format("GET", "/v1/neighbour-pile/practice/" .. deal)
end"""


class BareApp(Running):
    def __init__(self, folder: Path, size: int) -> None:
        port = free_port()
        self.url = f"http://127.0.0.1:{port}/"
        command = [sys.executable, "-m", "granian", "--interface", "asgi", "--no-ws", "--port", str(port)]
        env = {**os.environ, "BODY_BYTES": str(size)}
        super().__init__([*command, "benchmarks.bare_app:app"], env, folder / "bare.log", cwd=ROOT)

    def is_up(self) -> bool:
        with suppress(httpx.TransportError):
            return httpx.get(self.url, trust_env=False).is_success
        return False


def _wrk(seconds: int, *args: str) -> float:
    said = subprocess.run(
        ["wrk", "-t1", "-c32", f"-d{seconds}", *args], capture_output=True, text=True, check=True
    ).stdout
    assert "Non-2xx" not in said, said
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", said)[0])


def _in_turns(seconds: int, *sides: list[str]) -> list[float]:
    rounds = [[_wrk(seconds, *side) for side in sides] for _ in range(ROUNDS)]
    return [median(rates) for rates in zip(*rounds, strict=True)]


def _row(what: str, ours: float, beside: str, theirs: float, target: float) -> Row:
    return at_least(what, f"{ours:,.0f} requests/s", f"{beside}, {theirs:,.0f}", ours / theirs, target)


def _baseline_row(baseline: Path, service: Service, deals: int, seconds: int) -> Row:
    with idle_service(2, program=baseline.resolve() / ".venv/bin/dealproof") as other:
        other.wait_until_ended(other.submit(kind="practice", range={"first": 1, "count": deals}))
        script = ["-s", f"{service.folder.parent}/spread.lua"]
        ours, theirs = _in_turns(seconds, [*script, service.url], [*script, other.url])
    return _row("Those practice numbers again", ours, "the baseline", theirs, 1.0)


def rows(service: Service, deals: int, seconds: int, baseline: Path | None) -> Iterator[Row]:
    """The service must hold practice deals 1 to `deals`. `baseline` is a checkout with its own .venv."""
    folder, body = service.folder.parent, service.http.get(DAILY).content
    (folder / "spread.lua").write_text(SPREAD % deals)
    (folder / "popular.lua").write_text(POPULAR)
    for band in GAMES["neighbour-pile"].difficulties:
        service.wait_until_ended(service.submit(kind="practice", range={"first": 1, "count": 100}, difficulty=band))
    solved = service.metric("dealproof_answers_total", source="solver")
    with BareApp(folder, len(body)) as bare:
        sides = (
            [bare.url],
            [service.url + DAILY],
            *(["-s", f"{folder}/{name}.lua", service.url] for name in ("spread", "popular")),
        )
        constant, daily, practice, popular = _in_turns(seconds, *sides)
    assert service.metric("dealproof_answers_total", source="solver") == solved
    yield _row("`GET /daily`, one API process", daily, "a bare Litestar route", constant, 0.6)
    yield _row(f"Practice numbers spread over {deals:,}, from Redis", practice, "the same", constant, 0.2)
    if baseline:
        yield _baseline_row(baseline, service, deals, seconds)
    yield _row("The first hundred practice deals of each band", popular, "a bare Litestar route", constant, 0.5)

    (folder / "daily.json").write_bytes(body)
    port = free_port()

    def edit(site: str) -> str:
        """The limits stay on, but too high to bite. The file has a plain server of its own."""
        plain = f"server {{ listen 127.0.0.1:{port}; root {folder}; }}"
        return re.sub(r"burst=\d+", "burst=1000000", re.sub(r"rate=\d+r/s", "rate=1000000r/s", site)) + plain

    with Nginx(folder, service.settings["PORT"], edit) as nginx:
        cached, file = _in_turns(seconds, [nginx.url + DAILY], [f"http://127.0.0.1:{port}/daily.json"])
    yield _row("`/daily` behind the shipped nginx", cached, "nginx serving a file", file, 0.8)

"""The longest waits: the dearest requests known, starting and stopping, and faults."""

import json
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import dealproof
from benchmarks.accordion import HARD_LINE, HARD_MOVES
from benchmarks.table import Row
from dealproof.games.catalogue import GAMES
from dealproof.games.pile.columns import GolfLayout
from dealproof.games.pile.shapes import parse_shape
from dealproof.games.pile.tripeaks import with_shape
from service.store import keys
from tests.harness import ADMIN, Service, wait_for
from tests.reference import DATA

# Columns, pile and stock, found by swapping cards and keeping the swaps that made the search dearer.
HARD_BOARDS = {
    "when-stuck": "KS 5S 4H 3C 9H, 7C JS 4S 5D 4C, 3S TC 6S TH JH, 2C TS 6H 7S 3H, 6C 8D 7D 2H 9S, 6D 5C 9C 8S JC, "
    "5H 8C 7H AD 2S, 9D, TD KC QH 3D 2D QS AH KD 8H AC QC JD 4D KH QD AS",
    "any-time": "9S QS 2C JC 5C, 4S 2S 3H 2D 5S, 9H 6S TS JS TD, TC AC KS 8D 7C, 7D 3S 8S 6D 8C, KH 4H AS 7S 8H, "
    "5D 6H 2H 3D QH, 6C, 9C 5H JH AD 9D JD TH KC 4D KD 4C QD AH 3C QC 7H",
}
SLOWEST_ACCORDION_SEED = 128076
ANY_TIME_SEEDS = 200
GOLF = "golf", "dead-king-golf", "relaxed-golf"


def _seconds(action: Callable[..., Any], *args: Any, **options: Any) -> float:
    began = time.perf_counter()
    action(*args, **options)
    return time.perf_counter() - began


def _hard_questions() -> Iterator[dict[str, Any]]:
    """Each board as dealt, and after each number of stock turns that its rule allows."""
    for rule, text in HARD_BOARDS.items():
        *columns, (pile,), stock = (part.split() for part in text.split(","))
        layout = {"columns": columns, "pile": pile, "stock": stock}
        is_stuck = set(GAMES["neighbour-pile"].start(GolfLayout(columns, pile, stock), "when-stuck").legal_moves()) <= {
            "S"
        }
        for turns in range(17 if rule == "any-time" else 1 + is_stuck):
            yield {"layout": layout, "stock_rule": rule, "moves": "S" * turns}
    yield json.loads((DATA / "boards/slow-any-time.json").read_text()) | {"stock_rule": "any-time", "moves": ""}


def request_rows(service: Service, scale: float) -> Iterator[Row]:
    def get(path: str) -> float:
        return _seconds(lambda: service.http.get(f"/v1/{path}").raise_for_status())

    def solve(game: str, question: dict[str, Any]) -> float:
        return _seconds(lambda: service.http.post(f"/v1/{game}/solve", json=question).raise_for_status())

    def prove(game: str, file: str, **rule: str) -> float:
        body = json.loads((DATA / "boards" / file).read_text()) | rule
        return _seconds(lambda: service.http.post(f"/v1/{game}/prove", json=body).raise_for_status())

    def ask(route: str, **body: Any) -> float:
        return _seconds(lambda: service.http.post(f"/v1/tripeaks/{route}", json=body).raise_for_status())

    wide = with_shape(GAMES["tripeaks"], parse_shape({"covered_by": [[]] * 64, "stock": 16}))
    widest = [dealproof.to_dict(wide.lay_out("seeds", seed)) for seed in range(10)]
    get(f"accordion/practice/{10**11}")
    moves = [dict(zip(("card", "onto"), move.split(">"), strict=True)) for move in HARD_MOVES.split()]
    seeds, far = range(round(ANY_TIME_SEEDS * scale)), f"practice?first={10**11}&count=100"
    slowest = {
        "Neighbour Pile `/solve`, constructed boards": max(solve("neighbour-pile", each) for each in _hard_questions()),
        f"Neighbour Pile proof or deal, `any-time`, of {len(seeds)} seeds": max(
            get(f"neighbour-pile/seeds/{seed}?stock_rule=any-time") for seed in seeds
        ),
        "Neighbour Pile page of 100 unprepared deals": get(f"neighbour-pile/{far}"),
        "Neighbour Pile random `expert` deal, unprepared, of 50": max(
            get("neighbour-pile/practice/random?difficulty=expert") for _ in range(50)
        ),
        "Neighbour Pile `/prove`, `any-time`, `slow-any-time.json`": prove(
            "neighbour-pile", "slow-any-time.json", stock_rule="any-time"
        ),
        "a Golf game's `/solve`, the same boards": max(
            solve(game, each)
            for game in GOLF
            for each in _hard_questions()
            if game == "relaxed-golf" or not each["moves"]
        ),
        "a Golf game's page of unprepared gentle deals": max(get(f"{game}/{far}&difficulty=gentle") for game in GOLF),
        "Dead King Golf random `gentle` deal, unprepared, of 50": max(
            get("dead-king-golf/practice/random?difficulty=gentle") for _ in range(50)
        ),
        "`/prove`, a table of 64 free places, of 10": max(ask("prove", layout=each) for each in widest),
        "`/solve`, the same tables": max(ask("solve", layout=each, moves=[]) for each in widest),
        "Accordion `/prove`, `slow-accordion.json`": prove("accordion", "slow-accordion.json"),
        "Accordion `/solve`, the dearest dead end known": solve(
            "accordion", {"layout": {"line": HARD_LINE.split()}, "moves": moves}
        ),
        "Accordion proof, the slowest of seeds 0 to 199,999": get(f"accordion/seeds/{SLOWEST_ACCORDION_SEED}"),
        "Accordion page of 100 unprepared rounds": get(f"accordion/{far}"),
    }
    for what, seconds in slowest.items():
        yield Row(f"Slowest request: {what}", f"{seconds * 1e3:,.0f} ms")


def stall_row(service: Service) -> Row:
    """The longest that `/healthz` waits while the API reads a batch that is nearly all one unknown field."""
    wide = [[0] * 240_000, {f"k{n}": 0 for n in range(40_000)}]
    layouts = [{"seed": 1, "other": wide[n % 2]} for n in range(8)]
    body = json.dumps({"game": "golf", "kind": "layouts", "layouts": layouts}, separators=(",", ":"))
    with ThreadPoolExecutor(1) as thread:
        posted, waits = thread.submit(service.http.post, "/v1/batches", content=body, headers=ADMIN), []
        while not waits or not posted.done():
            waits.append(_seconds(service.http.get, "/healthz"))
    assert posted.result().status_code == 422
    return Row(f"Another request, while a {len(body) / 1e6:.1f} MB batch is refused", f"{max(waits) * 1e3:.0f} ms")


def _within(what: str, seconds: float, limit: float) -> Row:
    return Row(what, f"{seconds:.2f} s", "", "", f"≤ {limit:g} s", seconds <= limit)


def fault_rows(service: Service) -> Iterator[Row]:
    """The service must have one worker and its private Redis."""
    (redis,) = service.processes("-server")
    redis.send_signal(signal.SIGSTOP)
    paths = "/v1/neighbour-pile/practice/2", "/v1/accordion/seeds", "/v1/batches", "/readyz", "/metrics"
    longest = max(_seconds(service.http.get, path, headers=ADMIN) for path in paths)
    redis.send_signal(signal.SIGCONT)
    yield _within("The slowest answer while Redis is frozen", longest, 0.5)

    wait_for(lambda: service.http.get("/readyz").json()["redis"] == "ok")
    batch_id = service.submit(range={"first": 10**9, "count": 1_000_000}, cache=False)
    names = keys.batch(batch_id)
    wait_for(lambda: service.batch(batch_id)["done"])
    (chunk,) = wait_for(lambda: service.redis.zrange(names.leases, 0, 0))
    service.processes("child worker")[0].kill()
    redone = _seconds(wait_for, lambda: service.redis.hexists(names.results, chunk))
    yield _within("From a worker's SIGKILL until its chunk is done again", redone, 90)
    yield _within("From SIGTERM, mid-batch, until all has stopped", _seconds(service.stop), 5)

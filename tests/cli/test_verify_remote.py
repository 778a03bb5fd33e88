"""`verify --url` where one request is not enough: through a proxy that breaks answers, and past a batch's limits."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from dealproof.errors import CannotRun
from service.cli import remote
from tests.harness import ADMIN, DEALPROOF, Running, assert_refused, dealproof, rows, wait_for
from tests.own_layouts import ndjson, own_deals, own_layout
from tests.sites import Machine, WorkerMachine, command

pytestmark = pytest.mark.slow


@contextmanager
def proxy(service, bytes_to_pass):
    """Passes each request on. `bytes_to_pass(method, path)` says where to cut its answer's body, or is None."""
    asked = []

    class Relay(BaseHTTPRequestHandler):
        def relay(self):
            asked.append((self.command, self.path))
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            answer = service.http.request(self.command, self.path, content=body, headers=dict(self.headers))
            self.send_response(answer.status_code)
            self.send_header("content-type", answer.headers["content-type"])
            self.send_header("content-length", len(answer.content))
            self.end_headers()
            self.wfile.write(answer.content[: bytes_to_pass(self.command, self.path)])

        do_GET = do_POST = do_DELETE = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


def verify(service, *args):
    return command("verify", *args, **service.settings)


def batch_ids(service):
    return {batch["id"] for batch in service.http.get("/v1/batches", headers=ADMIN).json()["batches"]}


def test_a_download_that_keeps_breaking_resumes_after_its_last_whole_row(service):
    with proxy(service, lambda method, path: 10_000 if "/results" in path else None) as (url, asked):
        there = verify(service, "--seeds", "1..400", "--url", url)
    assert there.stdout == command("verify", "--seeds", "1..400").stdout
    offsets = [int(path.rpartition("=")[2]) for _, path in asked if "/results" in path]
    assert len(offsets) > 5 and offsets == sorted(set(offsets)) and offsets[1] == there.stdout[:10_000].count("\n")


def test_a_request_whose_answer_is_lost_is_repeated_and_makes_one_batch(service):
    before, cuts = batch_ids(service), [0, 0]
    with proxy(service, lambda method, path: cuts.pop() if method == "POST" and cuts else None) as (url, asked):
        there = verify(service, "--seeds", "1..3", "--url", url)
    assert len(there.stdout.splitlines()) == 3 and there.stderr.count("trying again") == 1
    assert asked.count(("POST", "/v1/batches")) == 3 and len(batch_ids(service) - before) == 1


def test_layouts_that_are_too_many_or_too_large_for_one_batch_go_as_several(service):
    deals = ndjson(deal | {"id": f"{deal['seed']:0>200}"} for deal in own_deals(10_010))
    before = batch_ids(service)
    there = service.run("verify", "-", "--game", "neighbour-pile", "--url", service.url, stdin=deals)
    assert [(row["item"], row["label"]) for row in rows(there)] == [(n, f"{n:0>200}") for n in range(1, 10_011)]
    (last,) = rows(dealproof("verify", "-", "--game", "neighbour-pile", stdin=deals.splitlines()[-1]))
    assert rows(there)[-1] == last | {"item": 10_010}
    assert sorted(service.batch(each)["total"] for each in batch_ids(service) - before) == [10, 5000, 5000]


@pytest.mark.parametrize(
    ("seed", "options", "said"),
    [
        (8_765_432_100_001, [], "will not go on the service's public list: --cache does that"),
        (8_765_432_100_002, ["--cache"], "will go on the service's public list"),
        (8_765_432_100_003, ["--cache", "--stock-rule", "any-time"], "only seeds under the default stock rule"),
    ],
)
def test_it_says_first_whether_the_seeds_will_be_listed(service, seed, options, said):
    assert said in verify(service, "--seeds", seed, "--url", service.url, *options).stderr.splitlines()[0]
    listed = service.http.get(f"/v1/neighbour-pile/seeds?first={seed}&verdict=any").json()["seeds"]
    assert (seed in [each["seed"] for each in listed]) == (options == ["--cache"])


def test_it_says_once_that_there_is_no_worker_and_finishes_when_one_comes(tmp_path):
    with Machine(tmp_path) as service:
        line = [DEALPROOF, "verify", "--seeds", "1..3", "--url", service.url]
        with Running(line, service.env, tmp_path / "verify.log") as waiting:
            wait_for(lambda: "no worker is running" in waiting.log())
            assert "public list" in waiting.log()
            with WorkerMachine(tmp_path / "workers", REDIS_URL=service.redis_url, DAYS_AHEAD=0):
                assert waiting.process.wait() == 0
            assert waiting.log().count("no worker") == 1 and waiting.log().count('"verdict"') == 3


def test_special_cards_are_refused_there_and_proved_here(service):
    layout = json.dumps(own_layout(1, "tripeaks") | {"specials": [{"place": 27, "kind": "wild"}]})
    there = service.run("verify", "-", "--url", service.url, stdin=layout)
    assert (there.returncode, there.stdout) == (1, "") and "without --url" in there.stderr
    assert len(rows(service.run("verify", "-", stdin=layout))) == 1


def test_an_error_without_text_is_named_by_its_kind():
    with pytest.raises(CannotRun, match=r"--url: ReadError$"), remote.connected("127.0.0.1"):
        raise httpx.ReadError("")


def test_a_refusal_without_a_reason_still_has_a_cause(run):
    def answer(server):
        with server.accept()[0] as client:
            client.recv(65536)
            client.sendall(b"HTTP/1.1 403 \r\ncontent-type: application/problem+json\r\ncontent-length: 2\r\n\r\n{}")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=answer, args=[server]).start()
        assert_refused(run("deal", 1, "--url", f"127.0.0.1:{server.getsockname()[1]}"), "answered 403: Forbidden")

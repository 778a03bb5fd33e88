import gzip
import json

import pytest

from tests.harness import ADMIN, TOKEN

NP = "/v1/neighbour-pile"
RANGE = {"game": "neighbour-pile", "kind": "seeds", "range": {"first": 1, "count": 1}}


def assert_problem(answer, status, cause):
    assert (answer.status_code, answer.headers["content-type"]) == (status, "application/problem+json")
    assert answer.json()["status"] == status and cause in answer.json()["detail"]
    assert answer.headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        (f"{NP}/practice/0", 400, "number must be a whole number from 1 to 1000000000000"),
        (f"{NP}/practice/1000000000001", 400, "out of range"),
        (f"{NP}/practice/abc", 400, "'abc'"),
        (f"{NP}/practice/%00%FF", 400, "not written in digits"),
        (f"{NP}/seeds/9007199254740992", 400, "out of range"),
        (f"{NP}/seeds/1.23E+14", 400, "scientific notation"),
        (f"{NP}/seeds/-1", 400, "negative"),
        (f"{NP}/daily/2026-02-30", 400, "not a date"),
        (f"{NP}/daily/20260101", 400, "YYYY-MM-DD"),
        (f"{NP}/daily/1999-12-31", 404, "start on 2000-01-01"),
        (f"{NP}/daily/9999-12-31", 404, "has not begun"),
        (f"{NP}/daily?stock_rule=never", 400, "when-stuck or any-time"),
        (f"{NP}/daily?stock_rule=any-time&stock_rule=when-stuck", 400, "more than once"),
        (f"{NP}/practice?count=101", 400, "count must be"),
        (f"{NP}/practice?stock_rule=any-time", 400, "stock_rule must be when-stuck"),
        (f"{NP}/seeds/1?difficulty=easy", 400, "difficulty does not apply"),
        (f"{NP}/practice/1?difficulty=Easy", 400, "gentle or easy"),
        (f"{NP}/practice/1?stock-rule=any-time", 400, "'stock-rule': did you mean stock_rule?"),
        (f"{NP}/daily?stockRule=any-time", 400, "did you mean stock_rule?"),
        (f"{NP}/daily?dificulty=easy", 400, "did you mean difficulty?"),
        (f"{NP}/practice?Count=3", 400, "did you mean count?"),
        ("/v1/accordion/practice/1?difficulty=easy", 400, "difficulty does not apply"),
        (f"{NP}/practice/random?difficulty=fiendish", 400, "gentle or easy"),
        (f"{NP}/seeds?count=1001", 400, "count must be"),
        ("/v1/accordion/daily?stock_rule=any-time", 400, "stock_rule does not apply"),
        ("/v1/accordion/practice/random?difficulty=easy", 400, "difficulty does not apply"),
        (f"{NP}/daily?date=2026-01-01", 400, f"another day is at {NP}/daily/{{date}}"),
        (f"{NP}/daily?date=yesterday", 400, f"another day is at {NP}/daily/{{date}}"),
        (f"{NP}/daily?Day=2026-01-01", 400, "/daily/{date}"),
        (f"{NP}/daily/2026-01-01?date=2026-01-02", 400, "/daily/{date}"),
        (f"{NP}/daily?year=2026&month=1", 400, "/daily/{date}"),
        (f"{NP}/daily?yesterday", 400, "/daily/{date}"),
        (f"{NP}/seeds?clearable=false", 400, "it takes first, count, verdict"),
        (f"{NP}/seeds?min=9", 400, "it takes first, count"),
        (f"{NP}/daily?game=golf", 400, "the game is in the path"),
        (f"{NP}/daily?tz=Asia/Tokyo", 400, "tz does not apply"),
        (f"{NP}/practice?number=27", 400, "/practice/{number}"),
        (f"{NP}/practice?dealNumber=27", 400, "/practice/{number}"),
        (f"{NP}/practice/1?number=2", 400, "/practice/{number}"),
        (f"{NP}/practice/random?n=2", 400, "/practice/{number}"),
        (f"{NP}/practice/random?seed=2", 400, "/seeds/{seed}"),
        (f"{NP}/practice/random?count=2", 400, "it takes difficulty, stock_rule"),
        (f"{NP}/practice?page[size]=2", 400, "it takes first, count"),
        (f"{NP}/seeds?offset=9", 400, "offset does not apply to this route: it takes first, count"),
        (f"{NP}/seeds?per_page=9", 400, "it takes first, count"),
        (f"{NP}/seeds?seed=9", 400, "/seeds/{seed}"),
        (f"{NP}/seeds/256?moves=SS", 400, "moves does not apply"),
        ("/v1/batches?first=9", 400, "it takes offset, count"),
        ("/v1/batches?status=running", 400, "it takes offset, count"),
        ("/v1/batches/0123456789abcdef/results?limit=9", 400, "it takes format, verdict, offset"),
        ("/v1/service?date=2026-01-01", 400, "date does not apply"),
        ("/v1/klondike/daily", 404, "/v1/klondike/daily"),
        ("/play/klondike", 404, "/play/klondike"),
        ("/static/..%2f..%2fpyproject.toml", 404, "nothing is at"),
        (f"{NP}/solve", 405, "does not take 'GET'"),
        ("/v1/batches/0123456789abcdef", 404, "no batch 0123456789abcdef"),
        ("/v1/batches/unfinished", 404, "16 hexadecimal digits"),
    ],
)
def test_a_bad_path_or_query_names_its_cause(service, path, status, cause):
    assert_problem(service.http.get(path, headers=ADMIN), status, cause)


BODIES = {
    "it is empty": (b"", 400),
    "not valid JSON": (b"{seed: 1}", 400),
    "UTF-8": (b'{"moves": "\xff"}', 400),
    "give a seed or a layout": (b"{}", 422),
    "only one of them": (b'{"seed": 1, "layout": {"columns": [], "pile": "AC", "stock": []}}', 422),
    "unknown field `move`": (b'{"seed": 1, "move": "1"}', 422),
    "got `float` - at `$.seed`": (b'{"seed": 1.5}', 422),
    "7 columns, not 0": (b'{"layout": {"columns": [], "pile": "AC", "stock": []}}', 422),
    "$.layout.columns[0][0]": (b'{"layout": {"columns": ' + b"[" * 10_000, 422),
    "limit of 16384 bytes": (b" " * 20_000, 413),
}


@pytest.mark.parametrize("route", ["solve", "replay"])
@pytest.mark.parametrize("cause", BODIES)
def test_a_bad_body_names_its_cause(service, route, cause):
    body, status = BODIES[cause]
    assert_problem(service.http.post(f"{NP}/{route}", content=body), status, cause)


@pytest.mark.parametrize(
    "name",
    ["_", "t", "ts", "v", "rand", "cb", "no_cache", "cacheBust", "timestamp", "utm_id", "1700000000", "%ff"],
)
def test_a_cache_buster_is_ignored(service, name):
    assert service.http.get(f"{NP}/practice?count=1&{name}=1.5").json()["deals"][0]["seed"] == 256


def test_a_parameter_that_only_repeats_the_path_passes(service):
    today = service.http.get("/v1/service").json()["today"]
    for path, query in ("daily", f"date={today}"), (f"daily/{today}", f"date={today}"), ("practice/7", "number=7"):
        answer = service.http.get(f"{NP}/{path}?{query}&game=neighbour-pile")
        assert (answer.status_code, answer.content) == (200, service.http.get(f"{NP}/{path}").content)


@pytest.mark.parametrize("query", ["number=27", "moves=SS", "stock_rule=any-time"])
@pytest.mark.parametrize("path", [f"{NP}/solve", f"{NP}/replay", f"{NP}/prove", "/v1/batches"])
def test_a_field_of_a_body_is_refused_in_the_query(service, path, query):
    assert_problem(service.http.post(f"{path}?{query}", json={"seed": 1}, headers=ADMIN), 400, "only its JSON body")


@pytest.mark.parametrize("path", ["daily?difficulty=easy&stock_rule=any-time", "practice/0?number=2", "solve?seed=1"])
def test_a_preflight_passes_whatever_its_parameters(service, path):
    asking = {"Origin": "https://game.example", "Access-Control-Request-Method": "GET"}
    answer = service.http.options(f"{NP}/{path}", headers=asking)
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (204, "*")


@pytest.mark.parametrize("path", [f"{NP}/solve", f"{NP}/prove", "/v1/batches"])
def test_a_body_that_is_not_plain_utf_8_is_refused_with_what_is_wanted(service, path):
    packed = service.http.post(path, content=gzip.compress(b"{}"), headers={"Content-Encoding": "gzip", **ADMIN})
    assert_problem(packed, 415, "plain UTF-8 JSON")
    assert_problem(service.http.post(path, content="{}".encode("utf-16"), headers=ADMIN), 400, "plain UTF-8 JSON")


def test_a_browser_gets_a_page_for_a_mistyped_game(service):
    answer = service.http.get("/play/acordion", headers={"Accept": "text/html,*/*"})
    assert (answer.status_code, answer.text) == (404, service.http.get("/").text)


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(service):
    assert_problem(service.http.post(f"{NP}/replay", content=iter([b" " * 9000] * 2)), 413, "limit")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"game": "klondike"}, "unknown game 'klondike'"),
        ({"kind": "daily"}, "$.kind"),
        ({"items": [1]}, "not both"),
        ({"range": None}, "either range or items"),
        ({"range": {"first": 0, "count": 10_000_001}}, "<= 10000000"),
        ({"range": None, "items": [1] * 100_001}, "<= 100000"),
        ({"range": {"first": 2**53 - 1, "count": 2}}, "a seed runs from 0 to"),
        ({"kind": "practice", "range": None, "items": [1, 0]}, "a practice number runs from 1"),
        ({"game": "accordion", "kind": "pysol"}, "kind pysol does not apply"),
        ({"game": "accordion", "stock_rule": "when-stuck"}, "stock_rule does not apply"),
    ],
)
def test_a_bad_batch_names_its_cause(service, change, cause):
    assert_problem(service.http.post("/v1/batches", content=json.dumps(RANGE | change), headers=ADMIN), 422, cause)


@pytest.mark.parametrize("header", [b"", b"Bearer", b"Bearer wrong", f"Basic {TOKEN}".encode(), b"Bearer \xe9"])
def test_every_batch_route_needs_the_token(service, header):
    one = "/v1/batches/0123456789abcdef"
    for method, path in (
        ("POST", "/v1/batches"),
        ("GET", "/v1/batches"),
        ("GET", one),
        ("DELETE", one),
        ("GET", f"{one}/results"),
    ):
        answer = service.http.request(method, path, headers={"Authorization": header})
        assert_problem(answer, 401, "token")
        assert answer.headers["www-authenticate"] == "Bearer"

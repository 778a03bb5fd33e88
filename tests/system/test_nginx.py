import re
import socket
from contextlib import ExitStack
from datetime import datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPResponse
from urllib.parse import urljoin

import httpx
import pytest

from tests.harness import ADMIN, ROOT, free_port, wait_for
from tests.nginx import Nginx
from tests.sites import Machine

NP = "/v1/neighbour-pile"
PROBLEM_FIELDS = {"type", "title", "status", "detail"}


@pytest.fixture(params=[False, True], ids=["at the root", "under a prefix"])
def nginx(request, service, tmp_path):
    with Nginx(tmp_path, service.settings["PORT"], prefixed=request.param) as running:
        yield running


def assert_problem(answer, status):
    problem = answer.json()
    assert (answer.status_code, problem["status"], set(problem)) == (status, status, PROBLEM_FIELDS)
    assert status == 500 or problem["title"] != "Internal Server Error"
    wanted = {"content-type": "application/problem+json", "access-control-allow-origin": "*"}
    assert {name: answer.headers.get(name) for name in wanted} == wanted
    assert answer.headers["cache-control"] == "no-store"


def assert_preflight_passes(nginx, path):
    asked = {"Origin": "https://example.org", "Access-Control-Request-Method": "POST"}
    answer = nginx.http.options(path, headers=asked)
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (204, "*")
    assert "Content-Type" in answer.headers["access-control-allow-headers"]


def send_raw(nginx, request):
    """For requests that no HTTP client would send."""
    with socket.create_connection(("127.0.0.1", nginx.port)) as connection:
        connection.sendall(request.encode() + b"\r\n\r\n")
        answer = HTTPResponse(connection)
        answer.begin()
        return httpx.Response(answer.status, headers=answer.getheaders(), content=answer.read())


def test_nginx_caches_the_daily_until_midnight_and_no_longer(nginx, service):
    first, second = nginx.http.get(f"{NP}/daily"), nginx.http.get(f"{NP}/daily")
    assert [answer.headers["dealproof-cache"] for answer in (first, second)] == ["MISS", "HIT"]
    assert second.json() == service.http.get(f"{NP}/daily").json()
    assert "max-age" not in second.headers["cache-control"]
    assert parsedate_to_datetime(second.headers["expires"]) == datetime.fromisoformat(second.json()["expires_at"])
    assert nginx.http.get(f"{NP}/daily", headers={"If-None-Match": first.headers["etag"]}).status_code == 304
    assert nginx.http.get(f"{NP}/daily?stock_rule=any-time").json()["stock_rule"] == "any-time"


def test_nginx_keeps_the_no_cache_of_a_daily_that_redis_has_not_confirmed(tmp_path):
    with (
        Machine(tmp_path, REDIS_URL=f"unix://{tmp_path}/no-redis.sock") as service,
        Nginx(tmp_path, service.settings["PORT"]) as nginx,
    ):
        for path in 2 * ["daily", "daily/2026-01-01"]:
            headers = nginx.http.get(f"{NP}/{path}").headers
            assert (headers["cache-control"], headers["dealproof-cache"]) == ("no-cache", "MISS")


@pytest.mark.parametrize("path", ["daily", "daily/2026-01-01"])
def test_no_request_waits_in_nginx_for_another_whose_answer_may_prove_uncacheable(tmp_path, path):
    def with_any_wait_made_endless(site):
        return site.replace("server_tokens", "proxy_cache_lock_timeout 1h; proxy_cache_lock_age 1h; server_tokens")

    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        Nginx(tmp_path, silent.getsockname()[1], with_any_wait_made_endless) as nginx,
        ExitStack() as connections,
    ):
        silent.settimeout(30)
        for _ in range(3):
            client = connections.enter_context(socket.create_connection(("127.0.0.1", nginx.port)))
            client.sendall(f"GET {NP}/{path} HTTP/1.1\r\nHost: here\r\n\r\n".encode())
            assert path.encode() in connections.enter_context(silent.accept()[0]).recv(1000)


def test_nginx_answers_a_practice_deal_again_from_its_cache(nginx, service):
    before = service.metric("dealproof_requests_total", route=f"{NP}/practice/{{number}}")
    assert nginx.http.get(f"{NP}/practice/5").json() == nginx.http.get(f"{NP}/practice/5").json()
    assert service.metric("dealproof_requests_total", route=f"{NP}/practice/{{number}}") == before + 1


@pytest.mark.parametrize("path", ["daily", "daily/2026-01-01", "practice/27"])
def test_nginx_keeps_a_deal_for_each_difficulty(nginx, path):
    for cache in "MISS", "HIT":
        for band in "easy", "hard":
            answer = nginx.http.get(f"{NP}/{path}?difficulty={band}")
            assert (answer.json()["difficulty"], answer.headers["dealproof-cache"]) == (band, cache)


def test_under_a_prefix_every_link_leads_back_through_nginx(tmp_path):
    with (
        Machine(tmp_path, ROOT_PATH="/deals") as service,
        Nginx(tmp_path, service.settings["PORT"], prefixed=True) as nginx,
    ):
        request = {"game": "accordion", "kind": "seeds", "items": [1]}
        links = [
            nginx.http.get(f"{NP}/practice?count=1").json()["next"],
            nginx.http.post("/v1/batches", json=request, headers=ADMIN).headers["location"],
            "/deals",
        ]
        for page in ["/", "/play/accordion", "/docs"]:
            base, *files = re.findall(r'(?:href|src)="([^"]+)"', nginx.http.get(page).text)
            links += [urljoin(base, file) for file in files]
        for link in links:
            answer = nginx.http.get(urljoin(nginx.url, link), headers=ADMIN, follow_redirects=True)
            assert link.startswith("/deals") and answer.status_code == 200, link
        assert nginx.http.get("/deals/metrics").status_code == 404


def test_a_batch_sent_twice_through_nginx_with_one_key_is_made_once(nginx):
    request, headers = {"game": "accordion", "kind": "seeds", "items": [1]}, {**ADMIN, "Idempotency-Key": nginx.url}
    first, second = (nginx.http.post("/v1/batches", json=request, headers=headers).json() for _ in range(2))
    assert first["id"] == second["id"]


def test_nginx_keeps_no_random_deal_no_404_and_no_batch(nginx, service):
    assert len({nginx.http.get(f"{NP}/practice/random").json()["number"] for _ in range(6)}) > 1
    before = service.metric("dealproof_requests_total", route=f"{NP}/daily/{{date}}", status="404")
    assert [nginx.http.get(f"{NP}/daily/9999-01-01").status_code for _ in range(2)] == [404, 404]
    assert service.metric("dealproof_requests_total", route=f"{NP}/daily/{{date}}", status="404") == before + 2
    request = {"game": "neighbour-pile", "kind": "seeds", "items": [2**53 - 1] * 2000, "cache": False}
    location = nginx.http.post("/v1/batches", json=request, headers=ADMIN).headers["location"]
    service.wait_until_ended(location.rpartition("/")[2])
    assert len(nginx.http.get(f"{location}/results", headers=ADMIN).text.splitlines()) == 2000
    assert nginx.http.get(f"{location}/results").status_code == 401


def test_an_answer_from_the_cache_is_sent_as_older_than_it_can_be(service, tmp_path):
    shipped = (ROOT / "deploy" / "nginx" / "dealproof.conf").read_text()
    minutes = re.search(r"proxy_cache_valid 200 (\d+)m", shipped)[1]
    with Nginx(tmp_path, service.settings["PORT"], lambda site: site.replace(f" {minutes}m;", " 2s;")) as nginx:
        for path in "practice/5", "practice?count=2", "seeds/256", "daily/2026-01-01":
            fetched, kept = nginx.http.get(f"{NP}/{path}"), nginx.http.get(f"{NP}/{path}")
            unchanged = nginx.http.get(f"{NP}/{path}", headers={"If-None-Match": kept.headers["etag"]})
            assert "age" not in fetched.headers and kept.headers["cache-control"] == "public, max-age=86400"
            assert int(kept.headers["age"]) == int(unchanged.headers["age"]) > 60 * int(minutes)
        # It is nginx's own limit that ends its copy, not the service's day.
        wait_for(lambda: nginx.http.get(f"{NP}/practice/5").headers["dealproof-cache"] == "EXPIRED")


@pytest.mark.parametrize("path", ["daily", "practice/7"])
def test_the_services_errors_pass_through_the_cache_as_they_are(nginx, service, path):
    nginx.http.get(f"{NP}/{path}")
    assert_problem(nginx.http.get(f"{NP}/{path}?stock_rule=never"), 400)
    for method in "POST", "DELETE", "PATCH":
        answer = nginx.http.request(method, f"{NP}/{path}")
        assert_problem(answer, 405)
        assert answer.json() == service.http.request(method, f"{NP}/{path}").json()
    assert_preflight_passes(nginx, f"{NP}/{path}")
    assert "public" not in nginx.http.options(f"{NP}/{path}").headers.get("cache-control", "")


@pytest.mark.parametrize("path", [f"{NP}/daily", f"{NP}/practice?count=20", "/openapi.json", "/static/main.js"])
def test_answers_are_compressed_for_those_who_ask_and_either_etag_gives_304(nginx, service, path):
    packed, plain = (nginx.http.get(path, headers={"Accept-Encoding": way}) for way in ("gzip", "identity"))
    assert [answer.headers.get("content-encoding") for answer in (packed, plain)] == ["gzip", None]
    assert packed.content == plain.content == service.http.get(path).content
    assert packed.headers["vary"] == plain.headers["vary"] == "Accept-Encoding"
    for answer in packed, plain:
        assert nginx.http.get(path, headers={"If-None-Match": answer.headers["etag"]}).status_code == 304
    assert nginx.http.get(path, headers={"If-None-Match": 'W/"another"'}).status_code == 200


def test_nginx_keeps_metrics_private(nginx):
    spellings = "/metrics/", "//metrics", "/%6Detrics", "/metrics?x", "/v1/%2e%2e/metrics", "/deals/metrics"
    for path in "/metrics", "/metrics/problem", *spellings:
        answer = nginx.http.get(nginx.url + path)
        assert_problem(answer, 404)
        assert answer.json()["detail"] == "metrics are private"
    assert nginx.http.get(f"{nginx.url}/%256Detrics").status_code == 404


@pytest.mark.parametrize("route", ["solve", "prove"])
def test_nginx_limits_a_clients_searches_without_stopping_its_deals_or_other_clients(nginx, route):
    answers = (nginx.http.post(f"{NP}/{route}", json={}) for _ in range(120))
    refused = next(answer for answer in answers if answer.status_code == 429)
    assert_problem(refused, 429)
    assert refused.headers["retry-after"] == "1"
    assert {nginx.http.get(f"{NP}/practice/1").status_code for _ in range(5)} == {200}
    with httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2"), trust_env=False) as other:
        claim = {"X-Forwarded-For": "127.0.0.1"}  # Only a trusted proxy may say who the client is.
        assert 429 not in [other.post(f"{nginx.url}{NP}/{route}", headers=claim).status_code for _ in range(5)]


def test_a_client_over_its_limit_gets_429_but_its_preflights_pass(service, tmp_path):
    with Nginx(tmp_path, service.settings["PORT"], lambda site: site.replace("30r/s", "1r/m")) as nginx:
        assert 429 in (nginx.http.get(f"{NP}/daily").status_code for _ in range(200))
        assert_problem(nginx.http.get(f"{NP}/daily"), 429)
        assert_preflight_passes(nginx, f"{NP}/solve")


@pytest.mark.parametrize("prefixed", [False, True])
def test_an_absent_service_and_a_large_body_are_problems(tmp_path, prefixed):
    with Nginx(tmp_path, free_port(), prefixed=prefixed) as nginx:
        for method, path in ("GET", f"{NP}/daily"), ("POST", f"{NP}/solve"), ("GET", "/static/main.js"):
            answer = nginx.http.request(method, path)
            assert_problem(answer, 503)
            assert answer.headers["retry-after"] == "2"
        assert_preflight_passes(nginx, f"{NP}/solve")
        assert_problem(nginx.http.post(f"{NP}/solve", content=b" " * 20_000), 413)
        assert_problem(nginx.http.post(f"{NP}/solve", content=iter([b" " * 20_000])), 413)
        assert_problem(nginx.http.post("/v1/batches", content=b" " * 2**21), 503)
        assert_problem(nginx.http.post("/v1/batches", content=b" " * (2**22 + 1)), 413)


def test_requests_that_nginx_itself_refuses_get_problems(service, tmp_path):
    end = "HTTP/1.1\r\nHost: here"
    refused = {
        "GET / HTTP/1.1": 400,
        f"GET /%zz {end}": 400,
        f"GET /../up {end}": 400,
        f"GET / {end}\r\nCookie: {'x' * 9000}": 400,
        f"POST / {end}\r\nContent-Length: many": 400,
        f"POST {NP}/solve {end}\r\nTransfer-Encoding: chunked\r\n\r\nno size": 400,
        "not http": 400,
        f"TRACE / {end}": 405,
        f'GET {NP}/daily {end}\r\nIf-Match: "another"': 412,
        f"GET /?{'x' * 9000} {end}": 414,
        f"POST / {end}\r\nTransfer-Encoding: gzip": 501,
        "GET / HTTP/3.0": 505,
    }
    with Nginx(tmp_path, service.settings["PORT"]) as nginx:
        nginx.http.get(f"{NP}/daily")
        for request, status in refused.items():
            assert_problem(send_raw(nginx, request), status)

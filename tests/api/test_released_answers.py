"""Requests to every route, good and bad, and what the releases answered.

A program relies on statuses, fields, values and cache headers. New fields, and other words in an error, are no break.
"""

import json
import re

import pytest

from tests.harness import ADMIN
from tests.reference import DATA

HEADERS = "content-type cache-control retry-after location www-authenticate dealproof-rows access-control-allow-origin"
# Any value will do for these, as long as it has the same type.
UNSETTLED = {"id", "version", "now", "today", "created_at", "ended_at", "expires_at", "detail", "status"}


def without_values(value):
    return {name: without_values(each) for name, each in value.items()} if isinstance(value, dict) else "…"


def settled(value):
    """A long page is stood for by its length and its two ends."""
    if isinstance(value, dict):
        return {name: type(each).__name__ if name in UNSETTLED else settled(each) for name, each in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], dict) and "card" not in value[0] and value[3:]:
        return [len(value), settled(value[0]), settled(value[-1])]
    return [settled(each) for each in value] if isinstance(value, list) else value


def observe(service, request, batch_id):
    """`varies` marks a body that depends on the day, on chance or on other tests. Its field names are compared."""
    headers = (ADMIN if "/batches" in request["path"] else {}) | request.get("headers", {})
    body = request.get("body", "") * request.get("repeat", 1)
    path = request["path"].replace("ID", batch_id)
    answer = service.http.request(request["method"], path, content=body.encode("latin-1"), headers=headers)
    seen = {"status": answer.status_code}
    for name in filter(answer.headers.__contains__, HEADERS.split()):
        seen[name] = re.sub(r"[0-9a-f]{16}$|\d+(?=, must)", "…", answer.headers[name])
    seen |= {name: "…" for name in ("etag", "expires", "dealproof-source") if name in answer.headers}
    if "allow" in answer.headers:
        seen["allow"] = sorted(answer.headers["allow"].split(", "))
    kind = answer.content and seen.get("content-type", "")
    if kind in ("application/json", "application/problem+json"):
        seen["body"] = without_values(answer.json()) if request.get("varies") else settled(answer.json())
    elif kind == "application/x-ndjson":
        seen["body"] = [json.loads(line) for line in answer.text.splitlines()]
    elif not request.get("varies"):
        seen["body"] = answer.text
    return seen


def as_much_as(released, now):
    """Today's answer, without the fields that the release did not have."""
    if isinstance(released, dict) and isinstance(now, dict):
        return {name: as_much_as(released[name], now[name]) for name in released if name in now}
    if isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        return list(map(as_much_as, released, now))
    return now


def finished_batch(service):
    batch_id = service.submit(items=[256, 2816, 2817], cache=False)
    service.wait_until_ended(batch_id)
    return batch_id


CASES = [json.loads(line) for line in (DATA / "released-answers.ndjson").read_text().splitlines()]


@pytest.fixture(scope="module")
def batch_id(service):
    return finished_batch(service)


@pytest.mark.parametrize("case", CASES, ids=lambda case: "{method} {path}".format(**case["request"])[:70])
def test_a_request_gets_what_each_release_answered(service, batch_id, case):
    now = observe(service, case["request"], batch_id)
    for released in case["answers"]:
        assert as_much_as(released, now) == released

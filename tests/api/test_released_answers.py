"""Requests to every route, good and bad, and what release 0.1.0 answered. Never record these answers again."""

import hashlib
import json
import re

import pytest

from tests.harness import ADMIN
from tests.reference import DATA

HEADERS = "content-type cache-control retry-after location www-authenticate dealproof-rows access-control-allow-origin"
MASKS = {
    r"/v1/batches/[0-9a-f]{16}": "/v1/batches/ID",
    r'"id":"\w+"': '"id":…',
    r'"(\w+_at|now|today|version)":"[^"]*"': r'"\1":…',
    r"max-age=\d+, must": "max-age=…, must",
}
# What was corrected on purpose: the released answer, and the right one.
CORRECTIONS = {r'(not valid JSON: .*)"}': r'\1; send plain UTF-8 JSON"}'}


def masked(text, changes=MASKS):
    for pattern, replacement in changes.items():
        text = re.sub(pattern, replacement, text)
    return text


def observe(service, request, batch_id):
    """`varies` marks a body that depends on the day, on chance or on other tests. Its field names are compared."""
    headers = (ADMIN if "/batches" in request["path"] else {}) | request.get("headers", {})
    body = request.get("body", "") * request.get("repeat", 1)
    path = request["path"].replace("ID", batch_id)
    answer = service.http.request(request["method"], path, content=body.encode("latin-1"), headers=headers)
    seen = {"status": answer.status_code}
    seen |= {name: masked(answer.headers[name]) for name in HEADERS.split() if name in answer.headers}
    seen |= {name: "…" for name in ("etag", "expires", "dealproof-source") if name in answer.headers}
    if "allow" in answer.headers:
        seen["allow"] = sorted(answer.headers["allow"].split(", "))
    if request.get("varies"):
        return seen | {"body": list(answer.json()) if "json" in seen["content-type"] else None}
    text = masked(answer.text)
    if "etag" in seen and answer.content:
        seen["etag"] = answer.headers["etag"]
    return seen | {"body": text if len(text) < 400 else hashlib.sha256(text.encode()).hexdigest()}


def finished_batch(service):
    batch_id = service.submit(items=[256, 2816, 2817], cache=False)
    service.wait_until_ended(batch_id)
    return batch_id


RECORDED = [json.loads(line) for line in (DATA / "released-answers.ndjson").read_text().splitlines()]


@pytest.fixture(scope="module")
def batch_id(service):
    return finished_batch(service)


@pytest.mark.parametrize("pair", RECORDED, ids=lambda pair: "{method} {path}".format(**pair["request"])[:70])
def test_a_request_gets_the_released_answer(service, batch_id, pair):
    expected = pair["answer"]
    if isinstance(expected["body"], str):
        expected = expected | {"body": masked(expected["body"], CORRECTIONS)}
    assert observe(service, pair["request"], batch_id) == expected

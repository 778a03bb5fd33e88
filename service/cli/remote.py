"""Asking a running service, for `--url`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from service.errors import CannotRun

# Long enough for a service or its Redis to be restarted.
PATIENCE_SECONDS = 120


@contextmanager
def connected(url: str, token: str = "") -> Iterator[httpx.Client]:
    """Any failure to reach the service leaves as CannotRun."""
    headers = {"authorization": f"Bearer {token}"} if token else {}
    try:
        with httpx.Client(base_url=with_scheme(url), headers=headers, timeout=60) as client:
            yield client
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise CannotRun(f"cannot reach the service at --url: {error or type(error).__name__}") from None


def with_scheme(url: str) -> str:
    return url if "://" in url else f"http://{url}"


def is_this_machine(url: str) -> bool:
    try:
        return httpx.URL(with_scheme(url)).host in ("localhost", "127.0.0.1", "::1")
    except httpx.InvalidURL:
        return False


def check(answer: httpx.Response) -> httpx.Response:
    if answer.is_success:
        return answer
    answer.read()
    is_problem = answer.headers.get("content-type") == "application/problem+json"
    detail = answer.json()["detail"] if is_problem else answer.reason_phrase
    raise CannotRun(f"the service answered {answer.status_code}: {detail}")


def as_json(answer: httpx.Response) -> Any:
    try:
        return check(answer).json()
    except ValueError:
        raise CannotRun("the answer is not JSON: is --url a dealproof service?") from None


def get_patiently(client: httpx.Client, path: str) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            answer = client.get(path)
            if answer.status_code not in (429, 502, 503):
                return as_json(answer)
        except httpx.TransportError:
            pass
        time.sleep(1)
    return as_json(client.get(path))

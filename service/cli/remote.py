"""Asking a running service, for `--url`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from dealproof.errors import CannotRun

# Long enough for a service or its Redis to be restarted.
PATIENCE_SECONDS = 120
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

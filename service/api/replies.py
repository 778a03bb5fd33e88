"""Successful answers, with the headers that tell caches what they may do."""

import hashlib
from typing import Any, NamedTuple

import msgspec
from litestar.response.base import ASGIResponse

from service.api.operation import AnyRequest

JSON = "application/json"
SOURCE = "dealproof-source"

NEVER = "no-store"
ASK_FIRST = "no-cache"
# Cards never change, but which solution is given may, and Accordion's `best` may improve.
FOR_A_DAY = "public, max-age=86400"

_ENCODER = msgspec.json.Encoder()


class Body(NamedTuple):
    content: bytes
    etag: str
    media_type: str = JSON


def tagged(content: bytes, media_type: str = JSON) -> Body:
    return Body(content, f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"', media_type)


def encode(value: Any) -> Body:
    return tagged(_ENCODER.encode(value))


def _has_it(request: AnyRequest, etag: str) -> bool:
    for name, value in request.scope["headers"]:
        if name == b"if-none-match" and (value.strip() == b"*" or etag.encode() in value):
            return True
    return False


def cacheable(request: AnyRequest, body: Body, cache_control: str, headers: dict[str, str]) -> ASGIResponse:
    """The body, or 304 if the client holds it already."""
    headers = {"etag": body.etag, "cache-control": cache_control, **headers}
    if _has_it(request, body.etag):
        return ASGIResponse(status_code=304, headers=headers)
    return ASGIResponse(body=body.content, media_type=body.media_type, headers=headers)


def fresh(value: Any, headers: dict[str, str] | None = None, status: int = 200) -> ASGIResponse:
    """JSON that no cache may keep."""
    headers = {"cache-control": NEVER, **(headers or {})}
    return ASGIResponse(body=_ENCODER.encode(value), media_type=JSON, headers=headers, status_code=status)

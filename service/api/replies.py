"""Successful answers, with the headers that tell caches what they may do."""

import hashlib
from typing import Any, NamedTuple

import msgspec

from service.api.operation import AnyRequest

JSON = "application/json"
SOURCE = "dealproof-source"

NO_STORE = "no-store"
NO_CACHE = "no-cache"
# Cards never change, but which solution is given may, and Accordion's `best` may improve.
FOR_A_DAY = "public, max-age=86400"

_ENCODER = msgspec.json.Encoder()


class Body(NamedTuple):
    content: bytes
    etag: str
    media_type: str = JSON


class Reply:
    """A whole answer as an ASGI app. Litestar's own would add a quarter to the cost of `/daily`."""

    def __init__(self, status: int, headers: dict[str, str], content: bytes = b"", media_type: str = JSON) -> None:
        self._status = status
        self._content = content
        self._headers = [(name.encode(), value.encode()) for name, value in headers.items()]
        if status != 304:
            self._headers += (b"content-type", media_type.encode()), (b"content-length", b"%d" % len(content))

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await send({"type": "http.response.start", "status": self._status, "headers": self._headers})
        await send({"type": "http.response.body", "body": b"" if scope["method"] == "HEAD" else self._content})


def tagged(content: bytes, media_type: str = JSON) -> Body:
    return Body(content, f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"', media_type)


def encode(value: Any) -> Body:
    return tagged(_ENCODER.encode(value))


def _has_it(request: AnyRequest, etag: str) -> bool:
    for name, value in request.scope["headers"]:
        if name == b"if-none-match" and (value.strip() == b"*" or etag.encode() in value):
            return True
    return False


def cacheable(request: AnyRequest, body: Body, cache_control: str, headers: dict[str, str]) -> Reply:
    """The body, or 304 if the client holds it already."""
    headers = {"etag": body.etag, "cache-control": cache_control, **headers}
    if _has_it(request, body.etag):
        return Reply(304, headers)
    return Reply(200, headers, body.content, body.media_type)


def uncached(value: Any, headers: dict[str, str] | None = None, status: int = 200) -> Reply:
    """JSON that no cache may keep."""
    headers = {"cache-control": NO_STORE, **(headers or {})}
    return Reply(status, headers, _ENCODER.encode(value))

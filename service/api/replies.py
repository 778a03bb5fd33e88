"""Successful answers, with the headers that tell caches what they may do."""

import hashlib
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from litestar import Response
from litestar.datastructures import ResponseHeader

from service.api.requests import AnyRequest

T = TypeVar("T")

JSON = "application/json"

NO_STORE = "no-store"
NO_CACHE = "no-cache"
# Cards never change, but which solution is given may, and Accordion's `best` may improve.
FOR_A_DAY = "public, max-age=86400"

_ENCODER = msgspec.json.Encoder()


class Body(NamedTuple, Generic[T]):
    """A T, encoded and tagged."""

    content: bytes
    etag: str
    media_type: str = JSON


class Reply(Response[T]):
    """A whole answer that is its own ASGI app. Litestar's own would add half to the cost of `/daily`."""

    def __init__(self, status: int, headers: dict[str, str], content: bytes = b"", media_type: str = JSON) -> None:
        self._status = status
        self._content = content
        self._headers = [(name.encode(), value.encode()) for name, value in headers.items()]
        if status != 304:
            self._headers += (b"content-type", media_type.encode()), (b"content-length", b"%d" % len(content))

    def to_asgi_response(self, *_: object, **__: object) -> Any:
        return self

    async def __call__(self, scope: object, receive: object, send: Any) -> None:
        await send({"type": "http.response.start", "status": self._status, "headers": self._headers})
        await send({"type": "http.response.body", "body": self._content})


def tagged(content: bytes, media_type: str = JSON) -> Body[T]:
    return Body(content, f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"', media_type)


def encode(value: T) -> Body[T]:
    return tagged(_ENCODER.encode(value))


def _client_has(request: AnyRequest, etag: str) -> bool:
    for name, value in request.scope["headers"]:
        if name == b"if-none-match" and (value.strip() == b"*" or etag.encode() in value):
            return True
    return False


def cacheable(request: AnyRequest, body: Body[T], cache_control: str, headers: dict[str, str]) -> Reply[T]:
    """The body, or 304 if the client holds it already."""
    headers = {"etag": body.etag, "cache-control": cache_control, **headers}
    if _client_has(request, body.etag):
        return Reply(304, headers)
    return Reply(200, headers, body.content, body.media_type)


def uncached(value: T, headers: dict[str, str] | None = None, status: int = 200) -> Reply[T]:
    """JSON that no cache may keep."""
    return Reply(status, {"cache-control": NO_STORE, **(headers or {})}, _ENCODER.encode(value))


def documented(name: str, description: str) -> ResponseHeader:
    return ResponseHeader(name, value="", description=description, documentation_only=True)

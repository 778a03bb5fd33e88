"""Successful answers, with the headers that tell caches what they may do."""

import hashlib
from typing import Any, TypeVar

import msgspec
from litestar import Response
from litestar.datastructures import ResponseHeader
from litestar.types import Receive, Scope, Send

from service.api.requests import AnyRequest

T = TypeVar("T")

JSON = "application/json"

NO_STORE = "no-store"
NO_CACHE = "no-cache"
# Cards never change, but which solution is given may, and Accordion's `best` may improve.
FOR_A_DAY = "public, max-age=86400"


def etag_of(content: bytes) -> str:
    return f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'


def _client_has(request: AnyRequest, etag: str) -> bool:
    for name, value in request.scope["headers"]:
        if name == b"if-none-match" and (value.strip() == b"*" or etag.encode() in value):
            return True
    return False


class _Ready(Response[T]):
    """Its body and headers are sent as they are. Litestar's pass over them would add a tenth to a deal's time."""

    def __init__(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        self._status, self._body = status, body
        self._headers = [(name.encode(), value.encode()) for name, value in headers.items()]

    def to_asgi_response(self, *_: Any, **__: Any) -> Any:
        return self._send

    async def _send(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": self._status, "headers": self._headers})
        await send({"type": "http.response.body", "body": self._body, "more_body": False})


def cacheable(
    request: AnyRequest, value: T | bytes, cache_control: str, headers: dict[str, str], content_type: str = JSON
) -> Response[T]:
    """The value, encoded unless it is already, or 304 if the client holds it."""
    content = value if isinstance(value, bytes) else msgspec.json.encode(value)
    etag = headers.get("etag") or etag_of(content)
    headers = {"etag": etag, "cache-control": cache_control, **headers}
    if _client_has(request, etag):
        return _Ready(304, headers)
    return _Ready(200, headers | {"content-type": content_type, "content-length": str(len(content))}, content)


def uncached(value: T, headers: dict[str, str] | None = None) -> Response[T]:
    """An answer that no cache may keep."""
    return Response(value, headers={"cache-control": NO_STORE, **(headers or {})})


def documented(name: str, description: str) -> ResponseHeader:
    return ResponseHeader(name, value="", description=description, documentation_only=True)

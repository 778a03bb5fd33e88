"""Successful answers, with the headers that tell caches what they may do."""

import hashlib
from typing import TypeVar, cast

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


def etag_of(content: bytes) -> str:
    return f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'


def _client_has(request: AnyRequest, etag: str) -> bool:
    for name, value in request.scope["headers"]:
        if name == b"if-none-match" and (value.strip() == b"*" or etag.encode() in value):
            return True
    return False


def cacheable(
    request: AnyRequest, value: T | bytes, cache_control: str, headers: dict[str, str], media_type: str = JSON
) -> Response[T]:
    """The value, encoded unless it is already, or 304 if the client holds it. Litestar sends bytes as they are."""
    content = value if isinstance(value, bytes) else msgspec.json.encode(value)
    etag = headers.get("etag") or etag_of(content)
    headers = {"etag": etag, "cache-control": cache_control, **headers}
    if _client_has(request, etag):
        return Response(cast(T, b""), headers=headers, status_code=304)
    if media_type == JSON:  # Litestar would add these two itself, at a fortieth of a practice deal's time.
        headers |= {"content-type": JSON, "content-length": str(len(content))}
    return Response(cast(T, content), headers=headers, media_type=media_type)


def uncached(value: T, headers: dict[str, str] | None = None) -> Response[T]:
    """An answer that no cache may keep."""
    return Response(value, headers={"cache-control": NO_STORE, **(headers or {})})


def documented(name: str, description: str) -> ResponseHeader:
    return ResponseHeader(name, value="", description=description, documentation_only=True)

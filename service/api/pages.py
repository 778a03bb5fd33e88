"""The browser client and the API's documentation. Only the files listed here at start can be fetched."""

import asyncio
import mimetypes
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path

from litestar import get
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler

from service.api.replies import NO_CACHE, NO_STORE, Body, Reply, cacheable, tagged
from service.api.requests import AnyRequest
from service.games.catalogue import GAMES

_WEB = Path(__file__).parents[1] / "web"
_DOCS = Path(__file__).with_name("docs_page")
_SWAGGER_FILES = ("swagger-ui.css", "swagger-ui-bundle.js", "favicon-32x32.png")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
)
# Swagger UI styles its elements inline.
_DOCS_POLICY = _POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")

# Python's own table, not the machine's, which may give scripts a type that browsers refuse.
_TYPES = mimetypes.MimeTypes()


def _load(path: Path, root_path: str) -> Body[bytes]:
    content = path.read_bytes().replace(b'<base href="/">', f'<base href="{root_path}/">'.encode())
    media_type = _TYPES.guess_type(path.name)[0] or "application/octet-stream"
    return tagged(content, media_type if media_type.startswith("image/") else f"{media_type}; charset=utf-8")


def _headers(policy: str) -> dict[str, str]:
    return {"content-security-policy": policy, "referrer-policy": "no-referrer"}


def page_handlers(root_path: str, openapi_json: Callable[[str], bytes]) -> list[HTTPRouteHandler]:
    client = {f"/static/{path.relative_to(_WEB)}": path for path in _WEB.rglob("*") if path.is_file()}
    client |= dict.fromkeys(["/", *(f"/play/{name}" for name in GAMES)], _WEB / "index.html")
    client_files = {address: _load(path, root_path) for address, path in client.items()}
    docs = {f"/docs/{name}": Path(str(files("swagger_ui"))) / "static" / name for name in _SWAGGER_FILES}
    docs |= {"/docs": _DOCS / "index.html", "/docs/start.js": _DOCS / "start.js"}
    load_docs_file = cache(_load)  # Swagger UI is large, and most processes are never asked for it.

    @get(["/", "/play/{game:str}", "/static/{file:path}"])
    async def client_file(request: AnyRequest) -> Reply[bytes]:
        address = request.scope["path"].rstrip("/") or "/"
        if body := client_files.get(address):
            return cacheable(request, body, NO_CACHE, _headers(_POLICY))
        if address.startswith("/play/") and "text/html" in request.headers.get("accept", ""):
            page = client_files["/"]  # The client tells the player that there is no such game.
            return Reply(404, {"cache-control": NO_STORE, **_headers(_POLICY)}, page.content, page.media_type)
        raise NotFoundException

    @get(["/docs", "/docs/{file:str}"])
    async def docs_file(request: AnyRequest) -> Reply[bytes]:
        if path := docs.get(request.scope["path"].rstrip("/")):
            return cacheable(request, load_docs_file(path, root_path), NO_CACHE, _headers(_DOCS_POLICY))
        raise NotFoundException

    @get("/openapi.json")
    async def openapi(request: AnyRequest) -> Reply[bytes]:
        content = await asyncio.to_thread(openapi_json, root_path)
        return cacheable(request, tagged(content), NO_CACHE, _headers(_DOCS_POLICY))

    return [client_file, docs_file, openapi]

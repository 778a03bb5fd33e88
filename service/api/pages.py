"""The browser client and the API's documentation. Only the files listed here at start can be fetched."""

import asyncio
import mimetypes
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler

from dealproof.games.catalogue import GAMES
from service.api.problems import answer_problem
from service.api.replies import NO_CACHE, NO_STORE, Body, cacheable, tagged
from service.api.requests import AnyRequest
from service.settings import Settings

_WEB = Path(__file__).parents[1] / "web"
_DOCS = Path(__file__).with_name("docs_page")
_SWAGGER_FILES = ("swagger-ui.css", "swagger-ui-bundle.js", "favicon-32x32.png")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'self'; form-action 'self'"
)

# Python's own table, not the machine's, which may give scripts a type that browsers refuse.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("application/javascript", ".js")  # Later versions of Python say text/javascript.


def _load(path: Path, root_path: str, game: str = "") -> Body[bytes]:
    content = path.read_bytes().replace(b'<base href="/">', f'<base href="{root_path}/">'.encode())
    if game:  # Chat programs run no scripts, so a link's preview has to name its game in the page itself.
        content = content.replace(b"Patience", game.encode())
    media_type = _TYPES.guess_type(path.name)[0] or "application/octet-stream"
    # Litestar adds the charset to text/… by itself.
    return tagged(content, f"{media_type}; charset=utf-8" if media_type == "application/javascript" else media_type)


def _headers(policy: str, framing_origins: list[str]) -> dict[str, str]:
    ancestors = " ".join(framing_origins) or "'none'"
    return {"content-security-policy": f"{policy}; frame-ancestors {ancestors}", "referrer-policy": "no-referrer"}


# Swagger UI styles its elements inline. No site may frame it, because the admin token is typed there.
_DOCS_HEADERS = _headers(_POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'"), [])


def browser_not_found(settings: Settings) -> Callable[[AnyRequest, Exception], Response[bytes]]:
    """For status 404. A person at a wrong address gets the client, which finds what was meant or says so."""
    page = _load(_WEB / "index.html", settings.root_path)
    headers = {"cache-control": NO_STORE, **_headers(_POLICY, settings.framing_origins)}

    def answer(request: AnyRequest, error: Exception) -> Response[bytes]:
        is_person = request.method == "GET" and "text/html" in request.headers.get("accept", "")
        if is_person and not request.scope["path"].startswith(("/v1/", "/static/")):
            return Response(page.content, status_code=404, media_type="text/html", headers=headers)
        return answer_problem(request, error)

    return answer


def page_handlers(settings: Settings, openapi_json: Callable[[str], bytes]) -> list[HTTPRouteHandler]:
    root_path = settings.root_path
    client = {f"/static/{path.relative_to(_WEB)}": path for path in _WEB.rglob("*") if path.is_file()}
    client |= dict.fromkeys(["/", "/levels"], _WEB / "index.html")
    client_files = {address: _load(path, root_path) for address, path in client.items()}
    client_files |= {f"/play/{name}": _load(_WEB / "index.html", root_path, GAMES[name].title) for name in GAMES}
    client_headers = _headers(_POLICY, settings.framing_origins)
    docs = {f"/docs/{name}": Path(str(files("swagger_ui"))) / "static" / name for name in _SWAGGER_FILES}
    docs |= {"/docs": _DOCS / "index.html", "/docs/start.js": _DOCS / "start.js"}
    load_docs_file = cache(_load)  # Swagger UI is large, and most processes are never asked for it.

    @get(["/", "/levels", "/play/{game:str}", "/static/{file:path}"])
    async def client_file(request: AnyRequest) -> Response[bytes]:
        if body := client_files.get(request.scope["path"].rstrip("/") or "/"):
            return cacheable(request, body, NO_CACHE, client_headers)
        raise NotFoundException

    @get(["/docs", "/docs/{file:str}"])
    async def docs_file(request: AnyRequest) -> Response[bytes]:
        if path := docs.get(request.scope["path"].rstrip("/")):
            return cacheable(request, load_docs_file(path, root_path), NO_CACHE, _DOCS_HEADERS)
        raise NotFoundException

    @get("/openapi.json")
    async def openapi(request: AnyRequest) -> Response[bytes]:
        content = await asyncio.to_thread(openapi_json, root_path)
        return cacheable(request, tagged(content), NO_CACHE, _DOCS_HEADERS)

    return [client_file, docs_file, openapi]

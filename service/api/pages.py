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
from service.api.replies import NO_CACHE, NO_STORE, cacheable, etag_of
from service.api.requests import AnyRequest
from service.settings import Settings

_WEB = Path(__file__).parents[1] / "web"
_DOCS = Path(__file__).with_name("docs_page")
_SWAGGER_FILES = ("swagger-ui.css", "swagger-ui-bundle.js", "favicon-32x32.png")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'self'; form-action 'self'"
)

# Python's own list, not the machine's, which may give scripts a type that browsers refuse.
_TYPES = mimetypes.MimeTypes()
for suffix, kind in {".js": "application/javascript", ".css": "text/css", ".html": "text/html"}.items():
    _TYPES.add_type(f"{kind}; charset=utf-8", suffix)


@cache  # Each is read when it is first asked for: Swagger UI is large, and most processes never need it.
def _load(path: Path, root_path: str, title: str = "Patience") -> bytes:
    """Chat programs run no scripts, so a link's preview has to name its game in the page itself."""
    content = path.read_bytes().replace(b'<base href="/">', f'<base href="{root_path}/">'.encode())
    return content.replace(b"Patience", title.encode())


_file_etag = cache(etag_of)  # Hashing Swagger UI for each request would hold up the others.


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
            return Response(page, status_code=404, media_type="text/html", headers=headers)
        return answer_problem(request, error)

    return answer


def page_handlers(settings: Settings, openapi_json: Callable[[str], bytes]) -> list[HTTPRouteHandler]:
    found = {f"/static/{path.relative_to(_WEB)}": path for path in _WEB.rglob("*") if path.is_file()}
    titles = {f"/play/{name}": game.title for name, game in GAMES.items()}
    found |= dict.fromkeys(["/", "/levels", *titles], _WEB / "index.html")
    found |= {f"/docs/{name}": Path(str(files("swagger_ui"))) / "static" / name for name in _SWAGGER_FILES}
    found |= {"/docs": _DOCS / "index.html", "/docs/start.js": _DOCS / "start.js"}

    @get(["/", "/levels", "/play/{game:str}", "/static/{file:path}", "/docs", "/docs/{file:str}"])
    async def file(request: AnyRequest) -> Response[bytes]:
        if (address := request.scope["path"].rstrip("/") or "/") not in found:
            raise NotFoundException
        content = _load(found[address], settings.root_path, titles.get(address, "Patience"))
        headers = _DOCS_HEADERS if address.startswith("/docs") else _headers(_POLICY, settings.framing_origins)
        content_type = _TYPES.guess_type(found[address].name)[0] or "application/octet-stream"
        return cacheable(request, content, NO_CACHE, headers | {"etag": _file_etag(content)}, content_type)

    @get("/openapi.json")
    async def openapi(request: AnyRequest) -> Response[bytes]:
        content = await asyncio.to_thread(openapi_json, settings.root_path)
        return cacheable(request, content, NO_CACHE, _DOCS_HEADERS | {"etag": _file_etag(content)})

    return [file, openapi]

"""The browser client and the API's documentation. Only the files listed here at start can be fetched."""

import mimetypes
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from litestar import route
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp

from service.api.operation import AnyRequest
from service.api.replies import NO_CACHE, Body, cacheable, tagged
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


def _load(path: Path) -> Body:
    media_type = _TYPES.guess_type(path.name)[0] or "application/octet-stream"
    return tagged(path.read_bytes(), media_type if media_type.startswith("image/") else f"{media_type}; charset=utf-8")


def _serve(paths: list[str], bodies: Mapping[str, Body], policy: str) -> HTTPRouteHandler:
    headers = {"content-security-policy": policy, "referrer-policy": "no-referrer"}

    async def page(request: AnyRequest) -> ASGIApp:
        if body := bodies.get(request.scope["path"].rstrip("/") or "/"):
            return cacheable(request, body, NO_CACHE, headers)
        raise NotFoundException

    return route(paths, http_method=["GET", "HEAD"])(page)


def page_handlers(openapi: bytes) -> list[HTTPRouteHandler]:
    client = {f"/static/{path.relative_to(_WEB)}": _load(path) for path in _WEB.rglob("*") if path.is_file()}
    client |= dict.fromkeys(["/", *(f"/play/{name}" for name in GAMES)], client["/static/index.html"])
    swagger = Path(str(files("swagger_ui"))) / "static"
    docs = {f"/docs/{name}": _load(swagger / name) for name in _SWAGGER_FILES}
    docs |= {"/docs": _load(_DOCS / "index.html"), "/docs/start.js": _load(_DOCS / "start.js")}
    return [
        _serve(["/", "/play/{game:str}", "/static/{file:path}"], client, _POLICY),
        _serve(
            ["/docs", "/docs/{file:str}", "/openapi.json"],
            docs | {"/openapi.json": tagged(openapi)},
            _DOCS_POLICY,
        ),
    ]

"""The app factory."""

import gc
from functools import cache

from litestar import Litestar, Router
from litestar.di import Provide
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp

from dealproof.games.catalogue import GAMES
from service.api.backend import Backend
from service.api.batch_routes import batch_router
from service.api.game_routes import routes_of
from service.api.middleware import with_cors_and_metrics
from service.api.openapi import document
from service.api.pages import browser_not_found, page_handlers
from service.api.parameters import check_parameters
from service.api.problems import answer_problem
from service.api.requests import StrictRequest
from service.api.service_routes import service_router
from service.settings import Settings

BODY_LIMIT = 16 * 1024


def _api(backend: Backend) -> Router:
    games = [routes_of(game, backend) for game in GAMES.values()]
    return Router(
        "/",
        route_handlers=[*games, batch_router(backend.settings.admin_token), service_router()],
        dependencies={"backend": Provide(lambda: backend, use_cache=True, sync_to_thread=False)},
        before_request=check_parameters,
        request_class=StrictRequest,
        request_max_body_size=BODY_LIMIT,
    )


@cache
def openapi_json(root_path: str = "") -> bytes:
    return document(_api(Backend(Settings())), root_path)


def _calm_collector() -> None:
    """Otherwise it would walk every imported module, and every request in flight, while requests wait."""
    gc.freeze()
    gc.set_threshold(10_000)


def create_app(settings: Settings) -> ASGIApp:
    backend = Backend(settings)
    app = Litestar(
        [_api(backend), *page_handlers(settings, openapi_json)],
        exception_handlers={Exception: answer_problem, HTTPException: answer_problem, 404: browser_not_found(settings)},
        on_startup=[backend.start, _calm_collector],
        on_shutdown=[backend.close],
        openapi_config=None,
        logging_config=None,
        debug=False,
    )
    return with_cors_and_metrics(app)

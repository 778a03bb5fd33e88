"""The app factory."""

import gc

from litestar import Litestar
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp

from service.api.batch_routes import BatchRoutes
from service.api.dealer import Dealer
from service.api.game_routes import GameRoutes
from service.api.middleware import with_cors_and_metrics
from service.api.openapi import document
from service.api.operation import Operation, as_handler
from service.api.pages import page_handlers
from service.api.problems import answer_problem
from service.api.service_routes import ServiceRoutes
from service.games.catalogue import GAMES
from service.settings import Settings


def _operations(dealer: Dealer) -> list[Operation]:
    groups: list[GameRoutes | BatchRoutes | ServiceRoutes] = [GameRoutes(dealer, game) for game in GAMES.values()]
    groups += BatchRoutes(dealer), ServiceRoutes(dealer)
    return [operation for group in groups for operation in group.operations()]


def openapi_json() -> bytes:
    return document(_operations(Dealer(Settings())))


def create_app(settings: Settings) -> ASGIApp:
    dealer = Dealer(settings)
    operations = _operations(dealer)

    async def start() -> None:
        dealer.start()
        gc.freeze()  # Full collections would otherwise walk every imported module while requests wait.

    app = Litestar(
        [
            *(as_handler(each, settings.admin_token) for each in operations),
            *page_handlers(document(operations)),
        ],
        exception_handlers={Exception: answer_problem, HTTPException: answer_problem},
        on_startup=[start],
        on_shutdown=[dealer.close],
        openapi_config=None,
        logging_config=None,
        debug=False,
    )
    return with_cors_and_metrics(app)

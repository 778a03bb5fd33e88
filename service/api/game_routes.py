"""The routes that every game has. Their names and docstrings are public, in openapi.json."""

from __future__ import annotations  # So that each game's subclass can give the names below its own types.

import datetime as dt
from typing import Annotated
from urllib.parse import urlencode

from litestar import Controller, Response, get, post
from litestar.openapi.spec import Example
from litestar.params import PathParameter, QueryParameter

from dealproof.games.answers import Advice, Outcome, Proof, Question
from dealproof.games.fields import ITEMS, VERDICTS
from dealproof.games.patience import Patience
from dealproof.numbering import MAX_NUMBER, MAX_SEED
from service.api import metrics
from service.api.backend import Backend
from service.api.dailies import Dailies
from service.api.dealer import Dealer, Source
from service.api.game_types import (
    DatedDeal,
    DealPage,
    DefaultStockRule,
    Difficulty,
    LayoutQuestion,
    PracticeDeal,
    StockRule,
    SummaryPage,
    TodaysDeal,
    types_of,
)
from service.api.positions import by_seed
from service.api.problems import ProblemError, problem
from service.api.replies import FOR_A_DAY, NO_CACHE, cacheable, documented, uncached
from service.api.requests import AnyRequest
from service.store import keys
from service.store.batches.request import refuse_specials
from service.store.entries import item_entry

_SOURCE = [documented("Dealproof-Source", "Where this answer came from: `memory`, `redis` or `solver`.")]
_CACHED = [
    *_SOURCE,
    documented("ETag", "Send it back in `If-None-Match` to get 304."),
    documented("Cache-Control", "For `/daily`, never past midnight."),
]
_BUSY = {503: problem("It had to be proved on the spot, and the solvers are busy.")}
_NO_DAILY = {503: problem("The solvers are busy, or this machine's secret or calendar contradicts Redis.")}
_NO_SUCH_DAY = {404: problem("The day is before 2000, or has not begun.")}
_BAD_POSITION = {
    422: problem("The body does not fit, or a card or a move is wrong. `move_index` says which move."),
    **_NO_SUCH_DAY,
    **_NO_DAILY,
}


class GameRoutes(Controller):
    """`routes_of` makes a subclass for each game."""

    backend: Backend
    game: Patience
    dealer: Dealer
    dailies: Dailies

    def _source(self, source: Source) -> dict[str, str]:
        metrics.labelled(metrics.ANSWERS, self.game.name, source).inc()
        return {"dealproof-source": source}

    def _link(self, request: AnyRequest, **query: object) -> str:
        given = {name: value for name, value in query.items() if value is not None}
        return f"{self.backend.settings.root_path}{request.scope['path_template']}?{urlencode(given)}"

    @get("/daily", summary="Today's deal", response_headers=_CACHED, responses=_NO_DAILY)
    async def daily(
        self,
        request: AnyRequest,
        stock_rule: StockRule = None,
        difficulty: Difficulty = None,
        date: Annotated[str | None, QueryParameter(description="If given, it must be today.")] = None,
    ) -> Response[TodaysDeal]:
        """The same for every player until `expires_at`. Save `date` with the game, to finish it after midnight."""
        found = await self.dailies.today(stock_rule or self.game.default_stock_rule, difficulty)
        if date not in (None, today := str(found.deal.date)):
            raise ProblemError(400, f"today is {today}, and another day is at /v1/{self.game.name}/daily/{{date}}")
        cache_control, expires = found.caching_until_midnight()
        return cacheable(request, found.deal, cache_control, expires | self._source(found.source))

    @get(
        "/daily/{date:str}",
        summary="The deal of a day that has begun",
        response_headers=_CACHED,
        responses=_NO_SUCH_DAY | _NO_DAILY,
    )
    async def daily_on(
        self,
        request: AnyRequest,
        date: Annotated[
            dt.date, PathParameter(description="From 2000-01-01 to today.", examples=[Example(value="2026-01-01")])
        ],
        stock_rule: StockRule = None,
        difficulty: Difficulty = None,
    ) -> Response[DatedDeal]:
        """Once a day has begun, its cards never change. No route gives a later day's."""
        found = await self.dailies.on(date, stock_rule or self.game.default_stock_rule, difficulty)
        return cacheable(request, found.deal, FOR_A_DAY if found.is_pinned else NO_CACHE, self._source(found.source))

    @get("/practice", summary="Practice deals in a row", response_headers=_CACHED, responses=_BUSY)
    async def practice_page(
        self,
        request: AnyRequest,
        first: Annotated[int, QueryParameter(ge=1, le=MAX_NUMBER, description="The first practice number.")] = 1,
        count: Annotated[int, QueryParameter(ge=1, le=100, description="How many deals.")] = 20,
        stock_rule: DefaultStockRule = None,
        difficulty: Difficulty = None,
    ) -> Response[DealPage]:
        """For offline packs. Each deal is what `/practice/{number}` gives. A page of costly deals may be short."""
        deals, source = await self.dealer.page(ITEMS["practice"][first - 1 :][:count], difficulty)
        after = first + len(deals)
        link = self._link(request, first=after, count=count, difficulty=difficulty) if after <= MAX_NUMBER else None
        return cacheable(request, {"deals": deals, "next": link}, FOR_A_DAY, self._source(source))

    @get("/practice/random", summary="A random practice deal", response_headers=_SOURCE, responses=_BUSY)
    async def practice_random(
        self, difficulty: Difficulty = None, stock_rule: StockRule = None
    ) -> Response[PracticeDeal]:
        """Its `number` is enough to fetch it again, or to share it."""
        deal, source = await self.dealer.random(difficulty, stock_rule or self.game.default_stock_rule)
        return uncached(deal, self._source(source))

    @get("/practice/{number:str}", summary="A practice deal", response_headers=_CACHED, responses=_BUSY)
    async def practice(
        self,
        request: AnyRequest,
        number: Annotated[
            int, PathParameter(ge=1, le=MAX_NUMBER, description="A practice number.", examples=[Example(value=1)])
        ],
        stock_rule: StockRule = None,
        difficulty: Difficulty = None,
    ) -> Response[PracticeDeal]:
        """A number means the same cards for ever, on every service. So does a number with a difficulty."""
        body, source = await self.dealer.practice(number, stock_rule or self.game.default_stock_rule, difficulty)
        return cacheable(request, body, FOR_A_DAY, self._source(source))

    @get(
        "/seeds",
        summary="The seeds that batches have proved clearable",
        response_headers=_CACHED,
        responses={503: problem("Redis cannot be used.")},
    )
    async def verified_seeds(
        self,
        request: AnyRequest,
        first: Annotated[int, QueryParameter(ge=0, le=MAX_SEED, description="The lowest seed to list.")] = 0,
        count: Annotated[int, QueryParameter(ge=1, le=1000, description="The most seeds on a page.")] = 100,
        verdict: Annotated[str, QueryParameter(enum=[*VERDICTS, "any"], description="Which to list.")] = "clearable",
        difficulty: Difficulty = None,
        stock_rule: DefaultStockRule = None,
    ) -> Response[SummaryPage]:
        """In rising order, without the dailies' range. A filtered page may be short and still have a `next`."""
        is_empty = difficulty and verdict not in ("any", "clearable")
        tag = difficulty or (keys.ALL if verdict == "any" else verdict)
        seeds, resume = ([], None) if is_empty else await self.dealer.verified(first, count, tag)
        after = self._link(request, first=resume, count=count, verdict=verdict, difficulty=difficulty)
        page = {"seeds": seeds, "next": None if resume is None else after}
        return cacheable(request, page, NO_CACHE, self._source("redis"))

    @get("/seeds/{seed:str}", summary="The proof of a seed", response_headers=_CACHED, responses=_BUSY)
    async def proof(
        self,
        request: AnyRequest,
        seed: Annotated[int, PathParameter(ge=0, le=MAX_SEED, description="Any seed.", examples=[Example(value=256)])],
        stock_rule: StockRule = None,
    ) -> Response[Proof]:
        """Its layout, verdict and figures, and a solution that the rules have replayed."""
        rule = stock_rule or self.game.default_stock_rule
        found, source = await self.dealer.one(item_entry(self.game, "seeds", seed, rule))
        return cacheable(request, found, FOR_A_DAY, self._source(source))

    @post(
        "/prove",
        summary="The proof of your own layout",
        status_code=200,
        response_headers=_SOURCE,
        responses={422: problem("The body does not fit, or a card is wrong."), **_BUSY},
    )
    async def prove(self, data: LayoutQuestion) -> Response[Proof]:
        """What `/seeds/{seed}` gives, for cards from any shuffle. `seed` is null, and nothing is stored."""
        refuse_specials(data.layout)
        layout, rule = self.game.parse_layout(data.layout), getattr(data, "stock_rule", None)
        found = await self.backend.searches.run(self.game.prove_layout, layout, rule)
        metrics.count_proof(found)
        return uncached(found, self._source("solver"))

    @post(
        "/solve",
        summary="A hint, or how many moves to take back",
        status_code=200,
        response_headers=_SOURCE,
        responses=_BAD_POSITION,
    )
    async def solve(self, data: Question) -> Response[Advice]:
        """Send the moves so far. The hint is the first move of `solution`; at a dead end, take back `undo` moves."""
        advice = await self.backend.searches.run(self.game.advise, await by_seed(self.dailies, data))
        metrics.count_proof(advice)
        return uncached(advice, self._source("solver"))

    @post("/replay", summary="The score of some moves", status_code=200, responses=_BAD_POSITION)
    async def replay(self, data: Question) -> Response[Outcome]:
        """Plays the moves by the rules. That shows a score to be legal, not that the player had no help."""
        return uncached(self.game.replay(await by_seed(self.dailies, data)))


def routes_of(its_game: Patience, shared: Backend) -> type[GameRoutes]:
    class Routes(GameRoutes):
        backend, game, dealer = shared, its_game, Dealer(shared, its_game)
        dailies = Dailies(dealer)
        path, tags, signature_namespace = f"/v1/{game.name}", (game.title,), types_of(game)

    return Routes

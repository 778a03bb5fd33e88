"""The routes that every game has. Their names and docstrings are public, in openapi.json."""

from __future__ import annotations  # So that each game's router can give the names below its own types.

import datetime as dt
from typing import Annotated
from urllib.parse import urlencode

from litestar import Response, Router, get, post
from litestar.di import NamedDependency
from litestar.openapi.spec import Example
from litestar.params import PathParameter, QueryParameter

from dealproof.games.answers import Advice, Outcome, Proof, Question
from dealproof.games.fields import ITEMS, VERDICTS
from dealproof.games.patience import Patience
from dealproof.numbering import MAX_NUMBER, MAX_SEED
from service.api import metrics
from service.api.backend import Backend, provide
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


def _source(dealer: Dealer, source: Source) -> dict[str, str]:
    metrics.labelled(metrics.ANSWERS, dealer.game.name, source).inc()
    return {"dealproof-source": source}


def _link(request: AnyRequest, dealer: Dealer, **query: object) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return f"{dealer.backend.settings.root_path}{request.scope['path_template']}?{urlencode(given)}"


@get("/daily", summary="Today's deal", response_headers=_CACHED, responses=_NO_DAILY)
async def daily(
    request: AnyRequest,
    dailies: NamedDependency[Dailies],
    stock_rule: StockRule = None,
    difficulty: Difficulty = None,
    date: Annotated[str | None, QueryParameter(description="Only today's. Other days are at `/daily/{date}`.")] = None,
) -> Response[TodaysDeal]:
    """The same for every player until `expires_at`. Save `date` with the game, to finish it after midnight."""
    found = await dailies.today(stock_rule or dailies.game.default_stock_rule, difficulty)
    if date not in (None, today := str(found.deal.date)):
        raise ProblemError(400, f"this route deals today, {today}: another day is at {request.scope['path']}/{{date}}")
    cache_control, expires = found.caching_until_midnight()
    return cacheable(request, found.deal, cache_control, expires | _source(dailies.dealer, found.source))


@get(
    "/daily/{date:str}",
    summary="The deal of a day that has begun",
    response_headers=_CACHED,
    responses=_NO_SUCH_DAY | _NO_DAILY,
)
async def daily_on(
    request: AnyRequest,
    dailies: NamedDependency[Dailies],
    date: Annotated[
        dt.date, PathParameter(description="From 2000-01-01 to today.", examples=[Example(value="2026-01-01")])
    ],
    stock_rule: StockRule = None,
    difficulty: Difficulty = None,
) -> Response[DatedDeal]:
    """Once a day has begun, its cards never change. No route gives a later day's."""
    found = await dailies.on(date, stock_rule or dailies.game.default_stock_rule, difficulty)
    return cacheable(
        request, found.deal, FOR_A_DAY if found.is_pinned else NO_CACHE, _source(dailies.dealer, found.source)
    )


@get("/practice", summary="Practice deals in a row", response_headers=_CACHED, responses=_BUSY)
async def practice_page(
    request: AnyRequest,
    dealer: NamedDependency[Dealer],
    first: Annotated[int, QueryParameter(ge=1, le=MAX_NUMBER, description="The first practice number.")] = 1,
    count: Annotated[int, QueryParameter(ge=1, le=100, description="How many deals.")] = 20,
    stock_rule: DefaultStockRule = None,
    difficulty: Difficulty = None,
) -> Response[DealPage]:
    """For offline packs. Each deal is the one that `/practice/{number}` gives. A page of costly deals may be short."""
    deals, source = await dealer.page(ITEMS["practice"][first - 1 :][:count], difficulty)
    after = first + len(deals)
    link = _link(request, dealer, first=after, count=count, difficulty=difficulty) if after <= MAX_NUMBER else None
    return cacheable(request, {"deals": deals, "next": link}, FOR_A_DAY, _source(dealer, source))


@get("/practice/random", summary="A random practice deal", response_headers=_SOURCE, responses=_BUSY)
async def practice_random(
    dealer: NamedDependency[Dealer], difficulty: Difficulty = None, stock_rule: StockRule = None
) -> Response[PracticeDeal]:
    """Its `number` is enough to fetch it again, or to share it."""
    deal, source = await dealer.random(difficulty, stock_rule or dealer.game.default_stock_rule)
    return uncached(deal, _source(dealer, source))


@get("/practice/{number:str}", summary="A practice deal", response_headers=_CACHED, responses=_BUSY)
async def practice(
    request: AnyRequest,
    dealer: NamedDependency[Dealer],
    number: Annotated[
        int, PathParameter(ge=1, le=MAX_NUMBER, description="A practice number.", examples=[Example(value=1)])
    ],
    stock_rule: StockRule = None,
    difficulty: Difficulty = None,
) -> Response[PracticeDeal]:
    """A number means the same cards for ever, on every service. So does a number with a difficulty."""
    body, source = await dealer.practice(number, stock_rule or dealer.game.default_stock_rule, difficulty)
    return cacheable(request, body, FOR_A_DAY, _source(dealer, source))


@get(
    "/seeds",
    summary="The seeds that batches have proved clearable",
    response_headers=_CACHED,
    responses={503: problem("Redis cannot be used.")},
)
async def verified_seeds(
    request: AnyRequest,
    dealer: NamedDependency[Dealer],
    first: Annotated[int, QueryParameter(ge=0, le=MAX_SEED, description="The lowest seed to list.")] = 0,
    count: Annotated[int, QueryParameter(ge=1, le=1000, description="The most seeds on a page.")] = 100,
    verdict: Annotated[str, QueryParameter(enum=[*VERDICTS, "any"], description="The verdict to list.")] = "clearable",
    difficulty: Difficulty = None,
    stock_rule: DefaultStockRule = None,
) -> Response[SummaryPage]:
    """In rising order, without the dailies' range. A filtered page may be short and still have a `next`."""
    is_empty = difficulty and verdict not in ("any", "clearable")
    tag = difficulty or (keys.ALL if verdict == "any" else verdict)
    seeds, resume = ([], None) if is_empty else await dealer.verified(first, count, tag)
    after = _link(request, dealer, first=resume, count=count, verdict=verdict, difficulty=difficulty)
    page = {"seeds": seeds, "next": None if resume is None else after}
    return cacheable(request, page, NO_CACHE, _source(dealer, "redis"))


@get("/seeds/{seed:str}", summary="The proof of a seed", response_headers=_CACHED, responses=_BUSY)
async def proof(
    request: AnyRequest,
    dealer: NamedDependency[Dealer],
    seed: Annotated[int, PathParameter(ge=0, le=MAX_SEED, description="Any seed.", examples=[Example(value=256)])],
    stock_rule: StockRule = None,
) -> Response[Proof]:
    """Its layout, verdict and figures, and a solution that the rules have replayed."""
    rule = stock_rule or dealer.game.default_stock_rule
    found, source = await dealer.one(item_entry(dealer.game, "seeds", seed, rule))
    return cacheable(request, found, FOR_A_DAY, _source(dealer, source))


@post(
    "/prove",
    summary="The proof of your own layout",
    status_code=200,
    response_headers=_SOURCE,
    responses={422: problem("The body does not fit, or a card is wrong."), **_BUSY},
)
async def prove(dealer: NamedDependency[Dealer], data: LayoutQuestion) -> Response[Proof]:
    """What `/seeds/{seed}` gives, for cards from any shuffle. `seed` is null, and nothing is stored."""
    layout, rule = dealer.game.parse_layout(data.layout), getattr(data, "stock_rule", None)
    found = await dealer.backend.searches.run(dealer.game.prove_layout, layout, rule)
    metrics.count_proof(found)
    return uncached(found, _source(dealer, "solver"))


@post(
    "/solve",
    summary="A hint, or how many moves to take back",
    status_code=200,
    response_headers=_SOURCE,
    responses=_BAD_POSITION,
)
async def solve(dailies: NamedDependency[Dailies], data: Question) -> Response[Advice]:
    """Send the moves so far. The hint is the first move of `solution`; at a dead end, take back `undo` moves."""
    dealer = dailies.dealer
    advice = await dealer.backend.searches.run(dealer.game.advise, await by_seed(dailies, data))
    metrics.count_proof(advice)
    return uncached(advice, _source(dealer, "solver"))


@post("/replay", summary="The score of some moves", status_code=200, responses=_BAD_POSITION)
async def replay(dailies: NamedDependency[Dailies], data: Question) -> Response[Outcome]:
    """Plays the moves by the rules. That shows a score to be legal, not that the player had no help."""
    return uncached(dailies.game.replay(await by_seed(dailies, data)))


def game_router(backend: Backend, game: Patience) -> Router:
    dealer = Dealer(backend, game)
    handlers = daily, daily_on, practice_page, practice_random, practice, verified_seeds, proof, prove, solve, replay
    return Router(
        f"/v1/{game.name}",
        route_handlers=handlers,
        dependencies={"dealer": provide(dealer), "dailies": provide(Dailies(dealer))},
        signature_namespace=types_of(game),
        tags=[game.title],
    )

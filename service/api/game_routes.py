"""The routes that every game has."""

import datetime as dt
from functools import cache
from typing import Any
from urllib.parse import urlencode

from msgspec import Struct, defstruct

from service import clock
from service.api import metrics
from service.api.dailies import Dailies
from service.api.dealer import Dealer, Found, Source
from service.api.operation import AnyRequest, Operation
from service.api.params import DATE, Param, choice, whole
from service.api.replies import FOR_A_DAY, NO_CACHE, SOURCE, Reply, cacheable, encode, uncached
from service.api.verified import list_verified
from service.games.game import ITEMS, VERDICTS, AnyGame, Rule
from service.store.entries import practice_entry

MAX_DEALS = 100
MAX_SEEDS = 1000

_NUMBER = whole("number", "A practice number.", ITEMS["practice"], example=1)
_SEED = whole("seed", "Any seed.", ITEMS["seeds"], example=256)
_BUSY = {503: "It had to be proved on the spot, and the solvers are busy."}
_BAD_POSITION = "The body does not fit, or a card or a move is wrong. For a move, `move_index` says which."
_CACHED = ("Dealproof-Source", "ETag", "Cache-Control")


@cache
def _page_of(shape: type[Struct], name: str) -> type[Struct]:
    about = "`next` is the path and query of the following page, or null after the last."
    fields: Any = [(name, list[shape]), ("next", str | None)]  # type: ignore[valid-type]
    return defstruct(f"{shape.__name__}Page", fields, namespace={"__doc__": about})


class GameRoutes:
    def __init__(self, dealer: Dealer, game: AnyGame) -> None:
        self.dealer = dealer
        self.game = game
        self.base = f"/v1/{game.name}"
        self.dailies = Dailies(dealer, game)

    def _from(self, source: Source) -> dict[str, str]:
        metrics.count_answer(self.game.name, source)
        return {SOURCE: source}

    def _lasting(self, request: AnyRequest, found: Found[Any]) -> Reply:
        return cacheable(request, encode(found.answer), FOR_A_DAY, self._from(found.source))

    def _link(self, path: str, **query: object) -> str:
        return f"{self.base}{path}?{urlencode({name: value for name, value in query.items() if value is not None})}"

    async def daily(self, request: AnyRequest, stock_rule: Rule = None) -> Reply:
        daily, source = await self.dailies.current(stock_rule)
        return cacheable(request, daily.todays, daily.cache_control(), {"expires": daily.expires, **self._from(source)})

    async def dated(self, request: AnyRequest, date: dt.date, stock_rule: Rule = None) -> Reply:
        clock.check_has_begun(date, self.dealer.settings.zone)
        daily, source = await self.dailies.on(date, stock_rule)
        return cacheable(request, daily.dated, FOR_A_DAY, self._from(source))

    async def practice(self, request: AnyRequest, number: int, stock_rule: Rule = None) -> Reply:
        return self._lasting(request, await self.dealer.one(practice_entry(self.game, number, stock_rule)))

    async def page(self, request: AnyRequest, first: int, count: int, stock_rule: Rule = None) -> Reply:
        numbers = ITEMS["practice"][first - 1 :][:count]
        deals, source = await self.dealer.many([practice_entry(self.game, number, stock_rule) for number in numbers])
        after = self._link("/practice", first=numbers.stop, count=count) if numbers.stop in ITEMS["practice"] else None
        return self._lasting(request, Found(_page_of(self.game.shapes.deal, "deals")(deals, after), source))

    async def random(self, _: AnyRequest, difficulty: str | None = None, stock_rule: Rule = None) -> Reply:
        deal, source = await self.dealer.random(self.game, difficulty, stock_rule)
        return uncached(deal, self._from(source))

    async def proof(self, request: AnyRequest, seed: int, stock_rule: Rule = None) -> Reply:
        return self._lasting(request, await self.dealer.proof(self.game, seed, stock_rule))

    async def seeds(
        self,
        request: AnyRequest,
        first: int,
        count: int,
        verdict: str | None,
        difficulty: str | None = None,
        **_: Rule,
    ) -> Reply:
        seeds, resume = await list_verified(self.dealer, self.game, first, count, verdict, difficulty)
        after = self._link("/seeds", first=resume, count=count, verdict=verdict, difficulty=difficulty)
        page = _page_of(self.game.shapes.summary, "seeds")(seeds, None if resume is None else after)
        return cacheable(request, encode(page), NO_CACHE, self._from("redis"))

    async def solve(self, _: AnyRequest, body: Struct) -> Reply:
        advice: Any = await self.dealer.search(self.game.solve, body)
        metrics.count_proof(self.game.name, advice.verdict)
        return uncached(advice, self._from("solver"))

    async def replay(self, _: AnyRequest, body: Struct) -> Reply:
        return uncached(self.game.replay(body))

    def operations(self) -> list[Operation]:
        game, shapes = self.game, self.game.shapes
        rules = [rule for rule in game.rules if rule]

        def option(name: str, about: str, options: Any, default: str | None = None) -> tuple[Param, ...]:
            return (choice(name, about, options, default),) if options else ()

        rule = option("stock_rule", "Changes the figures, never the cards.", rules, game.default_rule)
        default_rule = option("stock_rule", "Lists are under the default rule.", rules[:1], game.default_rule)
        band = option("difficulty", "Only this band of `chance`.", game.difficulties)

        def operation(name: str, route: str, summary: str, handler: Any, answer: Any, **more: Any) -> Operation:
            method, path = route.split()
            more = {"headers": _CACHED, "problems": _BUSY, **more}
            operation_id = f"{game.name}-{name}".replace("-", "_")
            return Operation(operation_id, method, self.base + path, summary, handler, answer, game.title, **more)

        return [
            operation("daily", "GET /daily", "Today's deal", self.daily, shapes.deal, params=rule),
            operation(
                "daily-on",
                "GET /daily/{date}",
                "The deal of a day that has begun",
                self.dated,
                shapes.deal,
                params=(DATE, *rule),
                problems={404: "The day is before 2000, or has not begun.", **_BUSY},
            ),
            operation(
                "practice-page",
                "GET /practice",
                "Practice deals in a row, for offline packs",
                self.page,
                _page_of(shapes.deal, "deals"),
                params=(
                    whole("first", "The first practice number.", ITEMS["practice"], 1),
                    whole("count", "How many deals.", range(1, MAX_DEALS + 1), 20),
                    *default_rule,
                ),
            ),
            operation(
                "practice-random",
                "GET /practice/random",
                "A random practice deal",
                self.random,
                shapes.deal,
                params=(*band, *rule),
                headers=("Dealproof-Source",),
            ),
            operation(
                "practice",
                "GET /practice/{number}",
                "A practice deal",
                self.practice,
                shapes.deal,
                params=(_NUMBER, *rule),
            ),
            operation(
                "verified-seeds",
                "GET /seeds",
                "The seeds that batches have verified",
                self.seeds,
                _page_of(shapes.summary, "seeds"),
                params=(
                    whole("first", "The lowest seed to list.", ITEMS["seeds"], 0),
                    whole("count", "The most seeds on a page.", range(1, MAX_SEEDS + 1), 100),
                    choice("verdict", "Only this verdict.", VERDICTS),
                    *band,
                    *default_rule,
                ),
                problems={503: "Redis is not answering."},
            ),
            operation(
                "proof",
                "GET /seeds/{seed}",
                "The proof of a seed",
                self.proof,
                shapes.proof,
                params=(_SEED, *rule),
            ),
            operation(
                "solve",
                "POST /solve",
                "A hint, or how many moves to take back",
                self.solve,
                shapes.advice,
                body=shapes.question,
                headers=("Dealproof-Source",),
                problems={422: _BAD_POSITION, 503: "The solvers are busy."},
            ),
            operation(
                "replay",
                "POST /replay",
                "The score of some moves",
                self.replay,
                shapes.outcome,
                body=shapes.question,
                headers=(),
                problems={422: _BAD_POSITION},
            ),
        ]

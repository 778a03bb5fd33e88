"""Finds a deal or a proof in Redis, or proves it on the spot. It adds nothing to Redis but repairs."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial
from random import choice, choices
from typing import Any, Literal, TypeAlias

import msgspec

from dealproof.errors import FailedReplay
from dealproof.games.answers import Deal, Summary
from dealproof.games.fields import StockRule
from dealproof.games.patience import Patience
from service.api import metrics
from service.api.backend import Backend
from service.logs import log
from service.store import keys, records, seed_list
from service.store.costs import cost
from service.store.entries import CacheEntry, item_entry, prove_entries
from service.store.formats import FORMATS
from service.store.records import Damaged, unseal

Source: TypeAlias = Literal["memory", "redis", "solver"]

# Random deals come from the prepared numbers, or from this many if fewer are, so that no band is empty.
LEAST_POOL = 1000
# Numbers drawn at a time for a random deal in a band. The rarest, Dead King Golf's gentle, holds one in a hundred.
DRAWS = 16
# Players start at 1, so numbers up to this one are kept in memory.
POPULAR_NUMBERS = 1000
# The most that one request may ask of a solver, in the units of `cost`. It is about half a second.
MOST_COST = 2000


class Dealer:
    """One for each game."""

    def __init__(self, backend: Backend, game: Patience) -> None:
        self.backend = backend
        self.game = game
        self.redis = backend.redis

    async def _prove(self, lacking: Mapping[CacheEntry, bytes | None]) -> dict[CacheEntry, Any]:
        """The answers of entries for which Redis holds nothing, or a damaged record that is then replaced."""
        is_one_deal = [entry.rule for entry in lacking] == [self.game.default_stock_rule]
        pool, answers = self.backend.deals if is_one_deal else self.backend.searches, {}
        for entry, proofs in zip(lacking, await pool.run(prove_entries, [*lacking]), strict=True):
            answers[entry] = entry.answer(proofs)
            for proof in proofs.values():
                metrics.count_proof(proof)
            if lacking[entry] is not None:
                self.redis.in_background(partial(records.write, records=[(entry.field, entry.record(proofs))]))
        return answers

    async def one(self, entry: CacheEntry) -> tuple[Any, Source]:
        (record,) = await self.redis.read([entry.field]) if entry.is_cached else [None]
        if answer := _load(entry, record):
            return answer, "redis"
        return (await self._prove({entry: record}))[entry], "solver"

    async def practice(self, number: int, rule: StockRule | None, band: str | None) -> tuple[bytes, Source]:
        key, is_popular = (self.game, number, rule, band), number <= POPULAR_NUMBERS
        if is_popular and (body := self.backend.memory.get(key)):
            return body, "memory"
        deal, source = await self.one(item_entry(self.game, "practice", number, rule, band))
        body = msgspec.json.encode(deal)
        if source == "redis" and is_popular:
            self.backend.memory[key] = body
        return body, source

    async def page(self, numbers: Sequence[int], band: str | None) -> tuple[list[Any], Source]:
        """Costly deals make a short page. The source is the solver if it had to prove any of them."""
        game, numbers = self.game, numbers[: MOST_COST // cost(self.game, band)]
        entries = [item_entry(game, "practice", number, game.default_stock_rule, band) for number in numbers]
        held, deals = dict(zip(entries, await self.redis.read([each.field for each in entries]), strict=True)), {}
        for entry, record in held.items():
            deals[entry] = _load(entry, record)
            await asyncio.sleep(0)  # Replaying a whole page at once would hold up other requests.
        if lacking := {entry: held[entry] for entry in entries if not deals[entry]}:
            deals |= await self._prove(lacking)
        return [deals[entry] for entry in entries], "solver" if lacking else "redis"

    async def random(self, band: str | None, rule: StockRule | None) -> tuple[Deal, Source]:
        """A plain deal that happens to be in the band, so that its number alone is enough to share it."""
        pool = range(1, max(self.backend.settings.practice_ahead, LEAST_POOL) + 1)
        numbers = [] if band else [choice(pool)]
        while not numbers:
            drawn, _ = await self.page(choices(pool, k=DRAWS), None)
            numbers = [deal.number for deal in drawn if deal.difficulty == band]
        return await self.one(item_entry(self.game, "practice", numbers[0], rule))

    async def verified(self, first: int, count: int, tag: str) -> tuple[list[Summary], int | None]:
        """Up to `count` of the listed seeds that have this tag, and the seed at which the next page starts."""
        game, form, page = self.game, FORMATS[self.game.name], list[Summary]()
        found, resume = await self.redis.call(lambda client: seed_list.scan(client, game, tag, first, count))
        for looked, (seed, record) in enumerate(found, 1):
            try:
                summary = form.summarise(seed, unseal(keys.field_of(game.name, "seeds", seed), record))
            except (Damaged, FailedReplay):
                proof, _ = await self.one(item_entry(game, "seeds", seed, game.default_stock_rule))
                summary = form.summarise(seed, form.pack(proof))
            if tag in seed_list.tags(summary):
                if len(page) == count:
                    return page, seed
                page.append(summary)
            if looked % 128 == 0:
                await asyncio.sleep(0)
        return page, resume


def _load(entry: CacheEntry, record: bytes | None) -> Any:
    try:
        return None if record is None else entry.load(record)
    except Damaged as error:
        report_damage(error)
        return None


def report_damage(error: Damaged) -> None:
    log.error("damaged record", cause=str(error))
    metrics.DAMAGED.inc()

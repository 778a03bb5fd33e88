"""Finds a deal or a proof in Redis, or proves it on the spot. It adds nothing to Redis but repairs."""

import asyncio
import random
from collections.abc import Sequence
from functools import partial
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from dealproof import deals
from dealproof.games.fields import StockRule
from dealproof.games.patience import Patience
from dealproof.games.types import Deal
from service.api import metrics
from service.api.backend import Backend
from service.api.replies import Body, encode
from service.logs import log
from service.store.cache import records
from service.store.cache.entries import CacheEntry, Loaded, practice_entry, prove_entries
from service.store.seal import Damaged

T = TypeVar("T")
Source: TypeAlias = Literal["memory", "redis", "solver"]

# Random deals come from the prepared numbers, or from this many if fewer are, so that no band is empty.
LEAST_POOL = 1000
# Numbers drawn at a time for a random deal in a band. The rarest, Dead King Golf's gentle, holds one in a hundred.
DRAWS = 64
# Players start at 1, so numbers up to this one are kept in memory.
POPULAR_NUMBERS = 1000
# The most that one request may ask of a solver, in the units of `cost`. It is about half a second.
MOST_COST = 2000


class Found(NamedTuple, Generic[T]):
    answer: T
    source: Source


class Dealer:
    """One for each game."""

    def __init__(self, backend: Backend, game: Patience) -> None:
        self.backend = backend
        self.game = game
        self.redis = backend.redis

    async def _prove(self, entries: Sequence[CacheEntry[T]], held: Sequence[bytes | None]) -> list[T]:
        """`held` has what Redis holds for each entry: nothing, or a damaged record to replace."""
        is_one_deal = len(entries) == 1 and entries[0].rule == self.game.default_stock_rule
        solvers = self.backend.solvers
        proved = await (solvers.deals if is_one_deal else solvers.searches).run(prove_entries, entries)
        answers = []
        for entry, old, proofs in zip(entries, held, proved, strict=True):
            answers.append(entry.answer(proofs))
            for proof in proofs.values():
                metrics.count_proof(self.game.name, proof.verdict)
            if old is not None:
                self.redis.in_background(partial(records.write, records=[(entry.field, entry.record(proofs))]))
        return answers

    async def prove_again(self, entry: CacheEntry[T], record: bytes | None) -> T:
        (answer,) = await self._prove([entry], [record])
        return answer

    async def one(self, entry: CacheEntry[T]) -> Found[T]:
        (record,) = await self.redis.read([entry.field]) if entry.is_cached else [None]
        if loaded := _load(entry, record):
            return Found(loaded.answer, "redis")
        return Found(await self.prove_again(entry, record), "solver")

    async def practice(self, number: int, rule: StockRule | None, difficulty: str | None) -> Found[Body[Deal]]:
        key = self.game, number, rule, difficulty
        if body := self.backend.memory.get(key):
            return Found(body, "memory")
        deal, source = await self.one(practice_entry(*key))
        body = encode(deal)
        if source == "redis" and number <= POPULAR_NUMBERS:
            self.backend.memory[key] = body
        return Found(body, source)

    async def page(self, numbers: Sequence[int], difficulty: str | None) -> Found[list[Deal]]:
        """The source is the solver if it had to prove any of them. Costly deals make a short page."""
        game, most = self.game, MOST_COST // self.game.cost(difficulty)
        entries = [practice_entry(game, number, game.default_stock_rule, difficulty) for number in numbers[:most]]
        held = await self.redis.read([entry.field for entry in entries])
        answers = {}
        for at, (entry, record) in enumerate(zip(entries, held, strict=True)):
            if loaded := _load(entry, record):
                answers[at] = loaded.answer
                await asyncio.sleep(0)  # Replaying a whole page at once would hold up other requests.
        if lacking := [at for at in range(len(entries)) if at not in answers]:
            proved = await self._prove([entries[at] for at in lacking], [held[at] for at in lacking])
            answers.update(zip(lacking, proved, strict=True))
        return Found([answers[at] for at in range(len(entries))], "solver" if lacking else "redis")

    async def random(self, difficulty: str | None, rule: StockRule | None) -> Found[Deal]:
        """Draws numbers until one is in the band, so that the number alone is enough to share the deal."""
        game, pool = self.game, range(1, max(self.backend.settings.practice_ahead, LEAST_POOL) + 1)
        if difficulty is None:
            return await self.one(practice_entry(game, random.choice(pool), rule))
        may_read = True  # Only once, so that a slow Redis cannot delay the answer twice.
        while True:
            numbers, unknown, found = random.choices(pool, k=DRAWS), [], None
            entries = [practice_entry(game, number, game.default_stock_rule) for number in numbers]
            held = await self.redis.read([entry.field for entry in entries]) if may_read else [None] * DRAWS
            for number, entry, record in zip(numbers, entries, held, strict=True):
                if not (loaded := _load(entry, record)):
                    unknown.append(number)
                elif loaded.answer.difficulty == difficulty:
                    found = number
                    break
            # Numbers that are not prepared come first if they were drawn first, so that all have the same chance.
            if unknown:
                found = await self.backend.search(_first_in_band, game, unknown, difficulty) or found
            if found:
                return await self.one(practice_entry(game, found, rule))
            may_read = False


def _first_in_band(game: Patience, numbers: list[int], difficulty: str | None) -> int | None:
    """A band is the same under both rules, and `when-stuck` is the quicker to prove."""
    bands = (deals.practice(game, number).deal("when-stuck").difficulty for number in numbers)
    return next((number for number, band in zip(numbers, bands, strict=True) if band == difficulty), None)


def report_damage(error: Damaged) -> None:
    log.error("damaged record", cause=str(error))
    metrics.count_damaged_record()


def _load(entry: CacheEntry[T], record: bytes | None) -> Loaded[T] | None:
    """A record, replayed; None if it is missing or damaged."""
    try:
        return None if record is None else entry.load(record)
    except Damaged as error:
        report_damage(error)
        return None

"""Finds a deal or a proof in Redis, or proves it on the spot. It adds nothing to Redis but repairs."""

import asyncio
import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from service.api import metrics
from service.api.lanes import Lane
from service.api.redis_link import RedisLink
from service.games.catalogue import DEFAULT_GAME, GAMES, warm_games
from service.games.game import ITEMS, AnyGame, Rule
from service.games.numbering import CANDIDATES
from service.logs import log
from service.settings import Settings
from service.store import records
from service.store.seal import Damaged
from service.store.slots import Opened, Slot, practice_slot, prove_slots, seed_slot

T = TypeVar("T")
Source: TypeAlias = Literal["memory", "redis", "solver"]

# Random deals come from the prepared numbers, or from this many if fewer are, so that no band is empty.
LEAST_POOL = 1000
# The rarest band holds about a sixth of the deals, so this many draws all miss it once in a hundred thousand times.
DRAWS = 64


class Found(NamedTuple):
    answer: Any
    source: Source


class Dealer:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.redis = RedisLink(settings.redis_url)
        # One deal takes a millisecond or so. It has its own lane so as not to wait behind long searches.
        self._quick = Lane(settings.solvers, waiting=256, niceness=1)
        self._slow = Lane(settings.solvers, waiting=settings.solver_queue, niceness=10)

    def start(self) -> None:
        first = GAMES[DEFAULT_GAME]
        self._quick.warm(prove_slots, [practice_slot(first, 1, first.rules[0])])
        self._slow.warm(warm_games)

    async def close(self) -> None:
        self._quick.close()
        self._slow.close()
        await self.redis.close()

    async def search(self, work: Callable[..., T], *args: Any) -> T:
        return await self._slow.run(work, *args)

    async def _prove(self, slots: Sequence[Slot], held: Sequence[bytes | None]) -> list[Any]:
        """`held` has what Redis holds in each slot: nothing, or a damaged record to replace."""
        is_quick = len(slots) == 1 and slots[0].rule == slots[0].game.rules[0]
        proved = await (self._quick if is_quick else self._slow).run(prove_slots, slots)
        answers = []
        for slot, old, proofs in zip(slots, held, proved, strict=True):
            answers.append(slot.answer(proofs))
            for proof in proofs.values():
                metrics.count_proof(slot.game.name, proof.verdict)
            if old is not None:
                new = slot.record(proofs)
                self.redis.in_background(partial(records.replace, place=slot.place, old=old, new=new))
        return answers

    async def _settle(self, slot: Slot, record: bytes | None) -> Found:
        if opened := _open(slot, record):
            return Found(opened.answer, "redis")
        return Found(await self.prove_again(slot, record), "solver")

    async def prove_again(self, slot: Slot, record: bytes | None) -> Any:
        (answer,) = await self._prove([slot], [record])
        return answer

    async def one(self, slot: Slot) -> Found:
        (record,) = await self.redis.read([slot.place]) if slot.is_kept else [None]
        return await self._settle(slot, record)

    async def many(self, slots: Sequence[Slot]) -> Found:
        """The source is the solver if it had to prove any of them."""
        held = await self.redis.read([slot.place for slot in slots])
        answers = {}
        for at, (slot, record) in enumerate(zip(slots, held, strict=True)):
            if opened := _open(slot, record):
                answers[at] = opened.answer
                await asyncio.sleep(0)  # Replaying a whole page at once would hold up other requests.
        if lacking := [at for at in range(len(slots)) if at not in answers]:
            proved = await self._prove([slots[at] for at in lacking], [held[at] for at in lacking])
            answers.update(zip(lacking, proved, strict=True))
        return Found([answers[at] for at in range(len(slots))], "solver" if lacking else "redis")

    async def proof(self, game: AnyGame, seed: int, rule: Rule) -> Found:
        """A practice deal's record holds the proof of its seed, so that is the second place to look."""
        slot = seed_slot(game, seed, rule)
        number, index = divmod(seed, CANDIDATES)
        if not slot.is_kept or number not in ITEMS["practice"]:
            return await self.one(slot)
        practice = practice_slot(game, number, rule)
        record, dealt = await self.redis.read([slot.place, practice.place])
        if record is None and (opened := _open(practice, dealt)) and index in opened.proofs:
            return Found(opened.proofs[index], "redis")
        return await self._settle(slot, record)

    async def random(self, game: AnyGame, difficulty: str | None, rule: Rule) -> Found:
        """Draws numbers until one is in the band, which makes each number in the band equally likely."""
        pool = range(1, max(self.settings.practice_ahead, LEAST_POOL) + 1)
        if difficulty is None:
            return await self.one(practice_slot(game, random.choice(pool), rule))
        may_read = True
        while True:
            slots = [practice_slot(game, number, game.rules[0]) for number in random.choices(pool, k=DRAWS)]
            held = await self.redis.read([slot.place for slot in slots]) if may_read else [None] * DRAWS
            may_read = False
            for slot, record in zip(slots, held, strict=True):
                found = await self._settle(slot, record)
                if found.answer.difficulty == difficulty:
                    is_asked = rule == slot.rule
                    return found if is_asked else await self.one(practice_slot(game, found.answer.number, rule))


def report_damage(error: Damaged) -> None:
    log.error("damaged record", cause=str(error))
    metrics.DAMAGED.inc()


def _open(slot: Slot, record: bytes | None) -> Opened | None:
    """A record, replayed; None if it is missing or damaged."""
    try:
        return None if record is None else slot.open(record)
    except Damaged as error:
        report_damage(error)
        return None

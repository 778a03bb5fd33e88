"""The public list of seeds that batches have verified."""

import asyncio
from functools import lru_cache

from service import clock
from service.api.dealer import Dealer, report_damage
from service.games.errors import FailedReplay
from service.games.game import ITEMS, Summary
from service.games.numbering import DAILY_SEEDS, FIRST_DAY, daily_seed
from service.settings import MAX_DAYS_AHEAD
from service.store import keys, seed_list
from service.store.entries import seed_entry
from service.store.seal import Damaged, unseal

# A day deals a later candidate than these less than once in ten billion days.
_LIKELY_CANDIDATES = 16


@lru_cache(maxsize=4)
def _daily_seeds(secret: str, game: str, days: int) -> frozenset[int]:
    every_day = [FIRST_DAY + n * clock.DAY for n in range(days)]
    return frozenset(daily_seed(secret, game, day, i) for day in every_day for i in range(_LIKELY_CANDIDATES))


async def _hidden(dealer: Dealer, scan: seed_list.Scan) -> frozenset[int]:
    """An operator may verify a daily's seed like any other. It still stays off the list."""
    if not any(seed in DAILY_SEEDS for seed, _ in scan.records):
        return frozenset()
    days = (clock.today(dealer.backend.settings.zone) - FIRST_DAY).days + MAX_DAYS_AHEAD + 1
    return await asyncio.to_thread(_daily_seeds, dealer.backend.settings.daily_secret, dealer.game.name, days)


async def _summary(dealer: Dealer, seed: int, record: bytes) -> Summary:
    try:
        return dealer.game.summarise(seed, unseal(keys.field_of(dealer.game.name, "seeds", seed), record))
    except (Damaged, FailedReplay) as error:
        report_damage(Damaged(str(error)))
        proof = await dealer.prove_again(seed_entry(dealer.game, seed, dealer.game.default_rule), record)
        return dealer.game.summarise(seed, dealer.game.pack(proof))


async def list_verified(
    dealer: Dealer, first: int, count: int, verdict: str | None, difficulty: str | None
) -> tuple[list[Summary], int | None]:
    """Up to `count` summaries, and the seed at which the next page starts. A filtered page may be short."""
    if difficulty and verdict not in (None, "clearable"):
        return [], None
    tag = difficulty or verdict or keys.ALL
    scan = await dealer.redis.call(lambda client: seed_list.scan(client, dealer.game, tag, first, count))
    hidden = await _hidden(dealer, scan)
    page: list[Summary] = []
    for looked, (seed, record) in enumerate(scan.records):
        if seed not in hidden and tag in seed_list.tags(summary := await _summary(dealer, seed, record)):
            if len(page) == count:
                return page, seed
            page.append(summary)
        if looked % 128 == 127:
            await asyncio.sleep(0)
    return page, scan.resume if scan.resume is not None and scan.resume in ITEMS["seeds"] else None

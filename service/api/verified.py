"""The public list of seeds that batches have verified."""

import asyncio

from dealproof.errors import FailedReplay
from dealproof.games.fields import ITEMS
from dealproof.games.types import Summary
from dealproof.numbering import DAILY_SEEDS
from service.api.dealer import Dealer, report_damage
from service.store import keys
from service.store.cache import seed_list
from service.store.cache.entries import seed_entry
from service.store.seal import Damaged, unseal


async def _summary(dealer: Dealer, seed: int, record: bytes) -> Summary:
    try:
        return dealer.game.summarise(seed, unseal(keys.field_of(dealer.game.name, "seeds", seed), record))
    except (Damaged, FailedReplay) as error:
        report_damage(Damaged(str(error)))
        proof = await dealer.prove_again(seed_entry(dealer.game, seed, dealer.game.default_stock_rule), record)
        return dealer.game.summarise(seed, dealer.game.pack(proof))


async def list_verified(
    dealer: Dealer, first: int, count: int, verdict: str | None, difficulty: str | None
) -> tuple[list[Summary], int | None]:
    """Up to `count` summaries, and the seed at which the next page starts. A filtered page may be short."""
    if difficulty and verdict not in (None, "clearable"):
        return [], None
    tag = difficulty or verdict or keys.ALL
    # The range from which dailies are drawn is left off whole, so that the list cannot give a coming one away.
    is_hidden = DAILY_SEEDS.__contains__
    scan = await dealer.redis.call(lambda client: seed_list.scan(client, dealer.game, tag, first, count, is_hidden))
    page: list[Summary] = []
    for looked, (seed, record) in enumerate(scan.records):
        if tag in seed_list.tags(summary := await _summary(dealer, seed, record)):
            if len(page) == count:
                return page, seed
            page.append(summary)
        if looked % 128 == 127:
            await asyncio.sleep(0)
    return page, scan.resume if scan.resume is not None and scan.resume in ITEMS["seeds"] else None

"""The public list of seeds that batches have verified."""

import asyncio
import threading
from datetime import date
from functools import partial

from service import clock
from service.api.dealer import Dealer, report_damage
from service.api.problems import try_later
from service.calendar.daily_seeds import DailySeeds
from service.calendar.model import Calendar
from service.games.errors import FailedReplay
from service.games.game import ITEMS, AnyGame, Summary
from service.games.numbering import DAILY_SEEDS
from service.store import keys, seed_list
from service.store.entries import seed_entry
from service.store.seal import Damaged, unseal

_daily_seeds: dict[str, DailySeeds] = {}
_working_out = threading.Lock()


def _seeds_to_hide(secret: str, calendar: Calendar, game: AnyGame, today: date) -> DailySeeds:
    with _working_out:
        known = _daily_seeds.get(game.name)
        if known is None or (known.calendar.secrets, known.year) != (calendar.secrets, today.year):
            known = _daily_seeds[game.name] = DailySeeds(secret, calendar, game, today)
        return known


async def _scan(dealer: Dealer, tag: str, first: int, count: int) -> seed_list.Scan:
    """Most scans never come near the dailies' range, and so need not know their seeds."""
    scan = partial(seed_list.scan, game=dealer.game, tag=tag, first=first, wanted=count)
    found = await dealer.redis.call(partial(scan, is_hidden=lambda seed: False))
    if not any(seed in DAILY_SEEDS for seed, _ in found.records):
        return found
    watch, settings = dealer.backend.calendar, dealer.backend.settings
    calendar = await watch.for_dealing()
    if watch.live.disagreement:
        raise try_later("this process cannot tell which seeds are later dailies': see /readyz", 10)
    hidden = await asyncio.to_thread(
        _seeds_to_hide, settings.daily_secret, calendar, dealer.game, clock.today(settings.zone)
    )
    return await dealer.redis.call(partial(scan, is_hidden=hidden.__contains__))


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
    scan = await _scan(dealer, tag, first, count)
    page: list[Summary] = []
    for looked, (seed, record) in enumerate(scan.records):
        if tag in seed_list.tags(summary := await _summary(dealer, seed, record)):
            if len(page) == count:
                return page, seed
            page.append(summary)
        if looked % 128 == 127:
            await asyncio.sleep(0)
    return page, scan.resume if scan.resume is not None and scan.resume in ITEMS["seeds"] else None

"""The public list of seeds that batches have verified."""

import asyncio
import threading
from array import array
from bisect import bisect_left
from datetime import date, timedelta
from functools import partial

from dealproof.calendar.model import Calendar
from dealproof.errors import FailedReplay
from dealproof.games.fields import ITEMS
from dealproof.games.patience import Patience
from dealproof.games.types import Summary
from dealproof.numbering import CANDIDATES, DAILY_SEEDS, FIRST_DAY, daily_seed
from service.api.dealer import Dealer, report_damage
from service.api.problems import try_later
from service.store import keys
from service.store.cache import seed_list
from service.store.cache.entries import seed_entry
from service.store.seal import Damaged, unseal

YEARS_AHEAD = 5
# A day that has begun gives nothing away, so only the candidates that its plain daily is likely to be are left out.
_PAST_CANDIDATES = 16


class DailySeeds:
    """The seeds that a game's dailies may deal. There are over half a million, which take a second or two."""

    def __init__(self, secret: str, calendar: Calendar, game: Patience, today: date) -> None:
        self.calendar, self.year = calendar, today.year
        seeds = array("Q")
        for n in range((date(today.year + YEARS_AHEAD + 1, 1, 1) - FIRST_DAY).days):
            day = FIRST_DAY + timedelta(n)
            days_secret = calendar.recipe(secret, game, day).secret
            indexes = range(CANDIDATES if day >= today else _PAST_CANDIDATES)
            seeds.extend(daily_seed(days_secret, game.name, day, index) for index in indexes)
        self._seeds = array("Q", sorted(seeds))

    def __contains__(self, seed: int) -> bool:
        at = bisect_left(self._seeds, seed)
        return at < len(self._seeds) and self._seeds[at] == seed


_daily_seeds: dict[str, DailySeeds] = {}
_working_out = threading.Lock()


def _seeds_to_hide(secret: str, calendar: Calendar, game: Patience, today: date) -> DailySeeds:
    with _working_out:
        known = _daily_seeds.get(game.name)
        if known is None or (known.calendar.secrets, known.year) != (calendar.secrets, today.year):
            known = _daily_seeds[game.name] = DailySeeds(secret, calendar, game, today)
        return known


async def _scan(dealer: Dealer, tag: str, first: int, count: int) -> seed_list.Scan:
    """Most scans never come near the dailies' range, and so need not know their seeds."""
    scan = partial(seed_list.scan, game=dealer.game, tag=tag, first=first, wanted=count)
    if dealer.game.candidate_count > CANDIDATES:  # Too many to work out, so their whole range is left off.
        return await dealer.redis.call(partial(scan, is_hidden=DAILY_SEEDS.__contains__))
    found = await dealer.redis.call(partial(scan, is_hidden=lambda seed: False))
    if not any(seed in DAILY_SEEDS for seed, _ in found.records):
        return found
    live, settings = await dealer.backend.calendar_for_dealing(), dealer.backend.settings
    if live.fault or not live.standing or live.standing.differs_from < date.max:
        raise try_later(f"this process cannot tell which seeds are later dailies', because {live.problem()}", 10)
    hidden = await asyncio.to_thread(_seeds_to_hide, settings.daily_secret, live.calendar, dealer.game, live.today())
    return await dealer.redis.call(partial(scan, is_hidden=hidden.__contains__))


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

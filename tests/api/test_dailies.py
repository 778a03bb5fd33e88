"""The dailies' memory, with real solvers and no HTTP."""

import asyncio
from datetime import date, timedelta

from dealproof.games.catalogue import GAMES
from service.api import dailies
from service.api.backend import Backend
from service.api.dealer import Dealer
from service.settings import Settings

DAY = date(2026, 1, 1)


def test_requests_share_one_fetch_a_failure_is_not_kept_and_the_least_used_day_is_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(dailies, "REMEMBERED", 2)

    async def use(backend):
        known = dailies.Dailies(Dealer(backend, GAMES["neighbour-pile"]))

        async def source(days):
            return (await known.on(DAY + timedelta(days), "when-stuck", None))[1]

        together = await asyncio.gather(*(known.on(DAY, "when-stuck", None) for _ in range(300)))
        assert len({id(daily) for daily, _ in together}) == 1
        assert [await source(days) for days in (0, 1, 0, 2, 0, 1)] == ["memory", "solver"] * 3

        backend.solvers.deals.taken += 1000
        (refusal,) = await asyncio.gather(source(5), return_exceptions=True)
        backend.solvers.deals.taken -= 1000
        assert (refusal.status, await source(5)) == (503, "solver")

    async def main():
        backend = Backend(Settings(daily_secret="secret", data_dir=tmp_path))
        await backend.start()
        try:
            await use(backend)
        finally:
            await backend.close()

    asyncio.run(main())

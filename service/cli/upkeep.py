"""`dealproof status`, `audit` and `purge`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

import msgspec
from redis import Redis, RedisError
from rich.table import Table

from service import clock
from service.cli import choices
from service.cli.display import Terminal
from service.cli.serving import attached
from service.games.catalogue import GAMES
from service.games.errors import BadInput, quoted
from service.games.game import Kind
from service.settings import Settings
from service.store import ahead, batches, identity, records, upkeep
from service.store.connection import connect
from service.store.overview import survey
from service.store.seal import Damaged

SHOWN_BATCHES = 50


@contextmanager
def _store(settings: Settings) -> Iterator[tuple[Redis, Settings]]:
    settings = attached(settings)
    try:
        with connect(settings.redis_url) as client:
            identity.check(client, settings.daily_secret)
            yield client, settings
    except RedisError as error:
        raise BadInput(f"Redis cannot be used: {error}") from None


def _print_table(terminal: Terminal, title: str, rows: list[dict[str, Any]]) -> None:
    terminal.print(f"\n{title}: {len(rows) or 'none'}", style="bold")
    if rows:
        table = Table(*(name.replace("_", " ") for name in rows[0]), box=None, header_style="dim")
        for row in rows:
            table.add_row(*("" if cell is None else str(cell) for cell in row.values()))
        terminal.print(table)


def status(settings: Settings, format: Literal["text", "json"]) -> None:
    with _store(settings) as (client, settings):
        store = survey(client, settings)
        practice = {name: ahead.practice_ready(client, game) for name, game in GAMES.items()}
        newest, _ = batches.newest(client, 0, SHOWN_BATCHES)
    yesterday = clock.today(settings.zone) - clock.DAY
    games = [
        {
            "game": name,
            "dailies_ready": days,
            "last_daily": yesterday + days * clock.DAY if days else None,
            "practice_ready": practice[name],
        }
        for name, days in store.days_ready.items()
    ]
    workers = [worker._asdict() for worker in store.workers]
    if format == "json":
        redis = {"memory_bytes": store.used_memory, "limit_bytes": store.memory_limit}
        report = {
            "redis": redis,
            "queues": store.queue_depths,
            "games": games,
            "workers": workers,
            "batches": newest,
        }
        print(msgspec.json.encode(report).decode())
        return
    terminal = Terminal()
    terminal.width = max(terminal.width, 120)
    limit = f"of {store.memory_limit / 2**20:,.0f} MB" if store.memory_limit else "with no limit"
    terminal.print(
        f"Redis uses {store.used_memory / 2**20:,.1f} MB {limit}; jobs waiting: {sum(store.queue_depths.values())}"
    )
    _print_table(terminal, "Games", games)
    _print_table(terminal, "Workers", workers)
    columns = "id", "game", "kind", "status", "done", "total", "error"
    _print_table(terminal, "Batches", [{name: getattr(batch, name) for name in columns} for batch in newest])


def audit(settings: Settings, repair: bool) -> bool:
    """Prints each record that fails, and says whether all were sound."""
    checked = failed = repaired = 0
    with _store(settings) as (client, settings):
        for game in GAMES.values():
            for found in upkeep.every_record(client, game, settings.daily_secret):
                checked += 1
                try:
                    if isinstance(found, Damaged):
                        raise found
                    slot, record = found
                    slot.open(record)
                except Damaged as error:
                    failed += 1
                    print(error)
                    if repair and error is not found:
                        repaired += records.replace(client, slot.place, record, slot.record(slot.prove()))
        for batch in batches.every(client):
            for fault in upkeep.audit_batch(batch):
                checked += 1
                if fault:
                    failed += 1
                    print(fault)
    print(f"{checked:,} records replayed, {failed:,} failed" + (f", {repaired:,} repaired" if repair else ""))
    return not failed


def purge(settings: Settings, spans: Mapping[Kind, str | None], batch: str | None, name: str | None) -> None:
    game, _ = choices.parse_game(name, None)
    span = choices.pick_one(game, spans, batch, "--seeds A..B, --practice A..B and --batch ID")
    with _store(settings) as (client, _):
        if span:
            removed = upkeep.purge(client, game, span[0], choices.parse_span(*span))
            print(f"{game.title}: {removed:,} {'seeds' if span[0] == 'seeds' else 'practice deals'} removed")
        elif batch and batch.isalnum() and batches.StoredBatch(client, batch).forget():
            print(f"batch {batch} removed")
        else:
            raise BadInput(f"there is no batch {quoted(batch)}")

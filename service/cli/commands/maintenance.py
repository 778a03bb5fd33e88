"""`dealproof status`, `audit` and `purge`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Literal, Unpack

import msgspec
from redis import Redis, RedisError

from dealproof.commands import arguments
from dealproof.commands.display import Terminal
from dealproof.commands.flags import Difficulty, GameFlag, Span
from dealproof.errors import BadInput, CannotRun, quoted
from dealproof.games.catalogue import DEFAULT_GAME, GAMES, find_game
from dealproof.games.fields import Kind
from service import clock
from service.calendar.live import CalendarState, LiveCalendar
from service.cli.flags import SiteFlags
from service.cli.site import join_running
from service.settings import Settings
from service.store import maintenance, prepared, server
from service.store.batches import stored as batches
from service.store.connection import connect
from service.store.overview import survey

SHOWN_BATCHES = 50


@contextmanager
def _store(flags: SiteFlags) -> Iterator[tuple[Redis, LiveCalendar]]:
    live = LiveCalendar(join_running(flags))
    try:
        with connect(live.settings.redis_url) as client:
            live.sync(client, write=False)
            yield client, live
    except RedisError as error:
        raise CannotRun(server.explain(error)) from None


def _print_calendar(terminal: Terminal, state: CalendarState | None, settings: Settings) -> None:
    terminal.print(f"\nCalendar: {f'{state.id}, in {settings.calendar_path}' if state else 'none'}", style="bold")
    if state:
        week = [f"this week  {' '.join(state.week)}"] if state.week else []
        for line in *week, *state.upcoming, *([state.problem] if state.problem else []):
            terminal.print(f" {line}")


def _with_prepared_games(client: Redis, live: LiveCalendar) -> Settings:
    """`serve --games` may name games that this command was not told of."""
    found = [
        name for name, game in GAMES.items() if prepared.is_todays_sound(client, game, live.settings, live.calendar)
    ]
    return replace(live.settings, games=",".join([live.settings.games, *found]))


def status(*, format: Literal["text", "json"] = "text", **flags: Unpack[SiteFlags]) -> int:
    with _store(flags) as (client, live):
        settings = _with_prepared_games(client, live)
        store = survey(client, settings, live.calendar)
        practice = {name: prepared.practice_ready(client, game) for name, game in settings.served_games.items()}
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
    used_memory, memory_limit, eviction = store.server
    exit_status = 1 if live.problem() or live.disagreement() else 0
    if format == "json":
        redis = {"memory_bytes": used_memory, "limit_bytes": memory_limit, "fault": store.fault, "warning": eviction}
        report = {
            "redis": redis,
            "queues": store.queue_depths,
            "games": games,
            "workers": workers,
            "batches": newest,
            "calendar": live.state(),
            "dailies_refused": live.refusal(),
            "machines_disagreeing": live.disagreeing,
            "warning": store.warning,
        }
        print(msgspec.json.encode(report).decode())
        return exit_status
    terminal = Terminal()
    limit = f"of {memory_limit / 2**20:,.0f} MB" if memory_limit else "with no limit"
    memory = f"uses {used_memory / 2**20:,.1f} MB {limit}" if used_memory else "does not tell its memory"
    terminal.print(f"Redis {memory}; jobs waiting: {sum(store.queue_depths.values())}")
    for line in filter(None, [store.fault and f"Redis is {store.fault}", store.warning]):
        terminal.print(line, style="bold")
    _print_calendar(terminal, live.state(), settings)
    for machine, how in live.disagreeing.items():
        terminal.print(f" {machine} {how}")
    columns = "id", "game", "kind", "status", "done", "total", "error"
    shown = [{name: getattr(batch, name) for name in columns} for batch in newest]
    for title, rows in {"Games": games, "Workers": workers, "Batches": shown}.items():
        terminal.print_columns(f"\n{title}: {len(rows) or 'none'}", rows)
    return exit_status


def audit(*, repair: bool = False, **flags: Unpack[SiteFlags]) -> int:
    """
    Args:
        repair: Also prove each failed record again.
    """
    outcomes = Counter[str]()
    with _store(flags) as (client, live):
        recipes = partial(live.calendar.recipes, live.settings.daily_secret)
        records = (maintenance.audit_game(client, game, recipes(game), repair) for game in GAMES.values())
        for outcome, fault in chain(*records, *map(maintenance.audit_batch, batches.every(client))):
            outcomes[outcome] += 1
            if fault:
                print(fault)
    failed, repaired = outcomes.total() - outcomes["sound"], f", {outcomes['repaired']:,} repaired" if repair else ""
    print(f"{outcomes.total():,} records replayed, {failed:,} failed{repaired}")
    return 1 if failed else 0


def purge(
    *,
    seeds: Span = None,
    practice: Span = None,
    batch: str | None = None,
    game: GameFlag = DEFAULT_GAME,
    difficulty: Difficulty = None,
    **flags: Unpack[SiteFlags],
) -> None:
    """
    Args:
        batch: The id of a batch.
    """
    chosen = find_game(game)
    spans: dict[Kind, str | None] = {"seeds": seeds, "practice": practice}
    span = arguments.pick_one(chosen, spans, batch, "--seeds A..B, --practice A..B and --batch ID")
    arguments.check_band(chosen, span[0] if span else None, difficulty)
    with _store(flags) as (client, _):
        if span:
            removed = maintenance.purge(client, chosen, span[0], arguments.parse_span(*span), difficulty)
            print(f"{chosen.title}: {removed:,} {'seeds' if span[0] == 'seeds' else 'practice deals'} removed")
        elif batch and batch.isalnum() and batches.StoredBatch(client, batch).forget():
            print(f"batch {batch} removed")
        else:
            raise BadInput(f"there is no batch {quoted(batch)}")

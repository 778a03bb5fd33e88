"""`dealproof calendar` and its subcommands."""

import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from itertools import groupby
from typing import Annotated, Literal, TypeAlias

import msgspec
from cyclopts import App, Parameter

from dealproof.calendar.file import parse_band, parse_week
from dealproof.calendar.model import LAST_DAY, MAX_REDEALS
from dealproof.deals import Draw
from dealproof.errors import BadInput
from dealproof.games.catalogue import DEFAULT_GAME
from dealproof.games.patience import Patience
from dealproof.games.table.family import GENTLE_WEEK
from dealproof.games.types import parts
from dealproof.parsing import parse_day
from service import clock
from service.calendar import editing, guard
from service.cli import arguments, startup
from service.cli.daily_source import DailySource
from service.cli.display import Terminal
from service.cli.flags import FolderFlags, GameFlag
from service.errors import CannotRun
from service.logs import configure_logging

MAX_DAYS = 3660

From: TypeAlias = Annotated[str | None, Parameter(name="--from", help="The first day to change. Default: tomorrow.")]
Site: TypeAlias = Annotated[
    str | None, Parameter(help="The address for links that play a day. Default: the service's own, on this machine.")
]
Format: TypeAlias = Annotated[Literal["text", "json"], Parameter(help="A table, or JSON with a row a line.")]

app = App(name="calendar", help="Show the dailies ahead, or change them: a week's bands, one day, or the secret.")


def _preview(source: DailySource, draw: Draw, site: str | None) -> dict[str, object]:
    game, settings = draw.game, source.settings
    dealt = draw.deal(game.default_stock_rule)
    seeds = ",".join(str(part.seed) for part in parts(dealt))
    return {
        "difficulty": dealt.difficulty,
        "par": dealt.par,
        "redeals": draw.redeals,
        "chance": getattr(dealt, "chance", None),
        "link": f"{(site or settings.local_address).rstrip('/')}/play/{game.name}?seed={seeds}",
    }


def _print(title: str, rows: list[dict[str, object]], notes: list[str], format: str) -> None:
    if format == "json":
        print(msgspec.json.Encoder().encode_lines(rows).decode(), end="")
        return
    columns = [name for name, cell in rows[0].items() if cell is not None and name != "redeals"]
    lines = [[f"{row[name]:.3g}" if name == "chance" else str(row[name]) for name in columns] for row in rows]
    widths = [max(map(len, column)) for column in zip(columns, *lines, strict=True)]
    terminal = Terminal()
    terminal.print(title, style="bold")
    # Rich's tables would cut a link short to fit the terminal.
    for line, note in zip([columns, *lines], ["", *notes], strict=True):
        text = "  ".join([*map(str.ljust, line, widths), note]).rstrip()
        terminal.print(text, style="dim" if line is columns else None)


@app.default
def show(
    *,
    days: int = 14,
    game: GameFlag = None,
    format: Format = "text",
    site: Site = None,
    flags: FolderFlags | None = None,
) -> None:
    """
    Args:
        days: How many days to show, counting today.
    """
    if not 1 <= days <= MAX_DAYS:
        raise BadInput(f"--days must be from 1 to {MAX_DAYS}")
    chosen, _ = arguments.parse_game(game, None)
    source = DailySource(flags or FolderFlags())
    calendar, rows, notes = source.live.calendar, list[dict[str, object]](), []
    for day in (source.today + n * clock.DAY for n in range(days)):
        draw = source.draw(chosen, day)
        weekday = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")[day.weekday()]
        rows.append({"date": day, "weekday": weekday, **_preview(source, draw, site)})
        facts = {
            "today": day == source.today,
            "new week": day in calendar.weeks_of(chosen.name),
            "own band": chosen.name in calendar.days.get(day, {}),
            "new secret": day in calendar.secrets,
            f"redealt {draw.redeals}×": draw.redeals,
        }
        notes.append(", ".join(note for note in facts if facts[note]))
    source.warn_if_out_of_date()
    _print(f"{chosen.title}'s daily, with days turning in {source.settings.timezone}", rows, notes, format)


def _parse_date(source: DailySource, text: str | None) -> date:
    named = {"today": source.today, "tomorrow": source.today + clock.DAY, None: source.last_begun + clock.DAY}
    day = named.get(text) or parse_day(text or "")
    if day > LAST_DAY:
        raise BadInput(f"the calendar ends on {LAST_DAY}")
    return day


def _share(source: DailySource) -> None:
    configure_logging("critical")  # The command says for itself what a service would log.
    source.share()


@contextmanager
def _changing(flags: FolderFlags | None, text: str | None) -> Iterator[tuple[DailySource, date]]:
    """The calendar as it stands, locked, and the day to change."""
    flags = flags or FolderFlags()
    if text not in (None, "today", "tomorrow"):
        parse_day(text or "")
    with editing.locked(flags.settings().calendar_path):
        source = DailySource(flags)
        if source.has_redis_answered:
            source.check_secret()
        if problem := source.live.problem():
            raise CannotRun(problem)
        if (day := _parse_date(source, text)) <= source.last_begun:
            first = source.last_begun + clock.DAY
            raise BadInput(f"{day} has begun, so its deal cannot change: the first day that can is {first}")
        yield source, day
        # A calendar that no service on this machine has run with may be a draft.
        if source.live.note_path.exists():
            _share(source)
    print(f"Back up {source.settings.calendar_path} with the daily secret: the dailies depend on both.")
    _warn_if_alone(source)


def _warn_if_alone(source: DailySource) -> None:
    if source.settings.redis_url and not source.has_redis_answered:
        print(
            "dealproof: warning: Redis is not answering, so only this machine knows of the change. If there are "
            "others, copy the calendar to each before the change begins, or they will deal other cards.",
            file=sys.stderr,
        )


def _days_from(first: date, changes: Iterable[date], what: str) -> str:
    if later := [start for start in changes if start > first]:
        return f"from {first} to {min(later) - clock.DAY} (then the calendar has another {what})"
    return f"from {first} on"


def _game_with_bands(name: str | None) -> Patience:
    game, _ = arguments.parse_game(name, None)
    game.check_difficulty(GENTLE_WEEK[0])
    return game


def _figures(draw: Draw) -> str:
    dealt = draw.deal(draw.game.default_stock_rule)
    return f"par {dealt.par} ({dealt.difficulty})" if dealt.difficulty else f"par {dealt.par}"


@app.command
def week(*bands: str, start: From = None, game: GameFlag = None, flags: FolderFlags | None = None) -> None:
    """Give each weekday's daily a band.

    Args:
        bands: Seven, Monday first; `any` leaves a day to chance. Default: a week that starts gently.
    """
    chosen, week = _game_with_bands(game), parse_week(" ".join(bands).replace(",", " ").split() or GENTLE_WEEK)
    with _changing(flags, start) as (source, day):
        tables = ["week"] if chosen.name == DEFAULT_GAME else ["week", chosen.name]
        editing.set_entry(source.settings.calendar_path, tables, day, list(week))
        print(f"Changed {chosen.title}'s daily {_days_from(day, source.live.calendar.weeks_of(chosen.name), 'week')}.")
        print(f"Monday to Sunday: {' '.join(week)}")


@app.command
def day(date: str, band: str, /, *, game: GameFlag = None, flags: FolderFlags | None = None) -> None:
    """Give one day a band, in place of the week's.

    Args:
        date: A day that has not begun, as YYYY-MM-DD.
        band: From gentle to expert; `any` leaves the day to chance.
    """
    chosen, band = _game_with_bands(game), parse_band(band)
    with _changing(flags, date) as (source, day):
        editing.set_entry(source.settings.calendar_path, ["day", chosen.name], day, band)
        print(f"Changed the band of {chosen.title}'s daily of {day} to {band}.")


@app.command
def redeal(
    date: str,
    /,
    *,
    game: GameFlag = None,
    list: bool = False,
    to: int | None = None,
    format: Format = "text",
    site: Site = None,
    flags: FolderFlags | None = None,
) -> None:
    """Give one day other cards: the next of its eleven choices, or the one that you pick.

    Args:
        date: A day that has not begun, as YYYY-MM-DD.
        list: Change nothing, and show the choices.
        to: The choice to deal, from 0 to 10. 0 is the day's first deal.
    """
    chosen, _ = arguments.parse_game(game, None)
    if to is not None and (list or not 0 <= to <= MAX_REDEALS):
        raise BadInput("give --list or --to, not both" if list else f"--to must be from 0 to {MAX_REDEALS}")
    if list:
        return _list_choices(DailySource(flags or FolderFlags()), chosen, date, format, site)
    with _changing(flags, date) as (source, day):
        before = source.draw(chosen, day)
        after = before._replace(redeals=before.redeals + 1 if to is None else to)
        if after.redeals > MAX_REDEALS:
            raise BadInput(f"{day} has been redealt {MAX_REDEALS} times, which is the limit: see --list and --to")
        change = f"from {_figures(before)} to {_figures(after)}"
        editing.set_entry(source.settings.calendar_path, ["redeal", chosen.name], day, after.redeals)
        print(f"Changed {chosen.title}'s daily of {day}, {change}. That is choice {after.redeals}.")


def _list_choices(source: DailySource, game: Patience, date: str, format: str, site: str | None) -> None:
    day, choices = _parse_date(source, date), range(MAX_REDEALS + 1)
    clock.check_is_not_too_early(day)
    draw = source.draw(game, day)
    rows: list[dict[str, object]] = [{"choice": n, **_preview(source, draw._replace(redeals=n), site)} for n in choices]
    notes = ["chosen" if n == draw.redeals else "" for n in choices]
    source.warn_if_out_of_date()
    _print(f"The choices for {game.title}'s daily of {day}", rows, notes, format)


@app.command
def new_secret(*, start: From = None, flags: FolderFlags | None = None) -> None:
    """Draw the dailies with a fresh secret, kept in the calendar. Earlier days keep theirs."""
    with _changing(flags, start) as (source, day):
        days = _days_from(day, source.live.calendar.secrets, "secret")
        editing.set_entry(source.settings.calendar_path, ["secret"], day, secrets.token_hex(32))
        print(f"Made a new secret. It changes every daily {days}.")
        print("Whatever you reviewed, redealt or exported for those days is now out of date.")


def _as_ranges(days: Iterable[date]) -> str:
    runs = [[day for _, day in run] for _, run in groupby(enumerate(days), lambda each: each[1].toordinal() - each[0])]
    named = [f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return ", ".join(named if len(named) <= 20 else [*named[:10], f"{len(named) - 20:,} more", *named[-10:]])


@app.command
def accept(*, yes: bool = False, flags: FolderFlags | None = None) -> None:
    """Declare this machine's secret and calendar the right ones. It ends every refusal of dailies.

    Args:
        yes: Go on even if days that have begun would change.
    """
    flags = flags or FolderFlags()
    configure_logging("warning")
    with editing.locked(flags.settings().calendar_path):
        source = DailySource(flags)
        if not source.settings.daily_secret and yes and not flags.settings().redis_url and source.settings.redis_url:
            startup.make_daily_secret(source.settings)
            source = DailySource(flags)
        if not source.settings.daily_secret and source.settings.redis_url:
            raise BadInput(
                "this machine has no daily secret: restore it, or set DEALPROOF_DAILY_SECRET. "
                "With a private Redis, --yes makes a new one, which changes every daily"
            )
        source.check_secret()
        if source.live.fault or not (standing := source.live.standing):
            raise CannotRun(source.live.fault)
        ours, record = standing.ours.fingerprinted, standing.record
        first = min(standing.differs_from, source.last_begun + clock.DAY)
        begun = (first + n * clock.DAY for n in range((source.last_begun - first).days + 1))
        changed = _as_ranges(day for day in begun if ours.differs_on(record.calendar, day))
        if changed and not yes:
            raise CannotRun(f"this would change dailies that have begun, on {changed}: add --yes to go on")
        if source.settings.redis_url and not source.has_redis_answered and not yes:
            raise CannotRun("Redis is not answering, so dailies that have begun may change: add --yes to go on")
        source.live.save(guard.accept(ours, record, source.now))
        _share(source)
    print("This machine's secret and calendar are now the ones in use. Give every other machine the same.")
    if changed:
        print(f"Changed the dailies of {changed}. Caches may keep the old ones for a day.")
    _warn_if_alone(source)

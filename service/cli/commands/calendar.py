"""`dealproof calendar` and its subcommands."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Annotated, Literal, TypeAlias

import msgspec
from cyclopts import App, Parameter
from rich.table import Table

from service import clock
from service.calendar import editing
from service.calendar.file import parse_week
from service.calendar.model import GENTLE_WEEK, LAST_DAY, MAX_REDEALS
from service.cli import arguments
from service.cli.daily_source import DailySource
from service.cli.display import Terminal
from service.cli.flags import FolderFlags, Game
from service.errors import CannotRun
from service.games.errors import BadInput
from service.games.game import AnyGame, Deal

MAX_DAYS = 3660

From: TypeAlias = Annotated[str | None, Parameter(name="--from", help="The first day to change. Default: tomorrow.")]

app = App(name="calendar", help="Show the dailies ahead, or change them: the week's bands, one day, or the secret.")


def _preview(source: DailySource, game: AnyGame, day: date) -> dict[str, object]:
    entry = source.entry(game, day, game.default_rule)
    dealt = entry.answer(entry.prove())
    weekday = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")[day.weekday()]
    return {"date": day, "weekday": weekday, "difficulty": dealt.difficulty, "par": dealt.par, "redeals": entry.redeals}


@app.default
def show(
    *, days: int = 14, game: Game = None, format: Literal["text", "json"] = "text", flags: FolderFlags | None = None
) -> None:
    """
    Args:
        days: How many days to show, counting today.
        format: A table, or JSON with a day a line.
    """
    if not 1 <= days <= MAX_DAYS:
        raise BadInput(f"--days must be from 1 to {MAX_DAYS}")
    chosen, _ = arguments.parse_game(game, None)
    source = DailySource((flags or FolderFlags()).settings())
    source.warn_if_out_of_date()
    shown = [source.today + n * clock.DAY for n in range(days)]
    rows = [_preview(source, chosen, day) for day in shown]
    if format == "json":
        print(msgspec.json.Encoder().encode_lines(rows).decode(), end="")
        return
    columns = ["date", "weekday", *(["difficulty"] if chosen.difficulties else []), "par"]
    table = Table(*columns, "", box=None, header_style="dim", pad_edge=False)
    for day, row in zip(shown, rows, strict=True):
        notes = {
            "today": day == source.today,
            "new week": day in source.calendar.weeks and chosen.difficulties,
            "new secret": day in source.calendar.secrets,
            f"redealt {row['redeals']}×": row["redeals"],
        }
        table.add_row(*(str(row[name]) for name in columns), ", ".join(note for note in notes if notes[note]))
    terminal = Terminal()
    terminal.print(f"{chosen.title}'s daily, with days turning in {source.settings.timezone}", style="bold")
    terminal.print(table)


@contextmanager
def _changing(flags: FolderFlags | None, text: str | None) -> Iterator[tuple[DailySource, date]]:
    """The calendar as it stands, locked, and the day to change."""
    settings = (flags or FolderFlags()).settings()
    asked = None if text in (None, "today", "tomorrow") else clock.parse_day(text or "")
    with editing.locked(settings.calendar_path):
        source = DailySource(settings)
        if source.disagreement:
            raise CannotRun(source.disagreement.reason)
        tomorrow = source.last_begun + clock.DAY
        day = source.today if text == "today" else asked or tomorrow
        if day < tomorrow:
            raise BadInput(f"{day} has begun, so its deal cannot change: the first day that can is {tomorrow}")
        if day > LAST_DAY:
            raise BadInput(f"the calendar ends on {LAST_DAY}")
        yield source, day
    print(f"Back up {settings.calendar_path} with the daily secret: the dailies depend on both.")


def _days_from(first: date, changes: Iterable[date], what: str) -> str:
    if later := [start for start in changes if start > first]:
        return f"from {first} to {min(later) - clock.DAY} (then the calendar has another {what})"
    return f"from {first} on"


@app.command
def week(*bands: str, start: From = None, flags: FolderFlags | None = None) -> None:
    """Give each weekday's Neighbour Pile daily a band.

    Args:
        bands: Seven, Monday first; `any` leaves a day to chance. Default: a week that starts gently.
    """
    chosen = parse_week(" ".join(bands).replace(",", " ").split() or GENTLE_WEEK)
    with _changing(flags, start) as (source, day):
        editing.set_entry(source.settings.calendar_path, ["week"], day, list(chosen))
        print(f"Changed Neighbour Pile's daily {_days_from(day, source.calendar.weeks, 'week')}.")
        print(f"Monday to Sunday: {' '.join(chosen)}")


@app.command
def new_secret(*, start: From = None, flags: FolderFlags | None = None) -> None:
    """Draw the dailies with a fresh secret, kept in the calendar. Earlier days keep theirs."""
    with _changing(flags, start) as (source, day):
        editing.set_entry(source.settings.calendar_path, ["secret"], day, secrets.token_hex(32))
        print(f"Made a new secret. It changes every daily {_days_from(day, source.calendar.secrets, 'secret')}.")


@app.command
def redeal(date: str, /, *, game: Game = None, flags: FolderFlags | None = None) -> None:
    """Give one day other cards.

    Args:
        date: A day that has not begun, as YYYY-MM-DD.
    """
    chosen, _ = arguments.parse_game(game, None)
    with _changing(flags, date) as (source, day):
        before = source.entry(chosen, day, chosen.default_rule)
        if before.redeals == MAX_REDEALS:
            raise BadInput(f"{day} has been redealt {MAX_REDEALS} times, which is the limit")
        after = replace(before, redeals=before.redeals + 1)
        was, now = (entry.answer(entry.prove()) for entry in (before, after))
        editing.set_entry(source.settings.calendar_path, ["redeal", chosen.name], day, after.redeals)
        print(f"Changed {chosen.title}'s daily of {day}, from {_figures(was)} to {_figures(now)}.")


def _figures(dealt: Deal) -> str:
    return f"par {dealt.par} ({dealt.difficulty})" if dealt.difficulty else f"par {dealt.par}"

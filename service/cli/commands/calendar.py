"""`dealproof calendar` and its subcommands."""

import secrets
from collections.abc import Iterable
from datetime import date
from typing import Annotated, Literal, TypeAlias, Unpack

import msgspec
from cyclopts import App, Parameter

from dealproof.calendar.file import parse_band, parse_week
from dealproof.calendar.model import MAX_REDEALS
from dealproof.commands.display import Terminal
from dealproof.commands.flags import GameFlag
from dealproof.deals import Draw
from dealproof.errors import BadInput
from dealproof.games.answers import Deal, parts
from dealproof.games.catalogue import DEFAULT_GAME, find_game
from dealproof.games.options import check_difficulty
from dealproof.games.patience import Patience
from dealproof.games.pile.family import GENTLE_WEEK
from service import clock, data_folder
from service.calendar import files
from service.cli.daily_source import DailySource, accept_files, changing, parse_date
from service.cli.flags import FolderFlags

MAX_DAYS = 3660

From: TypeAlias = Annotated[str | None, Parameter(name="--from", help="The first day to change. Default: tomorrow.")]
Site: TypeAlias = Annotated[
    str | None, Parameter(help="The address for links that play a day. Default: the service's own, on this machine.")
]
Format: TypeAlias = Annotated[Literal["text", "json"], Parameter(help="A table, or JSON with a row a line.")]

app = App(name="calendar", help="Show the dailies ahead, or change them: a week's bands, one day, or the secret.")


def _preview(source: DailySource, dealt: Deal, redeals: int, site: str | None) -> dict[str, object]:
    settings, seeds = source.settings, ",".join(str(part.seed) for part in parts(dealt))
    site = site or data_folder.read_secret(settings.data_dir, data_folder.ADDRESS) or settings.local_address
    return {
        "difficulty": getattr(dealt, "difficulty", None),
        "par": dealt.par,
        "redeals": redeals,
        "chance": getattr(dealt, "chance", None),
        "link": f"{site.rstrip('/')}/play/{dealt.game}?seed={seeds}",
    }


def _print(title: str, rows: list[dict[str, object]], notes: list[str], format: str) -> None:
    if format == "json":
        print(msgspec.json.Encoder().encode_lines(rows).decode(), end="")
        return
    for row, note in zip(rows, notes, strict=True):
        row |= {"chance": row["chance"] and f"{row['chance']:.3g}", "redeals": None, "": note}
    Terminal().print_table(title, [{name: cell for name, cell in row.items() if cell is not None} for row in rows])


@app.default
def show(
    *,
    days: int = 14,
    game: GameFlag = DEFAULT_GAME,
    format: Format = "text",
    site: Site = None,
    **flags: Unpack[FolderFlags],
) -> None:
    """
    Args:
        days: How many days to show, counting today.
    """
    if not 1 <= days <= MAX_DAYS:
        raise BadInput(f"--days must be from 1 to {MAX_DAYS}")
    chosen = find_game(game)
    source = DailySource(flags)
    calendar, rows, notes = source.live.calendar, list[dict[str, object]](), []
    for day in (source.today + n * clock.DAY for n in range(days)):
        dealt, redeals = source.deal(chosen, day, chosen.default_stock_rule), calendar.recipe("", chosen, day).redeals
        weekday = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")[day.weekday()]
        rows.append({"date": day, "weekday": weekday, **_preview(source, dealt, redeals, site)})
        facts = {
            "today": day == source.today,
            "new week": day in calendar.weeks_of(chosen.name),
            "own band": chosen.name in calendar.days.get(day, {}),
            "new secret": day in calendar.secrets,
            f"redealt {redeals}×": redeals,
        }
        notes.append(", ".join(note for note in facts if facts[note]))
    source.warn_of_problem()
    _print(f"{chosen.title}'s daily, with days turning in {source.settings.timezone}", rows, notes, format)


def _days_from(first: date, changes: Iterable[date], what: str) -> str:
    if later := [start for start in changes if start > first]:
        return f"from {first} to {min(later) - clock.DAY} (then the calendar has another {what})"
    return f"from {first} on"


def _game_with_bands(name: str) -> Patience:
    game = find_game(name)
    check_difficulty(game, GENTLE_WEEK[0])
    return game


def _figures(draw: Draw) -> str:
    dealt = draw.deal(draw.game.default_stock_rule)
    return f"par {dealt.par} ({dealt.difficulty})" if hasattr(dealt, "difficulty") else f"par {dealt.par}"


@app.command
def week(*bands: str, start: From = None, game: GameFlag = DEFAULT_GAME, **flags: Unpack[FolderFlags]) -> None:
    """Give each weekday's daily a band.

    Args:
        bands: Seven, Monday first; `any` leaves a day to chance. Default: a week that starts gently.
    """
    chosen, week = _game_with_bands(game), parse_week(" ".join(bands).replace(",", " ").split() or GENTLE_WEEK)
    with changing(flags, start) as (source, day):
        tables = ["week"] if chosen.name == DEFAULT_GAME else ["week", chosen.name]
        files.set_entry(source.settings.calendar_path, tables, day, list(week))
        print(f"Changed {chosen.title}'s daily {_days_from(day, source.live.calendar.weeks_of(chosen.name), 'week')}.")
        print(f"Monday to Sunday: {' '.join(week)}")


@app.command
def day(date: str, band: str, /, *, game: GameFlag = DEFAULT_GAME, **flags: Unpack[FolderFlags]) -> None:
    """Give one day a band, in place of the week's.

    Args:
        date: A day that has not begun, as YYYY-MM-DD.
        band: From gentle to expert; `any` leaves the day to chance.
    """
    chosen, band = _game_with_bands(game), parse_band(band)
    with changing(flags, date) as (source, day):
        files.set_entry(source.settings.calendar_path, ["day", chosen.name], day, band)
        print(f"Changed the band of {chosen.title}'s daily of {day} to {band}.")


@app.command
def redeal(
    date: str,
    /,
    *,
    game: GameFlag = DEFAULT_GAME,
    list: bool = False,
    to: int | None = None,
    format: Format = "text",
    site: Site = None,
    **flags: Unpack[FolderFlags],
) -> None:
    """Give one day other cards: the next of its eleven choices, or the one that you pick.

    Args:
        date: A day that has not begun, as YYYY-MM-DD.
        list: Change nothing, and show the choices.
        to: The choice to deal, from 0 to 10. 0 is the day's first deal.
    """
    chosen = find_game(game)
    if to is not None and (list or not 0 <= to <= MAX_REDEALS):
        raise BadInput("give --list or --to, not both" if list else f"--to must be from 0 to {MAX_REDEALS}")
    if list:
        return _list_choices(DailySource(flags), chosen, date, format, site)
    with changing(flags, date) as (source, day):
        before = source.draw(chosen, day)
        after = before._replace(redeals=before.redeals + 1 if to is None else to)
        if after.redeals > MAX_REDEALS:
            raise BadInput(f"{day} has been redealt {MAX_REDEALS} times, which is the limit: see --list and --to")
        change = f"from {_figures(before)} to {_figures(after)}"
        files.set_entry(source.settings.calendar_path, ["redeal", chosen.name], day, after.redeals)
        print(f"Changed {chosen.title}'s daily of {day}, {change}. That is choice {after.redeals}.")


def _list_choices(source: DailySource, game: Patience, date: str, format: str, site: str | None) -> None:
    day, choices = parse_date(source, date), range(MAX_REDEALS + 1)
    draw = source.draw(game, day)
    deals = (draw._replace(redeals=n).deal(game.default_stock_rule) for n in choices)
    rows = [{"choice": n, **_preview(source, dealt, n, site)} for n, dealt in enumerate(deals)]
    notes = ["chosen" if n == draw.redeals else "" for n in choices]
    source.warn_of_problem()
    _print(f"The choices for {game.title}'s daily of {day}", rows, notes, format)


@app.command
def new_secret(*, start: From = None, **flags: Unpack[FolderFlags]) -> None:
    """Draw the dailies with a fresh secret, kept in the calendar. Earlier days keep theirs."""
    with changing(flags, start) as (source, day):
        days = _days_from(day, source.live.calendar.secrets, "secret")
        files.set_entry(source.settings.calendar_path, ["secret"], day, secrets.token_hex(32))
        print(f"Made a new secret. It changes every daily {days}.")
        print("Whatever you reviewed, redealt or exported for those days is now out of date.")


@app.command
def accept(*, yes: bool = False, **flags: Unpack[FolderFlags]) -> None:
    """Declare this machine's secret and calendar the right ones, and drop what Redis holds against them.

    Args:
        yes: Go on even if that changes days that have been dealt, or forgets a secret.
    """
    changed = accept_files(flags, yes)
    print("This machine's secret and calendar are now the ones in use. Give every other machine the same.")
    if changed:
        print(f"Changed {changed}. Caches may keep the old ones for a day.")

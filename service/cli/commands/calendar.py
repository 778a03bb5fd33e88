"""`dealproof calendar` and its subcommands."""

import secrets
from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any, Literal, TypeAlias, Unpack, cast

import msgspec
from cyclopts import App, Parameter

import dealproof
from dealproof.calendar.file import check_clearable, parse_band, parse_week
from dealproof.calendar.model import BARE_WEEK_GAME, MAX_REDEALS
from dealproof.commands.display import Terminal
from dealproof.commands.flags import GameFlag
from dealproof.deals import Draw
from dealproof.errors import BadInput
from dealproof.games.answers import Deal, parts
from dealproof.games.catalogue import DEFAULT_GAME, GameName, find_game
from dealproof.games.options import check_difficulty
from dealproof.games.patience import Patience
from dealproof.games.pile.family import GENTLE_WEEK
from dealproof.numbering import LAST_DAY
from dealproof.parsing import SEEDS, parse_whole
from service import clock
from service.calendar.editing import set_entries
from service.cli.calendar_changes import accept_files, changing, check_can_change
from service.cli.daily_source import DailySource
from service.cli.days import parse_day, parse_days
from service.cli.flags import SiteFlags
from service.cli.site import join

MAX_DAYS = 3660

From: TypeAlias = Annotated[str | None, Parameter(name="--from", help="The first day to change. Default: tomorrow.")]
Site: TypeAlias = Annotated[
    str | None, Parameter(help="The address for links that play a day. Default: the service's own, on this machine.")
]
Format: TypeAlias = Annotated[Literal["text", "json"], Parameter(help="A table, or JSON with a row a line.")]

app = App(name="calendar", help="Show the dailies ahead, or change them: a week's bands, one day, or the secret.")


def _preview(source: DailySource, dealt: Deal, redeals: int, site: str | None) -> dict[str, object]:
    site = site or source.site.address or source.settings.local_address
    seeds, rule = ",".join(str(part.seed) for part in parts(dealt)), getattr(dealt, "stock_rule", None)
    game = dealproof.game(cast(GameName, dealt.game))
    played = game.playtest(parts(dealt)[0].seed) if hasattr(dealt, "chance") else None
    return {
        "difficulty": getattr(dealt, "difficulty", None),
        "par": dealt.par,
        "redeals": redeals,
        "chance": getattr(dealt, "chance", None),
        "win_rate": played and played.win_rate,
        "margin": played and played.margin,
        "link": f"{site.rstrip('/')}/play/{dealt.game}?seed={seeds}" + (f"&stock_rule={rule}" if rule else ""),
    }


def _print(title: str, rows: list[dict[str, Any]], notes: list[str], format: str) -> None:
    if format == "json":
        print(msgspec.json.Encoder().encode_lines(rows).decode(), end="")
        return
    for row, note in zip(rows, notes, strict=True):
        if row["chance"]:
            margin = f" ± {row['margin']:.1%}" if row["margin"] else ""
            row |= {"chance": f"{row['chance']:.3g}", "win_rate": f"{row['win_rate']:.1%}{margin}"}
        row |= {"redeals": None, "margin": None, "": note}
    Terminal().print_columns(title, [{name: cell for name, cell in row.items() if cell is not None} for row in rows])


@app.default
def show(
    *,
    start: Annotated[str, Parameter(name="--from")] = "today",
    days: int = 14,
    game: GameFlag = DEFAULT_GAME,
    format: Format = "text",
    site: Site = None,
    **flags: Unpack[SiteFlags],
) -> None:
    """
    Args:
        start: The first day to show.
        days: How many days to show.
    """
    if not 1 <= days <= MAX_DAYS:
        raise BadInput(f"--days must be from 1 to {MAX_DAYS}")
    chosen = find_game(game)
    source = DailySource(*join(flags))
    calendar, rows, notes = source.live.calendar, list[dict[str, object]](), []
    first = parse_day(start, source.today)
    for day in (first + n * clock.DAY for n in range(min(days, (LAST_DAY - first).days + 1))):
        dealt = source.deal(chosen, day, chosen.default_stock_rule)
        _, _, redeals, seed = calendar.recipe("", chosen, day)
        rows.append({"date": day, "weekday": f"{day:%a}", **_preview(source, dealt, redeals, site)})
        facts = {
            "today": day == source.today,
            "new week": day in calendar.weeks_of(chosen.name),
            "own band" if seed is None else "own seed": chosen.name in calendar.days.get(day, {}),
            "new secret": day in calendar.secrets,
            f"redealt {redeals}×": redeals,
        }
        notes.append(", ".join(note for note in facts if facts[note]))
    source.warn_of_problem()
    _print(f"{chosen.title}'s daily, with days turning in {source.settings.timezone}", rows, notes, format)


def _first_to_change(source: DailySource, text: str | None) -> date:
    return source.last_begun + clock.DAY if text is None else check_can_change(source, parse_day(text, source.today))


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
def week(*bands: str, start: From = None, game: GameFlag = DEFAULT_GAME, **flags: Unpack[SiteFlags]) -> None:
    """Give each weekday's daily a band.

    Args:
        bands: Seven, Monday first; `any` leaves a day to chance. Default: a week that starts gently.
    """
    chosen, week = _game_with_bands(game), parse_week(" ".join(bands).replace(",", " ").split() or GENTLE_WEEK)
    with changing(flags) as source:
        day = _first_to_change(source, start)
        section = ["week"] if chosen.name == BARE_WEEK_GAME else ["week", chosen.name]
        set_entries(source.settings.calendar_path, section, [day], list(week))
        print(f"Changed {chosen.title}'s daily {_days_from(day, source.live.calendar.weeks_of(chosen.name), 'week')}.")
        print(f"Monday to Sunday: {' '.join(week)}")


@app.command
def day(
    dates: str,
    band: str | None = None,
    /,
    *,
    seed: str | None = None,
    game: GameFlag = DEFAULT_GAME,
    **flags: Unpack[SiteFlags],
) -> None:
    """Give some days a band in place of the week's, or give one day a seed.

    Args:
        dates: A day that has not begun, as YYYY-MM-DD, or a range A..B of them.
        band: From gentle to expert; `any` leaves each day to chance.
        seed: The seed to deal, in place of a band. It must be clearable under when-stuck.
    """
    if (band is None) == (seed is None):
        raise BadInput("give a band or --seed, and only one of them")
    if seed is not None and not find_game(game).difficulties:
        raise BadInput(f"--seed does not apply to {game}, whose daily is a round: see calendar redeal")
    chosen, choice = _game_with_bands(game), parse_band(band) if seed is None else parse_whole(seed, "--seed", SEEDS)
    with changing(flags) as source:
        days = parse_days(dates, source.today)
        check_can_change(source, days[0])
        if len(days) > (MAX_DAYS if seed is None else 1):
            raise BadInput(f"a band can be given to {MAX_DAYS:,} days at once, and a seed to one")
        if isinstance(choice, int):
            check_clearable(chosen.name, choice)
        set_entries(source.settings.calendar_path, ["day", chosen.name], days, choice)
        named = f"dailies from {days[0]} until {days[-1]}" if days[1:] else f"daily of {days[0]}"
        print(f"Changed the {'band' if band else 'seed'} of {chosen.title}'s {named} to {choice}.")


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
    **flags: Unpack[SiteFlags],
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
        return _list_choices(DailySource(*join(flags)), chosen, date, format, site)
    with changing(flags) as source:
        before = _drawn(source, chosen, day := _first_to_change(source, date))
        after = before._replace(redeals=before.redeals + 1 if to is None else to)
        if after.redeals > MAX_REDEALS:
            raise BadInput(f"{day} has been redealt {MAX_REDEALS} times, which is the limit: see --list and --to")
        change = f"from {_figures(before)} to {_figures(after)}"
        set_entries(source.settings.calendar_path, ["redeal", chosen.name], [day], after.redeals)
        print(f"Changed {chosen.title}'s daily of {day}, {change}. That is choice {after.redeals}.")


def _drawn(source: DailySource, game: Patience, day: date) -> Draw:
    if source.live.calendar.recipe("", game, day).seed is not None:
        raise BadInput(f"{day} has a seed of its own, so it has no choices: give it a band with calendar day")
    return source.draw(game, day)


def _list_choices(source: DailySource, game: Patience, date: str, format: str, site: str | None) -> None:
    day, choices = parse_day(date, source.today), range(MAX_REDEALS + 1)
    draw = _drawn(source, game, day)
    deals = (draw._replace(redeals=n).deal(game.default_stock_rule) for n in choices)
    rows = [{"choice": n, **_preview(source, dealt, n, site)} for n, dealt in enumerate(deals)]
    notes = ["chosen" if n == draw.redeals else "" for n in choices]
    source.warn_of_problem()
    _print(f"The choices for {game.title}'s daily of {day}", rows, notes, format)


@app.command
def new_secret(*, start: From = None, **flags: Unpack[SiteFlags]) -> None:
    """Draw the dailies with a fresh secret, kept in the calendar. Earlier days keep theirs."""
    with changing(flags) as source:
        day = _first_to_change(source, start)
        days = _days_from(day, source.live.calendar.secrets, "secret")
        set_entries(source.settings.calendar_path, ["secret"], [day], secrets.token_hex(32))
        print(f"Made a new secret. It changes every daily {days}.")
        print("Whatever you reviewed, redealt or exported for those days is now out of date.")


@app.command
def accept(*, yes: bool = False, **flags: Unpack[SiteFlags]) -> None:
    """Declare this machine's secret and calendar the right ones, and drop what Redis holds against them.

    Args:
        yes: Go on even if that changes days that have been dealt, or forgets a secret.
    """
    changed = accept_files(flags, yes)
    print("This machine's secret and calendar are now the ones in use. Give every other machine the same.")
    if changed:
        print(f"Changed {changed}. Caches may keep the old ones for a day.")

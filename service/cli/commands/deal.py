"""`dealproof deal`."""

import sys
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from cyclopts import Parameter

from service import clock
from service.cli import arguments
from service.cli.data_folder import DAILY_SECRET, read_secret
from service.cli.display import Terminal
from service.cli.flags import Game, StockRule
from service.games.errors import BadInput
from service.games.game import AnyGame, Occasion, Rule
from service.games.numbering import daily_candidates, practice_candidates
from service.games.text_forms import text_forms
from service.settings import Settings, load_settings

Wanted: TypeAlias = int | date | None
"""A practice number, a day, or today."""


def parse_wanted(which: str | None, practice: str | None, day: str | None, daily: bool) -> Wanted:
    if sum([which is not None, practice is not None, daily or day is not None]) > 1:
        raise BadInput("give one practice number or one date")
    if which in ("daily", "today"):
        return None
    if which is not None:
        practice, day = (None, which) if "-" in which[1:] or "/" in which else (which, None)
    if practice is not None:
        return arguments.parse_item("practice", practice)
    return None if day is None else clock.parse_day(day)


def _deal_here(game: AnyGame, wanted: Wanted, rule: Rule, settings: Settings) -> Any:
    if isinstance(wanted, int):
        candidates, occasion = practice_candidates(wanted), Occasion(wanted)
    else:
        secret = settings.daily_secret or read_secret(settings.data_dir, DAILY_SECRET)
        if not secret:
            raise BadInput(
                f"a daily needs the service's secret, and {settings.data_dir} has none: "
                "set DEALPROOF_DAILY_SECRET, run dealproof serve once, or ask a service with --url"
            )
        day = wanted or clock.today(settings.zone)
        clock.check_has_begun(day, settings.zone)
        ends = msgspec.UNSET if wanted else clock.start_of(day + clock.DAY, settings.zone)
        candidates, occasion = daily_candidates(secret, game.name, day), Occasion(date=day, expires_at=ends)
    return game.deal(list(game.choose(candidates, rule).values()), occasion)


def _deal_from(url: str, game: AnyGame, wanted: Wanted, rule: Rule) -> Any:
    from service.cli import remote

    path = f"practice/{wanted}" if isinstance(wanted, int) else f"daily/{wanted}" if wanted else "daily"
    with remote.connected(url) as client:
        answer = remote.as_json(client.get(f"/v1/{game.name}/{path}", params={"stock_rule": rule} if rule else {}))
    try:
        return msgspec.convert(answer, game.shapes.deal)
    except msgspec.ValidationError as error:
        raise BadInput(f"the answer is not a deal ({error}): is --url a dealproof service?") from None


def show(
    wanted: Wanted,
    name: str | None,
    stock_rule: str | None,
    format: Literal["cards", "json", "board"],
    url: str | None,
    settings: Settings,
) -> None:
    game, rule = arguments.parse_game(name, stock_rule)
    deal = _deal_from(url, game, wanted, rule) if url else _deal_here(game, wanted, rule, settings)
    if format == "json":
        sys.stdout.buffer.write(msgspec.json.encode(deal) + b"\n")
    elif format == "board":
        sys.stdout.writelines(text_forms(game).write_board(part.layout) for part in text_forms(game).parts(deal))
    else:
        terminal = Terminal()
        terminal.print(game.title, style="bold")
        terminal.print_figures(deal)
        for part in text_forms(game).parts(deal):
            if part is not deal:
                terminal.print()
                terminal.print_figures(part)
            terminal.print_layout(game, part.layout)


def deal(
    which: str | None = None,
    /,
    *,
    practice: Annotated[str | None, Parameter(alias="--number")] = None,
    date: str | None = None,
    daily: bool = False,
    game: Game = None,
    stock_rule: StockRule = None,
    format: Literal["cards", "json", "board"] = "cards",
    url: str | None = None,
    data_dir: Path | None = None,
    timezone: str | None = None,
) -> None:
    """
    Args:
        which: A practice number, or a date as YYYY-MM-DD. Default: today's daily.
        practice: A practice number.
        date: The daily of this date.
        daily: Today's daily.
        format: Cards to read, the API's JSON, or a board file for another solver.
        url: Ask the service at this address. Without it, a daily needs the service's secret.
        data_dir: The data folder that holds the daily secret.
        timezone: Where the day turns at midnight. Default: UTC.
    """
    settings = load_settings({"data_dir": data_dir, "timezone": timezone})
    show(parse_wanted(which, practice, date, daily), game, stock_rule, format, url, settings)

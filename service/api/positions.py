"""Which cards the body of `/replay` or `/solve` means."""

from typing import Any

from msgspec.structs import replace

from dealproof.errors import BadInput
from dealproof.games.answers import Question, parts
from service.api.dailies import Dailies
from service.store.batches.request import refuse_specials
from service.store.entries import item_entry


async def by_seed(dailies: Dailies, question: Question) -> Any:
    """The question, with the deal's seed in the place of a `number` or a `date`."""
    game, rule = dailies.game, dailies.game.default_stock_rule
    # These say which deal of that number or day is meant. A game has one or the other.
    band, part = getattr(question, "difficulty", None), getattr(question, "deal", None)
    if [question.seed, question.layout, question.number, question.date].count(None) != 3:
        raise BadInput("give a seed or a layout or a practice number or a daily's date, and only one of them")
    refuse_specials(question.layout)
    if question.number is None and question.date is None:
        if band or part:
            option = "difficulty" if band else "deal"
            raise BadInput(f"{option} chooses a daily or a practice deal, so it needs a date or a number")
        return question
    if part is None and game.round_size > 1:
        raise BadInput(f"a round has {game.round_size} deals: give `deal` with the date or number, counting from 1")
    if question.date is not None:
        deal = (await dailies.on(question.date, rule, band)).deal
    elif question.number is not None:
        deal, _ = await dailies.dealer.one(item_entry(game, "practice", question.number, rule, band))
    chosen_by = {name: None for name in ("number", "date", "difficulty", "deal") if hasattr(question, name)}
    return replace(question, seed=parts(deal)[(part or 1) - 1].seed, **chosen_by)

"""Replaying the stored results of a batch, for `dealproof audit`."""

from collections.abc import Iterator

from msgspec import Struct

from dealproof.bulk.rows import Items, decode_rows
from dealproof.errors import BadInput
from dealproof.files.own_layouts import OwnLayout
from dealproof.games.catalogue import find_game
from dealproof.games.types import Row
from dealproof.parsing import parse_pysol
from service.store.batches.plan import Plan, Result
from service.store.batches.stored import NoSuchBatch, StoredBatch
from service.store.seal import Damaged


def _replay_rows(plan: Plan, result: Result, layouts: Items) -> None:
    game = find_game(plan.game)
    rule = {"stock_rule": plan.rule} if plan.rule else {}
    by_item: dict[int | str, OwnLayout] = {own.item: own for own in layouts if isinstance(own, OwnLayout)}

    def layout_of(row: Row) -> Struct:
        if row.item in by_item:
            return by_item[row.item].layout(game)
        if row.seed is None:
            return game.lay_out("pysol", parse_pysol(str(row.item)))
        return game.lay_out("seeds", row.seed)

    for row in decode_rows(game, result.ndjson):
        if row.solution is not None:
            outcome = game.replay(game.types.question(**{"layout": layout_of(row), "moves": row.solution, **rule}))
            if outcome.cleared != (row.verdict == "clearable"):
                raise BadInput(f"the solution of item {row.item} does not bear out its verdict")


def audit_batch(batch: StoredBatch) -> Iterator[Damaged | None]:
    """For each stored chunk of results, what is wrong with it, if anything."""
    try:
        plan = batch.plan()
    except NoSuchBatch:
        return
    except Damaged as error:
        yield error
        return
    for chunk in range(plan.chunks):
        try:
            if result := batch.result(chunk):
                _replay_rows(plan, result, batch.items(plan, chunk) if plan.kind == "layouts" else [])
                yield None
        except (Damaged, BadInput) as error:
            yield Damaged(f"chunk {chunk} of batch {batch.id}: {error}")

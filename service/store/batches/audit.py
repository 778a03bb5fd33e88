"""Replaying the stored results of a batch, for `dealproof audit`."""

from collections.abc import Iterator

from dealproof.bulk.rows import Items, decode_rows
from dealproof.errors import BadInput
from dealproof.files.own_layouts import OwnLayout
from dealproof.games.catalogue import find_game
from dealproof.parsing import parse_pysol
from service.store.batches.spec import Result, Spec
from service.store.batches.stored import NoSuchBatch, StoredBatch
from service.store.seal import Damaged


def _replay_rows(spec: Spec, items: Items, result: Result) -> None:
    game, rule = find_game(spec.game), {"stock_rule": spec.rule} if spec.rule else {}
    layouts: dict[object, object] = {own.item: own.layout(game) for own in items if isinstance(own, OwnLayout)}
    for row in decode_rows(game, result.ndjson):
        if row.solution is None:
            continue
        layout = game.lay_out("pysol", parse_pysol(str(row.item))) if row.kind == "pysol" else layouts.get(row.item)
        question = game.types.question(None if layout else row.seed, layout, row.solution, **rule)
        if game.replay(question).cleared != (row.verdict == "clearable"):
            raise BadInput(f"the solution of item {row.item} does not bear out its verdict")


def audit_batch(batch: StoredBatch) -> Iterator[Damaged | None]:
    """For each stored chunk of results, what is wrong with it, if anything."""
    try:
        spec, _ = batch.read()
    except NoSuchBatch as error:
        if batch.client.exists(batch.keys.state):
            yield Damaged(str(error))
        return
    for chunk in range(spec.chunks):
        try:
            if result := batch.result(chunk):
                _replay_rows(spec, batch.items(spec, chunk), result)
                yield None
        except (Damaged, BadInput) as error:
            yield Damaged(f"chunk {chunk} of batch {batch.id}: {error}")

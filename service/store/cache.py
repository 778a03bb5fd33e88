"""Putting workers' proofs where the public routes look for them."""

from collections.abc import Sequence

from redis import Redis

from service.games.game import AnyGame, Kind
from service.games.rows import Proved
from service.store import records, seed_list
from service.store.entries import item_entry


def store_proofs(
    client: Redis, game: AnyGame, kind: Kind, proved: Sequence[Proved], difficulty: str | None = None
) -> None:
    """For seeds and practice numbers proved under the default rule. Seeds go on the public list too."""
    entries = ((item_entry(game, kind, item, difficulty), proofs) for item, proofs in proved)
    records.write(client, ((entry.field, entry.record(proofs)) for entry, proofs in entries))
    if kind == "seeds":
        seed_list.index(client, game, {seed: proofs[0] for seed, proofs in proved})

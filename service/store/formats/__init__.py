"""How each game's proof is stored. docs/storage.md lists the same."""

from typing import Any, Protocol

from dealproof.games.answers import Proof, Summary
from dealproof.games.fields import StockRule
from service.store.formats.accordion import AccordionFormat
from service.store.formats.pile import GolfFormat, NeighbourPileFormat, TriPeaksFormat


class Format(Protocol):
    row_bytes: int
    """An upper estimate of what one row takes in Redis, compressed as a result or packed as a record."""

    def pack(self, proof: Any) -> bytes:
        """At most 58 bytes, so that a seed's sealed record stays within Redis's 64 for packing."""

    def unpack(self, seed: int, rule: StockRule | None, packed: bytes) -> Proof:
        """The proof again, with its solution replayed. Bytes that are no proof raise FailedReplay."""

    def summarise(self, seed: int, packed: bytes) -> Summary:
        """Seed, verdict and figures under the default stock rule, without the cost of a shuffle."""


FORMATS: dict[str, Format] = {
    "neighbour-pile": NeighbourPileFormat("neighbour-pile"),
    "accordion": AccordionFormat(),
    **{name: GolfFormat(name) for name in ("golf", "dead-king-golf", "relaxed-golf")},
    "tripeaks": TriPeaksFormat("tripeaks"),
}

"""Cache entries. Each is one deal or seed, and knows where Redis holds it, how to prove it, and its stored form."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

from dealproof import deals
from dealproof.calendar.model import Recipe
from dealproof.deals import Draw
from dealproof.errors import FailedReplay
from dealproof.games.answers import Proof
from dealproof.games.fields import Kind, StockRule
from dealproof.games.patience import Patience
from service.store import keys
from service.store.formats import FORMATS
from service.store.keys import HashField
from service.store.records import Damaged, seal, unseal


class CacheEntry(NamedTuple):
    """A seed's record is the game's packed proof.

    A deal's has, for each seed dealt, its candidate index, a length in a byte, and the packed proof. The index takes
    two bytes in a game with more than 256 candidates. The seed is left out, so Redis gives away no later daily.
    """

    game: Patience
    rule: StockRule | None
    field: HashField
    subject: int | Draw
    """A seed, or what decides a deal."""
    is_cached: bool
    """False if Redis never holds it under this rule. `field` then belongs to the default rule's record."""

    def prove(self) -> dict[int, Proof]:
        if isinstance(self.subject, Draw):
            return self.subject.prove(self.rule)
        return {0: self.game.prove(self.subject, self.rule)}

    def answer(self, proofs: Mapping[int, Proof]) -> Any:
        """The deal, or the seed's proof."""
        return self.game.deal([*proofs.values()], self.subject.which) if isinstance(self.subject, Draw) else proofs[0]

    def record(self, proofs: Mapping[int, Proof]) -> bytes:
        form, width = FORMATS[self.game.name], self._index_bytes()
        if not isinstance(self.subject, Draw):
            return seal(self.field, form.pack(proofs[0]))
        packed = [(index.to_bytes(width), form.pack(proof)) for index, proof in proofs.items()]
        return seal(self.field, b"".join([index + bytes([len(proof)]) + proof for index, proof in packed]))

    def load(self, record: bytes) -> Any:
        """The answer, once the checksum and the replay of each solution hold. Otherwise it raises Damaged."""
        payload = unseal(self.field, record)
        try:
            if isinstance(self.subject, Draw):
                return self.answer(self._unpack_deal(self.subject, payload))
            return FORMATS[self.game.name].unpack(self.subject, self.rule, payload)
        except FailedReplay as error:
            raise Damaged(f"record {self.field.name} of {self.field.key} fails its replay: {error}") from None

    def _index_bytes(self) -> int:
        return 1 if self.game.candidate_count <= 256 else 2

    def _unpack_deal(self, draw: Draw, payload: bytes) -> dict[int, Proof]:
        proofs, form, width = {}, FORMATS[self.game.name], self._index_bytes()
        while len(payload) > width:
            index, end = int.from_bytes(payload[:width]), width + 1 + payload[width]
            proofs[index] = proof = form.unpack(draw.candidates(index), self.rule, payload[width + 1 : end])
            if draw.difficulty not in (None, getattr(proof, "difficulty", None)):
                raise FailedReplay(f"it is not {draw.difficulty}")
            payload = payload[end:]
        if len(proofs) != self.game.round_size:
            raise FailedReplay(f"it holds {len(proofs)} proofs")
        return proofs


def item_entry(game: Patience, kind: Kind, item: int, rule: StockRule | None, band: str | None = None) -> CacheEntry:
    """Of a seed or a practice number."""
    subject = item if kind == "seeds" else deals.practice(game, item, band)
    return CacheEntry(game, rule, keys.field_of(game.name, kind, item, band), subject, rule == game.default_stock_rule)


def daily_entry(game: Patience, day: date, rule: StockRule | None, recipe: Recipe) -> CacheEntry:
    field = HashField(keys.dailies(game.name, rule, *recipe), day.isoformat())
    return CacheEntry(game, rule, field, deals.daily(game, day, recipe), is_cached=True)


def prove_entries(entries: Iterable[CacheEntry]) -> list[dict[int, Proof]]:
    return [entry.prove() for entry in entries]

"""Cache entries. Each is one deal or seed, and knows where Redis holds it, how to prove it, and its stored form."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from redis import Redis

from dealproof import deals
from dealproof.bulk.rows import Proved
from dealproof.calendar.model import Recipe
from dealproof.errors import FailedReplay
from dealproof.games.fields import Kind, StockRule
from dealproof.games.patience import Patience
from dealproof.games.types import Deal, Proof
from service.store import keys
from service.store.cache import records
from service.store.keys import HashField
from service.store.seal import Damaged, seal, unseal

A = TypeVar("A", covariant=True)


class Loaded(NamedTuple, Generic[A]):
    proofs: dict[int, Proof]
    answer: A


@dataclass(slots=True)
class CacheEntry(ABC, Generic[A]):
    """A is the type of what the API hands out for it."""

    game: Patience
    rule: StockRule | None
    field: HashField
    is_cached: bool
    """False if Redis never holds it under this rule. `field` then belongs to the default rule's record."""

    @abstractmethod
    def prove(self) -> dict[int, Proof]: ...

    @abstractmethod
    def _pack(self, proofs: Mapping[int, Proof]) -> bytes: ...

    @abstractmethod
    def _unpack(self, payload: bytes) -> dict[int, Proof]: ...

    @abstractmethod
    def answer(self, proofs: Mapping[int, Proof]) -> A: ...

    def record(self, proofs: Mapping[int, Proof]) -> bytes:
        return seal(self.field, self._pack(proofs))

    def load(self, record: bytes) -> Loaded[A]:
        """Checks the checksum and replays each solution. Raises Damaged if either fails."""
        try:
            proofs = self._unpack(unseal(self.field, record))
            return Loaded(proofs, self.answer(proofs))
        except FailedReplay as error:
            raise Damaged(f"record {self.field.name} of {self.field.key} fails its replay: {error}") from None


AnyEntry: TypeAlias = CacheEntry[object]


@dataclass(slots=True)
class SeedEntry(CacheEntry[Proof]):
    seed: int

    def prove(self) -> dict[int, Proof]:
        return {0: self.game.prove(self.seed, self.rule)}

    def _pack(self, proofs: Mapping[int, Proof]) -> bytes:
        return self.game.pack(proofs[0])

    def _unpack(self, payload: bytes) -> dict[int, Proof]:
        return {0: self.game.unpack(self.seed, self.rule, payload)}

    def answer(self, proofs: Mapping[int, Proof]) -> Proof:
        return proofs[0]


@dataclass(slots=True)
class DealEntry(CacheEntry[Deal]):
    """For each seed dealt: its candidate index, a length in a byte, and the game's packed proof.

    The index takes one byte, or two in a game with more than 256 candidates. The seed itself is not stored, so a copy
    of Redis does not give away later dailies' seeds.
    """

    draw: deals.Draw

    def prove(self) -> dict[int, Proof]:
        return self.draw.prove(self.rule)

    def _index_bytes(self) -> int:
        return 1 if self.game.candidate_count <= 256 else 2

    def _pack(self, proofs: Mapping[int, Proof]) -> bytes:
        packed = {index.to_bytes(self._index_bytes()): self.game.pack(proof) for index, proof in proofs.items()}
        return b"".join(index + bytes([len(proof)]) + proof for index, proof in packed.items())

    def _unpack(self, payload: bytes) -> dict[int, Proof]:
        proofs, width = {}, self._index_bytes()
        while len(payload) > width:
            index, end = int.from_bytes(payload[:width]), width + 1 + payload[width]
            proofs[index] = proof = self.game.unpack(self.draw.candidates(index), self.rule, payload[width + 1 : end])
            if self.draw.difficulty not in (None, proof.difficulty):
                raise FailedReplay(f"it is not {self.draw.difficulty}")
            payload = payload[end:]
        if len(proofs) != self.game.round_size:
            raise FailedReplay(f"it holds {len(proofs)} proofs")
        return proofs

    def answer(self, proofs: Mapping[int, Proof]) -> Deal:
        return self.game.deal(list(proofs.values()), self.draw.which)


def seed_entry(game: Patience, seed: int, rule: StockRule | None) -> SeedEntry:
    return SeedEntry(game, rule, keys.field_of(game.name, "seeds", seed), rule == game.default_stock_rule, seed)


def practice_entry(game: Patience, number: int, rule: StockRule | None, difficulty: str | None = None) -> DealEntry:
    field, is_cached = keys.field_of(game.name, "practice", number, difficulty), rule == game.default_stock_rule
    return DealEntry(game, rule, field, is_cached, deals.practice(game, number, difficulty))


def item_entry(game: Patience, kind: Kind, item: int, difficulty: str | None = None) -> AnyEntry:
    """The entry of a seed or a practice number, under the default rule."""
    rule = game.default_stock_rule
    return seed_entry(game, item, rule) if kind == "seeds" else practice_entry(game, item, rule, difficulty)


def daily_entry(game: Patience, day: date, rule: StockRule | None, recipe: Recipe) -> DealEntry:
    secret, difficulty, redeals = recipe
    field = HashField(keys.dailies(game.name, rule, secret, difficulty, redeals), day.isoformat())
    return DealEntry(game, rule, field, True, deals.daily(game, day, recipe))


def store_items(client: Redis, game: Patience, kind: Kind, proved: Iterable[Proved], difficulty: str | None) -> None:
    """For seeds and practice numbers proved under the default rule."""
    entries = ((item_entry(game, kind, item, difficulty), proofs) for item, proofs in proved)
    records.write(client, ((entry.field, entry.record(proofs)) for entry, proofs in entries))


def prove_entries(entries: Iterable[AnyEntry]) -> list[dict[int, Proof]]:
    return [entry.prove() for entry in entries]

"""A slot is one thing that can be proved and kept: it knows its place, its proof and its record."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from service.games.errors import FailedReplay
from service.games.game import AnyGame, Occasion, Proof, Rule
from service.games.numbering import Candidates, daily_candidates, practice_candidates
from service.store import keys
from service.store.keys import Place
from service.store.seal import Damaged, seal, unseal


class Opened(NamedTuple):
    proofs: dict[int, Proof]
    answer: Any


@dataclass(slots=True)
class Slot(ABC):
    game: AnyGame
    rule: Rule
    place: Place
    is_kept: bool
    """Whether Redis may hold it. If not, its place belongs to the record under the default rule."""

    @abstractmethod
    def prove(self) -> dict[int, Proof]: ...

    @abstractmethod
    def _pack(self, proofs: Mapping[int, Proof]) -> bytes: ...

    @abstractmethod
    def _unpack(self, payload: bytes) -> dict[int, Proof]: ...

    @abstractmethod
    def answer(self, proofs: Mapping[int, Proof]) -> Any:
        """The deal or the proof to hand out."""

    def record(self, proofs: Mapping[int, Proof]) -> bytes:
        return seal(self.place, self._pack(proofs))

    def open(self, record: bytes) -> Opened:
        """Checks the seal and replays each solution. Raises Damaged if either fails."""
        try:
            proofs = self._unpack(unseal(self.place, record))
            return Opened(proofs, self.answer(proofs))
        except FailedReplay as error:
            raise Damaged(f"record {self.place.field} of {self.place.key} fails its replay: {error}") from None


@dataclass(slots=True)
class SeedSlot(Slot):
    seed: int

    def prove(self) -> dict[int, Proof]:
        return {0: self.game.prove(self.seed, self.rule)}

    def _pack(self, proofs: Mapping[int, Proof]) -> bytes:
        return self.game.pack(proofs[0])

    def _unpack(self, payload: bytes) -> dict[int, Proof]:
        return {0: self.game.unpack(self.seed, self.rule, payload)}

    def answer(self, proofs: Mapping[int, Proof]) -> Proof:
        return proofs[0]


@dataclass(slots=True, repr=False)
class DealSlot(Slot):
    """For each seed dealt: its candidate index in a byte, a length in a byte, and the game's packed proof.

    The seed itself is not stored, so a copy of Redis does not give away later dailies' seeds.
    """

    candidates: Candidates
    occasion: Occasion

    def prove(self) -> dict[int, Proof]:
        return self.game.choose(self.candidates, self.rule)

    def _pack(self, proofs: Mapping[int, Proof]) -> bytes:
        packed = {index: self.game.pack(proof) for index, proof in proofs.items()}
        return b"".join(bytes([index, len(proof)]) + proof for index, proof in packed.items())

    def _unpack(self, payload: bytes) -> dict[int, Proof]:
        proofs = {}
        while len(payload) >= 2:
            index, end = payload[0], 2 + payload[1]
            proofs[index] = self.game.unpack(self.candidates(index), self.rule, payload[2:end])
            payload = payload[end:]
        if len(proofs) != self.game.round_size:
            raise FailedReplay(f"it holds {len(proofs)} proofs")
        return proofs

    def answer(self, proofs: Mapping[int, Proof]) -> Any:
        return self.game.deal(list(proofs.values()), self.occasion)


def seed_slot(game: AnyGame, seed: int, rule: Rule) -> SeedSlot:
    return SeedSlot(game, rule, keys.place_of(game.name, "seeds", seed), rule == game.rules[0], seed)


def practice_slot(game: AnyGame, number: int, rule: Rule) -> DealSlot:
    place = keys.place_of(game.name, "practice", number)
    return DealSlot(game, rule, place, rule == game.rules[0], practice_candidates(number), Occasion(number))


def daily_slot(game: AnyGame, day: date, rule: Rule, secret: str) -> DealSlot:
    place = Place(keys.dailies(game.name, rule, secret), day.isoformat())
    return DealSlot(game, rule, place, True, daily_candidates(secret, game.name, day), Occasion(date=day))


def prove_slots(slots: Iterable[Slot]) -> list[dict[int, Proof]]:
    return [slot.prove() for slot in slots]

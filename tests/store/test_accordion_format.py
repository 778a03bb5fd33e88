from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealproof.cards import DECK
from dealproof.errors import FailedReplay
from dealproof.games.accordion.rules import AccordionLayout, AccordionMove, replay
from dealproof.games.catalogue import GAMES
from dealproof.games.fields import Verdict
from dealproof.rows import solution_text
from service.store.formats import FORMATS

GAME, FORMAT = GAMES["accordion"], FORMATS["accordion"]

STORED_256 = bytes.fromhex(
    "076028635b3a373151533a4b484b4d473f3f3a383836221e370d2f292d2c272620211a1f1a0f0c0f0e130b040d0f090602040402"
)


def test_a_record_stored_by_an_earlier_release_still_reads_and_packs_the_same() -> None:
    proof = FORMAT.unpack(256, None, STORED_256)
    assert (proof.verdict, proof.best, proof.par) == ("clearable", 1, 7)
    assert solution_text(proof.solution[:2]) == "AD>5D AC>TC"
    assert FORMAT.pack(proof) == STORED_256


@pytest.mark.parametrize(("verdict", "head"), [("unclearable", 0x40 + 50), ("unknown", 0x80 + 50)])
def test_the_bytes_are_verdict_and_par_then_a_byte_a_move(verdict: Verdict, head: int) -> None:
    solution = [AccordionMove("2C", "AC"), AccordionMove("7C", "4C")]
    packed = FORMAT.pack(GAME.types.proof("accordion", None, AccordionLayout(list(DECK)), verdict, solution, 50, 50))
    assert packed == bytes([head, 2, 11])
    assert FORMAT.summarise(1, packed) == GAME.types.summary(1, verdict, 50, 50)


def test_proofs_survive_packing_within_58_bytes() -> None:
    for seed in range(50):
        proof = GAME.prove(seed, None)
        packed = FORMAT.pack(proof)
        assert len(packed) <= 58
        assert FORMAT.unpack(seed, None, packed) == proof
        assert FORMAT.summarise(seed, packed) == GAMES["accordion"].types.summary(
            seed, proof.verdict, proof.best, proof.par
        )


@pytest.mark.parametrize("packed", [b"", STORED_256[:-1], STORED_256 + b"\2", b"\xc7" + STORED_256[1:]])
def test_a_damaged_record_is_refused(packed: bytes) -> None:
    with pytest.raises(FailedReplay):
        FORMAT.unpack(256, None, packed)


def test_the_record_of_another_seed_is_refused() -> None:
    with pytest.raises(FailedReplay):
        FORMAT.unpack(257, None, STORED_256)


@given(st.integers(0, 51), st.integers(0, 255))
def test_a_changed_byte_is_refused_or_still_a_legal_solution(place: int, byte: int) -> None:
    with suppress(FailedReplay):
        proof = FORMAT.unpack(256, None, STORED_256[:place] + bytes([byte]) + STORED_256[place + 1 :])
        assert len(replay(proof.layout.line, proof.solution)) == proof.best == 1

from datetime import date

import pytest

from service.games.catalogue import GAMES
from service.games.numbering import practice_seed
from service.settings import Settings
from service.store import identity, keys, records
from service.store.seal import Damaged, seal
from service.store.slots import daily_slot, practice_slot, seed_slot

NP = GAMES["neighbour-pile"]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_any_flipped_bit_cut_or_move_shows_as_damage(game):
    slot = practice_slot(game, 11, game.rules[0])
    proofs = slot.prove()
    record = slot.record(proofs)
    assert slot.open(record).proofs == proofs
    flips = [
        record[:at] + bytes([byte ^ 1 << bit]) + record[at + 1 :] for at, byte in enumerate(record) for bit in range(8)
    ]
    for spoiled in *flips, *(record[:cut] for cut in range(len(record))), record + b"\0":
        with pytest.raises(Damaged):
            slot.open(spoiled)
    with pytest.raises(Damaged):
        practice_slot(game, 12, game.rules[0]).open(record)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_good_checksum_does_not_save_a_record_that_fails_its_replay(game):
    slot, other = (seed_slot(game, seed, game.rules[0]) for seed in (256, 512))
    with pytest.raises(Damaged, match="fails its replay"):
        slot.open(slot.record(other.prove()))
    with pytest.raises(Damaged, match="fails its replay"):
        slot.open(seal(slot.place, b""))


def test_a_deal_record_of_an_unclearable_candidate_is_damaged():
    slot = practice_slot(NP, 11, "when-stuck")
    with pytest.raises(Damaged, match="not proved clearable"):
        slot.open(slot.record({0: NP.prove(practice_seed(11, 0), "when-stuck")}))


def test_a_daily_is_replaced_only_by_one_who_saw_what_it_holds(redis):
    place = daily_slot(NP, date(2026, 1, 1), "when-stuck", "secret").place
    assert records.replace(redis, place, None, b"first")
    assert not records.replace(redis, place, None, b"second")
    assert not records.replace(redis, place, b"damaged", b"second")
    assert records.read(redis, [place]) == [b"first"]


def test_a_key_of_the_wrong_type_reads_as_damage_and_is_healed_by_a_write(redis):
    place = keys.place_of("neighbour-pile", "practice", 5)
    redis.set(place.key, "not a hash")
    assert records.unsound(redis, [place]) == {place: b""}
    records.write(redis, [(place, seal(place, b"new"))])
    assert records.unsound(redis, [place]) == {}


def test_a_store_belongs_to_its_first_secret_and_to_no_later_format(redis):
    assert identity.claim(redis, Settings(daily_secret="one", timezone="Asia/Tokyo")) == "Asia/Tokyo"
    assert identity.claim(redis, Settings(daily_secret="one")) == "Asia/Tokyo"
    with pytest.raises(identity.ForeignStore, match="secret differs"):
        identity.claim(redis, Settings(daily_secret="two"))
    redis.hset(keys.IDENTITY, "format", 2)
    with pytest.raises(identity.ForeignStore, match="format 2"):
        identity.claim(redis, Settings(daily_secret="one"))

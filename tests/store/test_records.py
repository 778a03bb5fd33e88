import pytest

from dealproof.games.catalogue import GAMES
from dealproof.numbering import practice_seed
from service.store import keys, records
from service.store.entries import item_entry
from service.store.records import Damaged, seal

NP = GAMES["neighbour-pile"]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_any_flipped_bit_cut_or_move_shows_as_damage(game):
    entry = item_entry(game, "practice", 11, game.default_stock_rule)
    proofs = entry.prove()
    record = entry.record(proofs)
    assert entry.load(record) == entry.answer(proofs)
    flips = [
        record[:at] + bytes([byte ^ 1 << bit]) + record[at + 1 :] for at, byte in enumerate(record) for bit in range(8)
    ]
    for spoiled in *flips, *(record[:cut] for cut in range(len(record))), record + b"\0":
        with pytest.raises(Damaged):
            entry.load(spoiled)
    with pytest.raises(Damaged):
        item_entry(game, "practice", 12, game.default_stock_rule).load(record)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_good_checksum_does_not_save_a_record_that_fails_its_replay(game):
    entry, other = (item_entry(game, "seeds", seed, game.default_stock_rule) for seed in (256, 512))
    with pytest.raises(Damaged, match="fails its replay"):
        entry.load(entry.record(other.prove()))
    with pytest.raises(Damaged, match="fails its replay"):
        entry.load(seal(entry.field, b""))


def test_a_deal_record_of_an_unclearable_candidate_is_damaged():
    entry = item_entry(NP, "practice", 11, "when-stuck")
    with pytest.raises(Damaged, match="not proved clearable"):
        entry.load(entry.record({0: NP.prove(practice_seed(11, 0), "when-stuck")}))


def test_a_key_of_the_wrong_type_reads_as_damage_and_is_healed_by_a_write(redis):
    field = keys.field_of("neighbour-pile", "practice", 5)
    redis.set(field.key, "not a hash")
    assert records.unsound(redis, [field]) == {field: b""}
    records.write(redis, [(field, seal(field, b"new"))])
    assert records.unsound(redis, [field]) == {}

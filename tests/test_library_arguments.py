import base64
import random
from pathlib import Path
from typing import get_args

import pytest

import dealproof
from dealproof.games.catalogue import GAMES
from tests.reference import DATA

GOLF = dealproof.game("golf")


def test_a_secret_given_as_a_path_is_read_from_its_file(tmp_path):
    (tmp_path / "key").write_text("the secret\n")
    assert GOLF.daily("2026-01-01", secret=tmp_path / "key") == GOLF.daily("2026-01-01", secret="the secret")
    with pytest.raises(dealproof.BadInput, match="cannot read the daily secret"):
        GOLF.daily("2026-01-01", secret=tmp_path / "lost")


@pytest.mark.parametrize(
    "text", ["data/daily-secret", "daily-secret", r"C:\data\daily-secret.txt", "~/key", "./lost", "key", "keys/lost"]
)
def test_a_path_given_as_text_is_never_taken_for_the_secret(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    Path("key").touch()
    Path("keys").mkdir()
    with pytest.raises(dealproof.BadInput, match=r"pathlib\.Path"):
        GOLF.daily("2026-01-01", secret=text)


def test_a_secret_with_slashes_or_of_any_length_is_text():
    secrets = ["/" + base64.b64encode(random.Random(size).randbytes(size)).decode() for size in (24, 48, 96, 9000)]
    assert len({GOLF.daily("2026-01-01", secret=secret).seed for secret in secrets}) == 4


def test_a_pysolfc_number_gives_its_layout():
    assert GOLF.pysol(32000) == GOLF.pysol("#32,000") == GOLF.read(DATA / "boards/pysol-32000.txt")[0]
    assert GOLF.pysol("ms48") == GOLF.read(DATA / "boards/kpat-48.board")[0]
    with pytest.raises(dealproof.BadInput, match="does not apply to accordion"):
        dealproof.game("accordion").pysol(1)


def test_the_type_of_a_games_name_lists_every_game():
    assert set(get_args(dealproof.types.GameName)) == set(GAMES)

import runpy

import pytest

from tests.cli.conftest import run as run
from tests.specials.levels import MANUAL, manual


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the files that the manual says to save."""
    monkeypatch.chdir(tmp_path)
    for name, text in zip(["mine.json", "vault.json", "cards.py"], [*manual("json"), manual("python")[0]], strict=True):
        assert f"as `{name}`" in MANUAL.read_text()
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def four(folder):
    """The manual's four cards."""
    names = runpy.run_path("cards.py")
    return [names[name] for name in ("TwoRanks", "Ice", "Gate", "Prize")]

"""`service.games` is closed, and stays as release 0.2.0 had it."""

import importlib
import inspect
import json
import subprocess
import sys
from functools import reduce
from pathlib import Path

from tests.reference import DATA

NAMES = json.loads((DATA / "service-games-names.json").read_text())


def test_every_released_name_can_be_imported_and_takes_its_arguments():
    for name, parameters in NAMES.items():
        module, _, path = name.partition(":")
        found = reduce(getattr, path.split("."), importlib.import_module(f"service.games.{module}"))
        if wanted := parameters.split():
            taken = [each for each in inspect.signature(found).parameters if each != "self"]
            assert taken[: len(wanted)] == wanted, name


def test_it_has_gained_no_name():
    importlib.import_module("service.games")
    modules = {name[14:]: module for name, module in sys.modules.items() if name.startswith("service.games.")}
    names = {f"{name}:{each}" for name, module in modules.items() for each in getattr(module, "__all__", ())}
    assert names == {name for name in NAMES if "." not in name.partition(":")[2]}


def test_a_program_written_against_it_prints_what_it_printed():
    program = Path(__file__).with_name("released_program.py")
    printed = subprocess.run([sys.executable, program], capture_output=True, text=True)
    assert (printed.stderr, printed.stdout) == ("", (DATA / "released-program.txt").read_text())

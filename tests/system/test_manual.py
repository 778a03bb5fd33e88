"""The manual's examples, run as they are printed. In their output, … stands for anything."""

import os
import random
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from dealproof.calendar.file import parse_calendar
from dealproof.numbering import MAX_SEED, shuffle
from service.settings import Settings
from tests.harness import DEALPROOF, ROOT, TOKEN, dealproof, environment
from tests.manual import ADDRESS, examples

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = [block for page in PAGES for block in examples(page, "console")]
COMMANDS = [pair for block in BLOCKS for pair in re.findall(r"(?ms)^\$ (.*?)\n(.*?)\n(?=\$ |\Z)", block)]
LEVEL = examples(ROOT / "docs/levels.md", "json")[0]
SCRIPTS = ["README.md", "docs/library.md", "docs/levels.md"]


@pytest.mark.parametrize(("command", "shown"), COMMANDS, ids=[command[:60] for command, _ in COMMANDS])
def test_a_command_prints_what_the_manual_shows(service, tmp_path, command, shown):
    env = environment(PATH=f"{Path(DEALPROOF).parent}:{os.environ['PATH']}", DATA_DIR=tmp_path, DAILY_SECRET="manual")
    env |= {"DEALPROOF_CALENDAR": str(tmp_path / "calendar.toml"), "TOKEN": TOKEN, "no_proxy": "*"}
    (tmp_path / "level.json").write_text(LEVEL)
    line = command.replace(ADDRESS, service.url).replace("curl ", "curl -sS ")
    result = subprocess.run(line, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
    pattern = ".*".join(map(re.escape, shown.split("…")))
    printed = re.sub(r" +\n", "\n", result.stdout + result.stderr).strip()
    assert re.fullmatch(pattern, printed, re.DOTALL), printed


@pytest.mark.parametrize(("page", "printed"), [*zip(SCRIPTS, ["column 1", "clearable", "covered by"], strict=True)])
def test_the_librarys_examples_run_as_one_script(tmp_path, page, printed):
    (tmp_path / "script.py").write_text("\n".join(examples(ROOT / page, "python")))
    (tmp_path / "level.json").write_text(LEVEL)
    said = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    assert printed in said and (page != "docs/library.md" or (tmp_path / "par.png").stat().st_size > 1000)


def test_the_librarys_examples_pass_mypy_strict_and_a_wrong_name_does_not(tmp_path):
    sources = ["\n".join(examples(ROOT / page, "python")) for page in SCRIPTS]
    for at, source in enumerate([*sources, 'import dealproof\ndealproof.game("golf").practice(1, difficulty="esay")']):
        (tmp_path / f"example{at}.py").write_text(source)
    command = [sys.executable, "-m", "mypy", "--strict", "--disable-error-code", "import-untyped", tmp_path]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert re.findall(r"(\w+\.py):\d+: error", said) == ["example3.py"], said


def test_the_printed_shuffle_is_the_one_dealt():
    names = {}
    exec(examples(ROOT / "docs/rules.md", "python")[0], names)
    for seed in 0, MAX_SEED, *random.Random(1).sample(range(MAX_SEED), 5000):
        assert names["shuffle"](seed) == shuffle(seed)


def test_the_printed_board_is_practice_deal_one():
    assert examples(ROOT / "docs/commands.md", "text") == [dealproof("deal", "1", "--format", "board").stdout]


def test_the_printed_calendar_is_one():
    calendar = parse_calendar(examples(ROOT / "docs/choosing-deals.md", "toml")[0], "")
    assert calendar.weeks and calendar.secrets and calendar.redeals and calendar.days and calendar.game_weeks


def test_every_setting_is_in_the_manual():
    manual = (ROOT / "docs/operations.md").read_text()
    assert [each.name for each in fields(Settings) if f"`{each.name.upper()}`" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            assert anchor in [
                title.lower().replace(",", "").replace(" ", "-") for title in re.findall(r"#+ (.*)", file.read_text())
            ]

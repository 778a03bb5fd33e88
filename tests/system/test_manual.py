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
# A block is saved as a file if the sentence before it ends with the file's name.
BLOCK = re.compile(r"(?ms)(?:`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```")
SCRIPTS = {
    "README.md": "column 1",
    "docs/library.md": "clearable",
    "docs/levels.md": "the best skill is 0.",
    "docs/campaigns.md": "wrote Brook",
}


def run(command, folder, service):
    env = environment(PATH=f"{Path(DEALPROOF).parent}:{os.environ['PATH']}", DATA_DIR=folder, DAILY_SECRET="manual")
    env |= {"DEALPROOF_CALENDAR": str(folder / "calendar.toml"), "DEALPROOF_ADMIN_TOKEN": TOKEN, "TOKEN": TOKEN}
    line = command.replace(ADDRESS, service.url).replace("curl ", "curl -sS ")
    result = subprocess.run(line, shell=True, cwd=folder, env=env | {"no_proxy": "*"}, capture_output=True, text=True)
    assert result.returncode == 0, (command, result.stderr)
    return re.sub(r" +\n", "\n", result.stdout + result.stderr).strip()


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if examples(page, "console") or page.name == "library.md"],
    ids=lambda page: page.name,
)
def test_a_page_can_be_followed_from_top_to_bottom(service, tmp_path, page):
    name, script, printed = page.relative_to(ROOT).as_posix(), "", ""
    for file, language, block in BLOCK.findall(page.read_text()):
        if language == "console":
            for command, shown in re.findall(r"(?ms)^\$ (.*?)\n(.*?)\n(?=\$ |\Z)", block):
                said = run(command, tmp_path, service)
                assert re.fullmatch(".*".join(map(re.escape, shown.split("…"))), said, re.DOTALL), (command, said)
        elif language == "python" and name in SCRIPTS:
            (tmp_path / "script.py").write_text(
                script := block if block.startswith(("import json", "import dealproof")) else script + block
            )
            printed += run("python script.py", tmp_path, service)
        elif file:
            (tmp_path / file).write_text(block)
    assert SCRIPTS.get(name, "") in printed
    assert name != "docs/library.md" or (tmp_path / "par.png").stat().st_size > 1000


def test_the_librarys_examples_pass_mypy_strict_and_a_wrong_name_does_not(tmp_path):
    sources = ["\n".join(examples(ROOT / page, "python")) for page in SCRIPTS]
    for at, source in enumerate([*sources, 'import dealproof\ndealproof.game("golf").practice(1, difficulty="esay")']):
        (tmp_path / f"example{at}.py").write_text(source)
    command = [sys.executable, "-m", "mypy", "--strict", "--disable-error-code", "import-untyped", tmp_path]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert re.findall(r"(\w+\.py):\d+: error", said) == [f"example{len(sources)}.py"], said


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

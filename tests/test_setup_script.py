"""scripts/setup, on a PATH where shell one-liners stand for other systems' programs and nothing is installed."""

import shutil
import subprocess

import pytest

from tests.harness import ROOT

MAC = {"uname": "echo Darwin"}


def redis(version):
    return f"echo Redis server v={version} sha=00000000:0 malloc=jemalloc-5.3.0 bits=64"


def installs_redis(version, folder):
    file = f"{folder}/redis-server"
    return f"mkdir -p {folder}; printf '#!/bin/sh\\n{redis(version)}\\n' >{file}; chmod +x {file}"


def set_up(clone, programs, has_venv=True):
    """Returns what it said, and its exit status."""
    files = {f"bin/{name}": code for name, code in {"uname": "echo Linux", "id": "echo 0", **programs}.items()}
    files |= {"pyproject.toml": "", "constraints.txt": ""}
    files |= {".venv/bin/pip": "", ".venv/bin/python": ""} if has_venv else {}
    for name, code in files.items():
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).write_text(f"#!/bin/sh\n{code}\n")
        (clone / name).chmod(0o755)
    for name in "bash", "cat", "chmod", "cksum", "dirname", "env", "mkdir":
        (clone / "bin" / name).symlink_to(shutil.which(name))
    shutil.copytree(ROOT / "scripts", clone / "scripts")
    result = subprocess.run([clone / "scripts/setup"], env={"PATH": clone / "bin"}, capture_output=True, text=True)
    return result.stderr, result.returncode


@pytest.mark.parametrize(
    ("version", "is_kept"), [("5.0.7", False), ("6.0.16", False), ("6.2.0", True), ("10.0.1", True)]
)
def test_a_redis_before_6_2_is_passed_over_for_conda_forges(tmp_path, version, is_kept):
    programs = {"redis-server": redis(version), "micromamba": installs_redis("8.0.0", ".venv/conda/bin")}
    said, status = set_up(tmp_path, programs)
    assert status == 0 and "6.2" not in said
    assert (tmp_path / ".venv/conda").exists() != is_kept


def test_a_redis_that_is_too_old_is_named_when_no_other_can_be_had(tmp_path):
    said, _ = set_up(tmp_path, {"redis-server": redis("6.0.16")})
    assert "redis-server is too old: dealproof needs Redis 6.2" in said


@pytest.mark.parametrize(("version", "is_installed"), [("6.0.16", False), ("7.0.15", True)])
def test_the_systems_package_is_installed_only_if_it_is_new_enough(tmp_path, version, is_installed):
    apt = {"apt-cache": f"echo Candidate: 5:{version}-1", "apt-get": installs_redis(version, "bin")}
    said, _ = set_up(tmp_path, apt)
    assert (tmp_path / "bin/redis-server").exists() == is_installed == ("missing" not in said)


def test_a_mac_gets_redis_from_homebrew_or_is_told_to(tmp_path):
    said, _ = set_up(tmp_path / "without", MAC)
    assert "brew install redis" in said and "apt" not in said
    said, _ = set_up(tmp_path / "with", {**MAC, "brew": installs_redis("8.0.0", "bin")})
    assert "missing" not in said and (tmp_path / "with/bin/redis-server").exists()


def test_an_intel_mac_is_told_that_numba_has_no_wheel(tmp_path):
    said, status = set_up(tmp_path, {**MAC, "python3": "echo x86_64"}, has_venv=False)
    assert status == 1 and "no wheel for Intel Macs" in said

"""macOS and Windows, as far as Linux can stand in for them: by taking away what they lack."""

import sys

import pytest

from service.cli.supervisor import private_redis
from tests.harness import Service, assert_refused, dealproof, is_alive, wait_for
from tests.sites import command

NOT_LINUX = """
import concurrent.futures.process, ctypes, multiprocessing, sys
sys.platform = "darwin"
import service.processes
sys.platform = "linux"
service.processes.ctypes = None
"""

# The standard library's own modules are imported first, since on Linux they need what is then taken away.
NOT_POSIX = f"""{NOT_LINUX}
import asyncio, multiprocessing.resource_tracker, os, signal, subprocess
multiprocessing.context.SpawnProcess.kill = multiprocessing.Process.terminate  # As on Windows.
for name in "fork getuid getpgrp killpg nice register_at_fork sched_getaffinity setpgid setsid sysconf wait4".split():
    delattr(os, name)
for name in "SIGALRM SIGHUP SIGKILL SIGPIPE SIGTTOU".split():
    delattr(signal, name)
sys.modules.update(dict.fromkeys("fcntl grp pwd resource termios uvloop".split()))
"""


def pretending(system, folder):
    """Settings that make every Python process run this code first."""
    (folder / "sitecustomize.py").write_text(system)
    return {"PYTHONPATH": folder}


@pytest.mark.parametrize(
    "line",
    ["--help", "deal 1", "deal 2026-01-01", "solve --seed 256 --game accordion", "verify --seeds 1..600 --jobs 2"],
)
def test_commands_that_need_no_service_need_no_posix(tmp_path, line):
    result = dealproof(*line.split(), DAILY_SECRET="s", **pretending(NOT_POSIX, tmp_path))
    assert result.returncode == 0 and "sitecustomize" not in result.stderr, result.stderr
    assert result.stdout == command(*line.split(), DAILY_SECRET="s").stdout


@pytest.mark.parametrize("role", ["serve", "worker"])
def test_without_posix_the_service_points_to_wsl(tmp_path, role):
    assert_refused(dealproof(role, **pretending(NOT_POSIX, tmp_path)), "WSL")


def test_without_linux_the_service_works_and_its_children_end_with_it(tmp_path):
    with Service(tmp_path, CHUNK_SIZE=100, **pretending(NOT_LINUX, tmp_path)) as service:
        assert service.wait_until_prepared().http.post("/v1/accordion/solve", json={"seed": 1}).is_success
        batch_id = service.submit(range={"first": 0, "count": 10**6})
        wait_for(lambda: service.batch(batch_id)["done"])
        # What a process started with is what macOS reads, and what psutil shows.
        spawned = service.processes("spawn_main")[0]
        assert spawned.environ()["OBJC_DISABLE_INITIALIZE_FORK_SAFETY"] == "YES"
        family = service.family()
        service.process.kill()
        wait_for(lambda: not any(map(is_alive, family)))


def test_on_a_mac_the_advice_is_homebrew(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "brew install redis" in private_redis.how_to_install() and "apt" not in private_redis.how_to_install()

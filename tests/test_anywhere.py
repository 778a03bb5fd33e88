"""The library runs wherever Python does. The cache and more processes only make it faster."""

import json
import multiprocessing
import resource
import subprocess
import sys
import zipfile

import pytest

import dealproof
from tests.harness import ROOT

VERIFY = "import dealproof, json\nprint(json.dumps(list(dealproof.game('golf').verify(range(40), jobs=2))))\n"
# With a second thread the workers are spawned, as they are on macOS and Windows, and not forked.
THREAD = "import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()\n"


def rows(jobs=1):
    return list(dealproof.game("golf").verify(range(40), jobs=jobs))


def assert_verifies(folder, *command):
    expected = rows()
    result = subprocess.run(command, capture_output=True, text=True, cwd=folder)
    assert (result.returncode, result.stderr) == (0, "") and json.loads(result.stdout) == expected


def test_a_zipapp_shares_the_cache_and_spawns_workers(tmp_path):
    main = THREAD + "import logging\nlogging.basicConfig(level=logging.INFO)\n" + VERIFY
    with zipfile.ZipFile(tmp_path / "app.pyz", "w") as app:
        app.writestr("__main__.py", main + "assert '.pyz' in dealproof.__file__")
        for file in (ROOT / "dealproof").rglob("*.py"):
            app.write(file, file.relative_to(ROOT))
    assert_verifies(tmp_path, sys.executable, "app.pyz")


def test_a_frozen_program_is_never_started_again(tmp_path):
    (program := tmp_path / "program").write_text("#!/bin/sh\necho started again >&2")
    program.chmod(0o755)
    frozen = f"import sys\nsys.frozen, sys.executable = True, {str(program)!r}\n"
    assert_verifies(tmp_path, sys.executable, "-c", frozen + THREAD + VERIFY)


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_pools_worker_may_ask_for_more_processes():
    expected = rows()
    ours, theirs = multiprocessing.Pipe()
    worker = multiprocessing.get_context("fork").Process(target=lambda: theirs.send(rows(jobs=2)), daemon=True)
    with theirs:
        worker.start()
    assert ours.recv() == expected
    worker.join()


def test_a_process_at_its_limit_of_open_files_does_the_work_itself():
    expected, limits = rows(), resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
    try:
        found = rows(jobs=2)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert found == expected

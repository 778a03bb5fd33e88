"""The released programs themselves, out of this repository's history."""

import subprocess
import sys

from tests.harness import ROOT

RELEASES = {"0.1.0": "cf2ef6e", "0.2.0": "62b364d", "0.3.0": "95747e2", "0.4.0": "8495b39"}


def released_program(release, cache):
    """In pytest's cache, since 0.1.0 compiles its solvers anew for every folder that it is run from."""
    folder = cache.mkdir(RELEASES[release])
    packages = ["service", "workers", *(["dealproof"] if release >= "0.3.0" else [])]
    archive = subprocess.run(["git", "archive", RELEASES[release], *packages], cwd=ROOT, capture_output=True)
    assert archive.returncode == 0, "this test needs the whole history: git fetch --unshallow"
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    program = folder / "run"
    run = "import sys; from service.cli.main import main; sys.exit(main())"
    program.write_text(f'#!/bin/sh\nPYTHONPATH="{folder}" exec "{sys.executable}" -P -c "{run}" "$@"\n')
    program.chmod(0o755)
    return program

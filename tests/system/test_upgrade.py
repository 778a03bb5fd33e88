"""Release 0.1.0 itself, out of this repository's history, fills a data folder for today's code to open."""

import json
import subprocess
import sys

from tests.harness import DEALPROOF, ROOT, Service, wait_for

RELEASE = "cf2ef6e"
GAMES = "neighbour-pile", "accordion"


def released_program(folder):
    folder.mkdir()
    archive = subprocess.run(["git", "archive", RELEASE, "service", "workers"], cwd=ROOT, capture_output=True)
    assert archive.returncode == 0, "this test needs the whole history: git fetch --unshallow"
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    program = folder / "dealproof"
    run = "import sys; from service.cli.main import main; sys.exit(main())"
    program.write_text(f'#!/bin/sh\nPYTHONPATH="{folder}" exec "{sys.executable}" -P -c "{run}" "$@"\n')
    program.chmod(0o755)
    return program


def test_its_data_opens_with_the_same_dailies_and_it_refuses_a_redis_with_a_calendar(tmp_path):
    def answers():
        paths = "daily", "daily/2026-01-01", "practice/40", "seeds"
        return {path: service.http.get(path).content for path in (f"/v1/{g}/{p}" for g in GAMES for p in paths)}

    old = released_program(tmp_path / "released")
    with Service(tmp_path, old, DAILY_SECRET=None) as service:
        service.wait_until_prepared()
        finished = service.submit(range={"first": 1, "count": 50})
        rows, before = service.results(finished), answers()
        unfinished = service.submit(range={"first": 10**6, "count": 30_000}, cache=False)
        service.stop()

        service.command[0] = DEALPROOF
        service.start()
        assert {service.source(f"/v1/{game}/{path}") for game in GAMES for path in ("daily", "practice/40")} == {
            "redis"
        }
        assert (answers(), service.results(finished)) == (before, rows)
        assert [json.loads(row)["item"] for row in service.results(unfinished).splitlines()] == [
            *range(10**6, 10**6 + 30_000)
        ]
        assert service.run("audit").returncode == service.run("calendar", "week").returncode == 0
        wait_for(lambda: service.redis.hget("dealproof:identity", "format") != b"1")
        assert answers() == before and '"level": "error"' not in service.log()
        service.stop()

    refused = subprocess.run([old, "serve"], env=service.env, capture_output=True, text=True, timeout=120)
    assert refused.returncode == 1 and "upgrade it" in refused.stderr

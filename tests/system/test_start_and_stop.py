import json
import signal
import socket
import stat
import sys
from pathlib import Path

import pytest

from tests.harness import (
    TOKEN,
    RedisServer,
    Service,
    assert_refused,
    free_port,
    ignoring_the_dead,
    is_alive,
    wait_for,
)
from tests.reference import SECRET
from tests.sites import Machine, WorkerMachine, command

DAILY = "/v1/neighbour-pile/daily"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_everything_even_a_frozen_worker_mid_batch(tmp_path, how):
    with Service(tmp_path, PRACTICE_AHEAD=0, DAYS_AHEAD=0, CHUNK_SIZE=100) as service:
        batch_id = service.submit(range={"first": 0, "count": 10**6})
        wait_for(lambda: service.batch(batch_id)["done"])
        family = service.family()
        if how == signal.SIGTERM:
            service.processes("child worker")[0].suspend()
        assert service.stop(how) == 0
        wait_for(lambda: not any(map(is_alive, family)))
        assert f"serving at {service.url}" in service.log() and "Traceback" not in service.log()
        assert "shut down" in service.log().splitlines()[-1]


def test_the_first_start_makes_private_secrets_that_later_starts_keep(tmp_path):
    deep = tmp_path / ("a folder with a name too long for a socket " * 3).strip()
    deep.mkdir()
    with Machine(deep, DAILY_SECRET=None, ADMIN_TOKEN=None) as service:
        deal = service.http.get(DAILY).json()
        assert {stat.S_IMODE((service.folder / name).stat().st_mode) for name in ("daily-secret", "admin-token")} == {
            0o600
        }
        token = (service.folder / "admin-token").read_text().strip()
        service.restart()
        assert service.http.get(DAILY).json() == deal
        assert service.http.get("/v1/batches", headers={"Authorization": f"Bearer {token}"}).status_code == 200
        service.stop()

        assert_refused(service.run("serve", DAILY_SECRET="another"), "secret differs")
        (service.folder / "daily-secret").unlink()
        assert_refused(service.run("serve"), "restore")
        assert not (service.folder / "daily-secret").exists()


def test_a_second_serve_on_the_same_folder_is_refused_and_the_first_goes_on(service):
    assert_refused(command("serve", DATA_DIR=service.folder, PORT=free_port()), "already using the data folder")
    assert service.http.get("/readyz").json()["status"] == "ready"


def test_a_port_in_use_is_refused_even_by_another_command(service, tmp_path):
    assert_refused(command("serve", DATA_DIR=tmp_path, PORT=service.settings["PORT"]), "already in use")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(command("serve", "--port", taken.getsockname()[1], DATA_DIR=tmp_path), "already in use")


@pytest.mark.parametrize(
    ("args", "settings", "cause"),
    [
        (["serve"], {"TIMEZONE": "Mars/Olympus"}, "unknown time zone 'Mars/Olympus'"),
        (["serve", "--timezone", "../etc"], {}, "unknown time zone"),
        (["serve"], {"WORKERS": "many"}, "DEALPROOF_WORKERS must be a whole number"),
        (["serve", "--port", "70000"], {}, "--port must be"),
        (["serve"], {"SUPPORT_URL": "javascript:alert(1)"}, "must begin with"),
        (["serve"], {"DATA_DIR": "/dev/null/folder"}, "cannot use the data folder"),
        (["serve"], {"REDIS_URL": "redis://127.0.0.1:1"}, "DEALPROOF_DAILY_SECRET must be given"),
        (["worker"], {"REDIS_URL": "redis://127.0.0.1:1"}, "DEALPROOF_DAILY_SECRET must be given"),
        (["serve"], {"REDIS_URL": "redis://:hunter/2@127.0.0.1:1"}, "percent-encoded"),
        (["serve", "--redis-url", "redis://:hunter2@127.0.0.1:1"], {}, "DEALPROOF_REDIS_URL"),
        (["status"], {}, "no service is running"),
    ],
)
def test_a_wrong_setting_gets_one_line(tmp_path, args, settings, cause):
    result = command(*args, **{"DATA_DIR": tmp_path, "PORT": free_port(), **settings})
    assert_refused(result, cause)
    assert "hunter" not in result.stderr


def test_no_worker_is_said_until_one_runs_and_none_runs_with_another_secret(tmp_path):
    with Machine(tmp_path) as service:
        ready = service.http.get("/readyz").json()
        assert (ready["status"], ready["workers"]) == ("ready", 0) and "no worker" in ready["warning"]
        assert "no worker" in service.run("status").stdout
        assert "no worker" in service.run("status", "--format", "json").stdout
        for name in "worker", "audit":
            assert_refused(service.run(name, DAILY_SECRET="another", WORKERS=1), "secret differs")
        with WorkerMachine(tmp_path / "worker", DATA_DIR=service.folder, DAYS_AHEAD=0):
            wait_for(lambda: "warning" not in service.http.get("/readyz").json())
            assert "no worker" not in service.run("status").stdout


def test_without_redis_server_it_says_how_to_get_one_and_deals_meanwhile(tmp_path):
    with Machine(tmp_path, PATH=Path(sys.executable).parent) as service:
        assert "apt-get install redis-server" in service.log()
        assert service.source(DAILY) == "solver"
        assert service.http.get("/readyz").json()["redis"] == "not installed"
        assert service.http.get("/v1/neighbour-pile/seeds").status_code == 503


def test_no_secret_reaches_a_log_an_argument_an_answer_or_redis(tmp_path):
    password = "redis-password-7"
    settings = {"LOG_LEVEL": "debug", "WORKERS": 1, "PRACTICE_AHEAD": 1}
    with RedisServer(tmp_path, password) as redis, Machine(tmp_path, REDIS_URL=redis.url, **settings) as service:
        service.wait_until_ended(service.wait_until_prepared().submit(items=[1]))
        command_line = ignoring_the_dead(lambda process: " ".join(process.cmdline()))
        seen = list(filter(None, map(command_line, service.family())))
        assert seen
        seen += [file.read_text(errors="replace") for file in (tmp_path / "own-redis").rglob("*.aof")]
        seen.append(service.run("status").stdout)
        redis.stop(signal.SIGKILL)
        seen += [service.http.get(path).text for path in ("/readyz", "/metrics", "/v1/service", "/v1/accordion/seeds")]
        seen.append(service.run("status").stderr)
        wait_for(lambda: "Redis" in service.log().rpartition("worker ready")[2])
    for secret in password, SECRET, TOKEN:
        assert not [text for text in (*seen, service.log()) if secret in text]
    logged = [json.loads(line) for line in service.log().splitlines() if not line.startswith(("dealproof is", "  "))]
    assert logged and all({"event", "level", "timestamp"} <= line.keys() for line in logged)

"""What a data folder remembers of its site, and moving that to another folder."""

import json
import os
import shutil
import stat
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest

from service.cli.supervisor import private_redis
from tests.harness import RedisServer, assert_refused, free_port, wait_for
from tests.reference import SECRET
from tests.sites import Machine, command

DAILY = "/v1/neighbour-pile/daily"
WEEK = f"[week]\n2026-01-05 = {['gentle'] * 7}\n"
FORGOTTEN = dict.fromkeys(["TIMEZONE", "CALENDAR", "REDIS_URL"])


def zone(service):
    return service.http.get("/v1/service").json()["timezone"]


def test_restarts_and_commands_follow_the_calendar_redis_and_time_zone_that_serve_was_given(tmp_path):
    given = {"TIMEZONE": "Asia/Tokyo", "CALENDAR": tmp_path / "elsewhere.toml"}
    with RedisServer(tmp_path) as redis, Machine(tmp_path, WEEK, REDIS_URL=redis.url, **given) as service:
        bare = {"DATA_DIR": service.folder, "DAILY_SECRET": SECRET}
        today = service.dealt(DAILY)
        assert f"{service.url}/play/" in command("calendar", "redeal", "tomorrow", "--list", **bare).stdout
        assert command("calendar", "new-secret", **bare).returncode == 0 and "[secret]" in service.calendar.read_text()
        draft = shutil.copy(service.calendar, tmp_path / "draft.toml")
        assert command("calendar", "new-secret", CALENDAR=draft, **bare).returncode == 0
        assert command("status", **bare).returncode == 0

        service.restart(**FORGOTTEN)
        assert (service.dealt(DAILY), zone(service), service.problem()) == (today, "Asia/Tokyo", "")
        assert not (service.folder / "redis").exists()
        service.calendar.write_text(service.calendar.read_text().replace("gentle", "hard"))
        assert json.loads(command("deal", "--format", "json", **bare).stdout) == today
        assert_refused(command("calendar", "accept", **bare), f"{today['date']}: add --yes")

        service.restart("--timezone", "UTC", "--redis-url", "private", **FORGOTTEN)
        assert zone(service.restart(**FORGOTTEN)) == "UTC" and f"{today['date']} were dealt" in service.problem()
        assert command("calendar", "accept", "--yes", **bare).returncode == 0
        wait_for(lambda: not service.problem())
        assert service.dealt(DAILY)["difficulty"] == "hard" and (service.folder / "redis").exists()


@pytest.mark.parametrize("url", ["redis://:hunter2@127.0.0.1:{}", "redis://127.0.0.1:{}?pass%77ord=hunter2"])
def test_a_password_is_not_kept_and_whatever_lacks_it_is_refused_by_the_settings_name(tmp_path, url):
    with RedisServer(tmp_path, "hunter2") as redis:
        url = url.format(redis.client.get_connection_kwargs()["port"])
        with Machine(tmp_path, REDIS_URL=url) as service:
            today = service.dealt(DAILY)
            assert service.run("backup", tmp_path / "site.zip").returncode == 0
        with ZipFile(tmp_path / "site.zip") as archive:
            kept = [*map(archive.read, archive.namelist())]
        kept += [path.read_bytes() for path in service.folder.rglob("*") if path.is_file()]
        assert "hunter" not in str(kept) + service.log()
        for args in "serve", "worker", "status", "deal", "calendar", "calendar week", "calendar accept --yes":
            assert_refused(service.run(*args.split(), REDIS_URL=None), "set DEALPROOF_REDIS_URL")
        assert service.run("deal", 1, REDIS_URL=None).returncode == 0
        assert json.loads(service.run("deal", "--format", "json").stdout) == today


def test_another_secret_is_refused_even_when_redis_is_lost(tmp_path):
    with Machine(tmp_path) as service:
        service.stop()
        shutil.rmtree(service.folder / "redis")
        for args in "deal", "serve":
            assert_refused(service.run(args, DAILY_SECRET="another"), "secret differs")
        assert_refused(service.run("calendar", "accept", DAILY_SECRET="another"), "every daily: add --yes")
        (service.folder / "site.json").write_text("{")
        assert_refused(service.run("serve"), "site.json is damaged")
        (service.folder / "site.json").unlink()
        assert service.start().dealt(DAILY)


def test_a_restored_folder_deals_as_the_old_one_did_with_no_flag(tmp_path):
    file, later = tmp_path / "site.zip", datetime.now(UTC).date() + timedelta(10)
    given = {"TIMEZONE": "Pacific/Kiritimati", "CALENDAR": tmp_path / "elsewhere.toml", "WORKERS": 1}
    with Machine(tmp_path / "old", WEEK, **given) as old:
        old.run("calendar", "new-secret", "--from", later)
        batch = old.submit(items=[5, 6])
        rows, today, coming = old.results(batch), old.dealt(DAILY), old.run("deal", later, "--ahead").stdout
        assert_refused(old.run("backup", old.calendar), "not an earlier backup")
        old.redis.bgrewriteaof()
        for _ in range(2):
            assert old.run("backup", file, TIMEZONE=None, CALENDAR=None).returncode == 0
        old.calendar.unlink()
        assert_refused(old.run("backup", file), "would deal other cards")
    assert_refused(old.run("restore", file), "is not empty")

    new = Machine(tmp_path / "new", DAILY_SECRET=None, ADMIN_TOKEN=None)
    new.folder.mkdir()
    if os.geteuid() == 0:
        os.chown(new.folder, 4321, 4321)
    assert new.run("restore", file).returncode == 0
    assert {stat.S_IMODE(path.stat().st_mode) for path in (file, *new.folder.rglob("*"))} == {0o600, 0o700}
    assert {path.stat().st_uid for path in new.folder.rglob("*")} == {new.folder.stat().st_uid}
    with new:
        assert new.redis.keys("*:pins:*") and new.results(batch) == rows
        assert (new.dealt(DAILY), zone(new), new.problem()) == (today, "Pacific/Kiritimati", "")
        assert new.run("deal", later, "--ahead").stdout == coming


def test_a_file_that_is_no_whole_backup_fills_nothing_and_a_folder_with_no_secret_gives_none(tmp_path):
    file, folder = tmp_path / "site.zip", tmp_path / "new"
    assert_refused(command("backup", file), "has none")
    assert_refused(command("backup", folder / "site.zip", DAILY_SECRET=SECRET), f"there is no folder {folder}:")
    assert command("backup", file, DAILY_SECRET=SECRET).returncode == 0
    whole = file.read_bytes()
    for content in b"text", whole[:-30], whole[:45] + bytes(8) + whole[53:], whole.replace(b"site.json", b"else.json"):
        file.write_bytes(content)
        assert_refused(command("restore", file, "--data-dir", folder), "not a whole backup")
    assert not folder.exists()


def test_files_that_valkey_wrote_are_left_alone_and_given_to_valkey(tmp_path):
    """The snapshot begins as Valkey 9.1's do. A script in Valkey's place shows which program is started."""
    files, programs = tmp_path / "data/redis/appendonlydir", tmp_path / "bin"
    files.mkdir(parents=True)
    programs.mkdir()
    (files / "appendonly.aof.1.base.rdb").write_bytes(snapshot := b"VALKEY080\xfa\nvalkey-ver\x059.1.0\xff" + bytes(8))
    (files / "appendonly.aof.manifest").write_text("file appendonly.aof.1.base.rdb seq 1 type b\n")
    (programs / "redis-server").symlink_to(private_redis.find_server())
    settings = {"DATA_DIR": tmp_path / "data", "PORT": free_port(), "PATH": programs}
    assert_refused(command("serve", **settings), "valkey-server 9.1.0 wrote the files")
    assert (files / "appendonly.aof.1.base.rdb").read_bytes() == snapshot

    (programs / "valkey-server").write_text(f"#!/bin/sh\necho 'Valkey was asked' > {files.parent}/redis.log")
    (programs / "valkey-server").chmod(0o755)
    assert_refused(command("serve", **settings), "Valkey was asked")

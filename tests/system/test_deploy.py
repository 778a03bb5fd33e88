import os
import re
import subprocess
from tempfile import NamedTemporaryFile

import pytest
import yaml

from tests.harness import DEALPROOF, ROOT

DEPLOY = ROOT / "deploy"


def compose_config(**env):
    with NamedTemporaryFile() as no_settings:
        command = ["docker-compose", "--env-file", no_settings.name, "-f", DEPLOY / "compose.yaml", "config"]
        return subprocess.run(command, env={"PATH": os.environ["PATH"], **env}, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    config = compose_config(DEALPROOF_DAILY_SECRET="s", DEALPROOF_ADMIN_TOKEN="t", DEALPROOF_ROOT_PATH="/deals")
    return yaml.safe_load(config.stdout)["services"]


def test_the_compose_file_is_valid_needs_its_secrets_and_exposes_only_nginx(services):
    assert "DEALPROOF_DAILY_SECRET" in compose_config(DEALPROOF_ADMIN_TOKEN="t").stderr
    assert [name for name, service in services.items() if "ports" in service] == ["nginx"]
    assert "noeviction" in str(services["redis"]["command"]) and "appendonly" in str(services["redis"]["command"])
    assert services["worker"]["environment"].items() < services["api"]["environment"].items()


def test_compose_builds_the_image_once_and_never_pulls_it(services):
    assert [name for name, service in services.items() if "build" in service] == ["api"]
    assert {(services[name]["image"], services[name]["pull_policy"]) for name in ("api", "worker")} == {
        ("dealproof", "never")
    }


def test_compose_gives_the_api_and_the_workers_one_data_folder(services):
    assert services["api"]["volumes"] == services["worker"]["volumes"] and "/data" in str(services["api"]["volumes"])
    assert services["api"]["environment"]["DEALPROOF_ROOT_PATH"] == "/deals"


@pytest.mark.parametrize("name", ["dealproof.service", "dealproof-worker.service"])
def test_systemd_accepts_the_unit(tmp_path, name):
    unit = (DEPLOY / "systemd" / name).read_text().replace("/opt/dealproof/bin/dealproof", DEALPROOF)
    (tmp_path / name).write_text(unit)
    result = subprocess.run(["systemd-analyze", "verify", tmp_path / name], capture_output=True, text=True)
    assert result.returncode == 0 and name not in result.stderr, result.stderr
    assert "\nOOMPolicy=continue\n" in unit
    assert re.search(r"^StateDirectory=(.+)$", unit, re.MULTILINE)[1] == re.search(r"DATA_DIR=%S/(.+)", unit)[1]


def test_the_alerts_use_only_metrics_that_exist(service):
    rules = yaml.safe_load((DEPLOY / "alerts.yaml").read_text())["groups"][0]["rules"]
    used = {name for rule in rules for name in re.findall(r"dealproof_\w+", rule["expr"])}
    assert len(used) > 5 and used <= set(re.findall(r"^dealproof_\w+", service.http.get("/metrics").text, re.MULTILINE))

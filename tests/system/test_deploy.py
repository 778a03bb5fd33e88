import os
import re
import subprocess
from datetime import datetime
from email.utils import parsedate_to_datetime

import pytest
import yaml

from tests.harness import ADMIN, DEALPROOF, ROOT, free_port
from tests.nginx import Nginx

DEPLOY = ROOT / "deploy"
NP = "/v1/neighbour-pile"


@pytest.fixture
def nginx(service, tmp_path):
    with Nginx(tmp_path, service.settings["PORT"]) as running:
        yield running


def test_nginx_caches_the_daily_until_midnight_and_no_longer(nginx, service):
    first, second = nginx.http.get(f"{NP}/daily"), nginx.http.get(f"{NP}/daily")
    assert [answer.headers["dealproof-cache"] for answer in (first, second)] == ["MISS", "HIT"]
    assert second.json() == service.http.get(f"{NP}/daily").json()
    assert "max-age" not in second.headers["cache-control"]
    assert parsedate_to_datetime(second.headers["expires"]) == datetime.fromisoformat(second.json()["expires_at"])
    assert nginx.http.get(f"{NP}/daily", headers={"If-None-Match": first.headers["etag"]}).status_code == 304
    assert nginx.http.get(f"{NP}/daily?stock_rule=any-time").json()["stock_rule"] == "any-time"


def test_nginx_answers_a_practice_deal_again_from_its_cache(nginx, service):
    before = service.metric("dealproof_requests_total", route=f"{NP}/practice/{{number}}")
    assert nginx.http.get(f"{NP}/practice/5").json() == nginx.http.get(f"{NP}/practice/5").json()
    assert service.metric("dealproof_requests_total", route=f"{NP}/practice/{{number}}") == before + 1


def test_nginx_keeps_no_random_deal_no_404_and_no_batch(nginx, service):
    assert len({nginx.http.get(f"{NP}/practice/random").json()["number"] for _ in range(6)}) > 1
    before = service.metric("dealproof_requests_total", route=f"{NP}/daily/{{date}}", status="404")
    assert [nginx.http.get(f"{NP}/daily/9999-01-01").status_code for _ in range(2)] == [404, 404]
    assert service.metric("dealproof_requests_total", route=f"{NP}/daily/{{date}}", status="404") == before + 2
    request = {"game": "neighbour-pile", "kind": "seeds", "items": [2**53 - 1] * 2000, "cache": False}
    location = nginx.http.post("/v1/batches", json=request, headers=ADMIN).headers["location"]
    service.wait_until_ended(location.rpartition("/")[2])
    assert len(nginx.http.get(f"{location}/results", headers=ADMIN).text.splitlines()) == 2000
    assert nginx.http.get(f"{location}/results").status_code == 401


@pytest.mark.parametrize(
    "path", ["/metrics", "/metrics/", "//metrics", "/%6Detrics", "/metrics?x", "/v1/%2e%2e/metrics"]
)
def test_nginx_keeps_metrics_private(nginx, path):
    assert nginx.http.get(nginx.url + path).json()["detail"] == "metrics are private"


def test_nginx_limits_a_clients_hints_without_stopping_its_deals(nginx):
    answers = (nginx.http.post(f"{NP}/solve", json={"seed": 256}) for _ in range(120))
    refused = next(answer for answer in answers if answer.status_code != 200)
    assert (refused.json()["status"], refused.headers["retry-after"]) == (429, "1")
    assert refused.headers["content-type"] == "application/problem+json"
    assert nginx.http.get(f"{NP}/daily").status_code == 200
    assert 429 in (nginx.http.get(f"{NP}/daily").status_code for _ in range(3000))


def test_nginx_answers_its_own_errors_as_problems(tmp_path):
    with Nginx(tmp_path, free_port()) as nginx:
        assert nginx.http.get(f"{NP}/daily").json()["status"] == nginx.http.get(f"{NP}/daily").status_code == 503
        assert nginx.http.post(f"{NP}/solve", content=b" " * 20_000).json()["status"] == 413


def test_the_compose_file_is_valid_needs_its_secrets_and_exposes_only_nginx(tmp_path):
    def config(**env):
        (tmp_path / "env").touch()
        command = ["docker-compose", "--env-file", tmp_path / "env", "-f", DEPLOY / "compose.yaml", "config"]
        return subprocess.run(command, env={"PATH": os.environ["PATH"], **env}, capture_output=True, text=True)

    assert "DEALPROOF_DAILY_SECRET" in config(DEALPROOF_ADMIN_TOKEN="t").stderr
    services = yaml.safe_load(config(DEALPROOF_DAILY_SECRET="s", DEALPROOF_ADMIN_TOKEN="t").stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["nginx"]
    assert "noeviction" in str(services["redis"]["command"]) and "appendonly" in str(services["redis"]["command"])
    assert services["worker"]["environment"].items() < services["api"]["environment"].items()


@pytest.mark.parametrize("name", ["dealproof.service", "dealproof-worker.service"])
def test_systemd_accepts_the_unit(tmp_path, name):
    unit = (DEPLOY / "systemd" / name).read_text().replace("/opt/dealproof/bin/dealproof", DEALPROOF)
    (tmp_path / name).write_text(unit)
    result = subprocess.run(["systemd-analyze", "verify", tmp_path / name], capture_output=True, text=True)
    assert result.returncode == 0 and name not in result.stderr, result.stderr


def test_the_alerts_use_only_metrics_that_exist(service):
    rules = yaml.safe_load((DEPLOY / "alerts.yaml").read_text())["groups"][0]["rules"]
    used = {name for rule in rules for name in re.findall(r"dealproof_\w+", rule["expr"])}
    assert len(used) > 5 and used <= set(re.findall(r"^dealproof_\w+", service.http.get("/metrics").text, re.MULTILINE))

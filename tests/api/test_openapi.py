import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema_rs
import pytest

from tests.harness import ROOT, TOKEN, dealproof
from tests.reference import DATA
from tests.sites import Machine

BIN = Path(sys.executable).parent
DOCUMENT = (ROOT / "openapi.json").read_text()


def test_the_committed_document_is_current_and_is_the_one_served(service):
    assert dealproof("openapi").stdout == DOCUMENT, "run: dealproof openapi --out openapi.json"
    assert service.http.get("/openapi.json").text == DOCUMENT


def test_every_json_body_and_answer_has_an_example_that_fits_its_schema():
    document = json.loads(DOCUMENT)
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    parts = [part for each in operations for part in (each.get("requestBody", {}), *each["responses"].values())]
    contents = [part["content"]["application/json"] for part in parts if "application/json" in part.get("content", {})]
    assert len(contents) > 25
    for content in contents:
        jsonschema_rs.validate({**content["schema"], "components": document["components"]}, content["example"])


def test_released_operation_ids_and_schema_names_stay_and_every_route_is_described():
    document = json.loads(DOCUMENT)
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    assert all(operation["description"] for operation in operations)
    released = json.loads((DATA / "released-names.json").read_text())
    assert {operation["operationId"] for operation in operations} >= set(released["operations"])
    assert document["components"]["schemas"].keys() >= set(released["schemas"])


def test_the_example_deals_are_real(service):
    examples = {}
    for file in (ROOT / "service/api/examples").iterdir():
        examples |= json.loads(file.read_text())
    assert examples["PracticeGolfDeal"] == service.http.get("/v1/golf/practice/1").json()
    assert examples["PracticeTriPeaksDeal"] == service.http.get("/v1/tripeaks/practice/1").json()
    assert examples["PracticeNeighbourPileDeal"] == service.http.get("/v1/neighbour-pile/practice/1").json()
    assert examples["DatedAccordionRound"] == service.http.get("/v1/accordion/daily/2026-01-01").json()


def test_the_docs_page_loads_nothing_from_another_host(service):
    page = service.http.get("/docs")
    base, *assets = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert assets and all(asset.startswith("docs/") and service.http.get(base + asset).is_success for asset in assets)
    assert "default-src 'none'" in page.headers["content-security-policy"]


@pytest.mark.slow
def test_schemathesis_finds_no_500_and_no_answer_that_differs_from_the_document(tmp_path):
    checks = [
        "status_code_conformance",
        "content_type_conformance",
        "response_headers_conformance",
        "response_schema_conformance",
        "negative_data_rejection",
        "not_a_server_error",
        "ignored_auth",
    ]
    # By default it does not take 413 for a refusal.
    (tmp_path / "schemathesis.toml").write_text('[checks.negative_data_rejection]\nexpected-statuses = ["4xx", "503"]')
    with Machine(tmp_path) as service:
        command = [BIN / "schemathesis", "run", ROOT / "openapi.json", "--url", service.url, "--seed", "1"]
        command += ["--header", f"Authorization: Bearer {TOKEN}", "--checks", ",".join(checks), "--max-examples", "8"]
        command += ["--phases", "examples,coverage,fuzzing", "--generation-database", "none"]
        # The Golf games have Neighbour Pile's handlers and bodies, and its answers but for one figure.
        command += ["--request-timeout", "120", "--exclude-path-regex", "golf/"]
        result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert result.returncode == 0, result.stdout[-6000:]
        assert "request failed" not in service.log()


GENERATED_CLIENT_USE = """
import sys, time
from dealproof_client import AuthenticatedClient
from dealproof_client.api.accordion import accordion_daily
from dealproof_client.api.batches import create_batch, get_batch, get_batch_results
from dealproof_client.api.neighbour_pile import neighbour_pile_daily
from dealproof_client.api.tri_peaks import tripeaks_practice, tripeaks_solve
from dealproof_client.models import BatchRequest, BatchRequestGame, BatchRequestKind, Range, TriPeaksQuestion

client = AuthenticatedClient(sys.argv[1], sys.argv[2])
request = BatchRequest(BatchRequestGame.NEIGHBOUR_PILE, BatchRequestKind.SEEDS, Range(1, 10), cache=False)
batch = create_batch.sync(client=client, body=request)
while batch.status != "finished":
    time.sleep(0.1)
    batch = get_batch.sync(batch.id, client=client)
layout = tripeaks_practice.sync(1, client=client).layout
assert tripeaks_solve.sync(client=client, body=TriPeaksQuestion(layout=layout, moves=[-1])).undo == 0
rows = get_batch_results.sync(batch.id, client=client).splitlines()
print(neighbour_pile_daily.sync(client=client).seed, len(accordion_daily.sync(client=client).deals), len(rows))
"""


@pytest.mark.slow
def test_a_generated_python_client_fetches_a_daily_and_runs_a_batch(service, tmp_path):
    command = [BIN / "openapi-python-client", "generate", "--path", ROOT / "openapi.json", "--meta", "none"]
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    made = subprocess.run(
        [*command, "--config", "config.json", "--fail-on-warning"], cwd=tmp_path, capture_output=True, text=True
    )
    assert made.returncode == 0, made.stdout + made.stderr
    use = [sys.executable, "-c", GENERATED_CLIENT_USE, service.url, TOKEN]
    used = subprocess.run(use, cwd=tmp_path, capture_output=True, text=True)
    assert used.stdout.split() == [str(service.http.get("/v1/neighbour-pile/daily").json()["seed"]), "3", "10"], (
        used.stderr
    )


@pytest.mark.slow
def test_a_generated_typescript_client_passes_strict_checks_and_runs(service, tmp_path):
    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    source = (DATA / "client.mts").read_text()
    (tmp_path / "client.mts").write_text(source.replace("SERVICE_URL", service.url).replace("ADMIN_TOKEN", TOKEN))
    run("node_modules/.bin/openapi-typescript", ROOT / "openapi.json", "--output", "schema.d.ts")
    options = "--strict --skipDefaultLibCheck --module nodenext --target es2022"
    run("node_modules/.bin/tsc", *options.split(), "client.mts")
    daily = service.http.get("/v1/neighbour-pile/daily").json()
    assert json.loads(run("node", "client.mjs")) == [daily["seed"], 1540, True, 2270, 1, 10]

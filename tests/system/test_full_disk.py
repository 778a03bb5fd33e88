"""Each service here has a mount namespace of its own, so that a user who is not root can give it a small disk."""

import errno
from pathlib import Path

import pytest

from tests.harness import ADMIN, Service, wait_for

NP = "/v1/neighbour-pile"
# More than the last page of Redis's file has room for.
LONG_BATCH = {"game": "accordion", "kind": "seeds", "items": [7**n % 2**53 for n in range(5000)]}


def on_small_disk(service, folder, first="true"):
    """Makes the service start with a 4 MB disk mounted on this folder, after running a shell command there."""
    folder.mkdir(exist_ok=True)
    script = f'mount -t tmpfs -o size=4m tmpfs "$0" && (cd "$0" && {first}); exec "$@"'
    service.command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, str(folder), *service.command]
    return service


def fill(service, folder):
    filler = Path(f"/proc/{service.process.pid}/root{folder}/filler")
    with pytest.raises(OSError) as full:
        filler.write_bytes(bytes(5 * 2**20))
    assert full.value.errno == errno.ENOSPC
    return filler


def assert_deals_and_counts(service):
    for game in "neighbour-pile", "accordion":
        for path in "daily", "practice/1", "practice/99999", "practice?count=2", "seeds/7":
            assert service.http.get(f"/v1/{game}/{path}").status_code == 200
            assert service.http.head(f"/v1/{game}/{path}").status_code == 200
    assert service.metric("dealproof_requests_total", route=f"{NP}/practice/{{number}}") == 4
    assert "died" not in service.log() and "Unexpected exit" not in service.log()


@pytest.mark.parametrize("api_processes", [1, 2])
def test_a_data_folder_that_fills_up_costs_no_deal_and_the_log_says_why(tmp_path, api_processes):
    service = Service(tmp_path, API_PROCESSES=api_processes, WORKERS=0)
    with on_small_disk(service, service.folder):
        filler = fill(service, service.folder)
        assert_deals_and_counts(service)
        service.http.post("/v1/batches", json=LONG_BATCH, headers=ADMIN)
        wait_for(lambda: "cannot save to its disk" in service.http.get("/readyz").json()["redis"])
        assert "cannot save to its disk" in service.log()
        assert service.http.get(f"{NP}/daily").status_code == 200
        filler.unlink()
        assert wait_for(lambda: service.http.get("/readyz").json()["status"] == "ready")


def test_the_service_starts_and_deals_on_a_data_folder_that_is_full(tmp_path):
    service = Service(tmp_path, WORKERS=0)
    with on_small_disk(service, service.folder, first="cat /dev/zero >filler"):
        assert service.http.get(f"{NP}/practice/1").json()["par"] == 1540
        wait_for(lambda: "no space left in the data folder" in service.log())


def test_little_room_for_the_metrics_files_costs_no_deal(tmp_path):
    service = Service(tmp_path, API_PROCESSES=2, WORKERS=0)
    with on_small_disk(service, Path("/dev/shm"), first="head -c 3700000 /dev/zero >filler"):
        assert_deals_and_counts(service)

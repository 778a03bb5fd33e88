import pytest
from hypothesis import HealthCheck, settings

from dealproof.machine import cores
from tests.harness import ROOT, Service
from tests.hurried import hurried

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """Shared, within one of pytest's processes, by tests that neither break it nor depend on what else it holds."""
    with hurried(Service(tmp_path_factory.mktemp("service"))) as running:
        yield running.wait_until_prepared()


def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test of the service spends much of its time waiting."""
    return min(cores() + 1, 8)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    by_folder = {"system": pytest.mark.slow, "web": pytest.mark.browser}
    for item in items:
        if marker := by_folder.get(item.path.relative_to(ROOT / "tests").parts[0]):
            item.add_marker(marker)

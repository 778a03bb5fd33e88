import pytest

from dealproof.machine import cores, memory_mb

MB = 2**20


def cgroup(folder, files):
    """A folder laid out as a container sees /sys/fs/cgroup."""
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"{text}\n")
    return folder


@pytest.fixture(autouse=True)
def host_of_64_cores(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: set(range(64)), raising=False)


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "200000 100000", "memory.max": 512 * MB},
        {"cpu.max": "150000 100000", "memory.max": 512 * MB},
        {"cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000, "memory/memory.limit_in_bytes": 512 * MB},
    ],
)
def test_a_containers_limits_count(tmp_path, files):
    assert (cores(cgroup(tmp_path, files)), memory_mb(tmp_path)) == (2, 512)


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "max 100000", "memory.max": "max"},
        {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000, "memory/memory.limit_in_bytes": 2**63},
    ],
)
def test_without_a_limit_the_host_counts(tmp_path, files):
    assert cores(cgroup(tmp_path, files)) == 64
    assert memory_mb(tmp_path) == memory_mb(tmp_path / "no cgroups") > 0

import pytest

from service.machine import cores, memory_mb

V1 = "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n0::/"
MB = 2**20


def machine(root, membership, files):
    """A folder laid out like /proc and /sys."""
    named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": membership, **named}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return root


@pytest.fixture(autouse=True)
def host_of_64_cores(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: set(range(64)), raising=False)


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"cpu.max": "200000 100000", "memory.max": 512 * MB}),
        ("0::/", {"cpu.max": "150000 100000", "memory.max": 512 * MB}),
        (
            "0::/pod/app",
            {
                "pod/app/cpu.max": "max 100000",
                "pod/cpu.max": "200000 100000",
                "pod/app/memory.max": 512 * MB,
                "pod/memory.max": 900 * MB,
            },
        ),
        (V1, {"cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000, "memory/memory.limit_in_bytes": 2**29}),
    ],
)
def test_the_tightest_cgroup_limit_counts(tmp_path, membership, files):
    root = machine(tmp_path, membership, files)
    assert (cores(root), memory_mb(root)) == (2, 512)


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}),
        (V1, {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000, "memory/memory.limit_in_bytes": 2**63}),
    ],
)
def test_without_a_limit_the_host_counts(tmp_path, membership, files):
    root = machine(tmp_path, membership, files)
    assert cores(root) == 64
    assert memory_mb(root) == memory_mb(tmp_path / "no cgroups") > 0

"""The cores and memory that this process may use."""

import math
import os
from pathlib import Path

# In a container, these limits count, and not the host's.
CGROUP = Path("/sys/fs/cgroup")


def _limit(*files: Path) -> list[int]:
    """The numbers in these files, or none if they set no limit, which cgroup v2 writes as "max" and v1 as -1."""
    words = [word for file in files if file.exists() for word in file.read_text().split()]
    return [int(word) for word in words] if all(map(str.isdigit, words)) else []


def cores(cgroup: Path = CGROUP) -> int:
    """A quota of a core and a half counts as two."""
    present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _limit(cgroup / "cpu.max", cgroup / "cpu/cpu.cfs_quota_us", cgroup / "cpu/cpu.cfs_period_us")
    return min(present, math.ceil(quota[0] / quota[1])) if quota else present


def memory_mb(cgroup: Path = CGROUP) -> int:
    """0 on Windows, where nothing that runs needs to know."""
    present = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else 0
    return min([present, *_limit(cgroup / "memory.max", cgroup / "memory/memory.limit_in_bytes")]) // 2**20

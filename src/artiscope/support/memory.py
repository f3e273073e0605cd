"""How much memory is really free, and how much of it jobs may take. All sizes are in MB."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

# Of what is free when a run begins. The rest is left for the user's other programs.
_SHARE_OF_ALL_JOBS = 0.9
_SHARE_OF_FITS = 0.6
_SCHEDULERS = ("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "SGE_TASK_ID")
# Containers and clusters limit a process by its control group, and by each group above that.
_OWN_GROUPS = Path("/proc/self/cgroup")
_ALL_GROUPS = Path("/sys/fs/cgroup")
# By controller, for the two versions of control groups: the limit, the use, and how `memory.stat` begins its sums.
_GROUP_FILES = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def free_mb() -> int:
    """What this process could take now, without swapping or passing a limit."""
    return int(min([psutil.virtual_memory().available, *_bytes_left_in_groups()]) / 1e6)


def memory_for_all_jobs_mb() -> int:
    """What the jobs that run side by side on this machine may ask for together."""
    return max(int(_SHARE_OF_ALL_JOBS * free_mb()), 1)


def memory_for_fits_mb(all_jobs_mb: int) -> float:
    """What fits may take together to speed them up. Within a cluster's job, they take only what they ask for."""
    is_in_a_clusters_job = any(name in os.environ for name in _SCHEDULERS)
    return 0 if is_in_a_clusters_job else all_jobs_mb * _SHARE_OF_FITS / _SHARE_OF_ALL_JOBS


def fit_memory_mb(resources: Any) -> int:
    """What a fit was allotted, or less if other programs have taken that meanwhile. But it needs `least_mem_mb`."""
    return max(min(resources.mem_mb, free_mb()), resources.least_mem_mb)


def peak_mb() -> float:
    """The most that this process has held."""
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6


def _bytes_left_in_groups() -> Iterator[int]:
    lines = _OWN_GROUPS.read_text(encoding="utf-8").splitlines() if _OWN_GROUPS.exists() else []
    for line in lines:
        _, controller, own = line.split(":", 2)
        if controller not in _GROUP_FILES:
            continue
        own_group = Path(own.lstrip("/"))
        for group in (own_group, *own_group.parents):
            # A group may be out of sight, or have "max" for its limit.
            with suppress(OSError, ValueError):
                yield _bytes_left(_ALL_GROUPS / controller / group, *_GROUP_FILES[controller])


def _bytes_left(group: Path, limit_file: str, use_file: str, prefix: str) -> int:
    limit = int((group / limit_file).read_bytes())
    used = int((group / use_file).read_bytes())
    sums = dict(line.split() for line in (group / "memory.stat").read_text(encoding="ascii").splitlines())
    # The system gives up its copies of files when the memory is needed.
    file_copies = sum(int(sums.get(prefix + kind, 0)) for kind in ("active_file", "inactive_file"))
    return limit - used + file_copies

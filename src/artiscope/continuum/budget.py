"""How much memory a fit may take for its kernel cache."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

# Of the machine's memory. The rest is for its owner's other programs.
_SHARE = 0.6
# In steps, so that a fit rounds the same way from run to run.
_STEP_MB = 1000
_SCHEDULERS = ("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "SGE_TASK_ID")
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def fit_memory_mb(resources: Any, threads: int) -> int:
    """The job's allocation, if the config or a cluster has set it. Otherwise its threads' share of this machine."""
    allocated = int(resources.mem_mb)
    # As a resource, and not a setting, so that changing the budget repeats no fit.
    if resources.is_memory_set or any(name in os.environ for name in _SCHEDULERS):
        return allocated
    total = psutil.virtual_memory().total
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            total = min(total, int(Path(limit).read_text(encoding="ascii")))
    own_mb = _SHARE * total / 1e6 * min(threads / (os.cpu_count() or 1), 1)
    return max(allocated, int(own_mb // _STEP_MB) * _STEP_MB)

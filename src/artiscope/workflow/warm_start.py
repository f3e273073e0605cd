"""Local jobs start as copies of one Python that has its libraries loaded. Loading them takes longer than most jobs do.

Snakemake still schedules each job, and runs its script through `warm_client.py`, which hands it to `warm_server.py`.
"""

import atexit
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Jobs are short, and would spend a tenth of their time giving memory back to the system and asking for it again.
_KEEP_MEMORY = {
    "GLIBC_TUNABLES": "glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456:"
    "glibc.malloc.top_pad=16777216:glibc.malloc.hugetlb=1"
}
_CLIENT = Path(__file__).with_name("warm_client.py")
_LONGEST_ADDRESS = 100


def warm_python(python: str) -> str:
    """Start the server, and return the command that Snakemake is to use in place of `python`."""
    if sys.platform != "linux":  # Elsewhere, system libraries do not survive a fork.
        return python
    # Only its owner can enter this folder.
    address = Path(tempfile.mkdtemp(prefix="artiscope-"), "jobs")
    if len(bytes(address)) > _LONGEST_ADDRESS:
        address.parent.rmdir()
        return python
    command = [python, "-P", "-m", "artiscope.workflow.warm_server", str(address)]
    environment = _KEEP_MEMORY | dict(os.environ) | _ONE_THREAD
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
    atexit.register(server.communicate)
    if server.stdout:
        server.stdout.readline()  # It is listening, or has failed; then each client runs its own job.
    return shlex.join([python, "-I", "-S", str(_CLIENT), str(address)])

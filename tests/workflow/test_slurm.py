import os
import subprocess
from pathlib import Path

import pytest
from running import snakemake, tables, write_config

from artiscope.cli import main, run_command

pytestmark = pytest.mark.slow


@pytest.mark.skipif(not os.environ.get("ARTISCOPE_TEST_SLURM"), reason="on request: set ARTISCOPE_TEST_SLURM=1")
def test_the_scattered_search_on_slurm_gives_the_local_tables(tmp_path):
    speakers = [{"name": "synthetic", "source": "demo:speaker-1", "preset": "mocha"}]
    goal = [f"results/roles/synthetic/1d/{name}.tsv" for name in ("es-1.7", "levels")]
    for name, jobs in (("local", 1), ("cluster", 3)):
        (tmp_path / name).mkdir()
        write_config(tmp_path / name, {"speakers": speakers, "roles": {"search_jobs": jobs}})
    snakemake(tmp_path / "local", *goal)

    main(["init", "--slurm", str(tmp_path / "cluster")])
    options = "--profile profiles/slurm --slurm-status-command squeue --slurm-init-seconds-before-status-checks 2"
    done = subprocess.run(
        [
            *("unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"),
            *("bash", Path(__file__).with_name("one_node_slurm.sh")),
            *run_command([*goal, *options.split(), "--seconds-between-status-checks", "2"]),
        ],
        cwd=tmp_path / "cluster",
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stderr[-5000:]
    searches = [line for line in done.stdout.splitlines() if line.startswith("slurm job rule_search_exhaustively")]
    assert [line.split()[-1] for line in searches] == ["COMPLETED"] * 3
    assert tables(tmp_path / "cluster/results") == tables(tmp_path / "local/results")

import re
import time

import pytest
from running import snakemake, write_config

pytestmark = pytest.mark.slow


def test_the_scheduler_wakes_for_each_job_and_once_a_second_and_keeps_a_limit_on_the_rate_of_jobs(tmp_path):
    """Left alone, it wakes each second for every job that has ended. Under this limit only its timer can wake it."""
    speakers = [{"name": "synthetic", "source": "demo:speaker-1", "preset": "mocha"}]
    write_config(tmp_path, {"speakers": speakers, "analyses": ["roles"], "roles": {"dimensions": [1]}})
    start = time.monotonic()
    printed = snakemake(tmp_path, "--max-jobs-per-timespan", "1/1s", "--verbose")
    seconds = time.monotonic() - start

    jobs = int(re.search(r"Running (\d+) steps", printed)[1])
    assert "Job rate limit reached" in printed
    assert jobs <= printed.count("Ready jobs:") <= jobs + seconds
    assert (tmp_path / "results/report.html").exists()

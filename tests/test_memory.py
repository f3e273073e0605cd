"""What is free on a machine, and what fits ask for."""

import json
import os
from types import SimpleNamespace

import pytest

from artiscope.continuum.plan import training_needs
from artiscope.continuum.settings import Continuum
from artiscope.support import memory

MB = 1_000_000


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """32 GB, of which 20 are free. Returns a function that puts the process in control groups."""
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: SimpleNamespace(total=32e9, available=20e9))
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "_ALL_GROUPS", tmp_path)
    monkeypatch.setattr(os, "environ", {})

    def confine(own, files):
        (tmp_path / "own").write_text(own)
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return confine


def test_memory_in_use_is_not_free(machine):
    assert memory.free_mb() == 20_000


def test_the_tightest_of_nested_groups_counts(machine):
    files = {"user/memory.max": 8000 * MB, "user/memory.current": 5000 * MB}
    files["user/memory.stat"] = f"anon 1\nactive_file {300 * MB}\ninactive_file {700 * MB}"
    files |= {"user/job/memory.max": "max", "user/job/memory.current": MB, "user/job/memory.stat": "anon 1"}
    machine("0::/user/job\n", files)
    assert memory.free_mb() == 4000


def test_so_does_a_group_of_the_older_kind(machine):
    files = {
        "memory.limit_in_bytes": 3000 * MB,
        "memory.usage_in_bytes": 1000 * MB,
        "memory.stat": f"total_inactive_file {MB}",
    }
    machine("5:cpu:/other\n4:memory:/slurm/job\n", {f"memory/slurm/{name}": text for name, text in files.items()})
    assert memory.free_mb() == 2001


def test_within_a_clusters_job_fits_take_no_share_of_the_node(machine):
    assert memory.memory_for_fits_mb(memory.memory_for_all_jobs_mb()) == pytest.approx(12_000)
    os.environ["SLURM_JOB_ID"] = "1"
    assert memory.memory_for_fits_mb(memory.memory_for_all_jobs_mb()) == 0


@pytest.mark.parametrize(
    ("allotted", "least", "taken"), [(8000, 900, 8000), (25_000, 900, 20_000), (500, 900, 900), (500, 0, 500)]
)
def test_a_fit_takes_its_allotment_if_that_is_still_free(machine, allotted, least, taken):
    assert memory.fit_memory_mb(SimpleNamespace(mem_mb=allotted, least_mem_mb=least)) == taken


def needs(folder, frames, mb_per_core, cores, **settings):
    counts = {"width": 273, "frames": {"high-low": {"low": frames // 2, "high": frames // 2}}}
    (folder / "counts.json").write_text(json.dumps(counts))
    return training_needs(folder / "counts.json", "high-low", "regr", Continuum(**settings), mb_per_core, cores)


def test_a_large_fit_gets_its_cores_share_and_a_small_one_what_it_can_use(tmp_path):
    assert needs(tmp_path, 200_000, 2400, 8).mem_mb == 19_000
    assert needs(tmp_path, 200_000, 2400, 2).mem_mb == pytest.approx(4200, abs=100)
    assert needs(tmp_path, 200_000, 2400, 8, memory_mb=3000).mem_mb == 3000
    assert needs(tmp_path, 2000, 2400, 8).mem_mb < 700


def test_on_a_cluster_a_fit_is_held_to_what_it_asks_for(tmp_path):
    asked = needs(tmp_path, 200_000, None, 16)
    assert (asked.mem_mb, asked.least_mem_mb) == (pytest.approx(4200, abs=100), 0)

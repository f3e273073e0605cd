"""A run under the user's own profile, beside another run, and on computers that are unlike this one."""

import itertools
import re
import shutil
import subprocess

import pytest
from filelock import FileLock
from in_process import build
from running import command, environment, files_in, memory_of_jobs, snakemake, write_config
from small_study import write_study
from writers import write_speaker

from artiscope.errors import ArtiscopeError

TOKENS = "results/corpus/speakers/anna/tokens.tsv"
CONFIG = {"analyses": [], "speakers": [{"name": "anna", "source": "takes"}]}
NO_FLOCK = """
import errno, fcntl

def flock(*_):
    raise OSError(errno.ENOSYS, "Function not implemented")

fcntl.flock = flock
"""
KILL_IN_A_JOB = """
import os, sys

def kill(event, given):
    if event == "open" and "index_corpus/anna/speakers.log" in str(given[0]):
        os.killpg(0, 9)

sys.addaudithook(kill)
"""
CODE_PAGE = """
import builtins, io, sys

def open_in_code_page(file, mode="r", buffering=-1, encoding=None, *more, open=io.open, **options):
    if "b" not in mode and encoding in (None, "locale"):
        encoding = "cp1252"
    return open(file, mode, buffering, encoding, *more, **options)

builtins.open = io.open = open_in_code_page
sys.stdout.reconfigure(encoding="cp1252")
sys.stderr.reconfigure(encoding="cp1252", errors="backslashreplace")
"""
# Each job notes when it began, and a fit lasts long enough to meet any other that may run beside it.
SMALL_MACHINE = """
import logging, os, psutil, time, types

psutil.virtual_memory = lambda: types.SimpleNamespace(total=8e9, available=1.5e9)
os.sched_getaffinity = lambda _: set(range(16))

def begin(self, path, *more, begin=logging.FileHandler.__init__, **options):
    begin(self, path, *more, **options)
    self.stream.write(f"Began at {time.time()}\\n")
    time.sleep(1 if "try_parameters" in str(path) else 0)

logging.FileHandler.__init__ = begin
"""


@pytest.fixture
def study(tmp_path):
    write_speaker(tmp_path / "study/takes", count=6)
    write_config(tmp_path / "study", CONFIG)
    return tmp_path / "study"


def computer(folder, code):
    (folder / "sitecustomize.py").write_text(code)
    return folder


@pytest.mark.slow
def test_a_profile_of_the_studys_own_changes_nothing(study):
    (study / "profiles/default").mkdir(parents=True)
    (study / "profiles/default/config.yaml").write_text("latency-wait: 7\n")
    printed = snakemake(study)
    assert "profiles/default" in printed
    assert "Report: results/report.html" in printed
    assert "localrule" not in printed
    before = {path: path.stat().st_mtime_ns for path in (study / "results").rglob("*.tsv")}
    assert "Nothing to be done" in snakemake(study)
    assert {path: path.stat().st_mtime_ns for path in before} == before


@pytest.mark.slow
def test_without_any_profile_a_killed_run_is_resumed(study, tmp_path):
    snakemake(study, TOKENS, "--workflow-profile=none", startup=computer(tmp_path, KILL_IN_A_JOB), succeeds=False)
    assert files_in(study / ".snakemake/incomplete")
    snakemake(study, TOKENS, "--workflow-profile=none")
    assert "take1" in (study / TOKENS).read_text()


@pytest.mark.slow
def test_a_profile_that_names_the_logger_still_works(study):
    (study / "profiles/default").mkdir(parents=True)
    (study / "profiles/default/config.yaml").write_text("logger: artiscope\nrerun-triggers: mtime\n")
    assert snakemake(study, TOKENS).count("Running 2 steps.") == 1


def test_a_run_is_refused_before_it_plans_anything_while_another_lives(study):
    build(study, TOKENS)
    with FileLock(study / "results/.lock"), pytest.raises(ArtiscopeError, match="another run is writing here"):
        build(study, TOKENS)


@pytest.mark.slow
def test_of_two_runs_at_once_one_does_the_work_and_the_other_says_why_not(study):
    build(study)
    write_config(study, CONFIG | {"ema": {"cutoff_hz": 15}})
    options = {"cwd": study, "env": environment(), "stderr": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen(command(), **options) for _ in range(2)]
    printed = sorted((run.communicate()[1] for run in runs), key=lambda text: "Report:" in text)
    assert sorted(run.returncode for run in runs) == [0, 1]
    assert printed[0].splitlines()[-1] == "results: another run is writing here. Wait for it, or stop it."
    assert "15 Hz" in (study / "results/report.html").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("options", [["--immediate-submit", "--notemp"], ["--touch"], ["--no-hooks"]], ids=" ".join)
def test_options_that_cannot_work_are_refused_before_anything_is_done(study, options):
    assert f"A run with {options[0]} cannot" in snakemake(study, *options, succeeds=False)
    assert not (study / "results").exists()


@pytest.mark.slow
def test_without_flock_no_lock_outlives_a_kill_or_a_copy(study, tmp_path):
    startup = computer(tmp_path, NO_FLOCK)
    options = {"env": environment(startup=startup), "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command(), cwd=study, **options) as run:
        assert any("Running" in line for line in run.stderr)
        run.kill()
        run.communicate()
    for folder in (shutil.copytree(study, tmp_path / "copy"), study):
        assert "cannot be locked" in snakemake(folder, TOKENS, startup=startup)
        assert (folder / TOKENS).exists()


@pytest.mark.slow
def test_a_name_that_the_code_page_lacks(study, tmp_path):
    write_config(
        study,
        {
            "analyses": ["roles"],
            "speakers": [{"name": "Łucja", "source": "takes"}],
            "roles": {"dimensions": [1], "resamples": 10},
        },
    )
    startup = computer(tmp_path, CODE_PAGE)
    with (study / "plan.txt").open("w") as plan:
        subprocess.run(command("-n"), cwd=study, env=environment(startup=startup), stdout=plan, check=True)
    plan = (study / "plan.txt").read_text(encoding="utf-8")
    assert "ema/Łucja/midpoints.tsv" in plan
    assert "This was a dry-run" in plan
    printed = snakemake(study, startup=startup)
    assert "Speaker Łucja: " in printed
    assert not re.search("Traceback|Logging error", printed)
    [log] = study.glob(".snakemake/log/*")
    assert "ema/Łucja/midpoints.tsv" in log.read_text(encoding="utf-8")


@pytest.mark.slow
def test_on_many_cores_with_little_free_memory_fits_wait_for_each_other(tmp_path):
    (study := tmp_path / "study").mkdir()
    write_config(study, write_study(study) | {"continuum": {"grid": {"c": [1, 3]}}})
    grids = [f"results/continuum/lab/high-low/{system}-grid.tsv" for system in ("baseline", "extr", "regr")]
    snakemake(study, *grids, "--cores=all", startup=computer(tmp_path, SMALL_MACHINE))
    changes = []
    for job, (_, asked) in memory_of_jobs(study / "results").items():
        log = study / "results/logs" / job
        if job.startswith("try_parameters"):
            began = float(re.search(r"Began at (\S+)", log.read_text())[1])
            changes += [(began, asked), (log.stat().st_mtime, -asked)]
    assert len(changes) == 2 * 6
    most_at_once = max(itertools.accumulate(change for _, change in sorted(changes)))
    # Two fit side by side, and no more.
    assert 1000 < most_at_once < 1500

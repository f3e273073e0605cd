"""Whatever has happened to a results folder, a run leaves in it what the config and the data now say, and no more."""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from unittest import mock

import pytest
from in_process import build
from running import command, copy_of_the_workflow, files_in, out_of_date, planned, rules_of, snakemake, write_config
from writers import write_speaker

from artiscope.tables import read_table

SPEAKER = {"name": "anna", "source": "recordings", "corrections": "fixes.tsv"}
ROLES = {"dimensions": [1], "resamples": 10, "folds": 2}
CONFIG = {"speakers": [SPEAKER], "roles": ROLES}
TOKENS = "results/corpus/speakers/anna/tokens.tsv"
NO_FIXES = "utterance\taction\n"


def create(folder):
    write_speaker(folder / "recordings", count=12)
    (folder / "fixes.tsv").write_text(NO_FIXES)
    write_config(folder, CONFIG)
    return folder


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    build(folder := create(tmp_path_factory.mktemp("finished")))
    return folder


@pytest.fixture
def study(finished, tmp_path):
    """A copy as `git clone` makes one: without `.snakemake/`, and with its dates in no useful order."""
    ignored = shutil.ignore_patterns(".snakemake")
    folder = shutil.copytree(finished, tmp_path / "copy", ignore=ignored, copy_function=shutil.copyfile)
    for index, path in enumerate(sorted(folder.rglob("*"), reverse=True)):
        os.utime(path, (1e9 + index, 1e9 + index))
    return folder


def in_place(study):
    return {name for name in files_in(study / "results") if not name.startswith("outdated/")}


def test_a_copy_is_as_current_as_the_original_however_its_folder_is_spelt(study):
    assert "Nothing to be done" in snakemake(study)
    (study / "results").rename(study / "elsewhere")
    write_config(study, CONFIG | {"results_dir": str(study / "elsewhere")})
    assert out_of_date(study) == {"write_report/all"}


@pytest.mark.slow
def test_a_copy_takes_up_new_settings(study):
    write_config(study, CONFIG | {"results_dir": str(study / "results"), "roles": ROLES | {"thresholds": [1.7, 90]}})
    assert "compare_searches/anna/1d" in out_of_date(study)
    write_config(study, CONFIG | {"roles": ROLES | {"min_tokens": 25, "thresholds": [1.7, 90]}})
    snakemake(study)
    roles = read_table(study / "results/roles/anna/1d/dfs-1.7.tsv")
    assert list(roles.role == "too_few_tokens") == list(roles.tokens < 25)
    assert 0 < (roles.tokens < 25).mean() < 1
    assert list(read_table(study / "results/roles/anna/1d/agreement.tsv").threshold) == [1.7, 90]
    assert "at least 25 tokens" in (study / "results/report.html").read_text()


def test_a_copy_takes_up_new_data_and_keeps_nothing_made_from_the_old(study):
    grid = study / "recordings/take1.TextGrid"
    grid.write_text(grid.read_text().replace('"sil"', '"new"'))
    os.utime(grid, (0, 0))
    snakemake(study, TOKENS)
    assert "new" in set(read_table(study / TOKENS).phone)
    assert {name.split("/")[0] for name in files_in(study / "results")} == {
        *(".lock", "provenance", "logs", "sources", "corpus", "outdated")
    }


@pytest.mark.slow
def test_swapping_the_values_of_two_settings(study):
    """The held-out fit is given 2 folds and the seed 3, and then 3 and 2. Its inputs depend on neither."""
    write_config(study, CONFIG | {"seed": 3})
    snakemake(study, "results/roles/anna/1d/held_out-1.7.tsv")
    assert "cross_validate/anna/1d-1.7" not in out_of_date(study)
    write_config(study, CONFIG | {"seed": 2, "roles": ROLES | {"folds": 3}})
    jobs = out_of_date(study)
    assert "cross_validate/anna/1d-1.7" in jobs
    assert not rules_of(jobs) & {"sample_midpoints", "search_greedily"}


@pytest.mark.slow
def test_a_run_that_fails_leaves_no_old_chart_behind(study):
    (study / "fixes.tsv").write_text(NO_FIXES + "nothing\tdrop\n")
    snakemake(study, succeeds=False)
    assert not [name for name in in_place(study) if name.endswith((".tsv", ".png", ".html"))]


@pytest.mark.slow
def test_an_edited_result_is_rebuilt_and_the_edit_kept(study):
    table = study / "results/roles/anna/1d/dfs-1.7.tsv"
    original = table.read_text()
    table.write_text(original.replace("redundant", "critical"))
    (study / "results/figures/roles/anna/1d/1.7/mine.svg").write_text("mine")
    assert "outdated" in snakemake(study, table.relative_to(study))
    assert table.read_text() == original
    [aside] = (study / "results/outdated").iterdir()
    assert files_in(aside) == {"roles/anna/1d/dfs-1.7.tsv"}
    assert "Running 1 step." in snakemake(study, "--forcerun", "plot_roles", "--", "results/figures/roles/anna/1d/1.7")
    assert (study / "results/figures/roles/anna/1d/1.7/mine.svg").read_text() == "mine"


@pytest.mark.slow
def test_what_leaves_the_config_leaves_the_results_and_users_files_stay(study):
    mine = {"roles/anna/1d/notes.txt", "roles/anna/1d/dfs-9.9.tsv", "figures/ema/anna/mine.svg", "logs/mine/a.log"}
    mine |= {"another study/roles/anna/1d/dfs-1.7.tsv"}
    for name in mine:
        (study / "results" / name).parent.mkdir(parents=True, exist_ok=True)
        (study / "results" / name).write_text("mine")
    before = files_in(study / "results")

    write_config(study, CONFIG | {"roles": ROLES | {"thresholds": [2]}})
    assert "assign_roles/anna/1d-dfs-2.0" in planned(study)
    assert files_in(study / "results") == before, "a dry run removes nothing"
    snakemake(study, "results/roles/anna/1d/dfs-2.0.tsv")
    assert {name for name in in_place(study) if "1.7" in name} < mine

    write_config(study, CONFIG | {"speakers": [SPEAKER | {"name": "ben"}]})
    snakemake(study, TOKENS.replace("anna", "ben"))
    assert {name for name in in_place(study) if "anna" in name or "mine" in name} == mine


@contextmanager
def run_with_a_paused_job(folder, rule, *arguments):
    """Yields the run, and the process number of its job, which is stopped just after it has started its work."""
    # Tests that run in the background ignore Ctrl-C, and a child would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    run = subprocess.Popen(command(*arguments), cwd=folder, start_new_session=True, stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, before)
    try:
        while not list(folder.glob("results/corpus/**/.partial-*")):
            assert run.poll() is None
            time.sleep(0.002)
        os.killpg(run.pid, signal.SIGSTOP)
        # The newest: the job is a fork of the warm Python, where there is one.
        search = ["pgrep", "-n", "-s", str(run.pid), "-f", f"warm_server|{rule}.py"]
        jobs = subprocess.run(search, capture_output=True, text=True)
        assert not (folder / TOKENS).exists(), "the job was too quick to be paused"
        yield run, int(jobs.stdout.split()[-1])
    finally:
        subprocess.run(["pkill", "-KILL", "-s", str(run.pid)])


@pytest.fixture
def slow_study(tmp_path):
    write_speaker(create(tmp_path) / "recordings", count=200)
    return tmp_path


@pytest.mark.slow
def test_a_job_that_outlives_its_run_does_not_overwrite_a_later_runs_result(slow_study):
    with run_with_a_paused_job(slow_study, "index_corpus", TOKENS) as (run, job):
        run.kill()
        run.wait()
        write_config(slow_study, CONFIG | {"speakers": [SPEAKER | {"phone_map": {"a": "new"}}]})
        snakemake(slow_study, TOKENS)
        os.kill(job, signal.SIGCONT)
        assert any("a later run has other settings" in line for line in run.stderr)
    assert "new" in set(read_table(slow_study / TOKENS).phone)
    assert "index_corpus/anna/speakers" not in out_of_date(slow_study)


@pytest.mark.slow
def test_corrections_edited_while_their_job_runs_and_restored_afterwards(slow_study):
    with run_with_a_paused_job(slow_study, "index_corpus", TOKENS) as (run, _):
        (slow_study / "fixes.tsv").write_text(NO_FIXES + "take3\tdrop\n")
        os.killpg(run.pid, signal.SIGCONT)
        assert "fixes.tsv changed during the run" in run.communicate()[1]
    (slow_study / "fixes.tsv").write_text(NO_FIXES)
    snakemake(slow_study, TOKENS)
    assert "take3" in set(read_table(slow_study / TOKENS).utterance)


@pytest.mark.slow
def test_corrections_edited_before_their_job_starts(tmp_path):
    run = subprocess.Popen(command(TOKENS, "--printshellcmds"), cwd=create(tmp_path), stderr=subprocess.PIPE, text=True)
    assert any("rule fetch_source" in line for line in run.stderr)
    (tmp_path / "fixes.tsv").write_text(NO_FIXES + "take3\tdrop\n")
    assert "fixes.tsv changed during the run" in run.communicate()[1]
    assert not (tmp_path / TOKENS).exists()


@pytest.mark.parametrize(
    "name", ["src/artiscope/roles/__init__.py", "src/artiscope/page/page.html.jinja", "scripts/assign_roles.py"]
)
@pytest.mark.slow
def test_any_edit_of_the_code_makes_the_quick_results_stale(study, tmp_path, name):
    copy = copy_of_the_workflow(tmp_path / "workflow")
    assert not planned(study, workflow=copy)
    (copy / name).write_text((copy / name).read_text() + "UNUSED = 1\n")
    assert {"index_corpus", "assign_roles", "write_report"} <= rules_of(planned(study, workflow=copy))


@pytest.mark.slow
def test_results_dated_in_the_future_are_still_known_to_be_stale(study):
    for path in (study / "results/corpus").rglob("*"):
        os.utime(path, (3e9, 3e9))
    write_config(study, CONFIG | {"speakers": [SPEAKER | {"phone_map": {"a": "new"}}]})
    snakemake(study, TOKENS)
    assert "new" in set(read_table(study / TOKENS).phone)


@pytest.mark.slow
def test_stale_results_go_even_if_the_target_is_current(study):
    write_config(study, CONFIG | {"roles": ROLES | {"min_tokens": 25}})
    assert "Nothing to be done" in snakemake(study, TOKENS)
    assert not list(study.glob("results/roles/anna/1d/*.tsv"))


@pytest.mark.slow
def test_what_read_an_earlier_result_goes_when_that_comes_out_differently(tmp_path):
    """The same address gives other recordings, and only the download is asked for."""
    (tmp_path / "served").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server, mock.patch.dict(os.environ, no_proxy="127.0.0.1"):
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        write_config(
            tmp_path, {"speakers": [{"name": "anna", "source": f"http://127.0.0.1:{server.server_port}/a.zip"}]}
        )
        shutil.make_archive(tmp_path / "served/a", "zip", write_speaker(tmp_path / "takes", count=3))
        snakemake(tmp_path, TOKENS)
        shutil.make_archive(tmp_path / "served/a", "zip", write_speaker(tmp_path / "takes", count=4))
        shutil.rmtree(tmp_path / "data/downloads")
        snakemake(tmp_path, "--forcerun", "fetch_source", "--until", "fetch_source")
        server.shutdown()
    assert not (tmp_path / TOKENS).exists()


@pytest.mark.skipif(sys.platform != "linux", reason="jobs start warm on Linux only")
@pytest.mark.slow
def test_a_job_is_a_copy_of_the_warm_python(slow_study):
    with run_with_a_paused_job(slow_study, "index_corpus", TOKENS) as (_, job):
        open_files = {link.resolve() for link in Path(f"/proc/{job}/fd").iterdir()}
        assert slow_study / "results/logs/index_corpus/anna/speakers.log" in open_files
        assert b"artiscope.workflow.warm_server" in Path(f"/proc/{job}/cmdline").read_bytes()


@pytest.mark.slow
def test_an_attribute_that_is_set_during_the_run_changes_nothing(slow_study):
    with run_with_a_paused_job(slow_study, "index_corpus", TOKENS) as (run, _):
        for name in ("recordings/take1.csv", "fixes.tsv"):
            (slow_study / name).chmod(0o600)
        os.killpg(run.pid, signal.SIGCONT)
        printed = run.communicate()[1]
    assert run.returncode == 0, printed
    assert "index_corpus/anna/speakers" not in out_of_date(slow_study)


@pytest.mark.slow
def test_ctrl_c_ends_the_run_without_a_traceback(slow_study):
    with run_with_a_paused_job(slow_study, "index_corpus", TOKENS) as (run, _):
        os.killpg(run.pid, signal.SIGINT)
        os.killpg(run.pid, signal.SIGCONT)
        printed = run.communicate()[1]
    assert run.returncode != 0
    assert printed.splitlines()[-1] == "Stopped. Run the same command again to go on."
    assert not re.search("Traceback|Error|Interrupt", printed)
    assert not (slow_study / TOKENS).exists()

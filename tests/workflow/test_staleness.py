"""Whatever has happened to a results folder, a run leaves in it what the config and the data now say, and no more."""

import os
import shutil
import signal
import subprocess
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from chains import command, planned, snakemake, write_config
from writers import write_speaker

from artiscope.cli import main
from artiscope.support.resources import WORKFLOW_DIR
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
    snakemake(folder := create(tmp_path_factory.mktemp("finished")))
    return folder


@pytest.fixture
def study(finished, tmp_path):
    """A copy as `git clone` makes one: without `.snakemake/`, and with its dates in no useful order."""
    ignored = shutil.ignore_patterns(".snakemake")
    folder = shutil.copytree(finished, tmp_path / "copy", ignore=ignored, copy_function=shutil.copyfile)
    for index, path in enumerate(sorted(folder.rglob("*"), reverse=True)):
        os.utime(path, (1e9 + index, 1e9 + index))
    return folder


def rules(jobs):
    return {job.split("/")[0] for job in jobs}


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_a_copy_is_as_current_as_the_original_however_its_folder_is_spelt(study):
    assert "Nothing to be done" in snakemake(study)
    (study / "results").rename(study / "elsewhere")
    write_config(study, CONFIG | {"results_dir": str(study / "elsewhere")})
    assert planned(study) == {"write_report/all"}


def test_a_copy_takes_up_new_settings(study):
    write_config(study, CONFIG | {"results_dir": str(study / "results"), "roles": ROLES | {"thresholds": [1.7, 90]}})
    assert "compare_searches/anna/1d" in planned(study)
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
        *(".lock", "provenance", "logs", "sources", "corpus")
    }


def test_swapping_the_values_of_two_settings(study):
    write_config(study, CONFIG | {"seed": 3})
    snakemake(study, held_out := "results/roles/anna/1d/held_out-1.7.tsv")
    write_config(study, CONFIG | {"seed": 2, "roles": ROLES | {"folds": 3}})
    assert planned(study, held_out) == {"cross_validate/anna/1d-1.7"}


def test_a_run_that_fails_leaves_no_old_chart_behind(study):
    (study / "fixes.tsv").write_text(NO_FIXES + "nothing\tdrop\n")
    snakemake(study, succeeds=False)
    assert not [name for name in files_in(study / "results") if name.endswith((".tsv", ".png", ".html"))]


def test_an_edited_result_is_rebuilt_and_the_edit_kept(study):
    table = study / "results/roles/anna/1d/dfs-1.7.tsv"
    original = table.read_text()
    table.write_text(original.replace("redundant", "critical"))
    (study / "results/figures/roles/anna/1d/1.7/mine.svg").write_text("mine")
    assert "outdated" in snakemake(study, table.relative_to(study))
    assert table.read_text() == original
    [aside] = (study / "results/outdated").iterdir()
    assert files_in(aside) == {"roles/anna/1d/dfs-1.7.tsv", "figures/roles/anna/1d/1.7/mine.svg"}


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
    assert {name for name in files_in(study / "results") if "1.7" in name} < mine

    write_config(study, CONFIG | {"speakers": [SPEAKER | {"name": "ben"}]})
    snakemake(study, TOKENS.replace("anna", "ben"))
    assert {name for name in files_in(study / "results") if "anna" in name or "mine" in name} == mine


@contextmanager
def run_with_a_paused_job(folder, rule, *arguments):
    """Yields the run, and the process number of its job, which is stopped just after it has started its work."""
    run = subprocess.Popen(command(*arguments), cwd=folder, start_new_session=True, stderr=subprocess.PIPE, text=True)
    try:
        while not list(folder.glob("results/corpus/**/.partial-*")):
            assert run.poll() is None
            time.sleep(0.002)
        os.killpg(run.pid, signal.SIGSTOP)
        # The newest: the job is a fork of the warm Python, where there is one.
        search = ["pgrep", "-n", "-s", str(run.pid), "-f", f"warm_start|{rule}.py"]
        jobs = subprocess.run(search, capture_output=True, text=True)
        assert not (folder / TOKENS).exists(), "the job was too quick to be paused"
        yield run, int(jobs.stdout.split()[-1])
    finally:
        subprocess.run(["pkill", "-KILL", "-s", str(run.pid)])


@pytest.fixture
def slow_study(tmp_path):
    write_speaker(create(tmp_path) / "recordings", count=200)
    return tmp_path


def test_a_job_that_outlives_its_run_does_not_overwrite_a_later_runs_result(slow_study):
    with run_with_a_paused_job(slow_study, "index_corpus", TOKENS) as (run, job):
        run.kill()
        run.wait()
        write_config(slow_study, CONFIG | {"speakers": [SPEAKER | {"phone_map": {"a": "new"}}]})
        snakemake(slow_study, TOKENS)
        os.kill(job, signal.SIGCONT)
        assert any("a later run has other settings" in line for line in run.stderr)
    assert "new" in set(read_table(slow_study / TOKENS).phone)
    assert not planned(slow_study, TOKENS)


def test_corrections_edited_while_their_job_runs_and_restored_afterwards(slow_study):
    with run_with_a_paused_job(slow_study, "index_corpus", TOKENS) as (run, _):
        (slow_study / "fixes.tsv").write_text(NO_FIXES + "take3\tdrop\n")
        os.killpg(run.pid, signal.SIGCONT)
        assert "fixes.tsv changed during the run" in run.communicate()[1]
    (slow_study / "fixes.tsv").write_text(NO_FIXES)
    snakemake(slow_study, TOKENS)
    assert "take3" in set(read_table(slow_study / TOKENS).utterance)


def test_corrections_edited_before_their_job_starts(tmp_path):
    run = subprocess.Popen(command(TOKENS, "--printshellcmds"), cwd=create(tmp_path), stderr=subprocess.PIPE, text=True)
    assert any("rule fetch_source" in line for line in run.stderr)
    (tmp_path / "fixes.tsv").write_text(NO_FIXES + "take3\tdrop\n")
    assert "fixes.tsv changed during the run" in run.communicate()[1]
    assert not (tmp_path / TOKENS).exists()


def test_changed_code_reruns_its_dependents_and_changed_comments_rerun_nothing(study, tmp_path):
    copy = tmp_path / "workflow"
    for name in ("src", "rules", "scripts", "profiles", "envs", "data/presets", "data/published", "data/symbols"):
        shutil.copytree(WORKFLOW_DIR / name, copy / name)
    shutil.copy(WORKFLOW_DIR / "Snakefile", copy)
    for file in [*copy.rglob("*.py"), *copy.rglob("*.smk")]:
        file.write_text("# A comment.\n\n" + file.read_text().replace('"""A ', '"""One '))
    assert not planned(study, workflow=copy)

    stability = copy / "src/artiscope/roles/stability.py"
    stability.write_text(stability.read_text().replace("FEWEST_UNITS = 5", "FEWEST_UNITS = 6"))
    assert rules(planned(study, workflow=copy)) == {
        *("resample_stability", "measure_coarticulation", "plot_roles", "plot_coarticulation", "write_report")
    }


@pytest.fixture
def old_study(tmp_path):
    zipfile.ZipFile(Path(__file__).parents[1] / "data/study-of-0.1.0.zip").extractall(tmp_path)
    return tmp_path


def assert_predicts_as_version_0_1(models, study):
    main(["predict", str(models), str(study / "synthetic.wav"), "--output", str(study / "now"), "--force"])
    then = read_table(study / "predictions/synthetic.tsv")
    assert then.regr_score.notna().any()
    now = read_table(study / "now/synthetic.tsv")
    assert now.notna().all(axis=None)
    # That version left the scores empty wherever its baseline said nil.
    pd.testing.assert_frame_equal(now.where(then.notna()), then, rtol=1e-6)


def test_results_of_version_0_1_are_rebuilt_and_its_models_still_load(old_study):
    assert_predicts_as_version_0_1(old_study / "results/continuum/synthetic", old_study)
    before = {name for name in files_in(old_study / "results") if not name.startswith("logs")}
    assert {"compute_vectors", "train_system", "evaluate_systems"} <= rules(planned(old_study))

    model = "results/continuum/renamed/high-low/regr.model"
    (old_study / "config.yaml").write_text((old_study / "config.yaml").read_text().replace("synthetic", "renamed"))
    snakemake(old_study, model)
    assert not (old_study / "results/continuum/synthetic").exists()
    [aside] = (old_study / "results/outdated").iterdir()
    assert files_in(aside) == before
    assert_predicts_as_version_0_1(aside / "continuum/synthetic", old_study)

    write_config(create(old_study), CONFIG)
    snakemake(old_study, TOKENS)
    assert not (old_study / "results/continuum").exists()
    assert len(list(old_study.glob("results/outdated/*/continuum/renamed/high-low/regr.model"))) == 1

"""No accident costs a trained model or a file of the user's."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from in_process import build
from running import files_in, out_of_date, planned, rules_of, snakemake, write_config

from artiscope.cli import main
from artiscope.demo.voices import write_voices
from artiscope.support.resources import WORKFLOW_DIR
from artiscope.tables import read_table

CORPUS = {"name": "lab", "source": "audio", "preset": "arpabet", "features": ["high-low"], "test_speakers": ["voice01"]}
CONFIG = {"corpora": [CORPUS], "continuum": {"max_training_frames": 200}}
CONTINUUM = "results/continuum/lab"
ACCURACY = f"{CONTINUUM}/accuracy.tsv"
TOKENS = "results/corpus/corpora/lab/tokens.tsv"

pytestmark = pytest.mark.slow


def configure(study, **changes):
    write_config(study, CONFIG | {"corpora": [CORPUS | changes]})


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    (folder / "audio").mkdir()
    write_voices(folder / "audio", seed=0)
    for voice in sorted((folder / "audio").iterdir())[4:]:
        shutil.rmtree(voice)
    (folder / "audio/speakers.tsv").write_text("speaker\tage\nvoice01\t30\n")
    configure(folder)
    build(folder)
    return folder


@pytest.fixture
def study(finished, tmp_path):
    """With a second name for each model's file, by which a fit that is repeated shows."""
    folder = shutil.copytree(finished, tmp_path / "study")
    for model in folder.glob(f"{CONTINUUM}/*/*.model"):
        os.link(model, tmp_path / model.name)
    return folder


def first_fits(study, continuum=CONTINUUM):
    """How many of the three models in that folder are the very files that the first run wrote."""
    return sum(model.samefile(study.parent / model.name) for model in study.glob(f"{continuum}/*/*.model"))


def test_an_empty_folder_in_place_of_the_drive_stops_the_run_and_costs_nothing(study):
    before = files_in(study / "results")
    (study / "audio").rename(study / "unmounted")
    (study / "audio").mkdir()
    assert "check that the drive is there" in snakemake(study, succeeds=False)
    assert files_in(study / "results") == before
    (study / "unmounted").replace(study / "audio")
    assert not out_of_date(study)
    assert first_fits(study) == 3


def test_after_a_typo_is_undone_no_fit_is_repeated(study):
    accuracy = (study / ACCURACY).read_bytes()
    configure(study, test_speakers=["vioce01"])
    assert re.search(r"Would set aside .*baseline\.model", snakemake(study, "--dry-run"))
    printed = snakemake(study, succeeds=False)
    assert re.search(r"Setting aside in results/outdated/.*baseline\.model", printed)
    assert re.search(r"results/outdated holds \d+ MB .* delete that folder", printed)
    assert not (study / CONTINUUM / "high-low").exists()
    assert first_fits(study, "results/outdated/*/continuum/lab") == 3

    configure(study)
    # Three fits, the pass that applies them, and their three descriptions.
    assert "7 of these steps are kept" in snakemake(study, "--dry-run")
    assert "7 of those steps came back" in snakemake(study, ACCURACY)
    assert first_fits(study) == 3
    assert (study / ACCURACY).read_bytes() == accuracy
    assert not (study / "results/outdated").exists()


def test_other_data_or_a_damaged_model_is_never_brought_back(study):
    configure(study, test_speakers=["voice02"])
    snakemake(study, ACCURACY)
    assert first_fits(study) == 0
    with next(study.glob("results/outdated/*/continuum/lab/high-low/regr.model")).open("a") as model:
        model.write("1 1:1\n")
    configure(study)
    snakemake(study, ACCURACY)
    assert first_fits(study) == 2
    assert not (study / CONTINUUM / "high-low/regr.model").read_text().endswith("1 1:1\n")


def test_files_that_are_not_read_and_other_spellings_of_the_source_count_for_nothing(study):
    for name in ("Thumbs.db", "notes.txt", "voice01/desktop.ini"):
        (study / "audio" / name).write_text("not read")
    (study / "audio/speakers.tsv").write_bytes(b"speaker\tage\r\nvoice01\t30\r\n")
    assert not out_of_date(study)
    (study / "audio").rename(study / "moved")
    (study / "audio").symlink_to("moved")
    for spelling in ("audio/", "./audio", "moved", str(study / "audio")):
        configure(study, source=spelling)
        assert out_of_date(study) == {"write_report/all"}
    snakemake(study, "--forcerun", "index_corpus", "--", TOKENS)
    assert first_fits(study) == 3

    (study / "audio/voice01/synthetic1.phn").write_text("0 16000 iy\n")
    assert "train_system" in rules_of(out_of_date(study))


def test_a_table_saved_with_other_line_ends_and_deleted_sources_repeat_no_fit(study):
    table = study / CONTINUUM / "speakers.tsv"
    original = table.read_bytes()
    table.write_bytes(original.replace(b"\n", b"\r\n"))
    shutil.rmtree(study / "results/sources")
    snakemake(study, TOKENS)
    assert first_fits(study) == 3
    snakemake(study, ACCURACY, f"{CONTINUUM}/speakers.tsv", f"{CONTINUUM}/tokens.tsv")
    assert first_fits(study) == 3
    assert table.read_bytes() == original
    assert [path.read_bytes().count(b"\r") for path in study.glob("results/outdated/**/*.tsv")] == [5]


def test_a_second_config_says_what_goes_and_a_renamed_corpus_keeps_its_models(study):
    configure(study, name="other")
    before = files_in(study / "results")
    printed = snakemake(study, "--dry-run")
    assert re.search(r"Would remove what the config no longer asks for: \d+ files of lab", printed)
    assert re.search(r"Would set aside .* files of lab \(continuum/lab/high-low/baseline.model", printed)
    assert files_in(study / "results") == before
    snakemake(study, ACCURACY.replace("lab", "other"))
    assert not (study / CONTINUUM).exists()
    assert first_fits(study, "results/continuum/other") == 3


def test_one_forced_step_runs_alone_and_later_results_stay(study):
    before = files_in(study / "results")
    printed = snakemake(study, "-R", "index_corpus", "--until", "index_corpus")
    assert "Running 1 step.\n1 of 1 steps done" in printed
    assert files_in(study / "results") == before
    assert not planned(study)


def test_a_fit_that_is_forced_is_repeated(study):
    model = f"{CONTINUUM}/high-low/regr.model"
    snakemake(study, "--forcerun", model, "--", ACCURACY)
    assert first_fits(study) == 2
    assert (study / model).read_bytes() == (study.parent / "regr.model").read_bytes()


def test_deleting_all_output_spares_edits_models_and_the_users_files(study):
    (study / ACCURACY).write_text("edited")
    (study / "results/figures/continuum/lab/mine.svg").write_text("mine")
    before = files_in(study / "results")
    assert "Would remove" in snakemake(study, "--delete-all-output", "--dry-run")
    assert files_in(study / "results") == before
    snakemake(study, "--delete-all-output")
    left = {name for name in files_in(study / "results") if not name.startswith("outdated/")}
    assert left <= {"figures/continuum/lab/mine.svg", ".lock", "provenance/checksums.json"}
    assert (study / "results/figures/continuum/lab/mine.svg").read_text() == "mine"
    assert next(study.glob("results/outdated/*/continuum/lab/accuracy.tsv")).read_text() == "edited"
    assert first_fits(study, "results/outdated/*/continuum/lab") == 3


def test_results_in_the_users_own_folder_leave_it_as_it_was(study):
    """The source then lies inside `results_dir` too."""
    shutil.rmtree(study / "results")
    write_config(study, CONFIG | {"results_dir": "."})
    for name in ("reports/week1.html", "figures/continuum/lab/mine.png", "logs/a/b.log", "report.html"):
        (study / name).parent.mkdir(parents=True, exist_ok=True)
        (study / name).write_text("mine")
    own = [path for path in study.rglob("*") if path.is_file() and ".snakemake" not in path.parts]
    before = {path: path.stat().st_ctime_ns for path in own}
    assert "report.html: a result goes there, but artiscope did not write" in snakemake(study, succeeds=False)
    assert {path: path.stat().st_ctime_ns for path in own} == before

    (study / "report.html").unlink()
    del before[study / "report.html"]
    snakemake(study)
    assert {path: path.stat().st_ctime_ns for path in before} == before
    assert files_in(study / "reports") == {"week1.html"}
    assert not out_of_date(study)


@pytest.mark.parametrize("source", ["results/sources", "results/acoustics/lab/work/vectors/mine"])
def test_a_source_among_the_results_is_refused_before_anything_is_removed(study, source):
    shutil.copytree(study / "audio", study / source, dirs_exist_ok=True)
    configure(study, source=source)
    before = files_in(study / "results")
    assert f"{source}: it lies among the results" in snakemake(study, succeeds=False)
    assert files_in(study / "results") == before


def test_use_as_a_module_is_refused_in_plain_words(tmp_path):
    (tmp_path / "Snakefile").write_text(
        f"module artiscope:\n    snakefile: {str(WORKFLOW_DIR / 'Snakefile')!r}\n    config: {CONFIG}\n"
        "use rule * from artiscope as own_*\n"
    )
    done = subprocess.run([sys.executable, "-m", "snakemake", "-c1"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert "cannot be used as a Snakemake module" in done.stderr


def assert_predicts_as_then(models, study):
    main(["predict", str(models), str(study / "synthetic.wav"), "--output", str(study / "now"), "--force"])
    then = read_table(study / "predictions/synthetic.tsv")
    assert then.regr_score.notna().any()
    now = read_table(study / "now/synthetic.tsv")
    assert now.notna().all(axis=None)
    # Version 0.1 left the scores empty wherever its baseline said nil.
    pd.testing.assert_frame_equal(now.where(then.notna()), then, rtol=1e-6)


@pytest.mark.parametrize(("version", "name"), [("0.1.0", "synthetic"), ("0.1.0", "renamed"), ("0.2.0", "synthetic")])
def test_a_study_of_a_release_goes_on_and_none_of_its_models_is_lost(tmp_path, version, name):
    zipfile.ZipFile(Path(__file__).parents[1] / f"data/study-of-{version}.zip").extractall(tmp_path)
    assert_predicts_as_then(tmp_path / "results/continuum/synthetic", tmp_path)
    config = tmp_path / "config.yaml"
    config.write_text(config.read_text().replace("synthetic", name))

    snakemake(tmp_path, f"results/continuum/{name}/accuracy.tsv")
    assert {path.parts[-3] for path in tmp_path.glob("results/continuum/*/*/*.model")} == {name}
    [aside] = (tmp_path / "results/outdated").iterdir()
    assert len(list(aside.rglob("*.model"))) == 3
    assert_predicts_as_then(aside / "continuum/synthetic", tmp_path)
    if version == "0.2.0":
        assert_predicts_as_then(tmp_path / "results/continuum/synthetic", tmp_path)

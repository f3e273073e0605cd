"""A study whose channels are no sensors, and whose labels are awkward, from files to the report."""

import re
import shutil
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from browser import open_report
from running import out_of_date, snakemake, write_config
from writers import write_speaker

from artiscope.support.resources import WORKFLOW_DIR
from artiscope.tables import read_table

LEVELS = ["01", "<b>$x$</b>", "=1+1"]

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for path in write_speaker(folder / "takes", count=40).glob("*.csv"):
        track = pd.read_csv(path)
        track[["time"]].assign(LA=-track.LL_y, TTCD=-track.TT_y, TDCD=-track.TD_y).to_csv(path, index=False)
    rows = "".join(f"take{number},{LEVELS[number % 3]}\n" for number in range(1, 40))
    (folder / "styles.csv").write_text("utterance,style\n" + rows)
    config = {
        "every_speaker": {"metadata": "styles.csv"},
        "speakers": [{"name": "mri", "source": "takes"}],
        "comparisons": [
            {"name": "style", "by": "style"},
            {"name": "rare", "by": "utterance", "levels": ["take1", "take2"]},
        ],
        "roles": {"dimensions": [1], "resamples": 10},
    }
    write_config(folder, config)
    snakemake(folder)
    return folder


def test_levels_stay_text_and_what_is_left_out_is_listed(study):
    differences = read_table(study / "results/comparisons/style/differences.tsv", text=["level"])
    assert set(differences.level) | set(differences.other) == set(LEVELS)
    assert set(differences.unit) == {"own units", "log ratio"}
    assert list(read_table(study / "results/ema/mri/without_metadata.tsv").utterance) == ["take40"]
    text = open_report(study / "results/report.html")
    for expected in (*LEVELS, "no row for 1 of the utterances", "Nothing could be tested: no phone has 5 values"):
        assert expected in text


def test_the_manuals_way_to_a_tested_lag(tmp_path):
    page = (WORKFLOW_DIR / "docs/gestures.md").read_text()
    config = yaml.safe_load(textwrap.dedent(re.search(r"```yaml\n(.*?) *```", page, re.DOTALL)[1]))
    config |= {"gestures": {"praat": True, "tracks": True}}
    write_config(tmp_path, config)
    results = tmp_path / "results"
    goals = ["figures/comparisons/timing", "gestures/s1/praat", "ema/s1/tracks.tsv", "summary/tokens.tsv"]
    snakemake(tmp_path, *(f"results/{goal}" for goal in goals))
    lags = read_table(results / "comparisons/timing/differences.tsv").query("significant")
    assert ("V-LA" in set(lags.channel), (lags.difference > 0).all()) == (True, True)
    curves = read_table(results / "comparisons/timing/curves.tsv").query("significant")
    assert set(curves.channel) <= {"Vx", "Vy"}
    assert -0.1 < curves.lag.min() <= curves.lag.max() < 0

    token = read_table(results / "summary/tokens.tsv").dropna(subset="plateau_duration").iloc[0]
    track = read_table(results / "ema/s1/tracks.tsv").query("utterance == @token.utterance")
    assert np.interp((token.start + token.end) / 2, track.time, track.TTy) == pytest.approx(token.TTy, abs=1e-4)

    (tmp_path / "own").mkdir()
    corrected = Path(shutil.copy(results / f"gestures/s1/praat/{token.utterance}.TextGrid", tmp_path / "own"))
    config["speakers"][0]["landmarks"] = "own"
    write_config(tmp_path, config)
    snakemake(tmp_path, "results/gestures/s1/gestures.tsv")
    assert not read_table(results / "gestures/s1/gestures.tsv").corrected.any()
    point = rf'number = ([\d.]+)(?=\nmark = "release {token.phone} {token.token.split("_")[-1]}")'
    corrected.write_text(re.sub(point, lambda old: f"number = {float(old[1]) + 0.004}", corrected.read_text()))
    snakemake(tmp_path, "results/gestures/s1/gestures.tsv")
    assert set(read_table(results / "gestures/s1/gestures.tsv").query("corrected").token) == {token.token}


def test_a_column_that_looks_merged_is_not_compared(study):
    rows = "".join(f"take{number},{LEVELS[number % 3] * (number % 2)}\n" for number in range(1, 40))
    (study / "styles.csv").write_text("utterance,style\n" + rows)
    printed = snakemake(study, succeeds=False)
    assert "as when a spreadsheet has merged them" in printed


def test_an_edited_metadata_table_is_read_again_and_a_wrong_row_stops_the_run(study):
    (study / "styles.csv").write_text("utterance,style\ntak1,slow\n")
    jobs = {job.split("/")[0] for job in out_of_date(study)}
    # The order and the conditions take part in the model of drift.
    assert {"check_quality", "tabulate_tokens", "compare_levels"} <= jobs
    assert not jobs & {"index_corpus", "extract_frames"}
    assert "Did you mean 'take1'?" in snakemake(study, succeeds=False)
    assert not (study / "results/comparisons/style/differences.tsv").exists()

"""Studies of ultrasound, from the files to the report."""

import re
import subprocess
import sys

import pandas as pd
import pytest
from browser import methods_of, open_report
from running import snakemake, write_config
from ultrasound import RATE, write_deeplabcut

from artiscope.sources.archives import unpack
from artiscope.support.resources import WORKFLOW_DIR
from artiscope.tables import read_table

NOT_IN_ULTRASOUND = r"(?i)\b(coils?|lips?|bite|glued|articulograph\w*)\b"


@pytest.mark.slow
def test_deeplabcuts_files_give_the_planted_roles_and_a_report_of_the_tongue_alone(tmp_path):
    write_deeplabcut(tmp_path / "anna", 40)
    speaker = {"name": "anna", "source": "anna", "preset": "aaa-dlc", "track_rate": RATE, "units": 0.5}
    comparison = {"name": "stops", "by": "phone", "levels": ["t", "k"]}
    write_config(tmp_path, {"speakers": [speaker], "comparisons": [comparison], "roles": {"dimensions": [1]}})
    snakemake(tmp_path)
    roles = read_table(tmp_path / "results/roles/anna/1d/dfs-1.7.tsv").query("role == 'critical'")
    assert set(zip(roles.phone, roles.articulator, roles.direction, strict=True)) == {
        ("t", "TTy", "up"),
        ("k", "TDy", "up"),
    }
    text = open_report(tmp_path / "results/report.html")
    assert "mean outline in each phone" in text
    assert "mean outline in each level" in text
    steps = ["ultrasound", "Butterworth", "searched greedily", "Gestures", "own effect was tested"]
    others = ["taken for a gap", "Across speakers", "Between groups", "Burg", "PocketSphinx", "stress digits"]
    assert [step for step in steps + others if step in methods_of(text)] == steps
    assert not re.findall(NOT_IN_ULTRASOUND, text.partition("All settings")[0])


def test_the_ten_italian_speakers_give_the_effects_of_voicing(real_data, tmp_path):
    unpack(real_data / "coretta2018.tar.gz", tmp_path / "downloads", "coretta")
    script = WORKFLOW_DIR / "data/studies/coretta2018.py"
    subprocess.run(
        [sys.executable, script, tmp_path / "downloads", tmp_path / "study"], check=True, capture_output=True
    )
    results = tmp_path / "study/results"
    signals = pd.concat(map(read_table, results.glob("gestures/*/signals.tsv")))
    chosen = signals[signals.articulator != ""].groupby(["phone", "articulator"]).size()
    assert chosen.to_dict() == {("t", "TT"): 10, ("d", "TT"): 10, ("k", "TD"): 10, ("g", "TD"): 10}
    # Only the recordings without rows are left out.
    assert sum(len(read_table(path)) for path in results.glob("ema/*/excluded.tsv")) == 5

    def of_group(name):
        return read_table(results / f"comparisons/{name}/differences.tsv").query("speaker == ''").iloc[0]

    for name, seconds in (("vowel", 0.0130), ("stop", -0.0320)):
        assert (of_group(name).difference, of_group(name).significant) == (pytest.approx(seconds, abs=0.001), True)
    fitted = subprocess.run(
        ["Rscript", "model.R"], cwd=results / "comparisons/root", capture_output=True, text=True, check=True
    )
    estimate, error = map(float, re.search(r"^by +(\S+) +(\S+)", fitted.stdout, re.MULTILINE).groups())
    assert abs(of_group("root").difference - estimate) < error / 2

"""A session check stops the workflow, and the line that its message gives settles it."""

import re

import pytest
import yaml
from browser import open_report
from running import snakemake, write_config
from writers import write_speaker

from artiscope.tables import read_table

pytestmark = pytest.mark.slow


def upside_down(_, times, positions, segments):
    return times, positions * [1, -1], segments


def test_a_stop_leaves_a_figure_and_no_roles_until_the_config_settles_it(tmp_path):
    write_speaker(tmp_path / "takes", edit=upside_down)
    speaker = {"name": "lab", "source": "takes"}
    roles = {"dimensions": [1], "resamples": 10}
    write_config(tmp_path, {"speakers": [speaker], "roles": roles})
    printed = snakemake(tmp_path, succeeds=False)
    assert "the upper lip is not above the lower lip" in printed
    assert (tmp_path / "results/logs/check_quality/lab.png").stat().st_size > 10_000
    assert not list(tmp_path.glob("results/roles/**/*.tsv"))

    advice = yaml.safe_load(re.search(r"axes: \{.*\}", printed)[0])
    write_config(tmp_path, {"speakers": [speaker | advice], "roles": roles})
    snakemake(tmp_path, chart := "results/roles/lab/1d/dfs-1.7.tsv")
    assert set(read_table(tmp_path / chart).query("role == 'critical'").direction) == {"up"}
    assert not (tmp_path / "results/logs/check_quality/lab.png").exists()

    write_config(tmp_path, {"speakers": [speaker | {"confirmed": ["axes"]}], "roles": roles})
    snakemake(tmp_path)
    assert "The config confirms that this is right" in open_report(tmp_path / "results/report.html")

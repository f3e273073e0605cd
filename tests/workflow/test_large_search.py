import numpy as np
import pytest
from running import snakemake, write_config
from stages import run_speaker
from writers import csv_text, textgrid

from artiscope.errors import ArtiscopeError
from artiscope.tables import read_table

pytestmark = pytest.mark.slow


def stop_message(folder):
    with pytest.raises(ArtiscopeError) as stop:
        run_speaker(folder)
    return str(stop.value)


def test_a_search_that_does_not_fit_blocks_neither_the_greedy_chart_nor_the_report(tmp_path):
    """Eight 3D sensors. [t] differs on every channel, so no short list converges."""
    random = np.random.default_rng(0)
    (tmp_path / "takes").mkdir()
    for number in range(10):
        phones = random.choice(["t", "a"], 40, p=[0.15, 0.85])
        targets = random.normal(size=(40, 24)) * np.where(phones == "t", 0.2, 2)[:, None] + 10 * np.arange(24)
        times = np.arange(400) / 100
        track = np.column_stack([np.interp(times, times[5::10], channel) for channel in targets.T])
        (tmp_path / f"takes/{number}.csv").write_text(csv_text(times, track.reshape(400, 8, 3), "ABCDEFGH"))
        segments = [(index / 10, (index + 1) / 10, str(phone)) for index, phone in enumerate(phones)]
        (tmp_path / f"takes/{number}.TextGrid").write_text(textgrid([("phones", segments)]))
    roles = {"dimensions": [1], "memory_mb": 500, "resamples": 10, "folds": 2}
    # The phones differ in spread alone, so the check of timing cannot find them in the tracks.
    speaker = {"name": "wide", "source": "takes", "confirmed": ["timing"]}
    assert "no shift or change of speed helps" in stop_message(tmp_path / "takes")
    write_config(tmp_path, {"speakers": [speaker], "roles": roles})
    snakemake(tmp_path)

    dfs, es = (read_table(tmp_path / f"results/roles/wide/1d/{s}-1.7.tsv").set_index("phone") for s in ("dfs", "es"))
    assert dfs.converged.all()
    assert (dfs.role["t"] == "critical").sum() > 20 > (es.role["t"] == "critical").sum() >= 3
    assert es.converged.groupby("phone").first().to_dict() == {"a": True, "t": False}
    assert "For 1 phones ES stopped before it converged" in (tmp_path / "results/report.html").read_text()

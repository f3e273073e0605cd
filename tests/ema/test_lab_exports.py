"""Tracks, labels and settings as labs really have them give the result of clean ones."""

import numpy as np
import pandas as pd
import pytest
from stages import run_speaker
from writers import SENSORS, write_speaker

from artiscope.errors import ArtiscopeError
from artiscope.workflow.loading import load_config


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return run_speaker(write_speaker(tmp_path_factory.mktemp("clean"))).table


def rewritten(folder, change, suffix=".csv", separator=","):
    for path in list(write_speaker(folder).glob("*.csv")):
        table = change(pd.read_csv(path))
        path.unlink()
        table.to_csv(path.with_suffix(suffix), sep=separator, index=False)
    return folder


def test_times_in_milliseconds(clean, tmp_path):
    rewritten(tmp_path, lambda table: table.assign(time=1000 * table.time).rename(columns={"time": "time (ms)"}))
    pd.testing.assert_frame_equal(run_speaker(tmp_path).table, clean, atol=1e-4)


def test_heights_without_x(clean, tmp_path):
    table = run_speaker(rewritten(tmp_path, lambda table: table.filter(regex="time|_y")), drift_correction=False).table
    assert np.corrcoef(table.filter(regex="(?i)tt").iloc[:, -1], clean.TTy)[0, 1] > 0.98
    assert len(table.columns) == 4 + len(SENSORS)


def test_carstens_text_export(clean, tmp_path):
    def as_exported(table):
        columns = {}
        for number, sensor in enumerate(SENSORS, 1):
            x, y = table[f"{sensor}_x"], table[f"{sensor}_y"]
            columns |= {f"Ch{number}_X": -x, f"Ch{number}_Y": 0.1 * np.sin(x), f"Ch{number}_Z": y, f"Ch{number}_phi": x}
        return pd.DataFrame(columns)

    rewritten(tmp_path, as_exported, ".txt", "\t")
    with pytest.raises(ArtiscopeError, match="track_rate"):
        run_speaker(tmp_path)
    sensors = {sensor: number for number, sensor in enumerate(SENSORS, 1)}
    axes = {"x": "forward", "y": "left", "z": "up"}
    table = run_speaker(tmp_path, track_rate=200, sensors=sensors, axes=axes, lateral=False).table
    pd.testing.assert_frame_equal(table, clean, atol=1e-4)


def test_kaldis_marks_for_the_place_in_the_word(clean, tmp_path):
    def marked(number, times, positions, segments):
        marks = [f"_{'BIES'[index % 4]}" * bool(label) for index, (_, _, label) in enumerate(segments)]
        return times, positions, [(a, b, label + mark) for (a, b, label), mark in zip(segments, marks, strict=True)]

    result = run_speaker(write_speaker(tmp_path, edit=marked))
    pd.testing.assert_frame_equal(result.table, clean)
    assert any("Kaldi" in note for note in result.ledger.notes)


def test_a_correction_whose_zeros_a_spreadsheet_has_dropped(tmp_path):
    for path in list(write_speaker(tmp_path / "takes").iterdir()):
        path.rename(path.with_stem(path.stem[4:].zfill(4)))
    (tmp_path / "own.tsv").write_text("utterance\taction\n10\tdrop\n")
    assert list(run_speaker(tmp_path / "takes", corrections=str(tmp_path / "own.tsv")).ledger.excluded) == ["0010"]


def test_a_users_exclusions_add_to_the_presets(tmp_path):
    def excluded(**settings):
        corpus = {"name": "timit", "source": str(tmp_path), "preset": "timit", **settings}
        return load_config({"corpora": [corpus]}).corpora[0].files.exclude

    assert excluded()
    assert set(excluded(files={"exclude": "si1*"})) == {*excluded(), "si1*"}

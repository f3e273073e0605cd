"""msak0 without its corrections, and in other labs' clothes."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation
from stages import run_speaker
from writers import csv_text, textgrid

from artiscope.formats.lab import read_lab
from artiscope.formats.tracks import read_track
from artiscope.support.resources import WORKFLOW_DIR

CORRECTIONS = str(WORKFLOW_DIR / "data/corrections/msak0.tsv")
SENSORS = ["UL", "LL", "LI", "TT", "TB", "TD", "V"]
HEAD = np.array([[0.0, 0], [7, 57]])


@pytest.fixture(scope="module")
def folder(msak0_folder):
    return msak0_folder


@pytest.fixture(scope="module")
def original(folder):
    return run_speaker(folder, preset="mocha", corrections=CORRECTIONS)


def test_the_checks_find_the_known_faults_unaided(folder):
    result = run_speaker(folder, preset="mocha")
    known, dropped = set(pd.read_csv(CORRECTIONS, sep="\t").utterance), set(result.ledger.excluded)
    noticed = set(result.findings.utterance)
    assert "msak0_118" in dropped
    assert len(noticed & known - {"msak0_118"}) >= 7
    assert len(dropped - known) <= 0.01 * 450
    assert len(noticed - known) <= 0.05 * 450


def test_lip_aperture_and_the_jaw(folder):
    def lists_with(**settings):
        lists = run_speaker(
            folder, preset="mocha", corrections=CORRECTIONS, drift_correction=False, **settings
        ).critical()
        return {phone: critical.split() for phone, critical in lists.items()}

    aperture = lists_with(derived={"LA": {"distance": ["UL", "LL"], "replaces": ["LLy"]}})
    assert [aperture[phone][0] for phone in "pbm"] == ["LA"] * 3
    assert np.mean([len(each) for each in aperture.values()]) == pytest.approx(1.98, abs=0.01)
    jawless = lists_with(jaw={"sensor": "LI", "remove_from": ["LL", "TT", "TB", "TD"]})
    assert [jawless[phone][0] for phone in ("a", "aa")] == ["LIy"] * 2
    assert np.mean([len(each) for each in jawless.values()]) == pytest.approx(1.73, abs=0.01)


def moving_head(number, times, positions):
    sway = np.sin(times[:, None] * [1.1, 0.7, 1.9] + number * np.array([1, 2, 3]))
    turns = Rotation.from_rotvec(4 * sway[:, :1] * [0, 0, 1], degrees=True).as_matrix()[:, :2, :2]
    whole = np.concatenate([positions, np.broadcast_to(HEAD, (len(times), 2, 2))], axis=1)
    return whole @ turns.swapaxes(1, 2) + 5 * sway[:, None, 1:]


@pytest.mark.parametrize(
    ("prefix", "transform", "settings"),
    [
        ("", lambda n, t, p: p, {}),
        ("my", lambda n, t, p: p * [-0.1, 0.1], {"axes": {"x": "forward", "y": "up"}, "units": "cm"}),
        ("", moving_head, {"reference_sensors": ["incisor", "nose"]}),
    ],
    ids=["plain", "renamed, mirrored and in cm", "moving head"],
)
def test_csv_with_textgrids_gives_the_same_roles(folder, original, tmp_path, prefix, transform, settings):
    for number, path in enumerate(sorted(folder.glob("*.ema"))):
        track = read_track(path)
        positions = transform(
            number, track.times, track.positions[:, [track.sensors.index(s.lower()) for s in SENSORS]] / 100
        )
        names = [prefix + name for name in [*SENSORS, "incisor", "nose"][: positions.shape[1]]]
        (tmp_path / f"{path.stem}.csv").write_text(csv_text(track.times, positions, names))
        phones = [(a, b, p if p in ("sil", "breath") else prefix + p) for a, b, p in read_lab(path.with_suffix(".lab"))]
        (tmp_path / f"{path.stem}.TextGrid").write_text(textgrid([("phones", phones)]))
    result = run_speaker(tmp_path, corrections=CORRECTIONS, **settings)
    for dimension in (1, 2):
        ours, expected = (
            run.roles(dimension).set_index(["phone", "articulator"]).sort_index() for run in (result, original)
        )
        assert list(ours.index) == [(prefix + phone, prefix + articulator) for phone, articulator in expected.index]
        for column in ("tokens", "role", "rank", "direction"):
            assert ours[column].fillna(0).tolist() == expected[column].fillna(0).tolist()

"""Each reader on a file from the wild."""

import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose
from praatio import textgrid
from stages import run_speaker

from artiscope.formats.audio import read_audio
from artiscope.formats.labels import LabelFile, read_labels
from artiscope.formats.textgrid import read_interval_tiers
from artiscope.formats.tracks import read_track


@pytest.fixture
def samples(real_data):
    return real_data / "formats"


@pytest.mark.parametrize(
    ("name", "sensors", "rate"),
    [("ag500.pos", 12, 200), ("ag501.pos", 16, 250), ("esttrack.bin", 12, 200), ("esttrack.txt", 12, 200)],
)
def test_layouts_filled_with_counting_numbers(samples, tmp_path, name, sensors, rate):
    copy = shutil.copy(samples / "artk_ag500_ag501_est" / name, tmp_path / (name if name.endswith("pos") else "a.ema"))
    track = read_track(copy)
    assert_allclose(track.positions, np.arange(1, 70 * sensors + 1).reshape(10, sensors, 7)[:, :, :3])
    assert_allclose(np.diff(track.times), 1 / rate, rtol=1e-5)


def test_ndi_wave(samples):
    track = read_track(samples / "ndi_wave/Example3.tsv")
    assert track.sensors[:3] == ["1", "3", "4"]
    assert track.positions.shape == (100, 15, 3)
    assert_allclose(track.positions[0, 0], [45.17, 68.64, -169.45], atol=0.01)
    assert np.isnan(track.positions[:, 1]).all()


def test_haskins_preset(samples):
    result = run_speaker(samples / "haskins_mview", preset="haskins")
    assert list(result.table.phone[:4]) == ["dh", "ax", "b", "er"]
    assert result.table.ULx.mean() < 0 < result.table.TTx.mean() < result.table.TBx.mean() < result.table.TDx.mean()
    assert not result.ledger.warnings


def test_mocha_text_export_whose_labels_outlast_it(samples):
    track = read_track(samples / "mocha_fsew0_001/fsew0_001.ema")
    assert_allclose(track.positions[0, track.sensors.index("tt")], [1118.86, -1282.55], atol=0.01)
    assert read_labels(LabelFile(samples / "mocha_fsew0_001/fsew0_001.lab")).phones[-1].end > track.times[-1]
    assert read_audio(samples / "mocha_fsew0_001/fsew0_001.wav").rate == 16000


def test_textgrids_read_as_praatio_reads_them(samples):
    paths = list(samples.rglob("*.TextGrid"))
    assert len(paths) == 5
    for path in paths:
        theirs = textgrid.openTextgrid(str(path), includeEmptyIntervals=True, reportingMode="silence")
        expected = [
            (tier.name, [tuple(e) for e in tier.entries]) for tier in theirs.tiers if tier.tierType == "IntervalTier"
        ]
        assert read_interval_tiers(path) == expected


@pytest.mark.parametrize(
    ("name", "tier"), [("labels_emu_ae/msajc003.lab", "Phonetic"), ("labels_xlabel/arctic_a0001.xlab", None)]
)
def test_esps_files_agree_with_their_textgrids(samples, name, tier):
    esps = read_labels(LabelFile(samples / name)).phones
    praat = read_labels(LabelFile((samples / name).with_suffix(".TextGrid")), phone_tier=tier).phones
    assert [segment.label for segment in esps[1:20]] == [segment.label for segment in praat[1:20]]
    assert_allclose([segment.end for segment in esps[:20]], [segment.end for segment in praat[:20]], atol=1e-3)


@pytest.mark.parametrize(
    ("name", "index", "expected"),
    [
        ("labels_htk/BASIC5000_0001.lab", 1, (0.3125, 0.3525, "m")),
        ("labels_htk/arctic_a0009_phone.lab", 1, (0.13, 0.205, "hh")),
        ("labels_audiolabel/sample.esps", 2, (2.709, 2.753, "eh")),
    ],
)
def test_other_label_files(samples, name, index, expected):
    assert read_labels(LabelFile(samples / name)).phones[index] == expected

"""Faults in the files themselves, and the line of config that each stop advises."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from stages import run_corpus, run_speaker
from writers import csv_text, textgrid, write_mview

from artiscope.checks.verdicts import SessionError
from artiscope.demo.articulation import write_speaker
from artiscope.demo.voices import write_voices
from artiscope.errors import ArtiscopeError
from artiscope.formats.lab import read_lab
from artiscope.formats.tracks import read_track

SENSORS = ["UL", "LL", "LI", "TT", "TB", "TD"]


@pytest.fixture(scope="module", params=["synthetic", pytest.param("msak0", marks=pytest.mark.slow)])
def takes(request, tmp_path_factory):
    """Times, positions in mm with a little sideways movement, and segments."""
    if request.param == "msak0":
        folder = request.getfixturevalue("msak0_folder")
    else:
        write_speaker(folder := tmp_path_factory.mktemp("synthetic"), 1, 0)
    random = np.random.default_rng(0)
    takes = []
    for path in sorted(folder.glob("*.ema"))[20:80]:
        track = read_track(path)
        midsagittal = track.positions[::2, [track.sensors.index(sensor.lower()) for sensor in SENSORS]] / 100
        times = track.times[::2]
        sideways = 0.4 * np.sin(times[:, None] * random.uniform(3, 9, 6)) + np.arange(6) % 2
        takes.append((times, np.dstack([midsagittal, sideways]), read_lab(path.with_suffix(".lab"))))
    return takes


def write(folder, takes, axes=(0, 1), relabel=lambda segments: segments):
    folder.mkdir(exist_ok=True)
    for number, (times, positions, segments) in enumerate(takes):
        (folder / f"take{number}.csv").write_text(csv_text(times, positions[:, :, axes], SENSORS))
        (folder / f"take{number}.TextGrid").write_text(textgrid([("phones", relabel(segments))]))
    return folder


@pytest.fixture(scope="module")
def clean(takes, tmp_path_factory):
    return run_speaker(write(tmp_path_factory.mktemp("clean"), takes))


def advice(run, folder, **settings):
    """The settings in the first line of the stop's advice, as a user would paste them."""
    with pytest.raises(SessionError) as stop:
        run(folder, **settings)
    lines = re.split(r"(?:set|add|and|with):  ", stop.value.verdict.fix.split("\n")[0])[1:]
    return yaml.safe_load("\n".join(lines))


def assert_same_positions(result, clean, within=1e-3):
    assert result.table.phone.tolist() == clean.table.phone.tolist()
    np.testing.assert_allclose(result.samples.positions, clean.samples.positions, atol=within)


def test_late_labels(takes, clean, tmp_path):
    write(tmp_path, takes, relabel=lambda segments: [(a + 0.05, b + 0.05, phone) for a, b, phone in segments])
    assert_same_positions(run_speaker(tmp_path, **advice(run_speaker, tmp_path)), clean)


@pytest.mark.parametrize("rate", [10000, 20000])
@pytest.mark.slow
def test_phn_files_at_another_rate(takes, clean, tmp_path, rate):
    for number, (times, positions, segments) in enumerate(takes):
        (tmp_path / f"take{number}.csv").write_text(csv_text(times, positions[:, :, :2], SENSORS))
        rows = [f"{round(start * rate)} {round(end * rate)} {phone}\n" for start, end, phone in segments]
        (tmp_path / f"take{number}.phn").write_text("".join(rows))
    with pytest.raises(ArtiscopeError, match="label_rate"):
        run_speaker(tmp_path)
    assert_same_positions(run_speaker(tmp_path, label_rate=rate), clean, within=0.05)


@pytest.mark.slow
def test_a_wrong_clock(takes, clean, tmp_path):
    write(tmp_path, takes, relabel=lambda segments: [(0.8 * a, 0.8 * b, phone) for a, b, phone in segments])
    assert_same_positions(run_speaker(tmp_path, **advice(run_speaker, tmp_path)), clean)


@pytest.mark.parametrize("lateral", [True, False])
@pytest.mark.slow
def test_a_3d_file_with_z_up(takes, clean, tmp_path, lateral):
    settings = advice(run_speaker, write(tmp_path, takes, axes=(0, 2, 1)), lateral=lateral)
    assert settings["axes"]["z"] == "up"
    assert_same_positions(run_speaker(tmp_path, lateral=False, **settings), clean)


@pytest.mark.slow
def test_every_file_in_cm(takes, clean, tmp_path):
    write(tmp_path, [(times, positions / 10, segments) for times, positions, segments in takes])
    assert advice(run_speaker, tmp_path) == {"units": "cm"}
    assert_same_positions(run_speaker(tmp_path, units="cm"), clean, within=0.01)


@pytest.mark.slow
def test_mview_axes_come_from_the_preset(takes, tmp_path):
    for number, (times, positions, segments) in enumerate(takes[:12]):
        forward_up_left = positions[np.searchsorted(times, np.arange(0, times[-1], 0.01))] * [-1, 1, 1]
        names = [name.replace("LI", "JAW") for name in SENSORS]
        signals = dict(zip(names, forward_up_left.swapaxes(0, 1), strict=True))
        write_mview(tmp_path / f"take{number}.mat", signals, segments)
    with pytest.raises(ArtiscopeError, match="does not state its axes"):
        run_speaker(tmp_path)
    assert advice(run_speaker, tmp_path, axes={"x": "forward", "y": "left", "z": "up"})["axes"]["y"] == "up"
    table = run_speaker(tmp_path, preset="usc-timit", phones=None).table
    assert (table.ULy - table.LLy).mean() > 10
    assert (table.TDx - table.TTx).mean() > 10


@pytest.mark.slow
def test_an_unknown_pause_mark(takes, clean, tmp_path):
    marks = {"sil": "<quiet>", "breath": "<quiet>"}
    write(tmp_path, takes, relabel=lambda segments: [(a, b, marks.get(phone, phone)) for a, b, phone in segments])
    assert advice(run_speaker, tmp_path) == {"silence": ["<quiet>"]}
    assert_same_positions(run_speaker(tmp_path, silence=["<quiet>"]), clean)
    assert "<quiet>" in run_speaker(tmp_path, speech=["<quiet>"]).samples.phones


@pytest.mark.slow
def test_the_advised_exclusion_leaves_a_sound_session(takes, tmp_path):
    swapped = [(times, positions[:, [0, 1, 2, 5, 4, 3]], segments) for times, positions, segments in takes[35:]]
    settings = advice(run_speaker, write(tmp_path, takes[:35] + swapped))
    assert set(run_speaker(tmp_path, **settings).table.utterance) == {f"take{number}" for number in range(35)}


@pytest.mark.slow
def test_the_advised_names_put_exchanged_sensors_right(takes, clean, tmp_path):
    write(tmp_path, [(times, positions[:, [0, 1, 2, 3, 5, 4]], segments) for times, positions, segments in takes])
    assert_same_positions(run_speaker(tmp_path, **advice(run_speaker, tmp_path)), clean)


@pytest.mark.slow
def test_the_advised_sensors_leave_out_a_dead_one(takes, clean, tmp_path):
    def dead(times, positions):
        wandering = 2 * np.sin(times[:, None] * np.array([5.1, 8.3, 3]) + len(times))
        return np.concatenate([positions[:, :5], takes[0][1][:, 5].mean(axis=0) + wandering[:, None]], axis=1)

    write(tmp_path, [(times, dead(times, positions), segments) for times, positions, segments in takes])
    table = run_speaker(tmp_path, **advice(run_speaker, tmp_path)).table
    pd.testing.assert_frame_equal(table, clean.table.drop(columns=["TDx", "TDy"]), atol=1e-3)


@pytest.mark.slow
def test_the_advised_correction_settles_two_steps(takes, clean, tmp_path):
    steps = [np.outer(np.arange(6) == 3, [3, 3, 0]) * (number // 20) for number in range(len(takes))]
    write(
        tmp_path, [(times, positions + step, own) for (times, positions, own), step in zip(takes, steps, strict=True)]
    )
    table = run_speaker(tmp_path, **advice(run_speaker, tmp_path, drift_correction=False)).table
    assert (table.TTy - clean.table.TTy).std() < 0.4


@pytest.mark.slow
def test_tracks_that_are_timed_at_another_rate(takes, tmp_path):
    write(tmp_path, [(0.8 * times, positions, segments) for times, positions, segments in takes])
    with pytest.raises(ArtiscopeError, match=r"track_rate|label_stretch"):
        run_speaker(tmp_path)


def test_a_misspelt_session_is_refused(takes, tmp_path):
    with pytest.raises(ArtiscopeError, match="'tkae3', which is no recording"):
        run_speaker(write(tmp_path, takes[:8]), sessions=["tkae3"])


@pytest.mark.slow
def test_only_labials_labelled_still_shows_the_lips(msak0_recorded):
    labials = msak0_recorded.subset(np.arange(120)).labelling_only(["p", "b", "m"])
    assert labials.sampled().grand == "speech"
    assert all(re.search("[UL]Ly", " ".join(critical)) for critical in labials.critical().values())


@pytest.fixture(scope="module")
def voices(tmp_path_factory):
    write_voices(folder := tmp_path_factory.mktemp("voices"), 0)
    return folder


def retimed(voices, folder, stretch, late):
    shutil.copytree(voices, folder)
    for path in folder.rglob("*.phn"):
        rows = [line.split() for line in path.read_text().splitlines()]
        lines = [f"{int(int(a) * stretch + late)} {int(int(b) * stretch + late)} {phone}\n" for a, b, phone in rows]
        path.write_text("".join(lines))
    return folder


@pytest.mark.parametrize("rate", [10000, 11025, 22050])
def test_audio_with_labels_at_another_rate(voices, tmp_path, rate):
    folder = retimed(voices, tmp_path / "voices", rate / 16000, 0)
    with pytest.raises(ArtiscopeError, match="label_rate"):
        run_corpus(folder)
    assert not run_corpus(folder, label_rate=rate).ledger.excluded


@pytest.mark.parametrize(("stretch", "late"), [(1, 1600), (1, -1200), (44100 / 48000, 0), (1.05, 0)])
@pytest.mark.slow
def test_audio_with_labels_a_little_out(voices, tmp_path, stretch, late):
    folder = retimed(voices, tmp_path / "voices", stretch, late)
    settings = advice(run_corpus, folder)
    assert settings.get("label_stretch", 1) == pytest.approx(1 / stretch, rel=0.005)
    assert settings.get("label_offset", 0) == pytest.approx(-late / 16000, abs=0.011)
    assert not run_corpus(folder, **settings).ledger.excluded

"""Landmarks of analytic movements, against their closed forms."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import ellipe, ellipeinc

from artiscope.ema.settings import Smoothing
from artiscope.ema.signals import Signals
from artiscope.ema.smoothing import smooth
from artiscope.gestures.constrictions import Constriction
from artiscope.gestures.finding import find_gestures, with_neighbours
from artiscope.gestures.measures import lag_table, with_measures
from artiscope.gestures.names import LANDMARKS
from artiscope.gestures.settings import GestureSettings
from artiscope.phonetics.channels import Channel

TIMES = np.arange(200) / 100
CONSTRICTIONS = [
    Constriction("t", "TT", "", weights={"TTy": 1}),
    Constriction("s", "TT", "", weights={"TTy": 1}),
    Constriction("k", "TD", "", weights={"TDy": 1}),
]


def rise(start, seconds, mm=10, times=TIMES):
    return mm / 2 * (1 - np.cos(np.pi * ((times - start) / seconds).clip(0, 1)))


def bump(start, seconds=0.12, plateau=0.0, mm=10, times=TIMES):
    return rise(start, seconds, mm, times) - rise(start + seconds + plateau, seconds, mm, times)


def measured(tip, labels, dorsum=0 * TIMES, threshold=0.2):
    """Vowels fill what the labels leave. A second recording stands first, so that places are not just times."""
    values = np.vstack([np.zeros((50, 2)), np.column_stack([tip, dorsum])])
    bounds = np.array([0, 50, len(values)])
    channels = [Channel.named("TTy"), Channel.named("TDy")]
    signals = Signals(["other", "take"], bounds, np.array([3, 0]), channels, [], [], values, bounds)
    rows = [(0, labels[0][0], "a"), *labels, (labels[-1][1], 2, "a")]
    segments = pd.DataFrame(rows, columns=["start", "end", "phone"]).assign(utterance="take")
    segments = segments.assign(
        token=segments.index.map("take_{}".format), kind=np.where(segments.phone == "sil", "silence", "speech")
    )
    tokens = with_neighbours(segments, is_labelled_throughout=True)
    settings = GestureSettings(threshold=threshold)
    gestures = with_measures(find_gestures(signals, tokens, CONSTRICTIONS, settings), CONSTRICTIONS, signals, settings)
    return gestures, lag_table(gestures, tokens)


def gesture(tip, start=0.95, end=1.05, **settings):
    return measured(tip, [(start, end, "t")], **settings)[0].iloc[0]


@pytest.mark.parametrize("threshold", [0.2, 0.1])
@pytest.mark.parametrize("peak", [1.0, 1.003, 1.0051, 1.008])
@pytest.mark.parametrize("frequency", [2, 4, 6, 8])
def test_a_cosine(frequency, peak, threshold):
    found = gesture(5 * np.cos(2 * np.pi * frequency * (TIMES - peak)), threshold=threshold)
    half = 1 / (2 * frequency)
    slow = np.arcsin(threshold) / (2 * np.pi * frequency)
    expected = peak + np.array([slow - half, -half / 2, -slow, 0, slow, half / 2, half - slow])
    assert list(found[list(LANDMARKS)]) == pytest.approx(expected, abs=0.0005)
    assert (found.peak_velocity, found.opening_velocity) == pytest.approx([10 * np.pi * frequency] * 2, rel=0.01)
    assert found.displacement == pytest.approx(5 * (1 + np.sqrt(1 - threshold**2)), rel=0.005)
    assert found.stiffness == found.peak_velocity / found.displacement


@pytest.mark.parametrize(("nearer_mm", "peak"), [(4, 0.95), (2, 0.83)])
def test_of_two_velocity_peaks_the_nearer_counts_if_it_is_over_half(nearer_mm, peak):
    found = gesture(rise(0.78, 0.1, 6) + rise(0.9, 0.1, nearer_mm) - rise(1, 0.1, 6 + nearer_mm), start=0.9)
    assert found.closing_peak == pytest.approx(peak, abs=0.002)


def test_a_long_plateau():
    found = gesture(bump(0.5, 0.2, plateau=0.5), 0.7, 1.2)
    assert found.plateau_duration == pytest.approx(0.5 + 0.4 * np.arcsin(0.2) / np.pi, abs=0.002)


def test_a_plateau_that_runs_past_the_label_spoils_that_half_only():
    found = gesture(bump(0.5, 0.2, plateau=0.5), 0.7, 0.9)
    assert (found.closing_reason, found.opening_reason) == ("", "runs over")
    assert found[["release", "plateau_duration", "opening_velocity"]].isna().all()
    assert found.displacement == pytest.approx(9.9, abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_sensor_noise(seed):
    times = np.arange(1000) / 500
    clean = 5 * np.cos(2 * np.pi * 4 * (times - 1))
    noisy = clean + np.random.default_rng(seed).normal(0, 0.1, len(times))
    ours, exact = (gesture(smooth(times, each[:, None], Smoothing())[1][:200, 0]) for each in (noisy, clean))
    crossings = ["onset", "target", "release", "offset"]
    assert list(ours[crossings]) == pytest.approx(list(exact[crossings]), abs=0.002)
    assert ours.peak_velocity == pytest.approx(exact.peak_velocity, rel=0.04)


@pytest.mark.parametrize(
    ("gap", "reasons"),
    [(slice(90, 93), ("gap or edge", "")), (slice(98, 102), ("gap or edge",) * 2), (slice(70, 80), ("", ""))],
)
def test_a_gap(gap, reasons):
    tip = bump(0.88)
    tip[gap] = np.nan
    found = gesture(tip)
    assert (found.closing_reason, found.opening_reason) == reasons
    assert np.isnan(found.onset) == bool(reasons[0])


def test_the_edges_of_a_recording():
    first, last = gesture(bump(-0.05), 0.03, 0.1), gesture(bump(1.8), 1.88, 1.96)
    assert (first.closing_reason, first.opening_reason) == ("gap or edge", "")
    assert (last.closing_reason, last.opening_reason) == ("", "gap or edge")
    assert first.release == pytest.approx(0.07 + 0.12 * np.arcsin(0.2) / np.pi, abs=0.002)


@pytest.mark.parametrize(
    ("tip", "labels", "reasons"),
    [
        (0 * TIMES, [(0.95, 1.05, "t")], ["no peak", "no peak"]),
        (bump(0.6), [(0.95, 1.05, "t")], ["no peak", "no peak"]),
        (bump(0.88, mm=0.8), [(0.95, 1.05, "t")], ["small", "small"]),
        (bump(0.88), [(0.95, 1.05, "t"), (1.05, 1.5, "sil")], ["", "pause"]),
        (bump(0.8, plateau=0.16), [(0.9, 1, "s"), (1, 1.1, "t")], ["", "same organ", "same organ", ""]),
        (bump(0.88), [(0.95, 0.99, "t"), (0.99, 1.01, "a"), (1.01, 1.05, "t")], ["claimed twice"] * 4),
    ],
)
def test_each_half_has_its_reason(tip, labels, reasons):
    assert measured(tip, labels)[0][["closing_reason", "opening_reason"]].to_numpy().ravel().tolist() == reasons


def test_the_lags_of_a_cluster():
    [lags] = measured(bump(0.8), [(0.88, 0.97, "t"), (0.97, 1.06, "k")], bump(0.885))[1].itertuples()
    plateau = 0.24 * np.arcsin(0.2) / np.pi
    assert (lags.phone, lags.other_phone, lags.other_articulator) == ("t", "k", "TD")
    assert (lags.onset_lag, lags.target_lag, lags.plateau_lag) == pytest.approx(
        [0.085, 0.085, 0.085 - plateau], abs=0.002
    )


def on_a_path(x, y, threshold=0.2):
    """The gesture by MVIEW's definition of a [t] at 1 s, whose constriction is upwards."""
    bounds = np.array([0, len(TIMES)])
    channels = [Channel.named("TTx"), Channel.named("TTy")]
    signals = Signals(["take"], bounds, np.array([0]), channels, [], [], np.column_stack([x, y]), bounds)
    segments = pd.DataFrame({"start": [0, 0.95, 1.05], "end": [0.95, 1.05, 2], "phone": ["a", "t", "a"]})
    segments = segments.assign(utterance="take", token=["take_1", "take_2", "take_3"], kind="speech")
    tokens = with_neighbours(segments, is_labelled_throughout=True)
    own = [Constriction("t", "TT", "", weights={"TTx": 0, "TTy": 1})]
    settings = GestureSettings(definition="mview", threshold=threshold)
    return with_measures(find_gestures(signals, tokens, own, settings), own, signals, settings).iloc[0]


@pytest.mark.parametrize("threshold", [0.2, 0.1])
@pytest.mark.parametrize("peak", [1.0, 1.004])
@pytest.mark.parametrize(("frequency", "width"), [(3, 2), (6, 3), (4, 0)])
def test_mviews_landmarks_on_an_ellipse(frequency, width, peak, threshold):
    height, turning = 5, 2 * np.pi * frequency
    found = on_a_path(width * np.sin(turning * (TIMES - peak)), height * np.cos(turning * (TIMES - peak)), threshold)
    # The speed is turning * sqrt(width² + (height² - width²) sin²), which is least at the top and at the bottom.
    crossing = width + threshold * (height - width)
    angle = np.arcsin(np.sqrt((crossing**2 - width**2) / (height**2 - width**2)))
    angles = np.array([angle - np.pi, -np.pi / 2, -angle, 0, angle, np.pi / 2, np.pi - angle])
    assert list(found[list(LANDMARKS)]) == pytest.approx(peak + angles / turning, abs=0.001)
    length = height * (ellipeinc(np.pi / 2 - angle, 1 - (width / height) ** 2) + ellipe(1 - (width / height) ** 2))
    chord = np.hypot(width * np.sin(angle), height * (1 + np.cos(angle)))
    expected = [chord, turning * height, turning * height / length]
    assert [found.displacement, found.peak_velocity, found.stiffness] == pytest.approx(expected, rel=0.01)


def test_mviews_half_that_runs_into_a_gap_is_empty():
    y = 5 * np.cos(2 * np.pi * 3 * (TIMES - 1))
    found = on_a_path(0 * y, np.where((TIMES > 1.1) & (TIMES < 1.3), np.nan, y))
    assert (found.closing_reason, found.opening_reason) == ("", "gap or edge")

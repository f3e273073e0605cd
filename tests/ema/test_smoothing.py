import numpy as np
import pytest
from numpy.testing import assert_allclose

from artiscope.ema.settings import Smoothing
from artiscope.ema.smoothing import smooth
from artiscope.ema.timeline import Timeline


@pytest.mark.parametrize("rate", [25, 100, 145.6, 500, 1250])
def test_a_constant_stays_constant_to_both_edges(rate):
    times = np.arange(round(rate)) / rate
    assert_allclose(smooth(times, np.full((len(times), 1), 47.0), Smoothing()).values, 47, rtol=1e-9)


@pytest.mark.parametrize("decimals", [9, 3])
def test_slow_movement_passes_without_delay_and_fast_is_removed(decimals):
    times = np.arange(800) / 400 + 0.1025
    signal = np.sin(2 * np.pi * 3 * times) + np.sin(2 * np.pi * 70 * times)
    first, values, _ = smooth(times.round(decimals), signal[:, None], Smoothing())
    assert first == 11
    assert_allclose(
        values[20:-20, 0], np.sin(2 * np.pi * 3 * (first + np.arange(len(values))) / 100)[20:-20], atol=0.05
    )


def test_short_gaps_are_bridged_per_channel_and_long_ones_do_not_spread():
    times = np.arange(400) / 200
    samples = np.column_stack([times, times])
    samples[100:108, 0], samples[200:240, 1] = np.nan, np.nan
    values = smooth(times, samples, Smoothing()).values
    assert_allclose(values[:, 0], np.arange(200) / 100, atol=1e-3)
    assert np.flatnonzero(np.isnan(values[:, 1])).tolist() == list(range(100, 120))


def test_dropped_rows_are_a_gap_too():
    times = np.delete(np.arange(200), range(50, 80)) / 100
    assert np.flatnonzero(np.isnan(smooth(times, times[:, None], Smoothing()).values)).tolist() == list(range(50, 80))


def test_tokens_are_interpolated_and_never_clamped():
    positions = np.arange(12.0).repeat(2).reshape(12, 2)
    timeline = Timeline(["a", "b"], np.array([0, 6, 12]), np.array([0, 10]))
    sampled, inside = timeline.read(positions, np.array([0, 0, 0, 1, 1]), np.array([0.015, 0.05, 0.055, 0.095, 0.1125]))
    assert_allclose(sampled[:, 0], [1.5, 5, np.nan, np.nan, 7.25])
    assert inside.tolist() == [True, True, False, False, True]

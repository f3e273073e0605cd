"""One long recording is cut into units, and gets all that many short ones do."""

import numpy as np
import pandas as pd
import pytest
from stages import run_speaker
from writers import write_long_recording, write_speaker

from artiscope.ema.timeline import Timeline
from artiscope.ema.units import unit_bounds
from artiscope.papers.held_out import held_out_table
from artiscope.roles.settings import SearchLimits
from artiscope.roles.stability import assess_stability


def test_it_is_resampled_as_its_utterances_would_be(tmp_path):
    long = run_speaker(write_long_recording(tmp_path / "long"))
    short = run_speaker(write_speaker(tmp_path / "short", count=30))
    assert long.samples.units.tolist() == short.samples.units.tolist()
    frequencies, gains = [], []
    for run in (long, short):
        frequencies.append(
            assess_stability(run.samples, 1, run.method, 1.7, resamples=20, seed=0).articulators.frequency
        )
        gains.append(held_out_table(run.samples, run.phones, 1, run.method, SearchLimits(), 1.7, folds=5, seed=0).gain)
    assert frequencies[0].max() == 1
    assert list(frequencies[0]) == pytest.approx(list(frequencies[1]), abs=0.11)
    assert list(gains[0]) == pytest.approx(list(gains[1]), abs=0.02)


def test_a_failed_alignment_costs_only_its_piece(tmp_path):
    def misaligned(number, times, positions, segments):
        if number == 12:
            start, end = segments[1][0], segments[-2][1]
            edges = np.round(np.r_[start + 0.03 * np.arange(12), end], 3).tolist()
            labels = ["p", "t", "k"] * 4
            positions[:, 1:, 1] -= 2 * np.sin(40 * times[:, None]) ** 2
            return times, positions, [segments[0], *zip(edges, edges[1:], labels, strict=False), segments[-1]]

    result = run_speaker(write_long_recording(tmp_path, edit=misaligned))
    [finding] = result.findings.query("check == 'phone durations'").itertuples()
    assert 11 * 1.5 < finding.start < finding.end < 12 * 1.7
    assert not result.ledger.excluded
    assert len(result.table) >= 29 * 12


@pytest.mark.parametrize(
    ("seconds", "pauses", "expected"),
    [(9, [4], [0, 900]), (12, [4], [0, 410, 1200]), (16, [], [0, 540, 1060, 1600])],
    ids=["short", "at its pause", "no pause"],
)
def test_where_it_is_cut(seconds, pauses, expected):
    starts = np.arange(0, 5 * seconds) / 5
    kinds = np.where(np.isin(starts, pauses), "silence", "speech")
    tokens = pd.DataFrame({"utterance": "a", "start": starts, "end": starts + 0.2, "kind": kinds})
    assert unit_bounds(Timeline(["a"], np.array([0, 100 * seconds]), np.array([0])), tokens).tolist() == expected

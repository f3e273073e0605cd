"""Coarticulation, time and sensitivity, against least squares and planted truth."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from stages import run_speaker
from writers import PLANTED, write_speaker

from artiscope.ema.settings import Smoothing
from artiscope.roles.estimation import estimate
from artiscope.roles.stability import split_half
from artiscope.studies import measure_coarticulation
from artiscope.studies.sensitivity.changes import other_samples
from artiscope.studies.sensitivity.survival import sensitivity_table, tokens_needed
from artiscope.studies.time_course.tracing import activations, roles_at_points, time_course
from artiscope.studies.tokens.table import trajectories
from artiscope.tables import read_table, write_table

VOWELS = {"i": 4.0, "e": 0.0, "a": -4.0}


def between_vowels(random, count=150, previous=None, same=False):
    """[t] moves a fifth of the way with the vowel before it, and three fifths with the one after."""
    before = np.array([previous] * count) if previous else random.choice(list(VOWELS), count)
    after = before if same else random.choice(list(VOWELS), count)
    heights = [np.array([VOWELS[vowel] for vowel in side]) for side in (before, after)]
    t = pd.DataFrame({"phone": "t", "previous": before, "next": after, "TDy": 0.2 * heights[0] + 0.6 * heights[1]})
    vowels = pd.DataFrame(
        {"phone": list(VOWELS) * 300, "previous": "sil", "next": "t", "TDy": list(VOWELS.values()) * 300}
    )
    tokens = pd.concat([t, vowels], ignore_index=True)
    return tokens.assign(
        utterance=random.integers(60, size=len(tokens)), TDy=tokens.TDy + random.normal(size=len(tokens))
    )


def test_slopes_are_least_squares():
    tokens = between_vowels(np.random.default_rng(0))
    table = measure_coarticulation(tokens, ["TDy"]).set_index("phone")
    t, means = tokens[tokens.phone == "t"], tokens.groupby("phone").TDy.mean()
    design = np.column_stack([np.ones(len(t)), means[t.previous], means[t.next]])
    assert_allclose(table.loc["t", ["carryover", "anticipation"]].tolist(), np.linalg.lstsq(design, t.TDy)[0][1:])
    assert table.spread_ratio["t"] == pytest.approx(t.TDy.std(ddof=0) / tokens.TDy.std(ddof=0))
    assert (np.isnan(table.carryover["i"]), table.note["i"]) == (True, "too few tokens between two phones")


def test_intervals_cover_the_planted_slopes():
    rows = pd.concat(
        measure_coarticulation(between_vowels(np.random.default_rng(seed)), ["TDy"]).iloc[:1] for seed in range(40)
    )
    for measure, planted in (("carryover", 0.2), ("anticipation", 0.6)):
        assert ((rows[f"{measure}_low"] < planted) & (planted < rows[f"{measure}_high"])).sum() >= 34
        assert (rows[f"{measure}_high"] - rows[f"{measure}_low"]).max() < 0.15


def test_slopes_that_the_material_cannot_give_are_empty():
    random = np.random.default_rng(0)
    fixed = measure_coarticulation(between_vowels(random, previous="i"), ["TDy"]).iloc[0]
    assert (np.isnan(fixed.carryover), fixed.note) == (True, "always the same previous phone")
    assert fixed.anticipation == pytest.approx(0.6, abs=0.08)
    symmetric = measure_coarticulation(between_vowels(random, same=True), ["TDy"]).iloc[0]
    assert symmetric[["carryover", "anticipation"]].isna().all()
    assert "go together" in symmetric.note


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    def tip_is_late(_, times, positions, segments):
        positions[:, 2] = np.roll(positions[:, 2], 6, axis=0)

    run = run_speaker(write_speaker(tmp_path_factory.mktemp("takes"), count=60, edit=tip_is_late))
    run.statistics = estimate(run.samples, 1, run.method)
    return run


def test_trajectories_pass_through_the_midpoints(lab):
    tokens = lab.tokens
    table = pd.concat(trajectories(lab.signals, tokens)).set_index(["point", "token"]).sort_index()
    assert_allclose(table.loc[0.5].loc[tokens.token], lab.table.iloc[:, 4:])
    assert_allclose(table.loc[1.0].loc["take1_2"], table.loc[0.0].loc["take1_3"])


def test_the_time_course_peaks_at_the_planted_time(lab):
    course = time_course(lab.signals, lab.corpus.tokens, lab.samples, lab.statistics)
    active = activations(course, 1.7).set_index("phone")
    assert active.articulator.to_dict() == {phone: channel for phone, channel in PLANTED.items() if channel}
    assert active.peak.to_dict() == {"p": 0, "k": 0, "t": 0.03}
    at_midpoint = course.query("phone == 'k' and lag == 0").divergence
    assert_allclose(at_midpoint, lab.statistics.phone("k").initial.divergences)


def test_roles_at_the_middle_point_are_the_usual_ones(lab, tmp_path):
    points = roles_at_points(lab.signals, lab.corpus.tokens, lab.samples, lab.statistics, 1.7)
    write_table(tmp_path / "middle.tsv", points.query("point == 0.5").drop(columns="point"))
    pd.testing.assert_frame_equal(read_table(tmp_path / "middle.tsv"), lab.roles())
    tip = points.query("phone == 't' and articulator == 'TTy'").set_index("point")
    assert (tip.role[0.75], tip.role[0] == "critical") == ("critical", False)


def test_sensitivity_is_what_a_rerun_gives(lab):
    tables = (lab.corpus.tokens, lab.findings)
    others = list(other_samples(lab.frames, lab.placement, *tables, lab.samples, lab.speaker, Smoothing(), 0))
    threshold = 1.1 * lab.statistics.phone("t").initial.max_divergence
    table = (
        sensitivity_table(lab.statistics, iter(others), lab.method, threshold).query("phone == 't'").set_index("change")
    )
    assert list(table.index[2:]) == ["sampling point 0.4", "sampling point 0.6", "filter 10 Hz", "drift correction off"]
    assert list(table.critical[:4]) == ["TTy", "", "", "TTy"]
    assert list(table.same[:4]) == [False, True, True, False]


def test_clear_roles_need_few_tokens_and_agree_between_halves(lab):
    needed = tokens_needed(lab.samples, lab.statistics, 1.2, 0)
    assert list(needed.tokens) == [15, 30, 60]
    assert needed.same_set.is_monotonic_increasing
    assert needed.same_set.iloc[1] > 85
    assert split_half(lab.samples, lab.statistics, 1.2, 0).same_set[0] > 85
    assert split_half(lab.samples, lab.statistics, 0.1, 0).same_set[0] < 60

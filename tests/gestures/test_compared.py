"""Comparisons of the gestures' measures and of whole trajectories."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from gesture_designs import (
    ALL_MEASURES,
    as_speaker,
    compared,
    gestures_of,
    half_of,
    speech_of,
    study_of_speakers,
    with_a_third_lost,
    with_bump,
)
from planting import Recorded
from scipy import stats

from artiscope.demo.articulation import write_speaker
from artiscope.errors import ArtiscopeError
from artiscope.gestures.measures import median_table
from artiscope.studies import compare
from artiscope.studies.comparisons.comparison import compare_levels
from artiscope.studies.comparisons.settings import Comparison


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    write_speaker(folder := tmp_path_factory.mktemp("synthetic"), 1, 0)
    return Recorded.read(folder, preset="mocha")


@pytest.fixture(scope="module")
def speaker(recorded):
    return as_speaker(speech_of(recorded))


def test_a_measures_row_is_the_difference_of_its_known_values(recorded, speaker):
    half = half_of(recorded, 0)
    # Without neighbours, which would stand in for words and get terms of their own.
    speaker = speaker._replace(tokens=speaker.tokens.drop(columns=["previous", "next", "word"]))
    rows = compared(speaker, half, measures=["Peak velocity", "duration", "rate"], phones=["b"]).differences
    assert rows[["measure", "channel", "unit"]].to_numpy().tolist() == [
        ["peak_velocity", "LA", "mm/s"],
        ["duration", "", "s"],
        ["rate", "", "own units"],
        ["measured", "LA", "share"],
    ]
    own = speaker.tokens.query("phone == 'b'").dropna(subset="peak_velocity")
    first, second = (own.peak_velocity[own.utterance.isin(half) == side] for side in (True, False))
    assert (rows.difference[0], rows.n[0], rows.other_n[0]) == (
        pytest.approx(first.mean() - second.mean()),
        len(first),
        len(second),
    )
    # As a column of the user's it is tested alone, without the share that is measured.
    speaker = speaker._replace(tokens=speaker.tokens.assign(speed=speaker.tokens.peak_velocity))
    alone = compared(speaker, half, measures=["speed"], phones=["b"]).differences
    assert alone.p_corrected[0] == pytest.approx(stats.ttest_ind(first, second, equal_var=False).pvalue, abs=0.06)


@pytest.mark.slow
def test_few_null_comparisons_have_a_finding(recorded, speaker):
    settings = {
        "measures": ALL_MEASURES,
        "over_time": True,
        "phones": ["k", "b"],
        "channels": ["TD", "LA"],
        "shuffles": 200,
    }
    results = [compared(speaker, half_of(recorded, seed), seed, **settings) for seed in range(30)]
    assert sum(each.differences.significant.any() for each in results) <= 5
    assert sum(each.curves.significant.any() for each in results) <= 5


def test_a_bump_is_found_where_it_is(recorded, speaker):
    half = half_of(recorded, 0)
    settings = {"over_time": True, "phones": ["k"], "shuffles": 500}
    result = compared(with_bump(speaker, half, 4, 0.08), half, **settings)
    # The halves may differ by chance even without the bump.
    found = result.curves[result.curves.significant & ~compared(speaker, half, **settings).curves.significant]
    assert set(found.channel) == {"TDy"}
    assert 0 < found.lag.min() < 0.08 < found.lag.max() < 0.16
    means = result.curve_means.query("channel == 'TDy' and lag == 0.08").set_index("level")["mean"]
    [row] = found.query("lag == 0.08").itertuples()
    assert row.low < 4 < row.high
    tokens = speaker.tokens.query("phone == 'k'")
    column = [channel.name for channel in speaker.signals.channels].index("TDy")
    without_bump = speaker.signals.at(tokens[~tokens.utterance.isin(half)], 0.5, 0.08)[:, column]
    assert means["b"] == pytest.approx(np.nanmean(without_bump))


@pytest.mark.parametrize("is_within", [True, False])
def test_measures_and_trajectories_across_speakers(recorded, speaker, is_within):
    speakers = []
    for number in range(10):
        random = np.random.default_rng(number)
        first = half_of(recorded, number) if is_within else recorded.frames.utterances * (number % 2)
        own = with_bump(speaker, first, 4, 0.08)
        signals = replace(own.signals, values=own.signals.values + random.normal(0, 1, own.signals.values.shape))
        is_first = own.tokens.utterance.isin(first)
        durations = own.tokens.duration + 0.03 * is_first + random.normal(0, 0.01, len(is_first))
        tokens = own.tokens.assign(half=np.where(is_first, "a", "b"), duration=durations)
        speakers.append(own._replace(tokens=tokens, signals=signals))
    comparison = Comparison(name="all", by="half", measures=["duration"], over_time=True, phones=["k"], channels=["TD"])
    result = compare_levels(study_of_speakers(speakers), comparison, 0)
    [row] = result.differences.query("speaker == ''").itertuples()
    assert (row.difference, row.unit, row.significant) == (pytest.approx(0.03, abs=0.003), "s", True)
    curve = result.curves.query("speaker == '' and channel == 'TDy'").set_index("lag")
    assert (curve.significant[0.08], curve.significant[-0.05]) == (True, False)


def test_a_level_that_loses_many_more_tokens_is_pointed_out(recorded, speaker):
    tokens = speaker.tokens.assign(level=np.where(speaker.tokens.utterance.isin(half_of(recorded, 0)), "a", "b"))

    def notes(table):
        return " ".join(
            compare(table, ["TDy", "TTy"], "level", measures=["displacement"], phones=["b"], min_tokens=8).notes
        )

    assert "lost many more" not in notes(tokens)
    is_lost = (tokens.level == "a") & (tokens.index % 3 > 0)
    assert "for [b] LA of lab" in notes(tokens.assign(displacement=tokens.displacement.mask(is_lost)))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"measures": ["peak_velocty"]}, "Did you mean 'peak_velocity'"),
        ({"measures": ["phone"]}, "needs numbers, and phone has"),
        ({"over_time": True}, "Give `compare` the `trajectories`"),
    ],
)
def test_mistakes_are_named(speaker, settings, message):
    with pytest.raises(ArtiscopeError, match=message):
        compare(speaker.tokens, ["TDy", "TTy"], "rate", **settings)


def test_a_misspelt_channel_is_named_even_if_no_position_is_compared(recorded, speaker):
    with pytest.raises(ArtiscopeError, match="`channels` has 'TDyy'"):
        compared(speaker, half_of(recorded, 0), measures=["peak_velocity"], channels=["TDyy"])


def test_msak0s_medians_and_lags(msak0_recorded):
    _, _, gestures, lags, _ = gestures_of(speech_of(msak0_recorded))
    medians = median_table(gestures).query("kind == 'oral'").set_index("phone").loc[list("pfk")]
    assert list(1000 * medians.plateau_duration) == pytest.approx([31, 24, 29], abs=2)
    assert list(1000 * medians.closing_duration) == pytest.approx([76, 105, 99], abs=2)
    assert list(medians.displacement) == pytest.approx([8.8, 6.7, 9.2], abs=0.2)
    assert list(medians.peak_velocity) == pytest.approx([174, 84, 126], rel=0.05)
    assert lags.query("phone == 's' and other_phone == 't'").plateau_lag.isna().all()


def test_slower_speech_has_other_durations_and_velocities_but_the_same_displacement(msak0_recorded):
    takes = msak0_recorded.scattered(len(msak0_recorded) // 2, 0)
    slow = as_speaker(speech_of(msak0_recorded.slowed(takes, 1.2)))
    found = compared(slow, msak0_recorded.names(takes), measures=ALL_MEASURES).differences.query("significant")
    signs = found.groupby("measure").difference.agg(lambda own: set(np.sign(own)))
    assert (signs["duration"], signs["closing_duration"], signs["peak_velocity"]) == ({1}, {1}, {-1})
    assert not {"displacement", "opening_displacement"} & set(signs.index)


@pytest.mark.parametrize("weakest", [True, False])
def test_lost_gestures_are_found_and_do_not_pass_for_larger_ones(msak0_recorded, weakest):
    speech, half = speech_of(msak0_recorded), half_of(msak0_recorded, 0)
    reduced = as_speaker(with_a_third_lost(speech, gestures_of(speech).gestures, half, 0, weakest=weakest))
    result = compared(reduced, half, measures=["displacement"], phones=["t", "d"])
    rows = result.differences.query("phone == 't'").set_index("measure")
    assert (rows.significant["measured"], rows.difference["measured"] < -0.15) == (True, True)
    assert (rows.difference_with_lost["displacement"] < 0, rows.lost_unevenly["displacement"]) == (True, True)
    assert result.differences.query("significant and difference > 0").empty


def test_no_finding_is_stated_where_the_lost_would_reverse_it():
    sizes = np.random.default_rng(0).normal(8, 2, 400)
    tokens = pd.DataFrame({"utterance": range(400), "phone": "t", "articulator": "TT", "level": ["a", "b"] * 200})
    is_lost = (tokens.level == "a") & (sizes < 7.2)
    result = compare(
        tokens.assign(displacement=np.where(is_lost, np.nan, sizes)), [], "level", measures=["displacement"]
    )
    size, share = result.differences.itertuples()
    assert (size.difference > 0.8, size.difference_with_lost < -1, size.significant) == (True, True, False)
    assert (share.measure, share.difference, share.significant) == (
        "measured",
        pytest.approx(-is_lost.sum() / 200),
        True,
    )
    assert "No finding is stated for 1 difference" in " ".join(result.notes)
    # Without any loss, a true difference stands.
    larger = compare(tokens.assign(displacement=sizes + (tokens.level == "a")), [], "level", measures=["displacement"])
    assert larger.differences.significant[0]


def test_the_share_of_measured_lags_is_among_the_tokens_with_that_pair(recorded, speaker):
    half = half_of(recorded, 0)
    means = compared(speaker, half, measures=["plateau_lag"], phones=["s"]).means
    before_lips = speaker.tokens.query("phone == 's' and next in ('b', 'm', 'w')")
    expected = before_lips.plateau_lag.notna()[before_lips.utterance.isin(half)].mean()
    assert means.query("measure == 'measured' and channel == 'TT-LA' and level == 'a'")["mean"].item() == pytest.approx(
        expected
    )
    assert expected > 0.2

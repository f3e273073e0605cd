from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from artiscope.continuum.answers import Scores
from artiscope.continuum.cuts import best_cuts, classify
from artiscope.continuum.evaluation import FeatureResults, evaluate
from artiscope.continuum.fitting import score_direction
from artiscope.continuum.grid import choose_parameters
from artiscope.continuum.intervals import interval, speaker_resamples
from artiscope.continuum.settings import Scale
from artiscope.svm import Model, train


@given(
    frames=st.lists(st.tuples(st.integers(0, 7), st.integers(0, 3)), min_size=1, max_size=25),
    recalled=st.dictionaries(st.integers(0, 3), st.integers(0, 6), max_size=3),
)
def test_cuts_equal_trying_them_all(frames, recalled):
    scores, truth = np.array(frames, float)[:, 0], np.array(frames)[:, 1]

    def worth(cuts):
        right = classify(scores, cuts) == truth
        return -sum(abs(right[truth == label].sum() - count) for label, count in recalled.items()), right.sum()

    cuts = best_cuts(scores, truth, 4, recalled)
    assert list(cuts) == sorted(cuts)
    assert worth(cuts) == max(map(worth, combinations_with_replacement(np.arange(9) - 0.5, 3)))


@given(frames=st.lists(st.tuples(st.integers(0, 7), st.integers(0, 3)), min_size=1, max_size=25))
def test_balanced_cuts_equal_trying_them_all(frames):
    scores, truth = np.array(frames, float)[:, 0], np.array(frames)[:, 1]

    def recalls(cuts):
        return sum((classify(scores, cuts) == truth)[truth == label].mean() for label in set(truth))

    best = max(map(recalls, combinations_with_replacement(np.arange(9) - 0.5, 3)))
    assert recalls(best_cuts(scores, truth, 4, balanced=True)) == pytest.approx(best)


@pytest.mark.parametrize("engine", ["libsvm", "blocked"])
@pytest.mark.parametrize("step", [1, -1])
def test_extr_scores_rise_whichever_class_comes_first(engine, step):
    features, targets = np.linspace(-1, 1, 20)[:, None], np.repeat([0, 2], 10)
    model = train(features[::step], targets[::step], gamma=0.1, c=1, engine=engine)
    assert (np.diff(score_direction(model) * model.decision_values(features)[:, 0]) > 0).all()


def test_restricted_votes_ignore_contests_with_other_classes():
    model = Model("svc", 1, np.empty((0, 1)), np.empty((2, 0)), np.zeros(3), np.array([3, 0, 1]), np.zeros(3))
    contests = np.array([[1, 1, -1], [-1, 1, 1], [-1, 1, -1]])  # 3 against 0, 3 against 1, 0 against 1
    assert model.vote(contests).tolist() == [3, 0, 3]
    assert model.vote(contests, among=[0, 1]).tolist() == [1, 0, 1]


def evaluated(speakers, scores):
    """Each speaker has the same eight frames: four low, two mid, one high and one nil."""
    truth, who = np.tile([0, 0, 0, 0, 1, 1, 2, 3], speakers), np.repeat(np.arange(speakers), 8)
    baseline = Scores(
        truth, who, np.tile([0, 0, 3, 3, 1, 0, 2, 3], speakers), np.tile([0, 0, 0, 1, 1, 0, 2, 0], speakers)
    )
    scored = Scores(truth[truth < 3], who[truth < 3], np.tile(scores, speakers), np.empty(0))
    fit = {"engine": "libsvm", "training_frames": 200, "support_vectors": 50}
    trained = FeatureResults(
        "height",
        Scale(values=["low", "mid", "high"]),
        {"baseline": baseline, "extr": scored, "regr": scored},
        {
            "extr": {"held_out": [3.5, 5.5], "balanced": [3.5, 5.5]},
            "regr": {"held_out": [0.5, 9], "balanced": [3.5, 5.5]},
        },
        {"baseline": fit},
        {"low": 1, "mid": 5, "high": 2, "nil": 90},
    )
    return evaluate([trained], seed=0)


def test_accuracies_by_hand():
    result = evaluated(5, np.arange(7.0))
    rows = result.accuracy.set_index(["system", "protocol", "value"])
    expected = {
        ("baseline", "paper", "all"): 5 / 8,
        ("baseline", "paper", "no_nil"): 4 / 7,
        ("baseline", "held_out", "balanced"): 2 / 3,
        ("baseline_restricted", "held_out", "no_nil"): 5 / 7,
        ("majority", "paper", "no_nil"): 2 / 7,
        ("extr", "held_out", "no_nil"): 1,
        ("regr", "held_out", "no_nil"): 3 / 7,
        ("regr", "balanced", "no_nil"): 1,
        ("extr", "paper", "low"): 2 / 4,
        ("extr", "paper", "mid"): 1,
    }
    assert {key: rows.accuracy[key] / 100 for key in expected} == pytest.approx(expected)
    differences = rows.loc[("extr", "held_out", "no_nil"), ["difference_low", "difference", "difference_high"]]
    assert differences.tolist() == pytest.approx([200 / 7] * 3)
    assert set(rows.note) == {""}
    assert result.models.support_vector_share.tolist() == [25]
    assert result.confusion.groupby(["system", "protocol"]).frames.sum().unique().tolist() == [35]


def test_too_few_speakers_and_unmatched_recalls_are_said():
    accuracy = evaluated(4, -np.arange(7.0)).accuracy
    assert accuracy.low.isna().all()
    assert accuracy.note.str.contains("too few test speakers").all()
    assert set(accuracy.protocol[accuracy.note.str.contains("cannot be matched")]) == {"paper"}


def test_intervals_cover_the_truth_about_95_times_in_100():
    speakers = np.random.default_rng(0).normal(size=(400, 7))
    repeats = speaker_resamples(7, seed=0)
    covered = [low < 0 < high for low, high in (interval(repeats @ values / 7, 7) for values in speakers)]
    assert 0.91 < np.mean(covered) < 0.98


def test_the_grid_takes_the_best_point_that_converged():
    trials = [(0.1, False, None), (1, True, 70), (10, True, 80), (100, True, 80)]
    assert choose_parameters([{"c": c, "converged": done, "accuracy": a} for c, done, a in trials]) == {"c": 10}


def test_the_area_under_a_roc_curve_is_the_share_of_pairs_in_order():
    # low has the scores 0, 1, 5, 6; mid 2, 4; high 3.
    roc = evaluated(1, np.array([0.0, 1, 5, 6, 2, 4, 3])).roc.query("system == 'regr'")
    assert roc.groupby("below").area.first().to_dict() == {"low": 4 / 8, "mid": 1 / 2}
    histograms = evaluated(1, np.arange(7.0)).histograms.query("system == 'extr'")
    assert histograms.groupby("value").frames.sum().to_dict() == {"low": 4, "mid": 2, "high": 1}

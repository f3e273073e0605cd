import numpy as np
import pandas as pd
import pytest
from scipy import stats

from artiscope.distributions.gaussian import Gaussian
from artiscope.ema.samples import Samples
from artiscope.papers.held_out import held_out_table, log_likelihood
from artiscope.papers.sweep import matched_thresholds
from artiscope.phonetics.channels import coordinates
from artiscope.roles.estimation import estimate
from artiscope.roles.model import greedy_search
from artiscope.roles.settings import RoleSettings, SearchLimits
from artiscope.roles.stability import assess_stability


def planted(counts, shifts, utterances=100):
    random = np.random.default_rng(0)
    phones = np.repeat(list(counts), list(counts.values()))
    positions = random.normal(size=(len(phones), 4))
    positions[:, 1] += [shifts.get(phone, 0) for phone in phones]
    return Samples.of(positions, phones, coordinates("AB", 2), random.integers(utterances, size=len(phones)))


@pytest.fixture(scope="module")
def samples():
    return planted({"strong": 80, "borderline": 80, "none": 2000, "rare": 5}, {"strong": 3, "borderline": 1.4})


def test_frequencies_follow_the_planted_effects(samples):
    statistics = estimate(samples, 1, RoleSettings(min_tokens=5))
    threshold = statistics.phone("borderline").initial.max_divergence
    table = assess_stability(samples, 1, RoleSettings(min_tokens=5), threshold, resamples=200, seed=0).articulators
    table = table.set_index(["phone", "articulator"])
    assert table.frequency["strong", "Ay"] > 0.98
    assert 0.3 < table.frequency["borderline", "Ay"] < 0.7
    assert table.frequency["none"].max() < 0.02
    assert table.frequency["strong", "Bx"] < 0.02
    assert table.chance["rare", "Ay"] > 0.2 > 0.01 > table.chance["strong", "Ay"]

    low, high = table.loc[("strong", "Ay"), ["threshold_low", "threshold_high"]]
    lists = [greedy_search(statistics.phone("strong"), t).critical for t in (low, high * 0.999, high)]
    assert lists == [(1,), (1,), ()]


def test_too_few_utterances_give_no_frequency_and_no_held_out_fit():
    samples = planted({"strong": 80, "none": 800}, {"strong": 3}, utterances=2)
    assert assess_stability(samples, 1, RoleSettings(), 1.7, resamples=20, seed=0).articulators.frequency.isna().all()
    assert held_out_table(samples, pd.DataFrame(), 1, RoleSettings(), SearchLimits(), 1.7, folds=5, seed=0).empty


def test_log_likelihood_is_scipys():
    covariance, points = np.array([[2, 0.5], [0.5, 1]]), np.arange(8.0).reshape(2, 4)
    model = Gaussian(np.ones((2, 2)), np.array([covariance, np.eye(2)]), np.array([4, np.inf]))
    expected = stats.multivariate_normal([1, 1], 1.25 * covariance).logpdf(points[:, :2]) + stats.norm(1).logpdf(
        points[:, 2:]
    ).sum(1)
    np.testing.assert_allclose(log_likelihood(model, points), expected)


def test_held_out_fit_rewards_true_roles_and_punishes_noise(samples):
    phones = pd.DataFrame({"phone": samples.phones, "critical": "Bx"})
    gains = (
        held_out_table(samples, phones, 1, RoleSettings(), SearchLimits(), 1.0, folds=5, seed=0)
        .set_index("method")
        .gain
    )
    assert gains["grand"] == 0
    assert min(gains["dfs"], gains["es"]) > 0.1 > abs(gains["ipa"])
    noise = planted(dict.fromkeys(map(str, range(40)), 8), {})
    overfitted = held_out_table(
        noise, pd.DataFrame(), 1, RoleSettings(min_tokens=4), SearchLimits(), 0.1, folds=5, seed=0
    )
    assert overfitted.set_index("method").gain["dfs"] < 0


def test_the_matched_threshold_is_nearest_the_ipa_complexity():
    rows = [("dfs", 1.0, 3.0), ("dfs", 1.1, 2.1), ("dfs", 1.2, 2.1), ("dfs", 1.3, 1.0), ("ipa", np.nan, 2.0)]
    convergence = pd.DataFrame(rows, columns=["method", "threshold", "critical_dimensions"]).assign(
        evaluation_divergence=1
    )
    assert matched_thresholds(convergence).threshold.tolist() == [1.2]
    assert matched_thresholds(convergence[:-1]).empty

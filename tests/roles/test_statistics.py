import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, linalg, stats

from artiscope.distributions.divergence import divergence
from artiscope.distributions.gaussian import Gaussian
from artiscope.ema.samples import Samples
from artiscope.papers.comparisons import parameter_counts
from artiscope.papers.ipa import expected_orders, ipa_note, ipa_table
from artiscope.phonetics.channels import coordinates
from artiscope.roles import find_roles
from artiscope.roles.agreement import agreement
from artiscope.roles.correlations import correlation_table, pruned_covariance
from artiscope.roles.estimation import estimate
from artiscope.roles.settings import Pruning, RoleSettings
from artiscope.roles.shifts import shift_table

CHANNELS = ["Ax", "Ay", "Bx", "By"]


@pytest.fixture(scope="module")
def data():
    """[up] raises Ay, which By follows; [rare] has too few tokens."""
    random = np.random.default_rng(1)
    phones = np.repeat(["up", "plain", "rare"], [200, 1800, 4])
    positions = random.normal(size=(len(phones), 4))
    positions[:200, 1] = random.normal(2, 0.3, 200)
    positions[:, 3] = 0.7 * positions[:, 1] + 0.7 * positions[:, 3]
    return positions, phones


@pytest.fixture(scope="module")
def samples(data):
    return Samples.of(*data, coordinates("AB", 2), np.arange(len(data[1])) % 50)


def test_divergence_is_the_integral_that_defines_it():
    first, second = stats.norm(0, np.sqrt(1.1)), stats.norm(1, np.sqrt(0.25 * 1.2))
    integral, _ = integrate.quad(
        lambda x: (first.pdf(x) - second.pdf(x)) * (first.logpdf(x) - second.logpdf(x)), -12, 12
    )
    assert divergence(Gaussian(np.zeros(1), np.eye(1), 10), Gaussian(np.ones(1), np.eye(1) / 4, 5)) == pytest.approx(
        integral
    )
    turn = linalg.expm([[0, 0.7], [-0.7, 0]])
    both = divergence(Gaussian(np.zeros(2), np.eye(2), 10), Gaussian(turn @ [1, 1], np.eye(2) / 4, 5))
    assert both == pytest.approx(2 * integral)


@pytest.mark.parametrize(
    ("r", "count", "kept"), [(0.09, 10_000, 0), (-0.11, 10_000, -0.11), (0.44, 20, 0), (0.45, 20, 0.45)]
)
def test_weak_and_insignificant_correlations_are_pruned(r, count, kept):
    # With 18 degrees of freedom, the tabled two-sided 5% point of r is 0.444.
    grand = Gaussian(np.zeros(2), np.array([[4, 6 * r], [6 * r, 9]]), count)
    assert_allclose(pruned_covariance(grand, 1, Pruning()), [[4, 6 * kept], [6 * kept, 9]])
    assert correlation_table(grand, ["a", "b"], Pruning()).correlation.tolist() == pytest.approx([kept, kept])


def test_only_the_weak_canonical_correlation_is_pruned():
    mixing = linalg.block_diag([[2, 1], [0, 1]], [[1, 0], [-3, 2]])

    def covariance(second):
        cross = np.diag([0.8, second])
        return mixing @ np.block([[np.eye(2), cross], [cross, np.eye(2)]]) @ mixing.T

    assert_allclose(
        pruned_covariance(Gaussian(np.zeros(4), covariance(0.14), 1e5), 2, Pruning()), covariance(0), atol=1e-12
    )


def test_repeats_count_as_copies(samples, data):
    repeats = np.random.default_rng(0).integers(0, 3, 50)
    rows = np.repeat(np.arange(len(data[1])), repeats[np.arange(len(data[1])) % 50])
    weighted = estimate(samples, 2, RoleSettings(), repeats.astype(float))
    copied = data[0][rows][data[1][rows] == "up"]
    assert_allclose(weighted.phone("up").joint.covariance, np.cov(copied.T, bias=True))
    assert_allclose(weighted.grand_mean, data[0][rows].mean(axis=0))


def test_a_balanced_grand_weighs_phones_alike(samples):
    statistics = estimate(samples, 1, RoleSettings(grand="balanced"))
    assert_allclose(statistics.grand_mean, statistics.means.mean(axis=0))


def test_shifts_are_welchs_test(samples, data):
    shifts = shift_table(estimate(samples, 1, RoleSettings())).query("phone == 'up'")
    expected = stats.ttest_ind(data[0][:200], data[0], equal_var=False)
    assert_allclose(shifts.t, expected.statistic)
    assert_allclose(shifts.p, expected.pvalue)
    assert list(shifts.direction == "none") == list(expected.pvalue >= 0.05)
    assert list(shifts.direction[1::2]) == ["up", "up"]


@pytest.mark.parametrize("search", ["dfs", "es"])
def test_the_four_roles(data, search):
    roles = find_roles(*data, CHANNELS, search=search).groupby("phone").role.agg(list)
    assert roles["up"] == ["redundant", "critical", "redundant", "dependent"]
    assert set(roles["plain"]) == {"redundant"}
    assert set(roles["rare"]) == {"too_few_tokens"}


def test_a_phone_cut_off_by_max_level_is_marked(data):
    converged = find_roles(*data, CHANNELS, search="es", max_level=0).groupby("phone").converged.first()
    assert (converged["up"], converged["plain"]) == (False, True)


def test_evaluation_divergence(samples):
    statistics = estimate(samples, 1, RoleSettings())
    phone, rare = statistics.phone("up"), statistics.phone("rare")
    one = np.diag(statistics.grand_covariance.diagonal()) * (1 + 1 / 2004)
    two, shift = phone.joint.covariance * (1 + 1 / 200), phone.joint.mean - statistics.grand_mean
    expected = (
        np.trace(linalg.solve(one, two) + linalg.solve(two, one))
        - 8
        + shift @ (linalg.inv(one) + linalg.inv(two)) @ shift
    )
    assert phone.evaluation_divergence(phone.initial) == pytest.approx(expected / 2)
    assert np.isnan(rare.evaluation_divergence(rare.initial))


def test_ipa_baselines(samples):
    phones = pd.DataFrame({"phone": ["up", "plain", "rare"], "critical": ["ay Vx Ax", "", ""]})
    statistics = estimate(samples, 1, RoleSettings())
    assert expected_orders(phones, statistics)["up"] == [1, 0]
    assert expected_orders(phones, estimate(samples, 2, RoleSettings()))["up"] == [0]
    fits = ipa_table(statistics, expected_orders(phones, statistics)).query("phone == 'up'").set_index("method")
    assert fits.evaluation_divergence["ipa_dependent"] < fits.evaluation_divergence["ipa"]
    assert "without Vx" in ipa_note(phones, CHANNELS)
    assert "skipped" in ipa_note(phones[["phone"]], CHANNELS)


def test_agreement_counts_lists_sets_and_articulators():
    first, second = pd.Series({"a": "X Y", "b": "X", "c": "", "d": "X"}), pd.Series({"a": "Y X", "b": "X Z", "c": ""})
    assert agreement(first, second) == pytest.approx(
        {"phones": 3, "same_list": 100 / 3, "same_set": 200 / 3, "overlap": 75}
    )


def test_parameter_counts_by_hand():
    levels = pd.DataFrame(
        {"phone": list("ab") * 2, "method": ["dfs"] * 2 + ["es"] * 2, "level": 2, "max_divergence": 0}
    )
    # Seven 2D articulators: 14 means and 105 covariances; two critical ones: 4 and 10.
    counts = parameter_counts(levels, 7, 2, [1.0]).iloc[0]
    assert (counts.full_parameters, counts.model_parameters) == (2 * 7 * 5, 119 + 2 * 14)


def test_a_channel_that_is_no_coordinate_counts_in_1d_only(data):
    positions, phones = data
    aperture = np.random.default_rng(2).normal(np.where(phones == "up", -4, 0))
    wider = np.column_stack([aperture, positions])
    roles = find_roles(wider, phones, ["LA", *CHANNELS]).set_index(["phone", "articulator"])
    assert roles.loc[("up", "LA"), ["role", "direction"]].tolist() == ["critical", "lower"]
    in_2d = find_roles(wider, phones, ["LA", *CHANNELS], dimension=2)
    pd.testing.assert_frame_equal(in_2d, find_roles(*data, CHANNELS, dimension=2))

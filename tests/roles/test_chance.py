"""What noise alone must not be taken for."""

import numpy as np
import pytest

from artiscope.distributions.gaussian import Gaussian
from artiscope.ema.samples import Samples
from artiscope.phonetics.channels import coordinates
from artiscope.roles.correlations import canonical_correlations
from artiscope.roles.estimation import estimate
from artiscope.roles.settings import Pruning, RoleSettings
from artiscope.roles.stability import assess_stability


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_pruning_keeps_one_pair_in_twenty_of_independent_noise(dimension):
    random = np.random.default_rng(dimension)
    kept = []
    for _ in range(200):
        points = random.normal(size=(100, 7 * dimension))
        grand = Gaussian(points.mean(axis=0), np.cov(points.T, bias=True), 100)
        kept.append(canonical_correlations(grand, dimension, Pruning()).pruned.any(axis=-1)[np.triu_indices(7, 1)])
    assert np.mean(kept) == pytest.approx(0.05, abs=0.01)


def samples_of(positions, phones):
    utterances = np.random.default_rng(1).integers(100, size=len(phones))
    return Samples.of(positions, phones, coordinates("ABCDEFG", 2), utterances)


def test_roles_from_shuffled_labels_do_not_beat_chance():
    positions = np.random.default_rng(0).standard_t(5, size=(660, 14))
    phones = np.repeat([f"p{number:02}" for number in range(44)], 15)
    positions[:15, 0] = 3 + 0.3 * positions[:15, 0]
    stability = assess_stability(samples_of(positions, phones), 1, RoleSettings(), 1.7, resamples=200, seed=0)
    chance = stability.chance.set_index("phone")
    with_roles = chance[chance.divergence > 1.7]
    assert len(with_roles) > 3
    assert list(with_roles.index[with_roles.beats_chance]) == ["p00"]


def test_identical_tokens_get_no_roles():
    positions = np.random.default_rng(0).normal(size=(330, 14))
    positions[:30] = positions[0]
    statistics = estimate(samples_of(positions, ["copied"] * 30 + ["other"] * 300), 1, RoleSettings())
    assert list(statistics.searched()) == ["other"]


def test_a_channel_that_does_not_vary_in_a_phone_is_tight_but_finite():
    positions = np.random.default_rng(0).normal(size=(330, 14))
    positions[:30, 3] = 2.0
    statistics = estimate(samples_of(positions, ["clipped"] * 30 + ["other"] * 300), 1, RoleSettings())
    assert 1.7 < statistics.phone("clipped").initial.max_divergence < np.inf

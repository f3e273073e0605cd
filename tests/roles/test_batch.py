"""The quick ways to many estimates and searches, against the plain ones."""

import numpy as np
import pytest

from artiscope.ema.samples import Samples
from artiscope.phonetics.channels import coordinates
from artiscope.roles.batch import greedy_ranks
from artiscope.roles.estimation import estimate
from artiscope.roles.marks import directions
from artiscope.roles.model import greedy_orders
from artiscope.roles.settings import RoleSettings
from artiscope.roles.shifts import shift_table


@pytest.fixture(scope="module")
def samples():
    random = np.random.default_rng(0)
    phones = np.repeat(np.arange(8), 60)
    positions = (
        random.normal(size=(480, 8)) * random.uniform(0.2, 1, (8, 8))[phones] + random.normal(size=(8, 8))[phones]
    )
    mixed = positions @ (np.eye(8) + 0.3 * random.normal(size=(8, 8)))
    return Samples.of(mixed, [f"p{n}" for n in phones], coordinates("ABCD", 2), random.integers(40, size=480))


@pytest.mark.parametrize("grand", ["tokens", "balanced"])
@pytest.mark.parametrize("dimension", [1, 2])
@pytest.mark.parametrize("threshold", [0.3, 1.7])
def test_a_batch_gives_what_each_resample_gives_alone(samples, grand, dimension, threshold):
    method = RoleSettings(grand=grand)
    repeats = np.random.default_rng(1).multinomial(40, np.full(40, 1 / 40), size=5)
    estimates = [estimate(samples, dimension, method, own) for own in repeats]
    ranks = greedy_ranks(estimates, np.ones((5, 8), bool), threshold)
    assert ranks.max() > 1
    for plain, own_ranks in zip(estimates, ranks, strict=True):
        orders = greedy_orders(plain.searched(), threshold)
        for phone, row in zip(plain.phones, own_ranks, strict=True):
            assert [int(place) for place in np.argsort(row) if row[place]] == list(orders[phone][-1])


@pytest.mark.parametrize("degrees", [10, 90, 160, -120])
def test_an_arrow_has_the_true_direction(degrees):
    positions = np.random.default_rng(0).normal(0, 0.1, size=(400, 4))
    positions[:100, :2] += 5 * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    samples = Samples.of(positions, ["moved"] * 100 + ["rest"] * 300, coordinates("AB", 2), np.arange(400) % 50)
    angles = directions(shift_table(estimate(samples, 2, RoleSettings()))).set_index(["phone", "articulator"]).angle
    assert angles["moved", "A"] == pytest.approx(degrees, abs=1)

"""The searches against Figure 5, written out again with plain loops."""

from itertools import permutations

import numpy as np
import pytest

from artiscope.distributions.gaussian import Gaussian
from artiscope.roles import search_cost, sets
from artiscope.roles.exhaustive import exhaustive_orders, search_depth
from artiscope.roles.model import Phone, greedy_search
from artiscope.roles.settings import SearchLimits

FLOOR = 0.1


def plain_divergence(mean, covariance, count, other_mean, other_covariance, other_count):
    one, two = covariance * (1 + 1 / count), other_covariance * (1 + 1 / other_count)
    if np.linalg.eigvalsh(one).min() <= 0:
        return np.inf
    a, b, shift = np.linalg.inv(one), np.linalg.inv(two), mean - other_mean
    return (np.trace((one - two) @ (b - a)) + shift @ (a + b) @ shift) / 2


def plain_search(phone):
    """Every order, with each articulator's divergence after it."""
    (big_m, big_s, big_n), (mu, sigma, nu), k = phone.grand, phone.joint, phone.dimension
    own = [list(range(i * k, i * k + k)) for i in range(phone.size)]

    def divergences(models):
        return [plain_divergence(*models[i], mu[c], sigma[np.ix_(c, c)], nu) for i, c in enumerate(own)]

    models = {(): [(big_m[c], big_s[np.ix_(c, c)], big_n) for c in own]}
    results = {(): divergences(models[()])}
    for level in range(1, phone.size + 1):
        for order in permutations(range(phone.size), level):
            new, crit = list(models[order[:-1]]), [channel for i in order for channel in own[i]]
            for i, c in enumerate(own):
                if i in order:
                    new[i] = (mu[c], sigma[np.ix_(c, c)], nu)
                elif results[order[:-1]][i] > FLOOR:
                    weights = big_s[np.ix_(c, crit)] @ np.linalg.inv(big_s[np.ix_(crit, crit)])
                    spread = big_s[np.ix_(c, c)] + weights @ (sigma - big_s)[np.ix_(crit, crit)] @ weights.T
                    new[i] = (big_m[c] + weights @ (mu - big_m)[crit], spread, nu)
            models[order], results[order] = new, divergences(new)
    return results


def random_phone(seed, size=5, dimension=1):
    """Strongly linked channels, pruned hard enough to break the covariance often."""
    random, width = np.random.default_rng(seed), size * dimension
    mixing = random.normal(size=(width, 2 * dimension))
    full = mixing @ mixing.T + 0.03 * np.eye(width)
    full /= np.sqrt(np.outer(full.diagonal(), full.diagonal()))
    same = np.equal.outer(*[np.arange(width) // dimension] * 2)
    pruned = np.where((np.abs(full) > 0.45) | same, full, 0)
    moved = np.repeat(random.random(size) < 0.7, dimension)
    scale = np.where(moved, random.uniform(0.4, 1.1, width), 1)
    joint = Gaussian(random.normal(0, 0.6, width) * moved, full * np.outer(scale, scale), 60)
    return Phone(Gaussian(np.zeros(width), pruned, 2000), joint, dimension, FLOOR)


@pytest.fixture(scope="module")
def problems():
    phones = [random_phone(seed) for seed in range(60)] + [random_phone(seed, 4, 2) for seed in range(15)]
    return [(phone, plain_search(phone)) for phone in [*phones, random_phone(0, 3, 3), random_phone(7, 6)]]


def test_the_problems_include_the_hard_cases(problems):
    def order_matters(results):
        return any(max(results[o]) > max(max(results[o[::-1]]), FLOOR) + 1e-6 for o in results)

    assert sum(np.linalg.eigvalsh(phone.grand.covariance)[0] < 0 for phone, _ in problems) >= 10
    assert sum(np.isinf(list(results.values())).any() for _, results in problems) >= 10
    assert sum(min(results[()]) <= FLOOR for _, results in problems) >= 10
    assert sum(order_matters(results) for _, results in problems) >= 10


@pytest.mark.parametrize("squeezed", [False, True], ids=["normal", "tiny chunks, wide masks, no cache"])
def test_es_equals_plain_enumeration(problems, monkeypatch, squeezed):
    if squeezed:
        monkeypatch.setattr(sets, "_CHUNK_VALUES", 20)
        monkeypatch.setattr(sets, "_WIDEST_INT_MASK", 0)
        monkeypatch.setattr(search_cost, "WEIGHTS_SHARE", 0)
    for phone, results in problems:
        found = exhaustive_orders({"p": phone}, FLOOR, SearchLimits())["p"]
        for level, order in enumerate(found):
            maxima = {o: max(*values, FLOOR) for o, values in results.items() if len(o) == level}
            tied = [o for o, value in maxima.items() if value <= min(maxima.values()) * (1 + 1e-9)]
            preferred = min(tied, key=lambda o: [(-results[o[:step]][i], i) for step, i in enumerate(o)])
            assert tuple(order) == preferred
            assert (maxima[preferred] <= FLOOR) == (level == len(found) - 1)


def test_steps_and_dfs_follow_figure_5(problems):
    for phone, results in problems:
        order = ()
        while max(results[order]) > 0.5:
            order += (int(np.argmax(results[order])),)
        model = greedy_search(phone, 0.5)
        assert model.critical == order
        np.testing.assert_allclose(model.divergences, results[order], rtol=1e-7, atol=1e-12)


def unconverging(size):
    joint = Gaussian(np.linspace(1, 2, size), np.eye(size), 100)
    return {"p": Phone(Gaussian(np.zeros(size), np.eye(size), 1000), joint, 1, FLOOR)}


def test_max_level_stops_the_search_for_any_number_of_channels():
    assert exhaustive_orders(unconverging(72), FLOOR, SearchLimits(max_level=2)) == {"p": [[], [71], [71, 70]]}


def test_a_search_that_cannot_fit_goes_as_deep_as_does():
    assert 6 <= search_depth(unconverging(24), FLOOR, SearchLimits()) < 24
    small = SearchLimits(memory_mb=500)
    depth = search_depth(unconverging(24), FLOOR, small)
    assert search_cost.projected_mb(24, 1, depth, 500) <= 500 < search_cost.projected_mb(24, 1, depth + 1, 500)
    assert exhaustive_orders(unconverging(24), FLOOR, small)["p"][-1] == list(range(23, 23 - depth, -1))


def test_states_are_counted_as_well_as_projected(monkeypatch):
    monkeypatch.setattr(search_cost, "_STATES_PER_SET", 0)
    monkeypatch.setattr(search_cost, "state_bytes", lambda *_: 3e6)
    assert exhaustive_orders(unconverging(12), FLOOR, SearchLimits(memory_mb=500)) == {"p": [[], [11], [11, 10]]}

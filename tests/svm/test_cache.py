"""The solver's products, against the whole kernel matrix."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from artiscope.svm.cache import KernelRows
from artiscope.svm.kernel import Kernel, Workers

MEMBERS = 2500


@pytest.fixture(params=[0, 100, MEMBERS], ids=lambda rows: f"{rows} rows kept")
def kernels(request):
    random = np.random.default_rng(0)
    features = random.uniform(-1, 1, (3000, 6))
    members = random.permutation(len(features))[:MEMBERS]
    points = Kernel.around(features, 0.5, 1).embed(features)
    matrix = np.exp(-0.5 * cdist(features[members], features[members], "sqeuclidean"))
    with Workers(2) as workers:
        yield KernelRows(points, members, np.empty(request.param * MEMBERS, np.float32), workers), matrix


def subtract_some(kernel, matrix, random):
    moved = random.permutation(len(matrix))[:700]
    amounts = random.normal(size=len(moved))
    residuals = np.zeros(len(matrix))
    kernel.subtract(residuals, moved, amounts, random.random(len(matrix)) < 0.5)
    assert_allclose(residuals, -amounts @ matrix[moved], atol=1e-4)


def test_each_square_is_right_whatever_it_shares_with_the_last(kernels):
    kernel, matrix = kernels
    random = np.random.default_rng(1)
    chosen = np.empty(0, int)
    for stay, join in [(0, 400), (301, 150), (451, 0), (0, 90), (7, 600)]:
        others = np.setdiff1d(np.arange(MEMBERS), chosen)
        chosen = np.r_[random.permutation(chosen)[:stay], random.permutation(others)[:join]]
        assert_allclose(kernel.square(chosen), matrix[np.ix_(chosen, chosen)], atol=1e-5)
        subtract_some(kernel, matrix, random)
    mixed = random.permutation(np.union1d(chosen, np.arange(300)))
    assert_allclose(kernel.square(mixed), matrix[np.ix_(mixed, mixed)], atol=1e-5)


def test_the_rest_catch_up_after_a_smaller_problem(kernels):
    kernel, matrix = kernels
    random = np.random.default_rng(2)
    subtract_some(kernel, matrix, random)
    is_inner = random.random(MEMBERS) < 0.4
    inner, rest = np.flatnonzero(is_inner), np.flatnonzero(~is_inner)
    subtract_some(kernel.restricted(inner, 50), matrix[np.ix_(inner, inner)], random)
    amounts = random.normal(size=len(inner))
    residuals = np.ones(MEMBERS)
    kernel.subtract_at(rest, residuals, inner, amounts)
    assert_allclose(residuals[rest], 1 - amounts @ matrix[np.ix_(inner, rest)], atol=1e-4)
    subtract_some(kernel, matrix, random)


def test_a_smaller_problems_squares_spoil_none_of_the_larger_ones(kernels):
    kernel, matrix = kernels
    chosen = np.arange(300)
    kernel.square(chosen)
    inner = kernel.restricted(np.arange(1000, 2000), 50)
    for first in (0, 100):
        own = chosen + first
        assert_allclose(inner.square(own), matrix[np.ix_(own + 1000, own + 1000)], atol=1e-5)
    assert_allclose(kernel.square(chosen), matrix[np.ix_(chosen, chosen)], atol=1e-5)

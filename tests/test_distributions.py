"""Weighted fits and intervals, against NumPy's and pandas's own."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from artiscope.distributions.gaussian import fit_each
from artiscope.distributions.resampling import interval_of


def test_each_run_of_rows_gets_the_gaussian_of_its_repeated_rows():
    random = np.random.default_rng(0)
    positions = random.normal(1e4, 2, (90, 3))
    repeats = random.integers(0, 4, 90)
    repeats[30:40] = repeats[85:] = 0
    bounds = np.array([0, 30, 40, 85, 90])
    fitted = fit_each(positions, repeats.astype(float), bounds)
    for run in (0, 2):
        own = slice(bounds[run], bounds[run + 1])
        rows = np.repeat(positions[own], repeats[own], axis=0)
        assert fitted.n[run] == len(rows)
        assert_allclose(fitted.mean[run], rows.mean(axis=0))
        assert_allclose(fitted.covariance[run], np.cov(rows.T, bias=True))
    assert not fitted.n[[1, 3]].any()
    assert not fitted.covariance[[1, 3]].any()


def test_an_interval_passes_over_resamples_without_a_value():
    values = np.random.default_rng(0).normal(size=(1000, 4))
    values[::7, 1] = values[1:, 2] = values[:, 3] = np.nan
    assert_allclose(interval_of(values), pd.DataFrame(values).quantile([0.025, 0.975]))

"""The tests of the second stage. Each has the real standard errors, and gives the scores under the null.

`noise` is the error variance of each speaker's effect, as (speakers, cells, columns).
"""

import math
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import comb

from artiscope.studies.comparisons.contrasts import Regressors
from artiscope.studies.comparisons.regression import Fit, ratio
from artiscope.studies.comparisons.shuffles import (
    Shuffling,
    StudentDraws,
    arrangements,
    mean_and_variance,
    normal_score,
)

_CAUTION = 1.25
_LIKELY_LOG_RATIO = 0.5  # of two groups' standard deviations
# Less than this is left where one speaker alone decides the slope.
_NO_FREEDOM = 1e-6


def fewest_speakers(significance: float) -> int:
    """For a test by signs. The smallest p of n speakers is 2 in 2 to the power n."""
    return math.ceil(math.log2(2 / significance))


def smallest_p(rows: pd.DataFrame) -> np.ndarray:
    """The least p-value that so many speakers could give, for the group's rows of the differences."""
    first, other = rows.n.to_numpy(float), rows.other_n.to_numpy(float)
    kinds = [rows.shuffled.str.startswith(kind) for kind in (FlippedSigns.shuffled, ShuffledSpeakers.shuffled)]
    return np.select(kinds, [2 / 2**first, (1 + (first == other)) / comb(first + other, first)], 0)


class FlippedSigns:
    """For a mean effect, or the slope over a skewed term. The error is HC3, which allows for unequal scatter."""

    shuffled = "sign"

    def __init__(
        self, fitted: Fit, regressors: Regressors, weights: np.ndarray, noise: np.ndarray, shuffling: Shuffling
    ) -> None:
        self._fitted = fitted
        self._shares = (fitted.basis[-1] / fitted.room) ** 2
        self._signs = shuffling.random("signs").choice([-1.0, 1.0], (shuffling.shuffles, len(weights)))
        count = (weights > 0).sum(axis=0)
        self.counts = (count, count)
        self.freedom = (fitted.residual_freedom[0] + 0 * count).clip(1)
        self.error: np.ndarray = np.sqrt(ratio((self._shares * fitted.residuals**2).sum(axis=0), fitted.information[0]))
        has_residuals = (fitted.squares[0] > 0) & (fitted.freedom[0] > _NO_FREEDOM)
        self.is_testable = (count >= fewest_speakers(shuffling.significance)) & has_residuals

    def null_scores(self, columns: np.ndarray) -> np.ndarray:
        """(shuffles, columns): the model is fitted again to the null model's residuals, with their signs flipped."""
        residuals = self._fitted.null_residuals[:, columns]
        basis = [direction[:, columns] for direction in self._fitted.basis]
        shares = self._shares[:, columns]
        projections = [self._signs @ (direction * residuals) for direction in basis]
        # The sum of shares times (flipped residuals less their projections) squared, multiplied out.
        scatter = (shares * residuals**2).sum(axis=0)
        for direction, projection in zip(basis, projections, strict=True):
            scatter = scatter - 2 * projection * (self._signs @ (shares * direction * residuals))
        for first, second in product(range(len(basis)), repeat=2):
            overlap = (shares * basis[first] * basis[second]).sum(axis=0)
            scatter = scatter + projections[first] * projections[second] * overlap
        return normal_score(ratio(projections[-1], np.sqrt(scatter.clip(0))), self.freedom[columns])


class EvenSlope(FlippedSigns):
    """For the slope over an evenly spread term, by Student's t. Signs would find a sixth fewer true slopes.

    Unequal scatter does little harm here, so the variance is halfway between HC2 and the usual one.
    """

    shuffled = "none"

    def __init__(
        self, fitted: Fit, regressors: Regressors, weights: np.ndarray, noise: np.ndarray, shuffling: Shuffling
    ) -> None:
        super().__init__(fitted, regressors, weights, noise, shuffling)
        usual_variance = ratio(fitted.squares[0], self.freedom * fitted.information[0])
        self.error = np.sqrt((fitted.error[0] ** 2 + usual_variance) / 2)
        self._draws = StudentDraws(len(weights), shuffling.shuffles, shuffling.random("slope"))

    def null_scores(self, columns: np.ndarray) -> np.ndarray:
        """(draws, columns)."""
        return self._draws.scores(self._fitted.residuals[:, columns], self.freedom[columns])


class ShuffledSpeakers:
    """For two groups, by Welch's t. A speaker who is shuffled into the other group takes on that group's scatter."""

    shuffled = "speaker"

    def __init__(
        self, fitted: Fit, regressors: Regressors, weights: np.ndarray, noise: np.ndarray, shuffling: Shuffling
    ) -> None:
        term = regressors.tested
        is_first = term == term.max()
        is_known = weights > 0
        self._weights = weights
        self._in_first = shuffling.random("speakers").permuted(np.tile(is_first * 1.0, (shuffling.shuffles, 1)), axis=1)
        self.counts = (is_known[is_first].sum(axis=0), is_known[~is_first].sum(axis=0))
        self.freedom = (fitted.residual_freedom[0] + 0 * self.counts[0]).clip(1)

        # The speakers' effects with the covariates taken out.
        residuals = ratio(fitted.residuals, np.sqrt(weights))
        adjusted = np.nan_to_num(residuals + fitted.effect * term[:, None])
        self._ratios = _scatter_ratios(residuals.reshape(noise.shape), noise, is_first).ravel()
        scales = np.where(is_first[:, None], self._ratios, 1)
        shares = weights / scales**2
        centre = np.nan_to_num(ratio((shares * adjusted).sum(axis=0), shares.sum(axis=0)))
        self._scaled = (adjusted - centre) / scales

        # Covariates that go with the groups leave less to tell them by, and take degrees of freedom.
        centred = term[:, None] - ratio(term @ weights, weights.sum(axis=0))
        inflation = ratio((weights * centred**2).sum(axis=0), fitted.information[0])
        inflation *= (is_known.sum(axis=0) - 2).clip(1) / self.freedom
        _, variance = self._differences(is_first[None] * 1.0, np.arange(weights.shape[1]))
        self.error = np.sqrt(variance[0] * inflation) / np.ptp(term)
        sizes, kinds = np.unique(self.counts, axis=1, return_inverse=True)
        ways = np.array([arrangements(np.repeat([0, 1], pair)) for pair in sizes.T])[kinds]
        self.is_testable = (ways >= 1 / shuffling.significance) & (fitted.squares[0] > 0)

    def null_scores(self, columns: np.ndarray) -> np.ndarray:
        """(shuffles, columns)."""
        difference, variance = self._differences(self._in_first, columns)
        return normal_score(ratio(difference, np.sqrt(variance)), self.freedom[columns])

    def _differences(self, in_first: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weights, values, ratios = self._weights[:, columns], self._scaled[:, columns], self._ratios[columns]
        tables = (weights, weights * values, weights**2, weights**2 * values, (weights * values) ** 2)
        first, first_variance = mean_and_variance(*(in_first @ table for table in tables))
        second, second_variance = mean_and_variance(*((1 - in_first) @ table for table in tables))
        return ratios * first - second, ratios**2 * first_variance + second_variance


def _scatter_ratios(residuals: np.ndarray, noise: np.ndarray, is_first: np.ndarray) -> np.ndarray:
    """(cells, columns): the first group's standard deviation over the second's, from all the phones of a column."""
    variances = [
        ratio(np.nansum(residuals[side] ** 2, axis=0), (~np.isnan(residuals[side])).sum(axis=0) - 1)
        for side in (is_first, ~is_first)
    ]
    has_both = ~np.isnan(variances[0] + variances[1])
    # In a rare phone, noise hides how much the speakers' habits differ.
    shares = np.nan_to_num(ratio((~np.isnan(noise)).sum(axis=0), np.nansum(noise, axis=0)), nan=1)
    first, second = (np.where(has_both, shares * each, 0).sum(axis=0) for each in variances)
    logs = np.nan_to_num(np.log(ratio(np.where(first > 0, first, np.nan), second))) / 2
    # A few phones say little, so their ratio is drawn towards 1.
    freedoms = np.maximum([is_first.sum() - 1, (~is_first).sum() - 1], 1)
    uncertainty = (0.5 / freedoms).sum() / has_both.sum(axis=0).clip(1)
    # The ratio differs from phone to phone, and false findings come from where the smaller group's is largest.
    logs = np.where(logs * (freedoms[1] - freedoms[0]) >= 0, _CAUTION * logs, logs)
    ratios = np.exp(logs * _LIKELY_LOG_RATIO**2 / (_LIKELY_LOG_RATIO**2 + uncertainty))
    return np.broadcast_to(ratios, has_both.shape)

"""Least squares for many sets of rows and many columns at once, such as each speaker's phones on every channel."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

# A column is determined by others if they leave less than this share of its sum of squares.
_DETERMINED = 1e-10
_ROUNDING = 1e-20


class Groups:
    """The rows that agree in some keys, which are whole numbers from 0. Groups are numbered in the keys' order."""

    def __init__(self, *keys: np.ndarray) -> None:
        combined = np.zeros(len(keys[0]), np.int64)
        for key in keys:
            _, combined = np.unique(combined, return_inverse=True) if combined.any() else (None, combined)
            combined = combined * (key.max(initial=0) + 1) + key
        _, self.firsts, self.codes, self.sizes = np.unique(
            combined, return_index=True, return_inverse=True, return_counts=True
        )
        rows = len(combined)
        self._members = csc_array((np.ones(rows), self.codes, np.arange(rows + 1)), (len(self.firsts), rows))

    def __len__(self) -> int:
        return len(self.firsts)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """The sum of each group's rows."""
        return self._members @ values

    def means(self, values: np.ndarray) -> np.ndarray:
        """The mean of each group's known values."""
        is_known = ~np.isnan(values)
        return ratio(self.sums(np.where(is_known, values, 0)), self.sums(is_known))

    def centred(self, values: np.ndarray) -> np.ndarray:
        """The values less their groups' means."""
        return values - self.means(values)[self.codes]

    def rows(self) -> list[np.ndarray]:
        """The rows of each group."""
        return np.split(np.argsort(self.codes, kind="stable"), self.sizes.cumsum()[:-1])


def ratio(above: np.ndarray | float, below: np.ndarray) -> np.ndarray:
    """NaN unless `below` is positive."""
    return above / np.where(below > 0, below, np.nan)


class Fit(NamedTuple):
    """Of one tested regressor. Where all columns know the same rows, what they share has one column for them all."""

    # These are (sets, columns).
    effect: np.ndarray  # the coefficient; NaN where the other regressors determine the tested one
    information: np.ndarray  # the sum of squares of what they leave of it
    error: np.ndarray  # the coefficient's standard error, which allows for unequal scatter (HC2)
    freedom: np.ndarray  # that error's degrees of freedom, by Satterthwaite's formula
    squares: np.ndarray  # the residuals' sum of squares
    residual_freedom: np.ndarray
    # These are (rows, columns), and zero where a value is unknown.
    residuals: np.ndarray
    null_residuals: np.ndarray  # those of the model without the tested regressor
    basis: list[np.ndarray]  # the regressors made orthonormal in each set; the tested one comes last
    room: np.ndarray  # one less each row's leverage


def fit(
    values: np.ndarray,
    tested: np.ndarray,
    others: Sequence[np.ndarray],
    sets: Groups,
    intercepts: Groups | None = None,
    weights: np.ndarray | None = None,
) -> Fit:
    """Regress each column of `values` in each set of rows, leaving out the values that are NaN.

    `intercepts` are groups within the sets that each get an intercept. `weights` cannot be combined with them.
    """
    is_known = ~np.isnan(values)
    known_values = np.where(is_known, values, 0)
    if (is_known == is_known[:, :1]).all():
        is_known = is_known[:, :1]
    roots = is_known * 1.0 if weights is None else np.sqrt(np.where(is_known, weights, 0))
    leverage = np.zeros(is_known.shape)
    if intercepts:
        leverage = is_known / intercepts.sums(is_known).clip(1)[intercepts.codes]
    shares = leverage
    basis: list[np.ndarray] = []

    def what_is_left(column: np.ndarray) -> np.ndarray:
        if intercepts:
            column = column - shares * intercepts.sums(column)[intercepts.codes]
        for direction in basis:
            column = column - direction * sets.sums(direction * column)[sets.codes]
        return column

    for regressor in (*others, tested):
        whole = regressor.reshape(len(values), -1) * roots
        left = what_is_left(whole)
        information = sets.sums(left**2)
        information = np.where(information > _DETERMINED * sets.sums(whole**2), information, 0)
        if regressor is tested:
            null_residuals = what_is_left(known_values * roots)
        basis.append(left * np.nan_to_num(ratio(1, np.sqrt(information)))[sets.codes])
        leverage = leverage + basis[-1] ** 2

    direction = basis[-1]
    projection = sets.sums(direction * null_residuals)
    residuals = null_residuals - direction * projection[sets.codes]
    squares = sets.sums(residuals**2)
    does_vary = squares > _ROUNDING * sets.sums((known_values * roots) ** 2)
    room = (is_known - leverage).clip(_DETERMINED)
    variance = ratio(sets.sums(residuals**2 * (direction**2 / room)), information)
    return Fit(
        effect=ratio(projection, np.sqrt(information)),
        information=information,
        error=np.sqrt(np.where(does_vary, variance, np.nan)),
        freedom=ratio(1, sets.sums(direction**4 / room)),
        squares=np.where(does_vary, squares, 0),
        residual_freedom=np.round(sets.sums(is_known - leverage)),
        residuals=residuals,
        null_residuals=null_residuals,
        basis=basis,
        room=room,
    )

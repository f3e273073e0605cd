"""Equation 1: the symmetric Kullback-Leibler divergence between Gaussians."""

import numpy as np

from artiscope.distributions.gaussian import Gaussian

_SINGULAR = 1e-12


def divergence(first: Gaussian, second: Gaussian) -> np.ndarray:
    """J = (tr((S1 - S2)(S2^-1 - S1^-1)) + d'(S1^-1 + S2^-1) d) / 2, with inflated covariances S and d = m1 - m2.

    Infinite where either covariance is not positive definite: the formula could go negative there, and a
    minimising search would reward that.
    """
    one = first.inflated()
    two = second.inflated()
    shift = first.mean - second.mean
    if shift.shape[-1] == 1:  # the same formula, several times faster
        one = one[..., 0, 0]
        two = two[..., 0, 0]
        shift = shift[..., 0]
        with np.errstate(divide="ignore", invalid="ignore"):
            value = ((one - two) ** 2 + (one + two) * shift**2) / (2 * one * two)
        return np.where((one > 0) & (two > 0), value, np.inf)
    (one_inverse, one_valid) = _inverse(one)
    (two_inverse, two_valid) = _inverse(two)
    spread = np.einsum("...ij,...ji->...", one - two, two_inverse - one_inverse)
    distance = np.einsum("...i,...ij,...j->...", shift, one_inverse + two_inverse, shift)
    return np.where(one_valid & two_valid, (spread + distance) / 2, np.inf)


def positive_definite(covariance: np.ndarray) -> np.ndarray:
    """For each covariance (..., K, K), whether it has a real spread in every direction."""
    if covariance.shape[-1] == 2:  # the same test, several times faster
        middle = (covariance[..., 0, 0] + covariance[..., 1, 1]) / 2
        reach = np.hypot(covariance[..., 0, 0] - middle, covariance[..., 1, 0])
        return middle - reach > _SINGULAR * np.abs(middle + reach)
    values = np.linalg.eigvalsh(covariance)
    return values[..., 0] > _SINGULAR * np.abs(values[..., -1])


def _inverse(covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    valid = positive_definite(covariance)
    usable = np.where(valid[..., None, None], covariance, np.eye(covariance.shape[-1]))
    if covariance.shape[-1] != 2:
        return np.linalg.inv(usable), valid
    # The closed form is several times faster.
    determinant = usable[..., 0, 0] * usable[..., 1, 1] - usable[..., 0, 1] * usable[..., 1, 0]
    adjugate = usable[..., ::-1, ::-1].swapaxes(-1, -2) * [[1, -1], [-1, 1]]
    return adjugate / determinant[..., None, None], valid

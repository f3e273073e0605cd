"""The model: position = phone + context + condition + drift + steps + noise, fitted by penalised least squares.

Drift is a curve over the order of recording that pays for bending. A context pays for differing from its phone, so
that a word which is repeated counts about once. Steps are added one at a time, wherever one explains most.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from artiscope.ema.placement.witnesses import Witnesses

# What a sentence of 30 tokens tells of the sensors' places. With less in each take, the curve is smoother.
_SENTENCE_INFORMATION = 15
_MOST_KNOTS = 300
_RIDGE = 1e-6
_MOST_STEPS = 20
_FEWEST_BETWEEN_STEPS = 3


class Fitted(NamedTuple):
    """Arrays are (places, channels)."""

    trend: np.ndarray  # drift and steps together
    measured: np.ndarray  # where the unit's own tokens put the sensors; NaN if it has none


class Material(NamedTuple):
    """How much the recordings can tell of the sensors' places."""

    context_penalty: float
    noise_quantile: float  # which of the differences between neighbouring units stands for the noise
    standard_errors: float  # that a step must reach


# A context differs from its phone about as much as a token does from its context.
MIXED = Material(context_penalty=1.0, noise_quantile=0.5, standard_errors=5)
# A word may differ freely. A step rests on a few tokens of one word, which may be a word that varies much.
BLOCKED = Material(context_penalty=1e-3, noise_quantile=0.97, standard_errors=8)


class Model:
    def __init__(self, witnesses: Witnesses, places: int, window: int | None, material: Material) -> None:
        """The curve averages over about `window` sentences. Without one, there are only steps."""
        self._material = material
        self._places = witnesses.places
        self._units = _indicators(witnesses.places, places)
        self._contexts = _indicators(witnesses.contexts, witnesses.contexts.max() + 1)
        self._context_shares = 1 / (np.bincount(witnesses.contexts) + material.context_penalty)
        self._curve, bending = _curve_basis(places, window)
        phones = _indicators(witnesses.phones, witnesses.phones.max() + 1)
        conditions = sparse.csr_array(witnesses.conditions.astype(float))
        self._design = sparse.hstack([self._units @ self._curve, phones, conditions], format="csr")

        normal = self._product(self._design, self._design) + _RIDGE * np.eye(self._design.shape[1])
        normal[: len(bending), : len(bending)] += bending
        self._factor = cho_factor(normal)
        self._step_information = self._information_on_steps(witnesses.contexts)
        self._unit_information = np.bincount(witnesses.places, 1 - self._context_shares[witnesses.contexts], places)

    def fit(
        self, values: np.ndarray, sensors: list[list[int]], least_steps: list[float], may_step: np.ndarray
    ) -> Fitted:
        """`sensors` has the channels that step together. `may_step` is True at the places where one may begin."""
        unexplained = self._units.T @ self._residuals(values)
        steps = np.zeros(unexplained.shape)
        for channels, least in zip(sensors, least_steps, strict=True):
            steps[:, channels] = self._steps(unexplained[:, channels], least, may_step)
        without_steps = values - steps[self._places]
        trend = steps + self._curve @ self._coefficients(without_steps)[: self._curve.shape[1]]
        left = self._units.T @ self._residuals(without_steps)
        information = np.where(self._unit_information > _RIDGE, self._unit_information, np.nan)
        return Fitted(trend, trend + left / information[:, None])

    def _steps(self, unexplained: np.ndarray, least: float, may_step: np.ndarray) -> np.ndarray:
        """(places, axes): the sum of one sensor's steps up to each place."""
        evidence = _from_here_on(unexplained)
        noise = self._noise(unexplained)
        is_open = may_step.copy()
        starts: list[int] = []
        overlaps = np.empty((len(evidence), 0))
        while len(starts) < _MOST_STEPS:
            # What each further step would add to those that are chosen.
            shared = np.linalg.solve(overlaps[starts], overlaps.T).T
            own_evidence = evidence - shared @ evidence[starts]
            information = self._step_information - (shared * overlaps).sum(axis=1)
            sizes = own_evidence / information.clip(_RIDGE)[:, None]
            scores = np.where(is_open, ((sizes / noise) ** 2).sum(axis=1) * information, 0)
            scores[np.linalg.norm(sizes, axis=1) < least] = 0
            start = int(scores.argmax())
            if scores[start] < self._material.standard_errors**2:
                break
            starts.append(start)
            is_open[max(start - _FEWEST_BETWEEN_STEPS + 1, 0) : start + _FEWEST_BETWEEN_STEPS] = False
            is_after = (self._places >= start).astype(float)[:, None]
            overlaps = np.hstack([overlaps, _from_here_on(self._units.T @ self._residuals(is_after))])
        jumps = np.zeros(evidence.shape)
        jumps[starts] = np.linalg.solve(overlaps[starts], evidence[starts])
        return jumps.cumsum(axis=0)

    def _noise(self, unexplained: np.ndarray) -> np.ndarray:
        """Each axis's standard deviation. It is taken over units, whose tokens share a posture."""
        has_tokens = self._unit_information > _RIDGE
        errors = unexplained[has_tokens] / np.sqrt(self._unit_information[has_tokens, None])
        if len(errors) < 2:
            return np.full(errors.shape[1], np.inf)
        quantile = self._material.noise_quantile
        differences = np.quantile(np.abs(np.diff(errors, axis=0)), quantile, axis=0)
        return (differences / NormalDist(sigma=math.sqrt(2)).inv_cdf((1 + quantile) / 2)).clip(1e-9)

    def _information_on_steps(self, contexts: np.ndarray) -> np.ndarray:
        """For a step at each place: how much of it the contexts, the phones and the curve cannot mimic."""
        latest_first = np.argsort(-self._places, kind="stable")
        later_in_context = pd.Series(contexts[latest_first]).groupby(contexts[latest_first]).cumcount().to_numpy()
        # A context with n tokens after the step takes its share of n squared, which grows by 2n + 1 a token.
        gains = 1 - self._context_shares[contexts[latest_first]] * (2 * later_in_context + 1)
        beyond_contexts = _from_here_on(np.bincount(self._places[latest_first], gains, self._units.shape[1]))
        with_design = _from_here_on(self._product(self._units, self._design))
        return beyond_contexts - (with_design * cho_solve(self._factor, with_design.T).T).sum(axis=1)

    def _product(self, first: sparse.csr_array, second: sparse.csr_array) -> np.ndarray:
        """`first.T @ second`, without what the contexts explain."""
        in_contexts = sparse.diags_array(self._context_shares) @ (self._contexts.T @ second)
        return (first.T @ second).toarray() - (first.T @ self._contexts) @ in_contexts.toarray()

    def _without_contexts(self, values: np.ndarray) -> np.ndarray:
        return values - self._contexts @ (self._context_shares[:, None] * (self._contexts.T @ values))

    def _coefficients(self, values: np.ndarray) -> np.ndarray:
        return cho_solve(self._factor, self._design.T @ self._without_contexts(values))

    def _residuals(self, values: np.ndarray) -> np.ndarray:
        return self._without_contexts(values - self._design @ self._coefficients(values))


def _indicators(numbers: np.ndarray, count: int) -> sparse.csr_array:
    """(numbers, count), with a 1 in each row."""
    return sparse.csr_array((np.ones(len(numbers)), (np.arange(len(numbers)), numbers)), (len(numbers), count))


def _from_here_on(values: np.ndarray) -> np.ndarray:
    return values[::-1].cumsum(axis=0)[::-1]


def _curve_basis(places: int, window: int | None) -> tuple[sparse.csr_array, np.ndarray]:
    """Straight lines between knots, as (places, knots), and the matrix that gives the price of bending at those."""
    if window is None:
        return sparse.csr_array((places, 0)), np.zeros((0, 0))
    spacing = max(2, math.ceil(places / _MOST_KNOTS))
    before, past = np.divmod(np.arange(places), spacing)
    knots = before[-1] + 2
    shares = sparse.diags_array(past / spacing)
    basis = _indicators(before, knots) + shares @ (_indicators(before + 1, knots) - _indicators(before, knots))
    # With this price, a sentence's own tokens decide one part in `window` of the curve at its place.
    price = _SENTENCE_INFORMATION * (window / math.sqrt(8)) ** 4 / spacing**3
    bends = np.diff(np.eye(knots), 2, axis=0)
    return basis, price * bends.T @ bends

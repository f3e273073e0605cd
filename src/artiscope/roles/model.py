"""A phone's model, and the step that adds a critical articulator to it (Figure 5 of the paper)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from artiscope.roles.divergence import Gaussian, block_diagonal, divergence, positive_definite

# For each phone, the critical list at each level from 0.
Orders = dict[str, list[list[int]]]


@dataclass(frozen=True)
class Model:
    critical: tuple[int, ...]
    chosen_at: tuple[float, ...]  # each critical articulator's divergence when it was chosen
    distributions: Gaussian  # one for each articulator
    divergences: np.ndarray
    dependent: np.ndarray

    @property
    def max_divergence(self) -> float:
        return float(self.divergences.max())


class Phone:
    """A phone's statistics beside the grand ones: all that a search needs."""

    def __init__(self, grand: Gaussian, joint: Gaussian, dimension: int, dependence_threshold: float) -> None:
        self.grand, self.joint, self.dimension = grand, joint, dimension
        self.dependence_threshold = dependence_threshold
        self.size = len(grand.mean) // dimension
        self.neutral, self.target = grand.marginals(dimension), joint.marginals(dimension)

    def initial(self) -> Model:
        """Every articulator follows the grand distribution."""
        distributions = self.neutral._replace(n=np.full(self.size, self.grand.n))
        return Model((), (), distributions, divergence(distributions, self.target), np.zeros(self.size, bool))

    def step(self, model: Model, articulator: int, *, update_dependents: bool = True) -> Model:
        """The C step, then the D step."""
        critical = (*model.critical, articulator)
        is_critical = np.zeros(self.size, bool)
        is_critical[list(critical)] = True
        updated = (model.divergences > self.dependence_threshold) & ~is_critical & update_dependents
        columns = channels_of(np.array(sorted(critical)), self.dimension)
        conditional = self.conditional(columns, regression_weights(self.grand.covariance, columns))
        distributions = _replaced(_replaced(model.distributions, updated, conditional), is_critical, self.target)
        correlated = self.grand.covariance[:, columns].reshape(self.size, -1).any(axis=1)
        return Model(
            critical,
            (*model.chosen_at, float(model.divergences[articulator])),
            distributions,
            np.where(is_critical, 0.0, divergence(distributions, self.target)),
            (model.dependent | (updated & correlated)) & ~is_critical,
        )

    def follow(self, order: Iterable[int], *, update_dependents: bool = True) -> Model:
        model = self.initial()
        for articulator in order:
            model = self.step(model, articulator, update_dependents=update_dependents)
        return model

    def conditional(self, columns: np.ndarray, weights: np.ndarray) -> Gaussian:
        """Equations 2 and 3 for every articulator, given the critical channels (..., c) and their weights."""
        shift = (self.joint.mean - self.grand.mean)[columns]
        excess = (self.joint.covariance - self.grand.covariance)[columns[..., :, None], columns[..., None, :]]
        stacked = (*columns.shape[:-1], self.size, self.dimension, -1)
        added = np.einsum("...kc,...lc->...kl", (weights @ excess).reshape(stacked), weights.reshape(stacked))
        moved = (weights @ shift[..., None]).reshape(stacked[:-1])
        return Gaussian(self.neutral.mean + moved, self.neutral.covariance + added, self.joint.n)

    def evaluation_divergence(self, model: Model) -> float:
        """The divergence of the block-diagonal model from the phone's full covariance; NaN if that is singular."""
        if self.joint.n <= len(self.joint.mean) or not positive_definite(self.joint.covariance):
            return np.nan
        whole = Gaussian(model.distributions.mean.ravel(), block_diagonal(model.distributions.inflated()), np.inf)
        return float(divergence(whole, self.joint))


def channels_of(articulators: np.ndarray, dimension: int) -> np.ndarray:
    return (articulators[..., None] * dimension + np.arange(dimension)).reshape(*articulators.shape[:-1], -1)


def regression_weights(covariance: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The weights (..., channels, c) that predict every channel from the critical channels (..., c)."""
    within = covariance[columns[..., :, None], columns[..., None, :]]
    return np.ascontiguousarray(np.linalg.solve(within, covariance[columns]).swapaxes(-1, -2))


def _replaced(distributions: Gaussian, where: np.ndarray, new: Gaussian) -> Gaussian:
    return Gaussian(
        np.where(where[:, None], new.mean, distributions.mean),
        np.where(where[:, None, None], new.covariance, distributions.covariance),
        np.where(where, new.n, distributions.n),
    )

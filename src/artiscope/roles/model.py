"""Figure 5 of the paper: a phone's model, and the step that adds a critical articulator to it.

| In Figure 5                                   | Here                                |
|-----------------------------------------------|-------------------------------------|
| Global statistics: M, Σ, N                    | `Phone.grand`                       |
| Phone statistics: μ, Σ^φ, ν                   | `Phone.joint`                       |
| Model statistics: m, S, n                     | `PhoneModel.distributions`          |
| Critical articulator list: C                  | `PhoneModel.critical`               |
| Identification divergence: J, by computeIdiv  | `PhoneModel.divergences`            |
| Initialise model                              | `Phone.initial`                     |
| The main loop, with θ_C                       | `greedy.greedy_search`              |
| Add critical articulator; set distribution    | `Phone.step`                        |
| updateDep, with θ_D                           | `Phone.step`, `Phone.conditional`   |
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from artiscope.distributions.divergence import divergence, positive_definite
from artiscope.distributions.gaussian import Gaussian, block_diagonal

# For each phone, the critical list at each level from 0.
Orders = dict[str, list[list[int]]]


@dataclass(frozen=True)
class PhoneModel:
    critical: tuple[int, ...]
    chosen_at: tuple[float, ...]  # each critical articulator's divergence when it was chosen
    distributions: Gaussian  # one for each articulator
    divergences: np.ndarray  # of each articulator's distribution from the phone's
    dependent: np.ndarray  # True for each dependent articulator

    @property
    def max_divergence(self) -> float:
        """That of the articulator which the model fits worst."""
        return float(self.divergences.max())


class Phone:
    """A phone's statistics beside the grand ones: all that a search needs."""

    def __init__(self, grand: Gaussian, joint: Gaussian, dimension: int, dependence_threshold: float) -> None:
        self.grand = grand
        self.joint = joint
        self.dimension = dimension
        self.dependence_threshold = dependence_threshold
        self.size = len(grand.mean) // dimension  # the number of articulators
        # The same two distributions, articulator by articulator.
        self.neutral = grand.marginals(dimension)
        self.target = joint.marginals(dimension)
        self._followed: dict[tuple[tuple[int, ...], bool], PhoneModel] = {}

    @cached_property
    def initial(self) -> PhoneModel:
        """The model in which every articulator follows the grand distribution."""
        distributions = self.neutral._replace(n=np.full(self.size, self.grand.n))
        return PhoneModel(
            critical=(),
            chosen_at=(),
            distributions=distributions,
            divergences=divergence(distributions, self.target),
            dependent=np.zeros(self.size, bool),
        )

    def step(self, model: PhoneModel, articulator: int, *, update_dependents: bool = True) -> PhoneModel:
        """One pass of the main loop, with `articulator` as the one chosen."""
        # The C step: the articulator joins the list, and takes the phone's own distribution.
        critical = (*model.critical, articulator)
        is_critical = np.zeros(self.size, bool)
        is_critical[list(critical)] = True
        distributions = model.distributions.replaced(is_critical, self.target)
        dependent = model.dependent & ~is_critical

        # The D step: those that were still far from the phone follow the whole critical list.
        if update_dependents:
            was_far = model.divergences > self.dependence_threshold
            updated = was_far & ~is_critical
            critical_channels = channels_of(np.flatnonzero(is_critical), self.dimension)
            weights = regression_weights(self.grand.covariance, critical_channels)
            distributions = distributions.replaced(updated, self.conditional(critical_channels, weights))
            dependent = dependent | (updated & self._correlated_with(critical_channels))

        divergences = divergence(distributions, self.target)
        divergences[is_critical] = 0
        chosen_at = (*model.chosen_at, float(model.divergences[articulator]))
        return PhoneModel(critical, chosen_at, distributions, divergences, dependent)

    def follow(self, order: Iterable[int], *, update_dependents: bool = True) -> PhoneModel:
        """The model after a step for each articulator of `order`."""
        steps = tuple(map(int, order))
        if not steps:
            return self.initial
        # Most orders begin as an earlier one did.
        key = (steps, update_dependents)
        if key not in self._followed:
            before = self.follow(steps[:-1], update_dependents=update_dependents)
            self._followed[key] = self.step(before, steps[-1], update_dependents=update_dependents)
        return self._followed[key]

    def conditional(self, critical_channels: np.ndarray, weights: np.ndarray) -> Gaussian:
        """Equations 2 and 3: each articulator's distribution, given that the critical ones have the phone's.

        `weights` is W = Σ_iC Σ_CC⁻¹. The exhaustive search passes many critical sets at once, along leading axes.
        """
        sets = critical_channels.shape[:-1]

        # Update mean: m_i = M_i + W (μ_C − M_C)
        shift = self.joint.mean - self.grand.mean
        critical_shift = shift[critical_channels]
        induced_shift = weights @ critical_shift[..., None]
        mean = self.neutral.mean + induced_shift.reshape(*sets, self.size, self.dimension)

        # Update variance: S_i = Σ_i + W (Σ^φ_CC − Σ_CC) Wᵀ
        excess = self.joint.covariance - self.grand.covariance
        critical_excess = _among(excess, critical_channels)
        by_articulator = (*sets, self.size, self.dimension, -1)
        left = (weights @ critical_excess).reshape(by_articulator)
        right = weights.reshape(by_articulator)
        induced_excess = np.einsum("...kc,...lc->...kl", left, right)
        covariance = self.neutral.covariance + induced_excess

        # Update sample size: n_i = ν
        return Gaussian(mean, covariance, self.joint.n)

    def _correlated_with(self, channels: np.ndarray) -> np.ndarray:
        """True for each articulator that pruning has left a correlation with any of the channels."""
        covariances = self.grand.covariance[:, channels]
        return np.count_nonzero(covariances.reshape(self.size, -1), axis=1) > 0

    def evaluation_divergence(self, model: PhoneModel) -> float:
        """The divergence of the block-diagonal model from the phone's full covariance; NaN if that is singular."""
        if self.joint.n <= len(self.joint.mean) or not positive_definite(self.joint.covariance):
            return np.nan
        mean = model.distributions.mean.ravel()
        covariance = block_diagonal(model.distributions.inflated())
        # Each block is inflated by its own sample size already.
        whole_model = Gaussian(mean, covariance, n=np.inf)
        return float(divergence(whole_model, self.joint))


def channels_of(articulators: np.ndarray, dimension: int) -> np.ndarray:
    """The numbers of the articulators' channels: in 2D, articulator 3 has the channels 6 and 7."""
    channels = articulators[..., None] * dimension + np.arange(dimension)
    return channels.reshape(*articulators.shape[:-1], -1)


def regression_weights(covariance: np.ndarray, critical_channels: np.ndarray) -> np.ndarray:
    """W = Σ_iC Σ_CC⁻¹, which predicts every channel from the critical ones: (..., channels, critical channels)."""
    among_critical = _among(covariance, critical_channels)
    critical_with_all = covariance[critical_channels]
    transposed = np.linalg.solve(among_critical, critical_with_all)
    return np.ascontiguousarray(transposed.swapaxes(-1, -2))


def _among(matrix: np.ndarray, channels: np.ndarray) -> np.ndarray:
    """The rows and columns of those channels."""
    return matrix[channels[..., :, None], channels[..., None, :]]


def greedy_search(phone: Phone, threshold: float) -> PhoneModel:
    """Take the articulator with the largest divergence while that exceeds the threshold."""
    model = phone.initial
    while model.max_divergence > threshold:
        model = phone.follow([*model.critical, int(model.divergences.argmax())])
    return model


def greedy_orders(phones: Mapping[str, Phone], threshold: float) -> Orders:
    """Each phone's list at every level, down to the threshold."""
    lists = {name: list(greedy_search(phone, threshold).critical) for name, phone in phones.items()}
    return {name: [critical[:level] for level in range(len(critical) + 1)] for name, critical in lists.items()}

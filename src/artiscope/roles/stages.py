"""Each phone's model at the first steps of DFS, as midsagittal ellipses for the figures."""

from dataclasses import dataclass

import numpy as np

from artiscope.distributions.gaussian import Gaussian, block_diagonal
from artiscope.phonetics.channels import Channel, coordinates, sensors_of
from artiscope.roles.model import Orders
from artiscope.roles.statistics import Statistics
from artiscope.support.arrays import ArrayFile

MOST_STEPS = 7
# A stage is one of these, or the number of whole steps taken.
PHONE_ITSELF = "phone"
FIRST_C_STEP = "first C step"

Ellipses = tuple[np.ndarray, np.ndarray]  # each sensor's mean (sensors, 2) and covariance (sensors, 2, 2)


@dataclass(frozen=True)
class Stages(ArrayFile):
    """One row for each phone and stage."""

    dimension: int
    articulators: list[str]
    sensors: list[str]
    phones: list[str]
    stages: list[str]
    means: np.ndarray
    covariances: np.ndarray
    max_divergences: np.ndarray

    @property
    def grand(self) -> Ellipses:
        """Every model starts as the grand distribution."""
        return self.ellipses(self.phones[0], 0)

    def ellipses(self, phone: str, stage: str | int) -> Ellipses:
        """A phone's model at one stage."""
        row = self._row(phone, stage)
        return self.means[row], self.covariances[row]

    def max_divergence(self, phone: str, stage: str | int) -> float:
        """The largest divergence that is left at that stage."""
        return float(self.max_divergences[self._row(phone, stage)])

    def _row(self, phone: str, stage: str | int) -> int:
        return list(zip(self.phones, self.stages, strict=True)).index((phone, str(stage)))


def greedy_stages(statistics: Statistics, orders: Orders) -> Stages:
    """Each searched phone itself, and its model after each of the first steps of its list."""
    rows = []
    for name, phone in statistics.searched().items():
        order = orders[name][-1][:MOST_STEPS]
        models = {"0": phone.initial, FIRST_C_STEP: phone.follow(order[:1], update_dependents=False)}
        for step, articulator in enumerate(order, 1):
            models[str(step)] = phone.step(models[str(step - 1)], articulator)
        rows.append((name, PHONE_ITSELF, *_by_sensor(phone.target, statistics.channels), 0.0))
        for stage, model in models.items():
            rows.append((name, stage, *_by_sensor(model.distributions, statistics.channels), model.max_divergence))
    phones, stages, means, covariances, maxima = zip(*rows, strict=True)
    return Stages(
        dimension=statistics.dimension,
        articulators=statistics.articulators,
        sensors=_whole_sensors(statistics.channels),
        phones=list(phones),
        stages=list(stages),
        means=np.array(means),
        covariances=np.array(covariances),
        max_divergences=np.array(maxima),
    )


def _whole_sensors(channels: list[Channel]) -> list[str]:
    """Those that can be drawn: a derived channel may have replaced x or y."""
    return [sensor for sensor in sensors_of(channels) if set(coordinates([sensor], 2)) <= set(channels)]


def _by_sensor(distributions: Gaussian, channels: list[Channel]) -> Ellipses:
    """In 1D a sensor's x and y are independent."""
    mean = distributions.mean.ravel()
    covariance = block_diagonal(distributions.covariance)
    pairs = [[channels.index(channel) for channel in coordinates([sensor], 2)] for sensor in _whole_sensors(channels)]
    return mean[np.array(pairs, int)], np.array([covariance[np.ix_(pair, pair)] for pair in pairs])

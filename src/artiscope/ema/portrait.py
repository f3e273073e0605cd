"""What the figures of a speaker's recordings show: the midsagittal distributions of the phones and of them all."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from artiscope.distributions.divergence import divergence
from artiscope.distributions.gaussian import Gaussian, fit
from artiscope.ema.grand import grand_distribution, grand_pool
from artiscope.ema.samples import Samples
from artiscope.ema.settings import Grand
from artiscope.phonetics.anatomy import TONGUE
from artiscope.phonetics.channels import Channel, sensors_of
from artiscope.support.arrays import ArrayFile

_ROOF_STRIPS = 9
_ROOF_QUANTILE = 0.995


@dataclass(frozen=True)
class Portrait(ArrayFile):
    channels: list[Channel]  # each sensor's x and y
    phones: list[str]
    bounds: np.ndarray  # phone p has the tokens bounds[p]:bounds[p + 1]
    positions: np.ndarray  # (tokens, channels)
    means: np.ndarray  # (phones, channels)
    covariances: np.ndarray  # (phones, channels, channels)
    divergences: np.ndarray  # (phones, channels), from the grand distribution; 0 where undefined
    grand_positions: np.ndarray  # a sample of the grand distribution
    grand_mean: np.ndarray
    grand_covariance: np.ndarray
    tongue: list[int]  # the sensors with a tongue sensor's usual name
    roof: np.ndarray  # (points, 2): the highest that those reach

    @property
    def grand(self) -> Gaussian:
        """The grand distribution on these channels."""
        return Gaussian(self.grand_mean, self.grand_covariance, len(self.grand_positions))

    def tokens_of(self, phone: str) -> np.ndarray:
        """A phone's positions, as (tokens, channels)."""
        index = self.phones.index(phone)
        return self.positions[self.bounds[index] : self.bounds[index + 1]]

    def distribution_of(self, phone: str) -> Gaussian:
        """A phone's Gaussian on these channels."""
        index = self.phones.index(phone)
        return Gaussian(self.means[index], self.covariances[index], len(self.tokens_of(phone)))


def portray(samples: Samples, grand_kind: Grand) -> Portrait:
    """Tracks without sensors give a portrait without channels."""
    sensors, columns = samples.articulators(2) if sensors_of(samples.channels) else ([], [])
    positions = samples.positions[:, columns]
    by_phone = [positions[samples.span(index)] for index in range(len(samples.phones))]
    fitted = [fit(tokens, np.ones(len(tokens))) for tokens in by_phone]
    grand = grand_distribution(samples, columns, grand_kind)
    divergences = [divergence(grand.marginals(1), phone.marginals(1)) for phone in fitted]

    pool, weights, _ = grand_pool(samples, grand_kind)
    if np.ptp(weights):
        pool = np.random.default_rng(0).choice(pool, len(pool), p=weights / weights.sum())
    grand_positions = pool[:, columns]
    tongue = [index for index, sensor in enumerate(sensors) if re.fullmatch(TONGUE, sensor, re.IGNORECASE)]
    tongue_points = grand_positions.reshape(len(pool), len(sensors), 2)[:, tongue].reshape(-1, 2)
    return Portrait(
        channels=[samples.channels[column] for column in columns],
        phones=samples.phones,
        bounds=samples.bounds,
        positions=positions,
        means=np.array([phone.mean for phone in fitted]),
        covariances=np.array([phone.covariance for phone in fitted]),
        divergences=np.nan_to_num(divergences, posinf=0),
        grand_positions=grand_positions,
        grand_mean=grand.mean,
        grand_covariance=grand.covariance,
        tongue=tongue,
        roof=_roof(tongue_points),
    )


def _roof(points: np.ndarray) -> np.ndarray:
    if not len(points):
        return points
    table = pd.DataFrame(points, columns=["x", "y"])
    front, back = table.x.quantile([1 - _ROOF_QUANTILE, _ROOF_QUANTILE])
    strips = table.groupby(pd.cut(table.x, np.linspace(front, back, _ROOF_STRIPS + 1)), observed=True)
    return np.column_stack([strips.x.median(), strips.y.quantile(_ROOF_QUANTILE)])

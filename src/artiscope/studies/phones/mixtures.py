"""Whether two Gaussians fit a phone's positions on a channel clearly better than one."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from artiscope.support.provenance import Step

FEWEST_TOKENS = 40
# The rarer kind must be more than a few stray tokens.
LEAST_SHARE = 0.1
FEWEST_OF_A_KIND = 8
# Both must hold. BIC says that the gain is no chance, and the gain for each token that it is large enough to matter.
LEAST_BIC = 10
LEAST_GAIN = 0.1
# Two kinds have two peaks, and the density between them falls by this share of the lower one.
LEAST_DIP = 0.2
_BINS = 48
_ROUNDS = 80
# In the phone's standard deviations. A component could otherwise shrink onto a few tokens.
_NARROWEST = 0.15
# Shares, means and standard deviations: a tail on either side, two peaks, and a narrow core.
_STARTS = np.array(
    [
        [(0.8, 0.2), (0.3, -1.2), (0.6, 1.2)],
        [(0.8, 0.2), (-0.3, 1.2), (0.6, 1.2)],
        [(0.5, 0.5), (-0.8, 0.8), (0.6, 0.6)],
        [(0.7, 0.3), (0.0, 0.0), (0.6, 1.6)],
    ]
)
TWO_KINDS = "two kinds"
LONG_TAIL = "long tail"
MIXTURES = Step("mixtures of two Gaussians")


class Mixture(NamedTuple):
    """Each array has the commoner kind and then the rarer."""

    shares: np.ndarray
    means: np.ndarray
    deviations: np.ndarray
    gain: float  # in log-likelihood for each token, over one Gaussian
    rarer: np.ndarray  # (tokens,): the probability that each is of the rarer kind

    @property
    def has_dip(self) -> bool:
        """Whether the fitted density has two clear peaks. Otherwise the rarer kind is only a long tail."""
        between_means = np.linspace(self.means[0], self.means[1], 200)
        density = np.exp(_log_densities(between_means, self.shares, self.means, self.deviations)).sum(axis=0)
        lower_peak = np.minimum(np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1])
        return bool((density <= (1 - LEAST_DIP) * lower_peak).any())


def two_kinds(positions: np.ndarray) -> list[Mixture | None]:
    """For each column of (tokens, channels): its mixture, or None if one Gaussian will do."""
    count, channels = positions.shape
    if count < FEWEST_TOKENS:
        return [None] * channels
    MIXTURES.take()
    centre = positions.mean(axis=0)
    scale = np.where(np.ptp(positions, axis=0) > 0, positions.std(axis=0), 1)
    scores = ((positions - centre) / scale).T
    found: list[Mixture | None] = []
    for channel, (shares, means, deviations) in enumerate(zip(*_fitted(scores), strict=True)):
        parts = _log_densities(scores[channel], shares, means, deviations)
        gain = float(np.logaddexp(*parts).mean() + 0.5)
        # Two Gaussians have three more parameters, and the best of the channels was looked for.
        bic = 2 * count * gain - 3 * np.log(count) - 2 * np.log(channels)
        order = np.argsort(-shares)
        rarer = expit(parts[order[1]] - parts[order[0]])
        is_common = shares.min() >= LEAST_SHARE and (rarer > 0.5).sum() >= FEWEST_OF_A_KIND
        is_clear = is_common and bic >= LEAST_BIC and gain >= LEAST_GAIN
        in_mm = (centre[channel] + scale[channel] * means[order], scale[channel] * deviations[order])
        found.append(Mixture(shares[order], *in_mm, gain, rarer) if is_clear else None)
    return found


def _log_densities(values: np.ndarray, shares: np.ndarray, means: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """(..., kinds, values), without the constant that all Gaussians share."""
    distances = (values - means[..., None]) / deviations[..., None]
    return np.log(shares / deviations)[..., None] - distances**2 / 2


def _fitted(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Shares, means and deviations as (channels, kinds), by EM from the best start. Histograms stand for the tokens."""
    histograms = [np.histogram(own, _BINS) for own in scores]
    weights = np.array([counts / counts.sum() for counts, _ in histograms])[:, None, None]
    values = np.array([(edges[:-1] + edges[1:]) / 2 for _, edges in histograms])[:, None, None]
    shares, means, deviations = _STARTS.transpose(1, 0, 2)
    for _ in range(_ROUNDS):
        parts = _log_densities(values, shares, means, deviations)
        first = 0.5 + 0.5 * np.tanh((parts[:, :, 0] - parts[:, :, 1]) / 2)  # expit, but twice as fast
        members = weights * np.stack([first, 1 - first], axis=2) + 1e-12
        shares = members.sum(axis=-1)
        means = np.vecdot(members, values) / shares
        variances = np.vecdot(members, values**2) / shares - means**2
        deviations = np.sqrt(variances.clip(_NARROWEST**2))
    likelihoods = (weights[:, :, 0] * np.logaddexp(parts[:, :, 0], parts[:, :, 1])).sum(axis=-1)
    best = (np.arange(len(scores)), likelihoods.argmax(axis=1))
    return shares[best], means[best], deviations[best]

"""95% intervals from resampling test speakers."""

import numpy as np

from artiscope.distributions.resampling import INTERVAL_TAIL
from artiscope.support.provenance import Step

FEWEST_SPEAKERS = 5
_RESAMPLES = 10_000
# A value that most resamples lack altogether belongs to too few speakers for an interval.
_LEAST_DEFINED = 0.95
SPEAKER_INTERVALS = Step("intervals from resampled speakers")


def speaker_resamples(speakers: int, seed: int) -> np.ndarray:
    """(resamples, speakers): how often each is drawn. Empty if there are too few."""
    count = _RESAMPLES if speakers >= FEWEST_SPEAKERS else 0
    return np.random.default_rng(seed).multinomial(speakers, np.full(speakers, 1 / speakers), count)


def interval(resampled: np.ndarray, speakers: int) -> tuple[float, float]:
    """The expanded percentile interval. With few speakers plain percentiles are too narrow, as z is against t."""
    # Imported here, since `artiscope predict` would wait for it in vain.
    from scipy.special import ndtr, stdtrit

    defined = resampled[np.isfinite(resampled)]
    if not len(defined) or len(defined) < _LEAST_DEFINED * len(resampled):
        return np.nan, np.nan
    SPEAKER_INTERVALS.take()
    tail = ndtr(np.sqrt(speakers / (speakers - 1)) * stdtrit(speakers - 1, INTERVAL_TAIL))
    low, high = np.quantile(defined, [tail, 1 - tail])
    return low, high

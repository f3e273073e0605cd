"""Each phone's movement about its midpoint: the mean of all its tokens, some drawn at random, and its outliers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.phonetics.channels import names_of
from artiscope.support.arrays import ArrayFile

POINTS = 41
MOST_EXAMPLES = 24
_FEWEST_EXAMPLES = 4
_MOST_DOTS = 300
# With many phones or channels there are fewer examples, so that the page stays small.
_MOST_VALUES = 700_000
_LEAST_REACH_SECONDS = 0.2
_MARGIN_SECONDS = 0.1


@dataclass(frozen=True)
class Examples(ArrayFile):
    """Both kinds of sample are sorted by phone."""

    channels: list[str]
    tokens: np.ndarray  # (examples,), their names
    phones: np.ndarray  # (examples,)
    is_drawn: np.ndarray  # (examples,): at random
    is_outlier: np.ndarray  # (examples,)
    trajectories: np.ndarray  # (examples, POINTS, channels), at the lags of the phone's mean trajectory
    dot_phones: np.ndarray  # (dots,), for a larger sample
    dots: np.ndarray  # (dots, channels), at the sampling point


def trace_phones(
    signals: Signals, samples: Samples, tokens: pd.DataFrame, outliers: pd.Series, seed: int
) -> tuple[pd.DataFrame, Examples]:
    """The table of mean trajectories, and the examples. `outliers` names tokens that must be among them."""
    channels = names_of(samples.channels)
    random = np.random.default_rng(seed)
    each_phone = _MOST_VALUES // (len(samples.phones) * len(channels))
    most = np.clip(each_phone // POINTS, _FEWEST_EXAMPLES, MOST_EXAMPLES)
    utterances = signals.numbers(tokens.utterance)
    middles = ((tokens.start + tokens.end) / 2).to_numpy()
    is_outlier = np.isin(samples.tokens, outliers)
    is_drawn = np.zeros(len(tokens), bool)
    means = []
    traces = []
    dots = []
    for index, phone in enumerate(samples.phones):
        rows = np.arange(len(tokens))[samples.span(index)]
        lags = _lags(tokens.duration.iloc[rows].median())
        times = (middles[rows, None] + lags).ravel()
        values = signals.read(signals.values, np.repeat(utterances[rows], POINTS), times)[0]
        values = values.reshape(len(rows), POINTS, -1)
        mean = np.ma.masked_invalid(values).mean(axis=0).filled(np.nan)
        means.append(pd.DataFrame({"phone": phone, "lag": lags} | dict(zip(channels, mean.T, strict=True))))
        shuffled = random.permutation(len(rows))
        is_drawn[rows[shuffled[:most]]] = True
        traces.append(values[is_drawn[rows] | is_outlier[rows]])
        dots.append(rows[shuffled[: np.clip(each_phone // 4, most, _MOST_DOTS)]])
    phones = tokens.phone.to_numpy(str)
    example_rows = np.flatnonzero(is_drawn | is_outlier)
    dot_rows = np.concatenate(dots)
    examples = Examples(
        channels=channels,
        tokens=samples.tokens[example_rows],
        phones=phones[example_rows],
        is_drawn=is_drawn[example_rows],
        is_outlier=is_outlier[example_rows],
        trajectories=np.concatenate(traces).astype(np.float32),
        dot_phones=phones[dot_rows],
        dots=samples.positions[dot_rows].astype(np.float32),
    )
    return pd.concat(means, ignore_index=True), examples


def _lags(duration: float) -> np.ndarray:
    """Far enough to either side to show the movement into the phone and out of it."""
    reach = max(_LEAST_REACH_SECONDS, np.ceil(10 * (duration / 2 + _MARGIN_SECONDS)) / 10)
    return np.linspace(-reach, reach, POINTS).round(6)

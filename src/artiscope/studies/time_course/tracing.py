"""Phones in time. The grand distribution stays that of the midpoints, so that times can be compared."""

import numpy as np
import pandas as pd

from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.ema.timeline import stretches
from artiscope.roles.batch import divergences_from_grand
from artiscope.roles.estimation import at_positions
from artiscope.roles.role_table import greedy_roles
from artiscope.roles.statistics import Statistics

ROLE_POINTS = np.arange(5) / 4
LAGS = np.arange(-20, 21) / 100


def roles_at_points(
    signals: Signals, segments: pd.DataFrame, samples: Samples, statistics: Statistics, threshold: float
) -> pd.DataFrame:
    """The role table by DFS, with the tokens read at each of `ROLE_POINTS`."""
    tokens = samples.rows_of(segments)
    tables = []
    for point in ROLE_POINTS:
        roles = greedy_roles(at_positions(statistics, samples, signals.at(tokens, point)), threshold)
        roles.insert(0, "point", point)
        tables.append(roles)
    return pd.concat(tables, ignore_index=True)


def time_course(signals: Signals, segments: pd.DataFrame, samples: Samples, statistics: Statistics) -> pd.DataFrame:
    """Each articulator's divergence from the grand distribution about the midpoint. NaN where tokens are too few."""
    tokens = samples.rows_of(segments)
    utterances = signals.numbers(tokens.utterance)
    middles = ((tokens.start + tokens.end) / 2).to_numpy()
    steps = []
    for lag in LAGS:
        then = at_positions(statistics, samples, signals.read(signals.values, utterances, middles + lag)[0])
        steps.append(np.where(then.is_frequent[:, None], divergences_from_grand(then), np.nan))
    divergences = np.stack(steps, axis=2)[statistics.is_frequent]
    phones = list(statistics.searched())
    rows = pd.MultiIndex.from_product([phones, statistics.articulators, LAGS], names=["phone", "articulator", "lag"])
    return pd.DataFrame({"divergence": divergences.ravel()}, rows).reset_index()


def activations(course: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """Each stretch of a time course above the threshold, with its peak."""
    all_lags = course.lag.to_numpy()
    all_divergences = course.divergence.to_numpy()
    rows = []
    for (phone, articulator), own in course.groupby(["phone", "articulator"], sort=False).indices.items():
        lags = all_lags[own]
        divergences = all_divergences[own]
        for first, after in stretches(divergences > threshold):
            peak = first + divergences[first:after].argmax()
            times = (lags[first], lags[after - 1], lags[peak])
            rows.append((phone, articulator, *times, divergences[peak]))
    return pd.DataFrame(rows, columns=["phone", "articulator", "start", "end", "peak", "divergence"])


def median_durations(segments: pd.DataFrame, samples: Samples) -> pd.DataFrame:
    """Each phone's, in seconds."""
    tokens = samples.rows_of(segments)
    return (tokens.end - tokens.start).groupby(tokens.phone).median().rename("duration").reset_index()

"""Where each value's test scores lie, which shows whether a system keeps the values in order."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from artiscope.continuum.answers import Scores
from artiscope.continuum.systems import SCORING

_BINS = 40
_MOST_CURVE_POINTS = 2000


def score_summary(scores: Mapping[str, Scores], values: list[str]) -> pd.DataFrame:
    """The mean, median and standard deviation of each value's scores, for each system."""
    rows = []
    for system, groups in _by_value(scores, values):
        for value, group in groups.items():
            own = pd.Series(group)
            rows.append((system, value, len(own), own.mean(), own.median(), own.std()))
    return pd.DataFrame(rows, columns=["system", "value", "frames", "mean", "median", "sd"])


def score_histograms(scores: Mapping[str, Scores], values: list[str]) -> pd.DataFrame:
    """Each value's frames in bins of score, which a system's values share."""
    tables = []
    for system, groups in _by_value(scores, values):
        edges = np.histogram_bin_edges(scores[system].output, _BINS)
        centres = (edges[:-1] + edges[1:]) / 2
        for value, group in groups.items():
            counts, _ = np.histogram(group, edges)
            tables.append(pd.DataFrame({"system": system, "value": value, "score": centres, "frames": counts}))
    return pd.concat(tables)


def roc_curves(scores: Mapping[str, Scores], values: list[str]) -> pd.DataFrame:
    """For each two neighbouring values, the percentage of each that a cut gets right, and the area under that curve."""
    rows = []
    for system, groups in _by_value(scores, values):
        for below, above in pairwise(values):
            lower = np.sort(groups[below])
            upper = np.sort(groups[above])
            if not (len(lower) and len(upper)):
                continue
            cuts = np.r_[np.union1d(lower, upper), np.inf]
            lower_right = np.asarray(np.searchsorted(lower, cuts)) / len(lower)
            upper_right = 1 - np.asarray(np.searchsorted(upper, cuts)) / len(upper)
            area = np.trapezoid(upper_right, lower_right)
            kept = np.linspace(0, len(cuts) - 1, min(len(cuts), _MOST_CURVE_POINTS)).round().astype(int)
            rows += [(system, below, above, 100 * lower_right[i], 100 * upper_right[i], area) for i in kept]
    return pd.DataFrame(rows, columns=["system", "below", "above", "below_correct", "above_correct", "area"])


def _by_value(scores: Mapping[str, Scores], values: list[str]) -> Iterator[tuple[str, dict[str, np.ndarray]]]:
    for system in SCORING:
        own = scores[system]
        yield system, {value: own.output[own.truth == label] for label, value in enumerate(values)}

"""How far DFS's answer can be trusted: under resampling, in two halves, over thresholds, and against chance."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.distributions.resampling import FEWEST_UNITS
from artiscope.ema.grand import grand_pool
from artiscope.ema.samples import Samples
from artiscope.roles.agreement import agreement
from artiscope.roles.batch import greedy_ranks
from artiscope.roles.chance import beats_chance, chance_divergences
from artiscope.roles.estimation import estimate, of_subset
from artiscope.roles.model import greedy_search
from artiscope.roles.role_table import greedy_lists
from artiscope.roles.sets import chunks
from artiscope.roles.settings import RoleSettings
from artiscope.roles.statistics import Statistics
from artiscope.support.provenance import Step

_COLUMNS = ["phone", "articulator", "frequency", "resamples", "threshold_low", "threshold_high", "chance"]
_CHANCE_COLUMNS = ["phone", "chance", "divergence", "p", "beats_chance"]
DRAWS = 20
BOOTSTRAP = Step("bootstrap of the roles")
HALVING = Step("roles in two halves")


class Stability(NamedTuple):
    articulators: pd.DataFrame  # one row for each phone and articulator
    chance: pd.DataFrame  # one row for each phone that was searched


def assess_stability(
    samples: Samples, dimension: int, method: RoleSettings, threshold: float, *, resamples: int, seed: int
) -> Stability:
    """How often each role recurs in resamples of the units, and how often as many random tokens get one."""
    statistics = estimate(samples, dimension, method)
    random = np.random.default_rng(seed)
    searched = statistics.searched()
    hits, trials = _bootstrap(samples, statistics, method, threshold, resamples, random)
    pool, weights, _ = grand_pool(samples, method.grand)
    pool = pool[:, samples.articulators(dimension)[1]]
    shares = None if np.ptp(weights) == 0 else weights / weights.sum()
    drawn = chance_divergences(pool, shares, statistics, resamples, random)
    rows = []
    chance_rows = []
    for index, name in enumerate(statistics.phones):
        low = high = chance = np.nan
        if name in searched:
            model = greedy_search(searched[name], threshold)
            low = max(model.max_divergence, method.dependence_threshold)
            high = min(model.chosen_at, default=np.nan)
            by_chance = drawn[:, index]
            chance = float(np.mean(by_chance > threshold))
            largest = searched[name].initial.max_divergence
            p = float(np.mean(by_chance >= largest))
            chance_rows.append((name, chance, largest, p, beats_chance(p, len(searched))))
        for articulator, count in zip(statistics.articulators, hits[index], strict=True):
            frequency = count / trials[index] if trials[index] else np.nan
            rows.append((name, articulator, frequency, trials[index], low, high, chance))
    return Stability(pd.DataFrame(rows, columns=_COLUMNS), pd.DataFrame(chance_rows, columns=_CHANCE_COLUMNS))


def _bootstrap(
    samples: Samples,
    whole: Statistics,
    method: RoleSettings,
    threshold: float,
    resamples: int,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """How often each articulator was critical for each phone, and how many resamples had enough of the phone."""
    units = samples.used_units
    eligible = [
        index
        for index, count in enumerate(whole.distinct_counts)
        if count >= method.min_tokens and len(np.unique(samples.units[samples.span(index)])) >= FEWEST_UNITS
    ]
    is_eligible = np.isin(np.arange(len(whole.phones)), eligible)
    hits = np.zeros((len(whole.phones), len(whole.articulators)), int)
    trials = np.zeros(len(whole.phones), int)
    for part in chunks(resamples if eligible else 0, whole.covariances.size):
        drawn = (random.choice(units, len(units)) for _ in range(part.start, part.stop))
        repeats = np.array([np.bincount(each, minlength=samples.unit_slots) for each in drawn], float)
        estimates = [estimate(samples, whole.dimension, method, own) for own in repeats]
        wanted = is_eligible & np.array([each.distinct_counts > whole.dimension for each in estimates])
        hits += (greedy_ranks(estimates, wanted, threshold) > 0).sum(axis=0)
        trials += wanted.sum(axis=0)
    if eligible:
        BOOTSTRAP.take()
    return hits, trials


def split_half(samples: Samples, statistics: Statistics, threshold: float, seed: int) -> pd.DataFrame:
    """One row: the mean agreement between two random halves of the units. Empty cells if halves are too small."""
    random = np.random.default_rng(seed)
    units = np.unique(samples.units)
    splits = []
    for _ in range(DRAWS):
        in_first = np.isin(samples.units, random.permutation(units)[: len(units) // 2])
        halves = (greedy_lists(of_subset(statistics, samples, half), threshold) for half in (in_first, ~in_first))
        splits.append(agreement(*halves))
    means = pd.DataFrame(splits).mean()
    if means.phones:
        HALVING.take()
    return pd.DataFrame([means])

"""How far DFS's answer can be trusted: under resampling, over thresholds, and against chance."""

import numpy as np
import pandas as pd

from artiscope.config import RoleSettings
from artiscope.roles.divergence import divergence
from artiscope.roles.estimation import estimate, grand_pool
from artiscope.roles.gaussian import Gaussian
from artiscope.roles.greedy import greedy_search
from artiscope.roles.samples import Samples
from artiscope.roles.sets import chunks
from artiscope.roles.statistics import Statistics

# With fewer utterances, resamples barely differ and every frequency would look certain.
FEWEST_UTTERANCES = 5
_COLUMNS = ["phone", "articulator", "frequency", "resamples", "threshold_low", "threshold_high", "chance"]


def stability_table(
    samples: Samples, dimension: int, method: RoleSettings, threshold: float, *, resamples: int, seed: int
) -> pd.DataFrame:
    statistics, random = estimate(samples, dimension, method), np.random.default_rng(seed)
    searched = statistics.searched()
    hits, trials = _bootstrap(samples, statistics, method, threshold, resamples, random)
    pool, weights, _ = grand_pool(samples, method.grand)
    pool = pool[:, samples.articulators(dimension)[1]]
    shares = None if np.ptp(weights) == 0 else weights / weights.sum()
    rows = []
    for index, name in enumerate(statistics.phones):
        low = high = chance = np.nan
        if name in searched:
            model = greedy_search(searched[name], threshold)
            low, high = (max(model.max_divergence, method.dependence_threshold), min(model.chosen_at, default=np.nan))
            chance = _chance(pool, shares, int(statistics.counts[index]), statistics, threshold, resamples, random)
        for articulator, count in zip(statistics.articulators, hits[index], strict=True):
            frequency = count / trials[index] if trials[index] else np.nan
            rows.append((name, articulator, frequency, trials[index], low, high, chance))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _bootstrap(
    samples: Samples,
    whole: Statistics,
    method: RoleSettings,
    threshold: float,
    resamples: int,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """How often each articulator was critical for each phone, and how many resamples had enough of the phone."""
    utterances = samples.used_utterances
    eligible = [
        index
        for index, count in enumerate(whole.counts)
        if count >= method.min_tokens and len(np.unique(samples.utterances[samples.span(index)])) >= FEWEST_UTTERANCES
    ]
    hits, trials = (np.zeros((len(whole.phones), len(whole.articulators)), int), np.zeros(len(whole.phones), int))
    for _ in range(resamples if eligible else 0):
        repeats = np.bincount(random.choice(utterances, len(utterances)), minlength=samples.utterance_slots)
        statistics = estimate(samples, whole.dimension, method, repeats.astype(float))
        distinct = np.add.reduceat(repeats[samples.utterances] > 0, samples.bounds[:-1])
        for index in eligible:
            if distinct[index] > whole.dimension:
                hits[index, list(greedy_search(statistics.phone(whole.phones[index]), threshold).critical)] += 1
                trials[index] += 1
    return hits, trials


def _chance(
    pool: np.ndarray,
    shares: np.ndarray | None,
    tokens: int,
    statistics: Statistics,
    threshold: float,
    draws: int,
    random: np.random.Generator,
) -> float:
    """How often this many tokens, drawn from the grand distribution, would get a critical articulator."""
    neutral, exceeded = statistics.grand.marginals(statistics.dimension), 0
    for part in chunks(draws, tokens * pool.shape[1]):
        rows = random.choice(len(pool), (part.stop - part.start, tokens), p=shares)
        drawn = pool[rows].reshape(*rows.shape, -1, statistics.dimension).swapaxes(1, 2)
        mean = drawn.mean(axis=2)
        centred = drawn - mean[:, :, None]
        sampled = Gaussian(mean, centred.swapaxes(2, 3) @ centred / tokens, tokens)
        exceeded += int((divergence(neutral, sampled).max(axis=1) > threshold).sum())
    return exceeded / draws

"""How well each model predicts tokens of utterances that it has not seen."""

from collections import defaultdict

import numpy as np
import pandas as pd

from artiscope.distributions.divergence import positive_definite
from artiscope.distributions.gaussian import Gaussian
from artiscope.ema.samples import Samples
from artiscope.papers.ipa import expected_orders
from artiscope.roles.estimation import estimate
from artiscope.roles.exhaustive import exhaustive_orders
from artiscope.roles.model import greedy_search
from artiscope.roles.settings import RoleSettings, SearchLimits
from artiscope.support.provenance import Step

_COLUMNS = ["method", "tokens", "log_likelihood", "gain", "gain_standard_error"]
CROSS_VALIDATION = Step("cross-validation of the roles")


def held_out_table(
    samples: Samples,
    phones: pd.DataFrame,
    dimension: int,
    method: RoleSettings,
    limits: SearchLimits,
    threshold: float,
    *,
    folds: int,
    seed: int,
) -> pd.DataFrame:
    """Mean log-likelihood a token (nats, positions in mm), and its gain over the grand model's.

    Statistics, pruning and searches are all repeated in each fold. A phone is scored in the folds whose
    training part has `min_tokens` of it. With fewer units than folds, the table is empty.
    """
    units = samples.used_units
    fold_of = np.full(samples.unit_slots, -1)
    fold_of[np.random.default_rng(seed).permutation(units)] = np.arange(len(units)) % folds
    positions = samples.positions[:, samples.articulators(dimension)[1]]
    scored: dict[str, list[np.ndarray]] = defaultdict(list)
    scored_units = []
    for fold in range(folds if len(np.unique(samples.units)) >= folds else 0):
        statistics = estimate(samples, dimension, method, (fold_of != fold).astype(float))
        if statistics.distinct_counts.max() < method.min_tokens:
            continue
        searched = statistics.searched()
        expected = expected_orders(phones, statistics)
        exhaustive = exhaustive_orders(searched, threshold, limits)
        for name, phone in searched.items():
            models = {"grand": phone.initial}
            if expected:
                models["ipa"] = phone.follow(expected[name], update_dependents=False)
                models["ipa_dependent"] = phone.follow(expected[name])
            models |= {"dfs": greedy_search(phone, threshold), "es": phone.follow(exhaustive[name][-1])}
            span = samples.span(samples.phones.index(name))
            unseen = span.start + np.flatnonzero(fold_of[samples.units[span]] == fold)
            scored_units.append(samples.units[unseen])
            for key, model in models.items():
                scored[key].append(log_likelihood(model.distributions, positions[unseen]))
    if not scored:
        return pd.DataFrame(columns=_COLUMNS)
    CROSS_VALIDATION.take()
    scores = {key: np.concatenate(parts) for key, parts in scored.items()}
    return _summary(pd.DataFrame(scores, index=np.concatenate(scored_units)))


def log_likelihood(distributions: Gaussian, positions: np.ndarray) -> np.ndarray:
    """Each row's log density with the articulators independent; NaN if the model is no distribution."""
    covariances = distributions.inflated()
    if not positive_definite(covariances).all():
        return np.full(len(positions), np.nan)
    offsets = positions.reshape(len(positions), *distributions.mean.shape) - distributions.mean
    distances = np.einsum("tak,akl,tal->t", offsets, np.linalg.inv(covariances), offsets)
    return -(distances + np.linalg.slogdet(2 * np.pi * covariances)[1].sum()) / 2


def _summary(scores: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for method in scores:
        gains = scores[method] - scores["grand"]
        # Tokens of one unit are not independent, so the error is taken over units.
        totals = (gains - gains.mean()).groupby(level=0).sum(min_count=1)
        error = totals.std() * np.sqrt(len(totals)) / len(gains) if gains.notna().all() else np.nan
        rows.append((method, len(scores), scores[method].mean(skipna=False), gains.mean(skipna=False), error))
    return pd.DataFrame(rows, columns=_COLUMNS)

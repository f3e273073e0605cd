"""How far each phone gives way to its neighbours, channel by channel."""

import numpy as np
import pandas as pd

from artiscope.distributions.resampling import FEWEST_UNITS, INTERVAL_TAIL, Resampler, unit_repeats
from artiscope.ema.grand import grand_distribution
from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.phonetics.channels import names_of
from artiscope.roles.settings import RoleSettings

_MEASURES = ("spread_ratio", "carryover", "anticipation")
_COLUMNS = ["phone", "channel", "tokens", "tokens_in_context"]
_COLUMNS += [measure + end for measure in _MEASURES for end in ("", "_low", "_high")] + ["note"]
# Variances are in units of the grand variance.
_CONSTANT = 1e-9
_COLLINEAR = 1e-6


def phone_means(samples: Samples, signals: Signals, segments: pd.DataFrame) -> pd.DataFrame:
    """Each phone's mean position. One that is not analysed, as in a carrier phrase, can still be a neighbour."""
    others = segments[(segments.kind == "speech") & ~segments.phone.isin(samples.phones)]
    others = others[others.utterance.isin(signals.utterances)]
    positions = pd.DataFrame(signals.at(others, 0.5), others.phone, names_of(signals.channels)).dropna()
    return pd.concat([analysed_means(samples), positions.groupby(level=0).mean()])


def analysed_means(samples: Samples) -> pd.DataFrame:
    """The mean position of each phone that is analysed, indexed by phone."""
    means = [samples.positions[samples.span(index)].mean(axis=0) for index in range(len(samples.phones))]
    return pd.DataFrame(means, samples.phones, names_of(samples.channels))


def coarticulation_table(
    samples: Samples, tokens: pd.DataFrame, means: pd.DataFrame, method: RoleSettings, seed: int
) -> pd.DataFrame:
    """`tokens` has `previous` and `next` for each of the samples' tokens. Intervals are 95%, from resampling units."""
    channels, columns = samples.articulators(1)
    grand = grand_distribution(samples, columns, method.grand)

    def standardised(positions: np.ndarray) -> np.ndarray:
        return (positions - grand.mean) / np.sqrt(grand.covariance.diagonal())

    own = standardised(samples.positions[:, columns])
    before, after = (standardised(means[channels].reindex(tokens[side]).to_numpy()) for side in ("previous", "next"))
    in_context = np.isfinite(before[:, 0] + after[:, 0])
    repeats = unit_repeats(samples.units, seed)
    distinct = samples.distinct_counts(np.ones(len(own)))

    tables = []
    for index in np.flatnonzero(distinct >= method.min_tokens).tolist():
        everyone = np.arange(len(own))[samples.span(index)]
        rows = everyone[in_context[everyone]]
        table = {"phone": samples.phones[index], "channel": channels, "tokens": len(everyone)}
        table |= {"tokens_in_context": len(rows), "note": "too few tokens between two phones"}
        resampler = Resampler(repeats, samples.units[everyone])
        table |= _summary(
            resampler, "spread_ratio", np.sqrt(resampler.covariance(own[everyone], own[everyone]).clip(0))
        )
        if len(rows) >= method.min_tokens:
            resampler = Resampler(repeats, samples.units[rows])
            carryover, anticipation = _slopes(resampler, own[rows], before[rows], after[rows])
            table |= _summary(resampler, "carryover", carryover) | _summary(resampler, "anticipation", anticipation)
            table["note"] = _note(tokens.previous.iloc[rows], tokens.next.iloc[rows], carryover[0] + anticipation[0])
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True).reindex(columns=_COLUMNS) if tables else pd.DataFrame(columns=_COLUMNS)


def _summary(resampler: Resampler, name: str, values: np.ndarray) -> dict[str, np.ndarray]:
    low, high = pd.DataFrame(values[1:]).quantile([INTERVAL_TAIL, 1 - INTERVAL_TAIL]).to_numpy()
    has_interval = np.isfinite(values[0]) & (resampler.unit_count >= FEWEST_UNITS)
    low, high = (np.where(has_interval, end, np.nan) for end in (low, high))
    return {name: values[0], f"{name}_low": low, f"{name}_high": high}


def _slopes(
    resampler: Resampler, own: np.ndarray, before: np.ndarray, after: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Least squares for own = intercept + carryover × before + anticipation × after."""
    before_variance = resampler.covariance(before, before)
    after_variance = resampler.covariance(after, after)
    with_before = resampler.covariance(own, before)
    with_after = resampler.covariance(own, after)
    between = resampler.covariance(before, after)

    # A neighbour that never changes has no slope. With any variance in its place, the other's slope is still right.
    before_varies = before_variance > _CONSTANT
    after_varies = after_variance > _CONSTANT
    before_variance = np.where(before_varies, before_variance, 1)
    after_variance = np.where(after_varies, after_variance, 1)
    determinant = before_variance * after_variance - between**2
    determinant[determinant < _COLLINEAR * before_variance * after_variance] = np.nan
    carryover = (after_variance * with_before - between * with_after) / determinant
    anticipation = (before_variance * with_after - between * with_before) / determinant
    return np.where(before_varies, carryover, np.nan), np.where(after_varies, anticipation, np.nan)


def _note(previous: pd.Series, following: pd.Series, slopes: np.ndarray) -> np.ndarray:
    """For each channel, why a slope is missing."""
    fixed = [side for side, phones in (("previous", previous), ("next", following)) if phones.nunique() == 1]
    cause = f"always the same {' and '.join(fixed)} phone" if fixed else "the previous and next phones go together"
    return np.where(np.isnan(slopes), cause, "")

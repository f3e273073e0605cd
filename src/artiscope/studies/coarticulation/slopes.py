"""How far each phone gives way to its neighbours, channel by channel."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from artiscope.distributions.resampling import FEWEST_UNITS, Resampler, interval_of, unit_repeats
from artiscope.ema.grand import grand_distribution
from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.phonetics.channels import names_of
from artiscope.phonetics.vowels import VOWEL_CLASSES, vowels_among
from artiscope.roles.settings import RoleSettings
from artiscope.support.provenance import Step

MEASURES = ("spread_ratio", "carryover", "anticipation")
VOWEL_MEASURES = ("carryover", "anticipation", "symmetric")
_SIDES = ("previous", "next")
_ENDS = ("", "_low", "_high")
_COLUMNS = ["phone", "channel", "tokens", "tokens_in_context"]
_COLUMNS += [measure + end for measure in MEASURES for end in _ENDS] + ["note"]
_VOWEL_COLUMNS = ["phone", "channel", "tokens", *(measure + end for measure in VOWEL_MEASURES for end in _ENDS), "note"]
# Variances are in units of the grand variance.
_CONSTANT = 1e-9
_COLLINEAR = 1e-6
NEIGHBOUR_SLOPES = Step("slopes on the neighbours")
VOWEL_SLOPES = Step("slopes between vowels")
SLOPE_INTERVALS = Step("intervals of the slopes")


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


class Surroundings(NamedTuple):
    """Each token's position and its neighbours' usual ones, as (tokens, channels), in grand standard deviations."""

    samples: Samples
    tokens: pd.DataFrame
    own: np.ndarray
    before: np.ndarray  # NaN where there is no neighbouring phone
    after: np.ndarray
    repeats: np.ndarray  # of the units, in each resample
    min_tokens: int

    @classmethod
    def of(cls, samples: Samples, tokens: pd.DataFrame, means: pd.DataFrame, method: RoleSettings, seed: int) -> Self:
        """`tokens` has `previous` and `next`, and perhaps their classes, for each of the samples' tokens."""
        channels, columns = samples.articulators(1)
        grand = grand_distribution(samples, columns, method.grand)
        neighbours = [means[channels].reindex(tokens[side].astype(str)).to_numpy() for side in _SIDES]
        own, before, after = (
            (positions - grand.mean) / np.sqrt(grand.covariance.diagonal())
            for positions in (samples.positions[:, columns], *neighbours)
        )
        return cls(samples, tokens, own, before, after, unit_repeats(samples.units, seed), method.min_tokens)

    def by_phone(self) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """Each phone that has enough tokens, with their rows, and the rows of those between two phones."""
        distinct = self.samples.distinct_counts(np.ones(len(self.own)))
        in_context = np.isfinite(self.before[:, 0] + self.after[:, 0])
        for index in np.flatnonzero(distinct >= self.min_tokens).tolist():
            everyone = np.arange(len(self.own))[self.samples.span(index)]
            yield self.samples.phones[index], everyone, everyone[in_context[everyone]]

    def resampler(self, rows: np.ndarray) -> Resampler:
        """Of those tokens."""
        return Resampler(self.repeats, self.samples.units[rows])


def coarticulation_table(around: Surroundings) -> pd.DataFrame:
    """With all neighbours. Intervals are 95%, from resampling units."""
    channels = around.samples.articulators(1)[0]
    tables = []
    for phone, everyone, rows in around.by_phone():
        table = {"phone": phone, "channel": channels, "tokens": len(everyone)}
        table |= {"tokens_in_context": len(rows), "note": "too few tokens between two phones"}
        resampler = around.resampler(everyone)
        variances = resampler.covariance(around.own[everyone], around.own[everyone])
        table |= _summary(resampler, "spread_ratio", np.sqrt(variances.clip(0)))
        if len(rows) >= around.min_tokens:
            NEIGHBOUR_SLOPES.take()
            resampler = around.resampler(rows)
            carryover, anticipation = _slopes(resampler, around.own[rows], around.before[rows], around.after[rows])
            table |= _summary(resampler, "carryover", carryover) | _summary(resampler, "anticipation", anticipation)
            table["note"] = _note(around.tokens.iloc[rows], carryover[0] + anticipation[0])
        tables.append(pd.DataFrame(table))
    return _joined(tables, _COLUMNS)


def vowel_coarticulation_table(around: Surroundings) -> pd.DataFrame:
    """For the phones that have enough tokens between two vowels."""
    channels = around.samples.articulators(1)[0]
    is_between_vowels = _is_between_vowels(around.tokens)
    tables = []
    for phone, _, in_context in around.by_phone():
        rows = in_context[is_between_vowels[in_context]]
        if len(rows) < around.min_tokens:
            continue
        VOWEL_SLOPES.take()
        resampler = around.resampler(rows)
        own, before, after = around.own[rows], around.before[rows], around.after[rows]
        carryover, anticipation = _slopes(resampler, own, before, after)
        symmetric = carryover + anticipation
        if np.array_equal(before, after):
            # As in [iti] and [ata]: only the two slopes' sum shows, as the slope on the one vowel.
            symmetric = _slopes(resampler, own, before, np.zeros_like(after))[0]
        table = {"phone": phone, "channel": channels, "tokens": len(rows)}
        for name, slopes in zip(VOWEL_MEASURES, (carryover, anticipation, symmetric), strict=True):
            table |= _summary(resampler, name, slopes)
        tables.append(pd.DataFrame(table).assign(note=_note(around.tokens.iloc[rows], carryover[0] + anticipation[0])))
    return _joined(tables, _VOWEL_COLUMNS)


def _is_between_vowels(tokens: pd.DataFrame) -> np.ndarray:
    """By the phone table's classes, or where it gives none, by the labels' spelling."""
    labels = tokens[list(_SIDES)].astype(object).fillna("").astype(str)
    classes = tokens.reindex(columns=[f"{side}_class" for side in _SIDES]).astype(object).fillna("").to_numpy()
    is_spelt_so = labels.isin(vowels_among(labels.stack().unique())).to_numpy()
    return np.asarray(np.where(classes == "", is_spelt_so, np.isin(classes, VOWEL_CLASSES)).all(axis=1))


def _joined(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    return pd.concat(tables, ignore_index=True).reindex(columns=columns) if tables else pd.DataFrame(columns=columns)


def _summary(resampler: Resampler, name: str, values: np.ndarray) -> dict[str, np.ndarray]:
    low, high = interval_of(values[1:])
    has_interval = np.isfinite(values[0]) & (resampler.unit_count >= FEWEST_UNITS)
    if has_interval.any():
        SLOPE_INTERVALS.take()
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


def _note(tokens: pd.DataFrame, slopes: np.ndarray) -> np.ndarray:
    """For each channel, why a slope is missing."""
    fixed = [side for side in _SIDES if tokens[side].nunique() == 1]
    cause = f"always the same {' and '.join(fixed)} phone" if fixed else "the previous and next phones go together"
    return np.where(np.isnan(slopes), cause, "")

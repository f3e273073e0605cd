"""The table of the measures of a whole speaker: what each is made from, and by which formula."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from artiscope.errors import ArtiscopeError
from artiscope.phonetics.channels import Channel
from artiscope.studies.comparisons import formulas
from artiscope.studies.comparisons.regression import Groups
from artiscope.studies.comparisons.repetitions import repetitions_of
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.spread import residuals_of
from artiscope.studies.comparisons.study import Study
from artiscope.studies.comparisons.subsamples import Formula
from artiscope.studies.comparisons.values import SAMPLED, TRACKS

OF_SPEAKER = "_of_speaker"  # ends such a measure's name where the user has a column of that name
_FEWEST_FOR_RANGE = 15
_FEWEST_FOR_AREA = 10
_FEWEST_REPETITIONS = 3
_FEWEST_IN_A_LEVEL = 5


class Tokens(NamedTuple):
    """The tokens that a measure is asked of."""

    study: Study
    selection: Selection
    rows: np.ndarray
    sets: Groups  # the rows of each speaker's levels
    positions: np.ndarray  # (rows, channels)
    channels: list[str]


class Material(NamedTuple):
    """What a formula takes: a row for each token, or for each repetition."""

    rows: np.ndarray  # in the study
    values: np.ndarray
    formula: Formula
    channels: list[str]  # the names of its results
    fewest: int  # rows in a set
    # What the subsamples may have equally many of, by name, from the coarsest to the finest.
    strata: dict[str, np.ndarray]
    row_name: str = "token"


class WholeMeasure(NamedTuple):
    unit: str
    material: Callable[[Tokens], Material]
    source: str = SAMPLED
    is_between_levels: bool = False  # whether it sets two levels of `by` against each other


def _range(tokens: Tokens) -> Material:
    positions = _without_covariates(tokens)
    return Material(tokens.rows, positions, formulas.ranges, tokens.channels, _FEWEST_FOR_RANGE, _strata(tokens))


def _working_space(tokens: Tokens) -> Material:
    """Each sensor's x and y. Without sensors, the first two channels."""
    channels = tokens.channels
    sensors = dict.fromkeys(Channel.named(channel).sensor for channel in channels)
    pairs = {sensor: [sensor + "x", sensor + "y"] for sensor in sensors if {sensor + "x", sensor + "y"} <= {*channels}}
    if len(channels) < 2:
        raise ArtiscopeError("`working_space` is an area, and needs two channels. Name a whole sensor in `channels`.")
    pairs = pairs or {" and ".join(channels[:2]): channels[:2]}
    columns = [channels.index(channel) for pair in pairs.values() for channel in pair]
    positions = _without_covariates(tokens)[:, columns]
    return Material(tokens.rows, positions, formulas.areas, list(pairs), _FEWEST_FOR_AREA, _strata(tokens))


def _sti(tokens: Tokens) -> Material:
    rows, items, curves, kind = repetitions_of(tokens.study, tokens.rows, tokens.sets, tokens.channels)
    values = np.column_stack([items, curves.reshape(len(curves), len(tokens.channels) * formulas.STI_POINTS)])
    formula = formulas.spatiotemporal_indices
    return Material(rows, values, formula, tokens.channels, _FEWEST_REPETITIONS, {kind: items}, "repetition")


def _between_levels(formula: Callable[..., np.ndarray], tokens: Tokens) -> Material:
    levels = tokens.selection.by.values[tokens.rows]
    covariates = _covariates(tokens)
    values = np.column_stack([levels == levels.min(), *covariates, tokens.positions])
    # A speaker who lacks a channel cannot be set beside the others.
    values[np.isnan(values).any(axis=1)] = np.nan
    fewest = max(_FEWEST_IN_A_LEVEL, values.shape[1] - 1)
    return Material(tokens.rows, values, partial(formula, covariates=len(covariates)), [""], fewest, _strata(tokens))


WHOLE_MEASURES = {
    "range": WholeMeasure("mm", _range),
    "working_space": WholeMeasure("mm²", _working_space),
    "sti": WholeMeasure("sum of SDs", _sti, TRACKS),
    "distance": WholeMeasure("mm", partial(_between_levels, formulas.distances), is_between_levels=True),
    "pillai": WholeMeasure("trace", partial(_between_levels, formulas.pillai_traces), is_between_levels=True),
}


def _strata(tokens: Tokens) -> dict[str, np.ndarray]:
    keys = tokens.selection.keys.of(tokens.rows)
    return {"": 0 * keys.phone, "phone": keys.phone, "word": keys.word}


def _covariates(tokens: Tokens) -> list[np.ndarray]:
    selection = tokens.selection
    within = [term for term in selection.covariates if selection.varies_within_speakers(term.values)]
    return [column[tokens.rows] for term in within for column in term.regressors()]


def _without_covariates(tokens: Tokens) -> np.ndarray:
    """Each phone keeps its mean in each level."""
    keys = tokens.selection.keys.of(tokens.rows)
    if not (covariates := _covariates(tokens)):
        return tokens.positions
    phones = Groups(tokens.sets.codes, keys.phone)
    residuals = residuals_of(tokens.positions, covariates, Groups(keys.speaker), phones)
    return phones.means(tokens.positions)[phones.codes] + residuals

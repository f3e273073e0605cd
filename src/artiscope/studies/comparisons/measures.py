"""What is compared: for each measure, a value for each token on each channel. NaN where it is unknown."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.corpus.metadata import column_name
from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError
from artiscope.gestures.names import GESTURE_MEASURES, LAG_MEASURES, OF_GESTURE
from artiscope.phonetics.channels import Channel
from artiscope.studies.comparisons.columns import as_numbers, as_text
from artiscope.studies.comparisons.effects import speaker_centres
from artiscope.studies.comparisons.regression import Groups, ratio
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.spread import neighbours_pulls, spreads_of
from artiscope.studies.comparisons.study import Study

POSITION = "position"
SPREAD = "spread"
CURVE_LAGS = np.arange(-20, 21) / 100
# The position at a lag from the sampling point counts as a measure of its own.
LAG_OF_MEASURE = {f"{POSITION} {lag:+.2f}": lag for lag in CURVE_LAGS}
Z_SCORES = "grand SD"
_UNITS = GESTURE_MEASURES | LAG_MEASURES | {"duration": "s", "velum_lag": "s"}
_VALUES_AT_ONCE = 5_000_000


class Column(NamedTuple):
    measure: str
    channel: str
    unit: str


class Values(NamedTuple):
    columns: list[Column]
    table: np.ndarray  # (the study's tokens, columns)
    centres: np.ndarray  # (speakers, columns): what is taken off to make values alike in all mouths
    ratios: np.ndarray | None = None  # those of `spread.Spreads`


@dataclass(frozen=True)
class Measurer:
    study: Study
    selection: Selection
    is_corrected: bool  # whether the drift is subtracted
    is_scaled: bool  # whether positions are each speaker's z-scores

    def __post_init__(self) -> None:
        """Stop at a channel that no speaker has, whichever measures are asked for."""
        known = [name for channel in self.study.positions for name in (channel, Channel.named(channel).sensor)]
        known += [articulator for _, articulator in self.study.gestures]
        for channel in self.selection.comparison.channels:
            if channel.casefold() not in map(str.casefold, known):
                hint = suggestion(channel, list(filter(None, dict.fromkeys(known))))
                raise ArtiscopeError(f"`channels` has '{channel}', which no speaker has. {hint}")

    def measures(self) -> Iterator[Values]:
        """The comparison's `measures`, one at a time."""
        tokens = self.study.tokens
        for given in self.selection.comparison.measures:
            measure = given if given in tokens else column_name(given)
            if measure == POSITION:
                values = self._as_positions({POSITION: self._sampled})
            elif measure == SPREAD:
                values = self._spread()
            elif measure in self.study.gestures and measure + OF_GESTURE not in tokens:
                table = self.study.gestures[measure]
                values = self._plain(measure, table[[name for name in table if self._is_chosen(name)]])
            else:
                values = self._plain(measure, pd.DataFrame({"": self._numbers(given, measure)}))
            if values.columns:
                yield values

    def trajectories(self) -> Iterator[Values]:
        """The positions at each of `CURVE_LAGS`, for as many lags at a time as fit in memory."""
        point = self.selection.comparison.sampling_point
        measures = list(LAG_OF_MEASURE)
        step = max(_VALUES_AT_ONCE // max(len(self.study.tokens) * len(self.channels), 1), 1)
        for first in range(0, len(measures) if self.channels else 0, step):
            lags = {measure: LAG_OF_MEASURE[measure] for measure in measures[first : first + step]}
            read = {measure: self._read(0.5 if point is None else point, lag) for measure, lag in lags.items()}
            yield self._as_positions(read)

    @cached_property
    def channels(self) -> list[str]:
        """Those that the comparison chooses, by their own names or their sensors'."""
        wanted = {channel.casefold() for channel in self.selection.comparison.channels or self.study.positions}
        return [
            name for name in self.study.positions if {name.casefold(), Channel.named(name).sensor.casefold()} & wanted
        ]

    @cached_property
    def ranges(self) -> np.ndarray:
        """(speakers, channels): the standard deviation over all of each speaker's tokens, without the drift."""
        positions = (self.study.positions - self.study.drift)[self.channels].to_numpy(float)
        return np.sqrt(self._speakers.means(self._speakers.centred(positions) ** 2))

    @cached_property
    def _speakers(self) -> Groups:
        return Groups(self.selection.keys.speaker)

    @cached_property
    def _usual(self) -> np.ndarray:
        """The positions at each speaker's own sampling point."""
        return self._corrected(self.study.positions)

    @cached_property
    def _sampled(self) -> np.ndarray:
        point = self.selection.comparison.sampling_point
        return self._usual if point is None else self._read(point, 0)

    @cached_property
    def _centres(self) -> np.ndarray:
        positions = self._on_scale(self._usual)
        if not self.channels or all(self.selection.varies_within_speakers(t.values) for t in self.selection.terms):
            return self._speakers.means(positions)
        return speaker_centres(positions, pd.factorize(self.study.tokens.phone)[0], self.selection)

    def _corrected(self, recorded: pd.DataFrame) -> np.ndarray:
        positions = recorded[self.channels].to_numpy(float)
        return positions - self.study.drift[self.channels].to_numpy(float) if self.is_corrected else positions

    def _read(self, point: float, lag: float) -> np.ndarray:
        if self.study.tracks is None:
            raise ArtiscopeError("`over_time` and `sampling_point` need the tracks. Give `compare` the `trajectories`.")
        recorded = self.study.tracks(self.study.tokens[self.selection.is_chosen], point, lag)
        return self._corrected(recorded.reindex(self.study.tokens.index, columns=self.channels)) + 0 * self._usual

    def _on_scale(self, positions: np.ndarray) -> np.ndarray:
        if not self.is_scaled:
            return positions
        speakers = self._speakers
        return ratio(positions - speakers.means(self._usual)[speakers.codes], self.ranges[speakers.codes])

    def _as_positions(self, tables: dict[str, np.ndarray]) -> Values:
        units = {channel: Z_SCORES if self.is_scaled else self._unit("mm", channel) for channel in self.channels}
        columns = [Column(measure, channel, units[channel]) for measure in tables for channel in self.channels]
        table = np.hstack([self._on_scale(positions) for positions in tables.values()])
        return Values(columns, table, np.tile(self._centres, len(tables)))

    def _spread(self) -> Values:
        """It stays in mm on either scale: as z-scores, those who only move less would seem to vary more."""
        columns = [Column(SPREAD, channel, "log ratio") for channel in self.channels]
        centres = np.zeros((len(self._speakers), len(columns)))
        if not columns:
            return Values(columns, self._sampled, centres)
        pulls = neighbours_pulls(self._usual, self.study.tokens, self._speakers)
        logs, ratios = spreads_of(self._sampled, pulls, self.selection)
        return Values(columns, logs, centres, ratios)

    def _plain(self, measure: str, table: pd.DataFrame) -> Values:
        if measure in [term.column for term in (*self.selection.terms, *self.selection.covariates)]:
            raise ArtiscopeError(
                f"{measure} is in `measures` and is also a term, so it would explain itself. Keep one."
            )
        unit = _UNITS.get(measure, "own units")
        columns = [Column(measure, channel, self._unit(unit, channel)) for channel in table]
        values = table.to_numpy(float)
        centres = np.zeros((len(self._speakers), len(columns)))
        return Values(columns, np.where(np.isfinite(values), values, np.nan), centres)

    def _numbers(self, given: str, column: str) -> np.ndarray:
        tokens = self.study.tokens
        if column not in tokens:
            hint = suggestion(given, [POSITION, SPREAD, *map(str, tokens)])
            raise ArtiscopeError(f"`measures` has '{given}', which is no column of the table of tokens. {hint}")
        if pd.api.types.is_numeric_dtype(tokens[column]):
            return tokens[column].to_numpy(float, na_value=np.nan)
        texts = as_text(tokens[column])
        numbers = as_numbers(texts)
        if len(words := texts[np.isnan(numbers) & (texts != "")]):
            raise ArtiscopeError(f"`measures` has '{given}', whose value '{words.iloc[0]}' is no number. Correct it.")
        return numbers

    def _unit(self, unit: str, channel: str) -> str:
        return unit.replace("mm", "own units") if channel in self.study.own_units else unit

    def _is_chosen(self, articulator: str) -> bool:
        """A channel stands for its sensor, and either articulator of a lag for the pair."""
        channels = self.selection.comparison.channels
        wanted = {name.casefold() for channel in channels for name in (channel, Channel.named(channel).sensor)}
        return not wanted or bool(wanted & {articulator.casefold(), *articulator.casefold().split("-")})

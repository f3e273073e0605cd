"""What is compared: for each measure, a value for each token on each channel. NaN where it is unknown."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from artiscope.acoustics.formants import FORMANT_COLUMNS
from artiscope.corpus.metadata import column_name
from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError
from artiscope.gestures.names import AMPLITUDES, GESTURE_MEASURES, LAG_MEASURES, MEASURED, OF_GESTURE, WITH_LOST
from artiscope.phonetics.channels import Channel
from artiscope.studies.comparisons.columns import as_text, required_numbers
from artiscope.studies.comparisons.effects import speaker_centres
from artiscope.studies.comparisons.losses import measured_shares
from artiscope.studies.comparisons.regression import Groups, ratio
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.spread import neighbours_pulls, spreads_of
from artiscope.studies.comparisons.study import OWN_UNITS, Study
from artiscope.studies.comparisons.values import LANDMARKS, SAMPLED, Column, Values
from artiscope.studies.comparisons.whole_measures import OF_SPEAKER, WHOLE_MEASURES, WholeMeasure
from artiscope.studies.comparisons.whole_speakers import whole_values

POSITION = "position"
SPREAD = "spread"
CURVE_LAGS = np.arange(-20, 21) / 100
# The position at a lag from the sampling point counts as a measure of its own.
LAG_OF_MEASURE = {f"{POSITION} {lag:+.2f}": lag for lag in CURVE_LAGS}
# Formants are compared at shares of the vowel. Its very edges belong as much to its neighbours.
CURVE_POINTS = np.arange(1, 10) / 10
POINT_OF_MEASURE = {f"{POSITION} {point:.0%}": point for point in CURVE_POINTS}
_VOWEL_PLANE = ["f1", "f2"]
Z_SCORES = "grand SD"
_UNITS = GESTURE_MEASURES | LAG_MEASURES | {"duration": "s", "velum_lag": "s", MEASURED: "share"}
_VALUES_AT_ONCE = 5_000_000


@dataclass(frozen=True)
class Measurer:
    study: Study
    selection: Selection
    is_corrected: bool  # whether the drift is subtracted
    is_scaled: bool  # whether positions are each speaker's z-scores
    seed: int

    def __post_init__(self) -> None:
        """Stop at a channel that no speaker has, whichever measures are asked for."""
        known = [name for channel in self.study.positions for name in (channel, Channel.named(channel).sensor)]
        known += [articulator for _, articulator in self.study.gestures]
        for channel in self.selection.comparison.channels:
            if channel.casefold() not in map(str.casefold, known):
                hint = suggestion(channel, list(filter(None, dict.fromkeys(known))))
                raise ArtiscopeError(f"`channels` has '{channel}', which no speaker has. {hint}")

    def measures(self) -> list[Values]:
        """The comparison's `measures`. With any of gestures, the share that is measured is one of them."""
        return self._measures

    def amplitudes_with_lost(self) -> Iterator[Values]:
        """The gestures' amplitudes again, with zero for each movement that was too weak to be found."""
        for measure in self._names:
            name = measure.removesuffix(OF_GESTURE)
            if measure in self.study.gestures and name in AMPLITUDES:
                values = self._of_gestures(measure, self.study.gestures[name + WITH_LOST])
                yield from [values] if values.columns else []

    def trajectories(self) -> Iterator[Values]:
        """The positions at each of `CURVE_LAGS` or `CURVE_POINTS`, for as many at a time as fit in memory."""
        middle = self.selection.comparison.sampling_point
        times = [(measure, 0.5 if middle is None else middle, lag) for measure, lag in LAG_OF_MEASURE.items()]
        if self.study.is_audio:
            times = [(measure, point, 0.0) for measure, point in POINT_OF_MEASURE.items()]
        step = max(_VALUES_AT_ONCE // max(len(self.study.tokens) * len(self.channels), 1), 1)
        for first in range(0, len(times) if self.channels else 0, step):
            read = {measure: self._read(point, lag) for measure, point, lag in times[first : first + step]}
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
    def _names(self) -> dict[str, str]:
        """Each measure, with its name as the comparison gives it."""
        tokens = self.study.tokens
        return {given if given in tokens else column_name(given): given for given in self.selection.comparison.measures}

    @cached_property
    def _measures(self) -> list[Values]:
        measures = [values for name, given in self._names.items() for values in self._measure(name, given)]
        if shares := measured_shares(self.study.gestures, self._names):
            measures.append(self._of_gestures(*shares))
        return [values for values in measures if values.columns]

    def _measure(self, name: str, given: str) -> Iterator[Values]:
        whole = WHOLE_MEASURES.get(name.removesuffix(OF_SPEAKER))
        if name == POSITION:
            yield self._as_positions({POSITION: self._sampled})
        elif name == SPREAD:
            yield self._spread()
        elif whole and name not in self.study.tokens:
            yield from self._of_whole_speakers(name, whole) if self.channels else []
        elif name not in self.study.gestures:
            values = self._plain(name, pd.DataFrame({"": self._numbers(given, name)}))
            yield values._replace(source=LANDMARKS if name == "velum_lag" else "")
        elif name.removesuffix(OF_GESTURE) != MEASURED:
            yield self._of_gestures(name, self.study.gestures[name])

    def _of_gestures(self, measure: str, table: pd.DataFrame) -> Values:
        values = self._plain(measure, table[[name for name in table if self._is_chosen(name)]])
        return values._replace(source=LANDMARKS)

    def _of_whole_speakers(self, name: str, measure: WholeMeasure) -> Iterator[Values]:
        """A range stays in mm on either scale, since z-scores would hide it."""
        is_scaled = self.is_scaled and measure.is_between_levels
        positions = pd.DataFrame(self._on_scale(self._sampled) if is_scaled else self._sampled, columns=self.channels)
        if self.study.is_audio and not self.selection.comparison.channels:
            positions = positions[_VOWEL_PLANE]
        for values in whole_values(name, measure, self.study, self.selection, positions, self.seed):
            columns = []
            for _, channel, unit in values.columns:
                # A sensor, or all channels together, has the unit of the first channel.
                unit = self._unit(unit, channel if channel in self.channels else self.channels[0])
                columns.append(Column(name, channel, Z_SCORES if is_scaled and measure.unit == "mm" else unit))
            yield values._replace(columns=columns)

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
        is_within = all(self.selection.varies_within_speakers(term.values) for term in self.selection.terms)
        if self.study.is_audio and not self.is_scaled:
            is_apart = np.isin(self.selection.speakers, list(self.study.unnormalised)) & (not is_within)
            return np.tile(np.where(is_apart, np.nan, 0)[:, None], len(self.channels))
        if not self.channels or is_within:
            return self._speakers.means(positions)
        return speaker_centres(positions, pd.factorize(self.study.tokens.phone)[0], self.selection)

    def _corrected(self, recorded: pd.DataFrame) -> np.ndarray:
        positions = recorded[self.channels].to_numpy(float)
        return positions - self.study.drift[self.channels].to_numpy(float) if self.is_corrected else positions

    def _read(self, point: float, lag: float) -> np.ndarray:
        tokens = self.study.tokens[self.selection.is_chosen]
        times = tokens.start + point * (tokens.get("end", tokens.start) - tokens.start) + lag
        recorded = self.study.read(tokens, times, self.channels)
        return self._corrected(recorded.reindex(self.study.tokens.index)) + 0 * self._usual

    def _on_scale(self, positions: np.ndarray) -> np.ndarray:
        if not self.is_scaled:
            return positions
        speakers = self._speakers
        return ratio(positions - speakers.means(self._usual)[speakers.codes], self.ranges[speakers.codes])

    def _as_positions(self, tables: dict[str, np.ndarray]) -> Values:
        units = {channel: Z_SCORES if self.is_scaled else self._unit("mm", channel) for channel in self.channels}
        columns = [Column(measure, channel, units[channel]) for measure in tables for channel in self.channels]
        table = np.hstack([self._on_scale(positions) for positions in tables.values()])
        return Values(columns, table, np.tile(self._centres, len(tables)), SAMPLED)

    def _spread(self) -> Values:
        """It stays in mm on either scale: as z-scores, those who only move less would seem to vary more."""
        columns = [Column(SPREAD, channel, "log ratio") for channel in self.channels]
        centres = np.zeros((len(self._speakers), len(columns)))
        if not columns:
            return Values(columns, self._sampled, centres)
        pulls = neighbours_pulls(self._usual, self.study.tokens, self._speakers)
        logs, ratios = spreads_of(self._sampled, pulls, self.selection)
        return Values(columns, logs, centres, SAMPLED, ratios)

    def _plain(self, measure: str, table: pd.DataFrame) -> Values:
        if measure in [term.column for term in (*self.selection.terms, *self.selection.covariates)]:
            raise ArtiscopeError(
                f"{measure} is in `measures` and is also a term, so it would explain itself. Keep one."
            )
        unit = _UNITS.get(measure.removesuffix(OF_GESTURE), OWN_UNITS)
        if self.study.is_audio and measure in FORMANT_COLUMNS:
            unit = "Hz"
        if measure + OF_GESTURE in self.study.gestures:
            unit = OWN_UNITS
        columns = [Column(measure, channel, self._unit(unit, channel)) for channel in table]
        values = table.to_numpy(float)
        centres = np.zeros((len(self._speakers), len(columns)))
        return Values(columns, np.where(np.isfinite(values), values, np.nan), centres)

    def _numbers(self, given: str, column: str) -> np.ndarray:
        tokens = self.study.tokens
        if column not in tokens:
            hint = suggestion(given, [POSITION, SPREAD, *WHOLE_MEASURES, *map(str, tokens)])
            raise ArtiscopeError(f"`measures` has '{given}', which is no column of the table of tokens. {hint}")
        if pd.api.types.is_numeric_dtype(tokens[column]):
            return tokens[column].to_numpy(float, na_value=np.nan)
        return required_numbers(as_text(tokens[column]), "each of the `measures`")

    def _unit(self, unit: str, channel: str) -> str:
        own = self.study.units.get(channel, "mm")
        return unit.replace("mm²", f"{own} squared" if " " in own else f"{own}²").replace("mm", own)

    def _is_chosen(self, articulator: str) -> bool:
        """A channel stands for its sensor, and either articulator of a lag for the pair."""
        channels = self.selection.comparison.channels
        wanted = {name.casefold() for channel in channels for name in (channel, Channel.named(channel).sensor)}
        return not wanted or bool(wanted & {articulator.casefold(), *articulator.casefold().split("-")})

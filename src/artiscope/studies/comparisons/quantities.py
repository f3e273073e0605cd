"""What is compared, as tables with a row for each token and columns (measure, channel). NaN where it is unknown."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from artiscope.corpus.metadata import column_name
from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError
from artiscope.gestures.names import GESTURE_MEASURES, LAG_MEASURES, OF_GESTURE
from artiscope.phonetics.channels import Channel
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.speakers import SpeakerTokens

POSITION = "position"
SPREAD = "spread"
CURVE_LAGS = np.arange(-20, 21) / 100
# The position at a lag from the midpoint counts as a measure of its own.
LAG_OF_MEASURE = {f"{POSITION} {lag:+.2f}": lag for lag in CURVE_LAGS}
_UNITS = GESTURE_MEASURES | LAG_MEASURES | {"duration": "s", "velum_lag": "s", SPREAD: "log ratio"}
_LEVELS = ["measure", "channel"]


def chosen_positions(speaker: SpeakerTokens, comparison: Comparison) -> pd.DataFrame:
    """On the comparison's channels."""
    wanted = [channel.casefold() for channel in comparison.channels or speaker.positions]
    is_wanted = [
        bool({name.casefold(), Channel.named(name).sensor.casefold()} & {*wanted}) for name in speaker.positions
    ]
    return speaker.positions.loc[:, is_wanted]


def measures_of(speaker: SpeakerTokens, rows: pd.Index, comparison: Comparison) -> pd.DataFrame:
    """The comparison's `measures` for those of the speaker's tokens."""
    tables = {}
    for given in comparison.measures:
        measure = given if given in speaker.tokens else column_name(given)
        if measure in (POSITION, SPREAD):
            tables[measure] = chosen_positions(speaker, comparison)
        elif measure in speaker.gestures and measure + OF_GESTURE not in speaker.tokens:
            by_articulator = speaker.gestures[measure]
            tables[measure] = by_articulator[[name for name in by_articulator if _is_chosen(name, comparison)]]
        else:
            values = speaker.tokens.get(measure, pd.Series(np.nan, speaker.tokens.index))
            tables[measure] = pd.to_numeric(values, errors="coerce").astype(float).to_frame("")
    table = pd.concat(tables, axis=1, names=_LEVELS).loc[rows]
    return table.where(np.isfinite(table))


def trajectories_of(speaker: SpeakerTokens, rows: pd.Index, comparison: Comparison) -> pd.DataFrame:
    """The positions at each of `CURVE_LAGS`."""
    if speaker.signals is None:
        raise ArtiscopeError("`over_time` needs the tracks, so it works in the workflow only.")
    tokens = speaker.tokens.loc[rows, ["utterance", "start", "end"]]
    names = [channel.name for channel in speaker.signals.channels]
    channels = chosen_positions(speaker, comparison).columns
    tables = {
        measure: pd.DataFrame(speaker.signals.at(tokens, 0.5, lag), rows, names)[channels]
        for measure, lag in LAG_OF_MEASURE.items()
    }
    return pd.concat(tables, axis=1, names=_LEVELS)


def _is_chosen(articulator: str, comparison: Comparison) -> bool:
    """A channel stands for its sensor, and either articulator of a lag for the pair."""
    wanted = {name.casefold() for channel in comparison.channels for name in (channel, Channel.named(channel).sensor)}
    return not wanted or bool(wanted & {articulator.casefold(), *articulator.casefold().split("-")})


def grand_frame(speaker: SpeakerTokens, cells: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The zero and the unit that make each cell alike in all mouths. Only positions need them."""
    grand = speaker.grand.reindex(cells.channel)
    is_position = _is_position(cells)
    return np.where(is_position, grand["mean"], 0), np.where(is_position, grand.spread, 1)


def units_of(cells: pd.DataFrame, columns: Sequence[str], *, is_group: bool) -> pd.Series:
    """`columns` are the channels that are not known to be in mm."""
    units = cells.measure.map(_UNITS).fillna("own units").mask(_is_position(cells), "grand SD" if is_group else "mm")
    return units.mask(cells.channel.isin(columns) & units.str.startswith("mm"), units.str.replace("mm", "own units"))


def _is_position(cells: pd.DataFrame) -> pd.Series:
    return cells.measure.isin([POSITION, *LAG_OF_MEASURE])


def require_known(speakers: Sequence[SpeakerTokens], comparison: Comparison) -> None:
    """Stop unless some speaker has each of the comparison's `channels` and `measures`."""
    channels = [channel for speaker in speakers for channel in speaker.positions]
    channels += [Channel.named(channel).sensor for channel in channels]
    channels += [articulator for speaker in speakers for _, articulator in speaker.gestures]
    for channel in comparison.channels:
        if channel.casefold() not in map(str.casefold, channels):
            hint = suggestion(channel, list(filter(None, dict.fromkeys(channels))))
            raise ArtiscopeError(f"`channels` has '{channel}', which no speaker has. {hint}")
    for given in comparison.measures:
        if column_name(given) in (POSITION, SPREAD):
            continue
        columns = [own.tokens[name] for own in speakers for name in {given, column_name(given)} if name in own.tokens]
        if not columns:
            hint = suggestion(given, [POSITION, SPREAD, *map(str, speakers[0].tokens)])
            raise ArtiscopeError(f"`measures` has '{given}', which is no column of the table of tokens. {hint}")
        values = pd.concat(columns).replace("", None).dropna()
        if len(words := values[pd.to_numeric(values, errors="coerce").isna()]):
            raise ArtiscopeError(f"`measures` has '{given}', whose value '{words.iloc[0]}' is no number. Correct it.")

"""A significant difference in words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from artiscope.acoustics.burg import MEASURED
from artiscope.english import listing
from artiscope.gestures.constrictions import LIP_APERTURE
from artiscope.gestures.names import OF_GESTURE
from artiscope.phonetics.channels import COMPARATIVES
from artiscope.phonetics.names import Names
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS
from artiscope.studies.comparisons.study import OWN_UNITS
from artiscope.studies.comparisons.whole_measures import OF_SPEAKER

CELL = [*NAME_COLUMNS, "phone", "channel", "measure"]
_MOST_NAMED = 5
_BETWEEN_LEVELS = {"distance": "the distance", "pillai": "Pillai's trace"}
_OF_A_SPEAKER = {
    "range": "the range of {what} is {size}",
    "working_space": "the working space of {what} is {size}",
    "sti": "the spatiotemporal index of {what}, which grows as repetitions differ, is {size}",
}
_OF_GESTURES = {
    "closing_duration": ("closing", "shorter", "longer"),
    "plateau_duration": ("plateau", "shorter", "longer"),
    "opening_duration": ("opening", "shorter", "longer"),
    "displacement": ("closing movement", "smaller", "larger"),
    "opening_displacement": ("opening movement", "smaller", "larger"),
    "peak_velocity": ("closing", "slower at its peak", "faster at its peak"),
    "opening_velocity": ("opening", "slower at its peak", "faster at its peak"),
    "stiffness": ("stiffness", "lower", "higher"),
}
# What the velum does, and what the second of two consonants does.
_OF_LAGS = {
    "onset_lag": ("begins to open", "sets off"),
    "target_lag": ("opens", "reaches its target"),
    "velum_lag": ("opens", ""),
    "plateau_lag": ("opens", "begins its plateau"),
}


def difference_sentences(cell: pd.DataFrame, names: Names, significance: float) -> Iterator[str]:
    """One for the speakers in whom the difference is positive, and one for the others."""
    for _, rows in cell.groupby(cell.difference > 0):
        row = rows.iloc[0]
        sizes = [_size(each) for each in rows.itertuples()]
        if len(rows) > _MOST_NAMED:
            least, most = (amount(each, row.unit) for each in (rows.difference.min(), rows.difference.max()))
            sizes = [f"{len(rows)} speakers, from {least} to {most} {shown_unit(row.unit)}"]
        claim = f"{_claim(row, names)} {_against(row)}"
        claim = f"In [{row.phone}], {claim}" if row.phone else claim[0].upper() + claim[1:]
        yield " ".join([f"{claim}: {'; '.join(sizes)}.", *_limits(rows, significance)])


def amount(value: float, unit: str) -> str:
    """A number in the unit that is shown, with its sign."""
    value *= 1000 if unit == "s" else 1
    decimals = 1 if unit == "s" or unit.endswith("Hz") else 2
    # A slope over a large number, such as an age in days, may be tiny.
    return f"{value:+.{decimals}f}" if abs(value) >= 10**-decimals or not value else f"{value:+.2g}"


def shown_unit(unit: str) -> str:
    """Times are shown in milliseconds."""
    return "ms" if unit == "s" else unit


def times_of(curves: pd.DataFrame) -> pd.Series:
    """As they are shown: lags in ms, and points of a vowel in percent."""
    return (1000 * curves.lag).fillna(100 * curves.point)


def _claim(row: Any, names: Names) -> str:
    is_positive = row.difference > 0
    channel = names.channel(row.channel)
    # A formant's name says all that its channel's does.
    of_channel = f" ({row.channel})" if row.channel and row.channel not in MEASURED else ""
    measure = plain_measure(row.measure)
    size = "larger" if is_positive else "smaller"
    name = row.measure.removesuffix(OF_SPEAKER)
    if name in _BETWEEN_LEVELS and row.of_whole_speaker:
        return f"{_BETWEEN_LEVELS[name]} between {row.level} and {row.other} is {size}"
    if row.term.count(":"):
        by = row.term.partition(":")[0]
        effect = f"{row.level} minus {row.other}" if row.level else f"the slope over {by}"
        of_what = f"{measure} ({row.channel})" if row.channel else measure
        return f"for {of_what}, {effect} is more {'positive' if is_positive else 'negative'}"
    if row.measure == "spread":
        return f"{names.articulator(row.channel)} varies {'more' if is_positive else 'less'}{of_channel}"
    if row.of_whole_speaker:
        return _OF_A_SPEAKER[name].format(what=names.articulator(row.channel), size=size) + of_channel
    if row.unit == "share":
        return f"{'more' if is_positive else 'fewer'} of the gestures can be measured{of_channel}"
    if row.measure != "position":
        return _of_a_token(row, names) + of_channel
    if row.unit.endswith("Hz"):
        return f"{names.articulator(row.channel)} is {channel.direction(row.difference)}"
    way = COMPARATIVES[channel.direction(row.difference)]
    return f"{names.articulator(channel.sensor or row.channel)} is {way}{of_channel}"


def _of_a_token(row: Any, names: Names) -> str:
    """A measure of its gesture, a lag, or any other column."""
    first, *_ = row.channel.split("-")
    is_velum = row.measure == "velum_lag" or names.articulator(first) == "the velum"
    who = "the lips" if first == LIP_APERTURE else names.articulator(first)
    name = row.measure.removesuffix(OF_GESTURE)
    way = int(row.difference > 0)
    if row.unit == OWN_UNITS or name not in (*_OF_GESTURES, *_OF_LAGS, "duration"):
        return f"{plain_measure(row.measure)} is {('smaller', 'larger')[way]}"
    if name == "duration":
        return f"the duration is {('shorter', 'longer')[way]}"
    if name in _OF_GESTURES:
        what, *comparatives = _OF_GESTURES[name]
        return f"the {what}{f' of {who}' * bool(first)} is {comparatives[way]}"
    if is_velum:
        return f"the velum {_OF_LAGS[name][0]} {('later', 'earlier')[way]} against the oral closure"
    return f"the next consonant {_OF_LAGS[name][1]} {('sooner', 'later')[way]} after this one"


def plain_measure(measure: str) -> str:
    """For a sentence or an axis."""
    return measure.replace("_", " ")


def _against(row: Any) -> str:
    """The levels of the last term, or its slope."""
    level, other = (row.interaction_level, row.interaction_other) if ":" in row.term else (row.level, row.other)
    return f"in {level} than in {other}" if level else f"with each unit more of {row.term.rpartition(':')[2]}"


def _size(row: Any) -> str:
    interval = f"{amount(row.low, row.unit)} to {amount(row.high, row.unit)}, " if pd.notna(row.low) else ""
    size = f"{amount(row.difference, row.unit)} {shown_unit(row.unit)}"
    return f"{row.speaker} {size} ({interval}p = {row.p_corrected:.2g})".strip()


def _limits(rows: pd.DataFrame, significance: float) -> Iterator[str]:
    """What the finding does not show."""
    row = rows.iloc[0]
    if rows.lost_unevenly.any():
        yield "The share of gestures that could be measured differs too, so those that are left may not be typical."
    yield from _on_robustness(rows)
    if rows.words.any() and not (rows.p_words <= significance).any():
        yield "That is about the words that were recorded; it has not been shown to hold for others."
    if pd.isna(row.p_other_scale):
        return
    if ":" not in row.term and row.measure == "position":
        yield "It is relative to each speaker's other phones."
    other_scale = "in mm" if row.unit == "grand SD" else "in each speaker's z-scores"
    verdict = "also holds" if row.p_other_scale <= significance else "does not hold"
    if row.ranges_differ:
        yield f"The speakers' ranges of movement differ in the same comparison, and it {verdict} {other_scale}."
    elif row.p_other_scale > significance:
        yield f"It {verdict} {other_scale}, so it may come from the sizes of their mouths or movements."


def _on_robustness(rows: pd.DataFrame) -> Iterator[str]:
    failures = dict.fromkeys(change for changes in rows.fails_under for change in changes.split("; ") if change)
    if failures:
        whom = "" if rows.fails_under.all() else f" for {listing(rows.speaker[rows.fails_under != ''], _MOST_NAMED)}"
        yield f"It did not hold{whom} under {len(failures)} of the other choices: {listing(failures, _MOST_NAMED)}."
    elif rows.changes.any():
        yield f"It held under every other choice that could be tested ({rows.changes.min()})."

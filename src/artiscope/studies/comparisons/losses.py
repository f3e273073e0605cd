"""Gestures that could not be measured. They are mostly the weak ones, so those that are left can mislead."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from artiscope.english import counted, listing
from artiscope.gestures.names import LAG_MEASURES, MEASURED, OF_GESTURE
from artiscope.studies.comparisons.contrasts import NAME_COLUMNS
from artiscope.studies.comparisons.regression import Groups
from artiscope.studies.comparisons.selection import Selection
from artiscope.studies.comparisons.values import LANDMARKS, Values

_UNEVEN_LOSS = 0.2
_NOTHING = 1e-9
_FEWEST_TO_SHOW_LOSS = 15
_GESTURE = ["speaker", *NAME_COLUMNS, "phone", "channel"]


def measured_shares(gestures: pd.DataFrame, measures: Collection[str]) -> tuple[str, pd.DataFrame] | None:
    """The name of `measured`, and its values for the articulators and their pairs that the `measures` are of."""
    compared = [measure for measure in measures if measure in gestures]
    if not compared:
        return None
    name = MEASURED if MEASURED in gestures else MEASURED + OF_GESTURE
    if name not in gestures:
        return None
    are_lags = gestures.columns.get_level_values(0).str.removesuffix(OF_GESTURE).isin(list(LAG_MEASURES))
    lags = gestures.loc[:, are_lags]
    shares = gestures[name]
    table = {}
    if not all(measure in lags for measure in compared):
        table = {each: shares[each] for each in shares if "-" not in each}
    for pair in lags.columns.get_level_values(1).unique():
        if own := [lags[measure, pair] for measure in compared if (measure, pair) in lags]:
            # Only the tokens before that articulator count, and not all those of the phone.
            table[pair] = shares[pair] * pd.concat(own, axis=1).notna().all(axis=1)
    return name, pd.DataFrame(table, gestures.index)


def with_lost(differences: pd.DataFrame, again: pd.DataFrame, name: str, significance: float) -> pd.DataFrame:
    """An amplitude must also differ, in the same direction, `again` with the lost as zeros. That test is not corrected.

    `name` is that of the share that is measured.
    """
    keys = [*_GESTURE, "measure"]
    again = differences[keys].merge(again, how="left").astype({"difference": float, "error": float, "freedom": float})
    p = 2 * stdtr(again.freedom, -(again.difference / again.error).abs())
    p = p.mask(again.difference * differences.difference < 0, 1)
    margin = again.error * stdtrit(again.freedom, 1 - significance / 2)
    is_tested = differences.p_corrected.notna()
    # Where no gesture is lost, there is nothing to shuffle, and no difference.
    is_never_lost = (differences.measure == name) & (differences.difference.abs() < _NOTHING) & ~is_tested
    losses = differences[(differences.measure == name) & differences.significant].set_index(_GESTURE).index
    return differences.assign(
        low=np.fmin(differences.low, again.difference - margin).where(is_tested),
        high=np.fmax(differences.high, again.difference + margin).where(is_tested),
        p_corrected=np.fmax(differences.p_corrected, p).where(is_tested).mask(is_never_lost, 1),
        significant=differences.significant & ~(p > significance),
        difference_with_lost=again.difference,
        p_with_lost=p,
        lost_unevenly=differences.set_index(_GESTURE).index.isin(losses) & (differences.measure != name),
    )


def withheld_note(before: pd.DataFrame, after: pd.DataFrame) -> list[str]:
    """On the differences that `with_lost` has taken back."""
    withheld = before[before.significant & ~after.significant]
    cells = dict.fromkeys(_cell_name(row.phone, row.channel, row.measure) for row in withheld.itertuples())
    note = (
        f"No finding is stated for {counted(len(withheld), 'difference')} that the measured gestures show, but that "
        f"would not hold if those too weak to be found were counted as zero: {listing(cells, 8)}."
    )
    return [note] if cells else []


def uneven_losses(selection: Selection, measures: Iterable[Values]) -> list[str]:
    """A note on the cells whose share of known values differs much between the levels."""
    if not selection.by.levels:
        return []
    rows = np.flatnonzero(selection.is_chosen)
    keys = selection.keys.of(rows)
    sets = Groups(keys.speaker, keys.cell, selection.by.values[rows].astype(int))
    cells = [keys.speaker[sets.firsts], keys.cell[sets.firsts]]
    losses: dict[tuple[int, int, str], str] = {}
    for values in measures:
        is_share = values.source == LANDMARKS and values.columns[0].measure.removesuffix(OF_GESTURE) == MEASURED
        if values.pieces or values.ratios is not None or (values.source == LANDMARKS and not is_share):
            continue
        is_known = values.table[rows] if is_share else 1.0 * ~np.isnan(values.table[rows])
        is_large = sets.sums(~np.isnan(is_known)) >= _FEWEST_TO_SHOW_LOSS
        shares = pd.DataFrame(np.where(is_large, sets.means(is_known), np.nan)).groupby(cells)
        least, most = shares.min(), shares.max()
        for row, place in zip(*np.nonzero((most - least).to_numpy() > _UNEVEN_LOSS), strict=True):
            speaker, cell = least.index[row]
            measure, channel, _ = values.columns[place]
            what = _cell_name(selection.cells[cell], channel, "" if is_share else measure)
            text = f"{least.iat[row, place]:.0%} and {most.iat[row, place]:.0%} for {what}"
            losses.setdefault((speaker, cell, channel), f"{text} of {selection.speakers[speaker]}")
    note = (
        "One level has lost many more tokens than another, so those that are left may not be typical. Measured in "
        f"those levels: {listing(losses.values(), 8)}."
    )
    return [note] if losses else []


def _cell_name(phone: str, channel: str, measure: str) -> str:
    return " ".join(filter(None, [phone and f"[{phone}]", channel, measure]))

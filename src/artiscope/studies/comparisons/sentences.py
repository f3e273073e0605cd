"""A significant difference in words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from artiscope.phonetics.channels import COMPARATIVES
from artiscope.phonetics.names import Names

CELL = ["level", "other", "phone", "channel", "measure"]
_MOST_NAMED = 5


def difference_sentences(cell: pd.DataFrame, names: Names) -> Iterator[str]:
    """One for the speakers in whom the difference is positive, and one for the others."""
    for is_positive, rows in cell.groupby(cell.difference > 0):
        row = rows.iloc[0]
        channel = names.channel(row.channel)
        if row.measure == "spread":
            claim = f"{names.articulator(row.channel)} varies {'more' if is_positive else 'less'}"
        elif row.measure != "position":
            claim = f"{row.measure.replace('_', ' ')} is {'larger' if is_positive else 'smaller'}"
        else:
            way = COMPARATIVES[channel.direction(row.difference)]
            claim = f"{names.articulator(channel.sensor or row.channel)} is {way}"
        sizes = [_size(each) for each in rows.itertuples()]
        if len(rows) > _MOST_NAMED:
            least, most = (_amount(each, row.unit) for each in (rows.difference.min(), rows.difference.max()))
            sizes = [f"{len(rows)} speakers, from {least} to {most} {shown_unit(row.unit)}"]
        claim += f" ({row.channel})" if row.channel else ""
        yield f"In [{row.phone}], {claim} in {row.level} than in {row.other}: {'; '.join(sizes)}."


def _size(row: Any) -> str:
    interval = f"{_amount(row.low, row.unit)} to {_amount(row.high, row.unit)}, " if pd.notna(row.low) else ""
    size = f"{_amount(row.difference, row.unit)} {shown_unit(row.unit)}"
    return f"{row.speaker} {size} ({interval}p = {row.p_corrected:.2g})".strip()


def _amount(value: float, unit: str) -> str:
    return f"{1000 * value:+.1f}" if unit == "s" else f"{value:+.2f}"


def shown_unit(unit: str) -> str:
    """Times are shown in milliseconds."""
    return "ms" if unit == "s" else unit

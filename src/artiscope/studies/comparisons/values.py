"""One measure's values, as the tests and the tables take them."""

from typing import NamedTuple

import numpy as np

from artiscope.studies.comparisons.design import Design
from artiscope.studies.comparisons.selection import Selection

# What a measure is made from, and so which choices it depends on.
SAMPLED = "positions at the sampling point"
TRACKS = "whole tracks"
LANDMARKS = "landmarks"


class Column(NamedTuple):
    measure: str
    channel: str
    unit: str


class Pieces(NamedTuple):
    """For a measure of a whole speaker: the tokens that each stand for a piece of the speech, and their tests."""

    selection: Selection
    designs: list[Design]
    notes: list[str]
    other: str = ""  # the second level, if the measure sets two against each other


class Values(NamedTuple):
    columns: list[Column]
    table: np.ndarray  # (the study's tokens, columns)
    centres: np.ndarray  # (speakers, columns): what is taken off to make values alike in all mouths
    source: str = ""  # empty for a column of the table of tokens
    ratios: np.ndarray | None = None  # those of `spread.Spreads`
    pieces: Pieces | None = None

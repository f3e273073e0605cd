"""One row for each analysed token: who said it, its context, the user's own columns, and the channels."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from artiscope.corpus.clusters import OF_LABELS, cluster_columns, with_plain_names
from artiscope.corpus.metadata import column_name, read_metadata
from artiscope.ema.midpoints import require_free_names
from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.errors import ArtiscopeError, FileError
from artiscope.phonetics.channels import names_of
from artiscope.phonetics.kinds import kinds_of_phones
from artiscope.studies.tokens.context import CONTEXT_COLUMNS, with_context
from artiscope.studies.tokens.drift import drift_columns, new_drift_column
from artiscope.studies.tokens.settings import TokenSettings
from artiscope.support.files import StrPath
from artiscope.support.resources import table_path
from artiscope.tables import read_table

OWN_COLUMNS = [
    *("speaker", "utterance", "token", "phone", "class", "start", "end", "duration", "stress", "word", "word_position"),
    *(*CONTEXT_COLUMNS, "rate", "unit", "order"),
]
_NUMBERS = ("start", "end", "duration", "rate", "unit", "order")
TRAJECTORY_POINTS = np.arange(11) / 10
_TOKENS_AT_A_TIME = 5000
_DRIFT_DECIMALS = 9


class Tabulated(NamedTuple):
    tokens: pd.DataFrame
    without_metadata: pd.DataFrame
    notes: dict[str, list[str]]  # the `notes` and `merged_columns` of the metadata


def tabulate_tokens(
    speaker: str,
    segments: pd.DataFrame,
    utterances: pd.DataFrame,
    signals: Signals,
    ranks: np.ndarray,
    samples: Samples,
    settings: TokenSettings,
    *,
    phones: pd.DataFrame,
    point: float,
    is_labelled_throughout: bool,
) -> Tabulated:
    """`segments`, `utterances` and `phones` are the corpus stage's. `ranks` has each take's place in the recording.

    `signals` are as recorded. `samples` were read at that `point` of each token, after drift correction.
    """
    segments = segments[segments.utterance.isin(signals.utterances)]
    segments = segments.assign(
        unit=signals.units_of(segments) + 1, order=ranks[signals.numbers(segments.utterance)] + 1
    )
    tokens = with_context(segments, is_labelled_throughout=is_labelled_throughout).assign(speaker=speaker)
    kinds = kinds_of_phones(phones, tokens, is_labelled_throughout=is_labelled_throughout)
    tokens = tokens.loc[tokens.token.isin(samples.tokens.tolist()), OWN_COLUMNS]
    channels = pd.DataFrame(signals.at(tokens, point), tokens.token, names_of(samples.channels))
    drift = channels - pd.DataFrame(samples.positions, samples.tokens, channels.columns).loc[channels.index]
    require_free_names(channels.columns, OWN_COLUMNS, speaker)

    unlisted: list[str] = []
    notes: list[str] = []
    merged: list[str] = []
    if settings.metadata:
        path = table_path("metadata", settings.metadata)
        metadata, notes, merged = read_metadata(path, speaker, utterances)
        unlisted = [name for name in tokens.utterance.unique() if name not in metadata.index]
        tokens = _with_metadata(path, tokens, metadata, list(channels))
    for key, value in settings.attributes.items():
        if (column := column_name(key)) in [*tokens, *channels]:
            raise ArtiscopeError(
                f"In the config, `attributes` of '{speaker}' has {key}, which is a column of the table of tokens "
                "already. Rename or remove it."
            )
        tokens[column] = value
    tokens = tokens.join(cluster_columns(segments, kinds).add_suffix(OF_LABELS))
    drift.columns = [new_drift_column(channel, [*tokens, *channels]) for channel in channels]
    return Tabulated(
        tokens.join(channels.join(drift.round(_DRIFT_DECIMALS) + 0.0), on="token"),
        pd.DataFrame({"utterance": unlisted}),
        {"notes": notes, "merged_columns": merged},
    )


def _with_metadata(path: Path, tokens: pd.DataFrame, metadata: pd.DataFrame, channels: list[str]) -> pd.DataFrame:
    """The user's `order` takes the place of the order of the files' names."""
    if taken := sorted(set(metadata) & {*OWN_COLUMNS, *channels} - {"order"}):
        problem = f"the table of tokens has a column called {taken[0]} already"
        raise FileError(path, problem, f"Rename yours, to {taken[0]}_condition for instance.")
    own = metadata.reindex(tokens.utterance).set_axis(tokens.index).fillna("")
    if "order" in own:
        own["order"] = pd.to_numeric(own.order, errors="coerce")
        if len(lacking := tokens.utterance[~np.isfinite(own.order)]):
            problem = f"the column order must number every recording, and has no number for {lacking.iloc[0]}"
            raise FileError(path, problem, "Add it, or rename the column if it is not the order of recording.")
    return tokens.assign(**own)


def read_token_table(path: StrPath) -> pd.DataFrame:
    """The user's columns and the channels stay text, exactly as they were written."""
    header = pd.read_csv(path, sep="\t", nrows=0).columns
    return read_table(path, text=header.drop(list(_NUMBERS)))


def gathered(tables: Sequence[pd.DataFrame], channels: Sequence[str]) -> pd.DataFrame:
    """All speakers' tables as one, with the channels and their drift last. What a speaker lacks is empty."""
    table = with_plain_names(pd.concat(tables, ignore_index=True))
    last = list(dict.fromkeys([*channels, *drift_columns(table, channels).values()]))
    return table[[*table.columns.drop(last), *last]]


def trajectories(signals: Signals, tokens: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Each token's channels at even steps from its start to its end, for some of the tokens at a time."""
    for first in range(0, len(tokens), _TOKENS_AT_A_TIME):
        part = tokens.iloc[first : first + _TOKENS_AT_A_TIME]
        positions = np.stack([signals.at(part, point) for point in TRAJECTORY_POINTS], axis=1)
        rows = pd.MultiIndex.from_product([part.token, TRAJECTORY_POINTS], names=["token", "point"])
        yield pd.DataFrame(positions.reshape(len(rows), -1), rows, names_of(signals.channels)).reset_index()

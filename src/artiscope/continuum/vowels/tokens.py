"""The table of an audio corpus's tokens, for the workflow and for `artiscope predict`."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from artiscope.acoustics.burg import TRACK_POINTS, track_column
from artiscope.acoustics.formants import FORMANT_COLUMNS
from artiscope.continuum.vowels.alternatives import alternatives
from artiscope.corpus.clusters import OF_LABELS, cluster_columns
from artiscope.corpus.pauses import unit_numbers
from artiscope.english import listing
from artiscope.phonetics.kinds import CONSONANT
from artiscope.phonetics.vowels import VOWEL_CLASSES
from artiscope.studies.tokens.context import with_context
from artiscope.support.files import StrPath
from artiscope.tables import read_table

# The scores and the formants stand between these two lists.
FIRST_COLUMNS = ["speaker", "utterance", "token", "phone", "start", "end", "stress", "word", "previous", "next"]
LAST_COLUMNS = [
    *("class", "ipa", "tone", "duration", "word_position", "previous_class", "next_class", "previous_vowel"),
    *("next_vowel", "cluster", "cluster_position", "next_in_word", "alternatives", "rate", "unit", "order"),
]
_OF_METADATA = "_of_metadata"
_TOKENS_AT_A_TIME = 5000


def usable_tokens(
    segments: pd.DataFrame, utterances: pd.DataFrame, excluded: Collection[str], findings: pd.DataFrame
) -> pd.DataFrame:
    """The speech tokens that the checks have left, each with its speaker. They keep their rows of the `segments`."""
    tokens = segments[(segments.kind == "speech") & (segments.end > segments.start)]
    is_lost = tokens.utterance.isin(excluded)
    middles = (tokens.start + tokens.end) / 2
    for name, cuts in findings[findings.action == "cut"].groupby("utterance"):
        own = middles[tokens.utterance == name]
        is_lost[own.index] |= np.any([own.between(cut.start, cut.end) for cut in cuts.itertuples()], axis=0)
    return tokens[~is_lost].assign(speaker=tokens.utterance.map(utterances.set_index("utterance").speaker))


def vowels_of(tokens: pd.DataFrame) -> pd.DataFrame:
    """Diphthongs too."""
    return tokens[tokens["class"].isin(VOWEL_CLASSES)]


def described_tokens(
    usable: pd.DataFrame, segments: pd.DataFrame, phones: pd.DataFrame, pronunciations: Path | None
) -> pd.DataFrame:
    """The `usable_tokens`, with all that the labels say of them. `segments` and `phones` are the corpus stage's."""
    segments = segments.assign(unit=unit_numbers(segments), order=pd.factorize(segments.utterance)[0] + 1)
    is_consonant = ~phones["class"].isin(["", *VOWEL_CLASSES])
    clusters = cluster_columns(segments, pd.Series(CONSONANT, phones.phone[is_consonant]))
    tokens = with_context(segments, is_labelled_throughout=True).join(clusters).loc[usable.index]
    tokens["ipa"] = tokens.phone.map(phones.set_index("phone").ipa)
    tokens["alternatives"] = alternatives(segments, pronunciations)
    return tokens.assign(speaker=usable.speaker)[[*FIRST_COLUMNS, *LAST_COLUMNS]]


def with_measures(tokens: pd.DataFrame, measures: pd.DataFrame) -> pd.DataFrame:
    """Of the tracks through a vowel, only the formants at a fifth and at four fifths go into the table of tokens."""
    inner = tuple(track_column("", point) for point in TRACK_POINTS)
    kept = [name for name in measures if name in FORMANT_COLUMNS or not name.endswith(inner)]
    return tokens[FIRST_COLUMNS].join(measures[kept]).join(tokens[LAST_COLUMNS])


def with_metadata(tokens: pd.DataFrame, metadata: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """With the user's columns last, and notes on that. Of two columns with one name, one gets a suffix."""
    own = metadata.reindex(tokens.utterance).set_axis(tokens.index).fillna("")
    notes = []
    if len(unlisted := tokens.utterance[~tokens.utterance.isin(metadata.index)].unique()):
        notes.append(f"The metadata has no row for {listing(unlisted, 12)}, so its columns are empty there.")
    if "order" in own and pd.to_numeric(own.order, errors="coerce").notna().all():
        tokens = tokens.assign(order=pd.to_numeric(own.pop("order")))
    for name in own.columns.intersection(tokens.columns):
        # Comparisons go by the others.
        if name in LAST_COLUMNS and name not in ("class", "alternatives", "unit", "order"):
            tokens = tokens.rename(columns={name: name + OF_LABELS})
            notes.append(f"The metadata has a column {name}, so that of the labels is called {name}{OF_LABELS}.")
        else:
            own = own.rename(columns={name: name + _OF_METADATA})
            notes.append(f"The table has a column {name} already, so the metadata's is called {name}{_OF_METADATA}.")
    return tokens.join(own), notes


def trajectories(vowels: pd.DataFrame, channels: Sequence[str]) -> Iterator[pd.DataFrame]:
    """A row for each token and each point of its tracks, for some of the tokens at a time."""
    columns = [track_column(channel, point) for point in TRACK_POINTS for channel in channels]
    for first in range(0, max(len(vowels), 1), _TOKENS_AT_A_TIME):
        part = vowels.iloc[first : first + _TOKENS_AT_A_TIME]
        rows = pd.MultiIndex.from_product([part.token, TRACK_POINTS], names=["token", "point"])
        values = part.reindex(columns=columns).to_numpy(float).reshape(len(rows), len(channels))
        yield pd.DataFrame(values, rows, list(channels)).reset_index()


def read_scored(path: StrPath, text: Collection[str] = ()) -> pd.DataFrame:
    """A table with scores. The classes are the user's own values, so they stay text, like the columns in `text`."""
    header = pd.read_csv(path, sep="\t", nrows=0).columns
    return read_table(path, text=[*text, *header[header.str.endswith("_class")]])

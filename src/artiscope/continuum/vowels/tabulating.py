"""A corpus's table of tokens, from the workflow's files."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from artiscope.acoustics.analysis import AUDIO_QUALITY, AUDIO_QUALITY_LEDGER
from artiscope.acoustics.burg import MEASURED
from artiscope.continuum.analysis import SPEAKER_SETS, TOKEN_SCORES
from artiscope.continuum.systems import SCORING
from artiscope.continuum.vowels.analysis import FORMANT_BATCHES, FORMANTS, GIVEN_SCORES
from artiscope.continuum.vowels.normalising import normalised_formants
from artiscope.continuum.vowels.tokens import (
    described_tokens,
    read_scored,
    usable_tokens,
    vowels_of,
    with_measures,
    with_metadata,
)
from artiscope.corpus.analysis import PHONE_SET, TOKENS, UTTERANCES, of_corpus
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.metadata import read_metadata
from artiscope.english import listing
from artiscope.support.resources import table_path
from artiscope.support.results import Results


class Tabulated(NamedTuple):
    tokens: pd.DataFrame
    vowels: pd.DataFrame  # each one's name and tracks
    # The `channels`, the metadata's `columns` and `merged_columns`, and `notes` for the report.
    about: dict[str, list[str]]


def checked_tokens(results: Results) -> pd.DataFrame:
    """The corpus's usable tokens."""
    excluded = Ledger.load(results.path(AUDIO_QUALITY_LEDGER)).excluded
    segments, utterances = (results.table(of_corpus(each)) for each in (TOKENS, UTTERANCES))
    return usable_tokens(segments, utterances, excluded, results.table(AUDIO_QUALITY))


def tabulate_corpus(
    results: Results, features: list[str], metadata: str | None, pronunciations: str | None, *, is_scored: bool
) -> Tabulated:
    """`features` are the continuums that were trained on it, and `is_scored` says whether others have scored it."""
    segments, phones = (results.table(of_corpus(each)) for each in (TOKENS, PHONE_SET))
    own_words = Path(pronunciations) if pronunciations else None
    tokens = described_tokens(checked_tokens(results), segments, phones, own_words)
    measures = tokens[["token"]]
    for scores in _scores(results, features, is_scored=is_scored):
        measures = measures.join(scores.set_index("token"), on="token")
    batches = [results.table(FORMANTS, batch=batch) for batch in FORMANT_BATCHES]
    # An empty batch's columns have no types.
    formants = pd.concat([batch for batch in batches if len(batch)] or batches[:1])
    measures = measures.join(formants.set_index("token"), on="token")

    about = {"channels": [*MEASURED, *(name for name in measures if name.endswith("_score"))], "notes": []}
    about |= {"columns": [], "merged_columns": []}
    if "reason" in measures and len(unscored := measures.reason[measures.reason != ""]):
        where = listing(tokens.utterance[unscored.index].unique(), 12)
        about["notes"].append(f"{len(unscored):,} tokens have no scores, in {where}. The first: {unscored.iloc[0]}")
    table = with_measures(tokens, measures.drop(columns=["token", "reason"], errors="ignore"))
    table = table.join(normalised_formants(table))
    if features:
        table.insert(1, "set", table.speaker.map(results.table(SPEAKER_SETS).set_index("speaker").set))
    if metadata:
        utterances = results.table(of_corpus(UTTERANCES))
        name = str(results.keys["corpus"])
        listed = read_metadata(
            table_path("metadata", metadata), name, utterances.assign(track=utterances.audio), is_corpus=True
        )
        count = len(table.columns)
        table, notes = with_metadata(table, listed.table)
        about["notes"] += listed.notes + notes
        about |= {"columns": list(table.columns[count:]), "merged_columns": listed.merged_columns}
    return Tabulated(table, measures.loc[vowels_of(tokens).index], about)


def _scores(results: Results, features: list[str], *, is_scored: bool) -> list[pd.DataFrame]:
    paths = [results.path(TOKEN_SCORES, feature=name, system=system) for name in features for system in SCORING]
    return [read_scored(path) for path in paths + ([results.path(GIVEN_SCORES)] if is_scored else [])]

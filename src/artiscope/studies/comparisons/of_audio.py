"""An audio corpus's tokens as a comparison sees them, and its vowel space in each level."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from artiscope.acoustics.burg import MEASURED, TRACK_POINTS
from artiscope.continuum.vowels.alternatives import NONE
from artiscope.continuum.vowels.analysis import ABOUT_TOKENS, SCORED_TOKENS, VOWEL_TRACKS
from artiscope.continuum.vowels.normalising import formant_factors, speaker_offsets
from artiscope.continuum.vowels.space import FEWEST_DRAWN, FORMANTS, vowel_quartiles, with_normalised_formants
from artiscope.continuum.vowels.tokens import read_scored, vowels_of
from artiscope.corpus.metadata import column_name
from artiscope.english import counted, listing
from artiscope.phonetics.names import Names
from artiscope.studies.comparisons.selection import meets_where, select
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.study import Study
from artiscope.support.provenance import Step
from artiscope.support.results import Results

NORMALISED_HZ = "normalised Hz"
WITHOUT_BY_EAR = Step("vowels that were chosen by ear left out")
NAMES = Names({}, {formant: formant.upper() for formant in MEASURED})


def read_corpus(results: Results, comparison: Comparison) -> Study:
    """From the workflow's files. The `results` are within the corpus."""
    about = results.json(ABOUT_TOKENS)
    tokens = read_scored(results.path(SCORED_TOKENS), about["columns"])
    merged = {str(results.keys["corpus"]): about["merged_columns"]}
    return audio_study(tokens, about["channels"], comparison, lambda: results.table(VOWEL_TRACKS), merged)


def audio_study(
    tokens: pd.DataFrame,
    channels: list[str],
    comparison: Comparison,
    load_tracks: Callable[[], pd.DataFrame],
    merged_columns: dict[str, list[str]],
) -> Study:
    """The tables are a corpus's `tokens.tsv` and `trajectories.tsv`. Each speaker is normalised by all their tokens."""
    scores = [name for name in channels if name not in MEASURED]
    factors = formant_factors(tokens)
    unnormalised = set(tokens.speaker[factors.f1.isna()])
    factors = factors.reindex(columns=channels).fillna(1)
    offsets = speaker_offsets(tokens[scores], tokens).reindex(columns=channels).fillna(0) if scores else 0 * factors

    tokens, notes = _without_those_chosen_by_ear(tokens, comparison)
    has_measures_of_all = scores or any(column_name(name) in tokens for name in comparison.measures)
    if not (has_measures_of_all or comparison.phones):
        tokens = vowels_of(tokens)
    factors, offsets, tokens = (table.loc[tokens.index].reset_index(drop=True) for table in (factors, offsets, tokens))
    load_once = cache(load_tracks)

    def tracks(rows: pd.DataFrame, times: pd.Series) -> pd.DataFrame:
        recorded = _between_points(load_once(), rows.token, (times - rows.start) / (rows.end - rows.start), channels)
        return recorded * factors.loc[rows.index] - offsets.loc[rows.index]

    positions = tokens[channels] * factors - offsets
    return Study(
        tokens=tokens,
        positions=positions,
        drift=pd.DataFrame(0.0, tokens.index, channels),
        gestures=pd.DataFrame(),
        tracks=tracks,
        units=dict.fromkeys(scores, "score") | dict.fromkeys(MEASURED, NORMALISED_HZ),
        merged_columns=merged_columns,
        is_audio=True,
        unnormalised=unnormalised,
        notes=notes,
    )


def _without_those_chosen_by_ear(tokens: pd.DataFrame, comparison: Comparison) -> tuple[pd.DataFrame, list[str]]:
    """Where phones are compared, a token must not owe its label to its sound. `where` may ask for such tokens."""
    terms = {
        column_name(name): levels
        for name, levels in ({comparison.by: comparison.levels} | comparison.interaction).items()
    }
    if "phone" not in terms or "alternatives" in map(column_name, comparison.where):
        return tokens, []
    named = [phone for level in terms["phone"].values() for phone in level.one_of or ()] or comparison.phones
    compared = {phone.casefold() for phone in named or tokens.phone.unique()} - {NONE}
    in_doubt = [text for text in tokens.alternatives.unique() if compared & set(text.split())]
    is_by_ear = tokens.alternatives.isin(in_doubt) & tokens.phone.str.casefold().isin(compared)
    if not is_by_ear.any():
        return tokens, []
    WITHOUT_BY_EAR.take()
    note = (
        f"Left out are {counted(is_by_ear.sum(), 'token')} of words that the dictionary has with more than one of "
        "these vowels, since an aligner sorts those by their sound, which would hide a merger: "
        f"{listing(tokens.word[is_by_ear].value_counts().index, 12)}."
    )
    return tokens[~is_by_ear], [note]


def _between_points(table: pd.DataFrame, names: pd.Series, shares: pd.Series, channels: list[str]) -> pd.DataFrame:
    """The tracks of the named tokens, each at a share of its duration."""
    count = len(TRACK_POINTS)
    values = np.vstack([table[channels].to_numpy(float), np.full((count, len(channels)), np.nan)])
    # A consonant has no track. Its number is -1, which picks the rows of NaN.
    firsts = count * pd.Index(table.token[::count]).get_indexer(names)
    places = (shares.to_numpy() * (count - 1)).round(6).clip(0, count - 1)
    before, after = (values[firsts + rounded(places).astype(int)] for rounded in (np.floor, np.ceil))
    return pd.DataFrame(before + (places % 1)[:, None] * (after - before), names.index, channels)


def level_vowels(study: Study, comparison: Comparison) -> pd.DataFrame:
    """For the figure: the quartiles of the compared vowels in each level, and of the others that meet `where`."""
    selection = select(study, comparison)
    terms = [term for term in selection.terms if term.levels and term.column != "phone"]
    labels = pd.DataFrame({place: term.labels for place, term in enumerate(terms)}, study.tokens.index)
    vowels = with_normalised_formants(study.tokens)
    is_compared = vowels.phone.isin(vowels.phone[selection.is_chosen])
    is_drawn = (selection.is_chosen | (~is_compared & meets_where(study, comparison))) & (labels != "").all(axis=1)
    vowels["level"] = selection.level_names(terms)
    in_order = np.lexsort([vowels.index, *(term.values for term in reversed(terms))])
    vowels = vowels.iloc[in_order][is_drawn[in_order]].dropna(subset=FORMANTS)
    means = vowel_quartiles(vowels, "level", [], FEWEST_DRAWN)
    return means.assign(is_compared=means.phone.isin(study.tokens.phone[is_compared]))

"""Is a cluster one onset? Words that differ only in their first consonants are timed against what follows those."""

import numpy as np
import pandas as pd

from artiscope.corpus.clusters import word_numbers
from artiscope.gestures.names import ORAL
from artiscope.phonetics.kinds import CONSONANT, VOWEL

INTERVALS = ["left_edge", "centre", "right_edge"]
FEWEST_OF_A_SIZE = 3
RESAMPLES = 2000
CONFIDENCE = 0.95
_ONSET_COLUMNS = [
    "token",
    "utterance",
    "word",
    "cluster",
    "consonants",
    "word_set",
    "anchor_kind",
    "anchor",
    *INTERVALS,
]
_STABILITY_COLUMNS = ["word_set", "words", "tokens", *INTERVALS, "difference", "low", "high", "steadier"]


def onset_table(segments: pd.DataFrame, kinds: pd.Series, gestures: pd.DataFrame) -> pd.DataFrame:
    """A row for each word that begins with consonants and then a vowel. `token` is its first consonant."""
    segments = segments[segments.end > segments.start]
    phones = segments.assign(number=word_numbers(segments), kind=segments.phone.map(kinds)).dropna(subset="number")
    oral = gestures[gestures.kind == ORAL].set_index("token")[["articulator", "target", "release"]]
    phones = phones.join(oral, on="token")
    # 0 in the onset, 1 for what follows it, and so on.
    places = (phones.kind != CONSONANT).groupby(phones.number).cummax().groupby(phones.number).cumsum()
    is_in_onset = places == 0
    onsets = phones[is_in_onset].groupby("number")
    vowels = phones[(places == 1) & (phones.kind == VOWEL)].set_index("number")
    closers = phones[(places == 2) & (phones.articulator.fillna("") != "")].set_index("number")

    table = onsets[["token", "utterance", "word"]].first()
    table = table.assign(cluster=_joined(phones[is_in_onset]), consonants=onsets.size())
    # The words of a set are the same from the onset's last consonant on.
    table["word_set"] = _joined(phones[places.groupby(phones.number).shift(-1, fill_value=1) > 0])
    table = table.loc[table.index.intersection(vowels.index)]
    has_closer = table.index.isin(closers.index)
    table["anchor_kind"] = np.where(has_closer, "next consonant's target", "vowel's end")
    table["anchor"] = closers.target.reindex(table.index).where(has_closer, vowels.end.reindex(table.index))
    middles = ((phones.target + phones.release) / 2)[is_in_onset].groupby(phones.number)
    table["left_edge"] = table.anchor - onsets.target.first(skipna=False)
    table["centre"] = table.anchor - middles.mean().where(middles.count() == middles.size())
    table["right_edge"] = table.anchor - onsets.release.last(skipna=False)
    return table[_ONSET_COLUMNS].reset_index(drop=True)


def stability_table(onsets: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A row for each set of words whose onsets have at least two lengths. Only tokens with all intervals count."""
    rows = []
    for word_set, own in comparable(onsets).groupby("word_set"):
        intervals = own[INTERVALS].to_numpy()
        random = np.random.default_rng(seed)
        drawn = [random.choice(each, (RESAMPLES, len(each))) for each in own.groupby("cluster").indices.values()]
        resampled = intervals[np.hstack(drawn)]
        deviations = resampled.std(axis=1, ddof=1)
        low, high = _centre_less_right_edge(deviations / resampled.mean(axis=1))
        # The centre's interval is the longer, which makes it seem steadier, so it must be so in seconds as well.
        least, most = _centre_less_right_edge(deviations)
        steadier = "centre" if max(high, most) < 0 else "right_edge" if least > 0 else ""
        left_edge, centre, right_edge = intervals.std(axis=0, ddof=1) / intervals.mean(axis=0)
        words = " ".join(own.sort_values("consonants").word.unique())
        rows.append(
            (word_set, words, len(own), left_edge, centre, right_edge, centre - right_edge, low, high, steadier)
        )
    return pd.DataFrame(rows, columns=_STABILITY_COLUMNS)


def comparable(onsets: pd.DataFrame) -> pd.DataFrame:
    """The measured onsets of the sets that have enough of them in each of two lengths."""
    known = onsets.dropna(subset=INTERVALS)
    known = known[known.groupby(["word_set", "cluster"]).token.transform("size") >= FEWEST_OF_A_SIZE]
    return known[known.groupby("word_set").consonants.transform("nunique") > 1]


def _joined(phones: pd.DataFrame) -> pd.Series:
    """The labels of each word's rows."""
    return (phones.phone.astype(object) + " ").groupby(phones.number).sum().astype(object).str.strip()


def _centre_less_right_edge(resampled: np.ndarray) -> np.ndarray:
    _, centre, right_edge = resampled.T
    return np.quantile(centre - right_edge, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])

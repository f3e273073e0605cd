"""The vowel space by formants and by scores, and which of them tells the vowels apart better."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from artiscope.continuum.description import ModelDescription
from artiscope.continuum.intervals import interval, speaker_resamples
from artiscope.phonetics.vowels import monophthongs_among

FORMANTS = ["f1", "f2"]
NORMALISED_FORMANTS = "formants, normalised"
FEWEST_TOKENS = 10
_COLUMNS = ["measure", "speakers", "vowels", "tokens", "accuracy", "difference", "difference_low", "difference_high"]


def vowel_scores(descriptions: Sequence[ModelDescription]) -> list[str]:
    """The columns that are set against F1 and F2: REGR's scores on the continuums of vowels."""
    return [f"{each.feature}_regr_score" for each in descriptions if each.system == "regr" and each.is_of_vowels]


def measured_vowels(tokens: pd.DataFrame, scores: list[str]) -> pd.DataFrame:
    """The monophthongs that have both formants and all those scores."""
    return tokens[tokens.phone.isin(monophthongs_among(tokens.phone.unique()))].dropna(subset=[*FORMANTS, *scores])


def normalised(vowels: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Each speaker's z-scores, after Lobanov."""
    by_speaker = vowels[columns].groupby(vowels.speaker)
    return ((vowels[columns] - by_speaker.transform("mean")) / by_speaker.transform("std")).fillna(0)


def vowel_means(vowels: pd.DataFrame, scores: list[str]) -> pd.DataFrame:
    """For the figure: each vowel's median and quartiles on each measure, with the formants normalised."""
    values = normalised(vowels, FORMANTS).join(vowels[["phone", *scores]]).melt("phone", var_name="measure")
    described = values.groupby(["phone", "measure"], sort=False).value.describe()
    names = {"count": "tokens", "25%": "low", "50%": "median", "75%": "high"}
    return described[list(names)].rename(columns=names).reset_index()


def vowel_separation(vowels: pd.DataFrame, scores: list[str], seed: int) -> pd.DataFrame:
    """The percentage of tokens whose vowel a linear discriminant names, leaving one speaker out at a time.

    `difference` is from the normalised formants. `vowels` must be of speakers whom the models were not trained on.
    """
    vowels = vowels[vowels.groupby("phone").phone.transform("size") >= FEWEST_TOKENS]
    speakers = vowels.speaker.nunique()
    if speakers < 2 or vowels.phone.nunique() < 2 or not scores:
        return pd.DataFrame(columns=_COLUMNS)
    measures = {
        "formants": vowels[FORMANTS],
        NORMALISED_FORMANTS: normalised(vowels, FORMANTS),
        "scores": vowels[scores],
        "scores, normalised": normalised(vowels, scores),
    }
    repeats = np.vstack([np.ones(speakers), speaker_resamples(speakers, seed)])
    totals = repeats @ vowels.groupby("speaker").size().to_numpy()
    percent = {}
    for name, values in measures.items():
        correct = (_named_vowels(values, vowels) == vowels.phone).groupby(vowels.speaker).sum()
        percent[name] = 100 * (repeats @ correct.to_numpy()) / totals
    rows = []
    for name, own in percent.items():
        difference = own - percent[NORMALISED_FORMANTS]
        sizes = (speakers, vowels.phone.nunique(), len(vowels))
        rows.append((name, *sizes, own[0], difference[0], *interval(difference[1:], speakers)))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _named_vowels(values: pd.DataFrame, vowels: pd.DataFrame) -> pd.Series:
    """Each token's likeliest vowel, by Gaussians with one covariance that are fitted to the other speakers."""
    named = []
    for speaker in vowels.speaker.unique():
        is_own = vowels.speaker == speaker
        others = values[~is_own].groupby(vowels.phone)
        means = others.mean()
        priors = others.size().to_numpy()
        precision = np.linalg.pinv((values[~is_own] - others.transform("mean")).cov().fillna(0).to_numpy())
        offsets = values[is_own].to_numpy()[:, None] - means.to_numpy()
        distances = np.einsum("tvk,kl,tvl->tv", offsets, precision, offsets)
        named.append(pd.Series(means.index[(distances / 2 - np.log(priors)).argmin(axis=1)], vowels.index[is_own]))
    return pd.concat(named)[vowels.index]

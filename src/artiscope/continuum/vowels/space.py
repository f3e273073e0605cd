"""The vowel space by formants and by scores, and which of them tells the vowels apart better."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from artiscope.continuum.description import ModelDescription
from artiscope.continuum.intervals import interval, speaker_resamples
from artiscope.continuum.vowels.normalising import formant_factors
from artiscope.corpus.clusters import OF_LABELS
from artiscope.support.provenance import Step

FORMANTS = ["f1", "f2"]
NORMALISED_FORMANTS = "formants, normalised"
FEWEST_TOKENS = 10
# For one speaker, or new recordings: a word list may have no more of each vowel.
FEWEST_DRAWN = 3
GLIDE = ["f1_20", "f2_20", "f1_80", "f2_80"]
_COLUMNS = ["measure", "speakers", "vowels", "tokens", "accuracy", "difference", "difference_low", "difference_high"]
DISCRIMINANT = Step("discriminant of the vowels")


def vowel_scores(descriptions: Sequence[ModelDescription]) -> list[str]:
    """The columns that are set against F1 and F2: REGR's scores on the continuums of vowels."""
    return [f"{each.feature}_regr_score" for each in descriptions if each.system == "regr" and each.is_of_vowels]


def of_unseen_speakers(tokens: pd.DataFrame) -> pd.DataFrame:
    """The models have seen the training speakers' vowels, and would flatter themselves on them."""
    return tokens[tokens.set != "training"]


def measured_vowels(tokens: pd.DataFrame, scores: list[str]) -> pd.DataFrame:
    """The monophthongs that have both formants and all those scores."""
    return tokens[tokens["class"] == "vowel"].dropna(subset=[*FORMANTS, *scores])


def normalised(vowels: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Each speaker's z-scores, after Lobanov."""
    by_speaker = vowels[columns].groupby(vowels.speaker)
    return ((vowels[columns] - by_speaker.transform("mean")) / by_speaker.transform("std")).fillna(0)


def vowel_means(tokens: pd.DataFrame, scores: list[str], fewest: int) -> pd.DataFrame:
    """For the figures: each vowel's median and quartiles on each measure, if it has `fewest` tokens.

    A row without a `speaker` is of all of them, with the formants normalised.
    """
    vowels = tokens.dropna(subset=FORMANTS)
    pooled = vowel_quartiles(with_normalised_formants(vowels).assign(speaker=""), "speaker", scores, fewest)
    return pd.concat([pooled, vowel_quartiles(vowels, "speaker", scores, FEWEST_DRAWN)], ignore_index=True)


def with_normalised_formants(tokens: pd.DataFrame) -> pd.DataFrame:
    """In place of those that are drawn. A speaker with one vowel keeps theirs."""
    factors = formant_factors(tokens).fillna(1)
    return tokens.assign(**{column: tokens[column] * factors[column[:2]] for column in [*FORMANTS, *GLIDE]})


def vowel_quartiles(vowels: pd.DataFrame, key: str, scores: list[str], fewest: int) -> pd.DataFrame:
    """A row for each value of the `key`, each vowel and each measure. A diphthong has only its `GLIDE`."""
    is_steady = vowels["class"] == "vowel"
    measures = vowels[[*FORMANTS, *scores]][is_steady].join(vowels[GLIDE][~is_steady], how="outer")
    keys = vowels[[key, "phone"]].assign(symbol=vowels.get("ipa" + OF_LABELS, vowels.ipa))
    values = keys.join(measures).melt(list(keys), var_name="measure").dropna(subset="value").astype({"value": float})
    groups = values.groupby([*keys, "measure"], sort=False).value
    quartiles = {"low": groups.quantile(0.25), "median": groups.median(), "high": groups.quantile(0.75)}
    means = pd.DataFrame({"tokens": groups.size()} | quartiles).reset_index()
    return means[means.tokens >= fewest]


def vowel_separation(vowels: pd.DataFrame, scores: list[str], seed: int) -> pd.DataFrame:
    """The percentage of tokens whose vowel a linear discriminant names, leaving one speaker out at a time.

    `difference` is from the normalised formants. `vowels` must be of speakers whom the models were not trained on.
    """
    vowels = vowels[vowels.groupby("phone").phone.transform("size") >= FEWEST_TOKENS]
    speakers = vowels.speaker.nunique()
    if speakers < 2 or vowels.phone.nunique() < 2 or not scores:
        return pd.DataFrame(columns=_COLUMNS)
    DISCRIMINANT.take()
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

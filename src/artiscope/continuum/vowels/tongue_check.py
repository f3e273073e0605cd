"""Where the two methods meet: do a speaker's scores and formants follow the measured sensors?"""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

from artiscope.acoustics.formants import measure_formants
from artiscope.acoustics.sound import opened_sound
from artiscope.continuum.scoring import Continuums
from artiscope.continuum.vowels.scores import score_tokens
from artiscope.continuum.vowels.space import FORMANTS
from artiscope.corpus.settings import ClockSettings
from artiscope.corpus.tables import path_in
from artiscope.distributions.resampling import FEWEST_UNITS, INTERVAL_PERCENT, Resampler, unit_repeats
from artiscope.errors import FileError
from artiscope.formats.audio import AudioSource
from artiscope.phonetics.vowels import VOWEL_CLASSES, vowels_among

_COLUMNS = ["measure", "channel", "tokens", "correlation", "low", "high", "within_phone"]
_FEWEST_TOKENS = 5


def acoustic_tokens(
    root: Path,
    utterances: pd.DataFrame,
    tokens: pd.DataFrame,
    continuums: Continuums,
    clock: ClockSettings,
    channel: int | None,
    ceiling: int | None = None,
) -> pd.DataFrame:
    """Each token's scores, and a vowel's formants, or the `reason` why it has none.

    Labels are made from the audio, so that is read on their own clock, before any `label_offset` or `label_stretch`.
    """
    times = (tokens[["start", "end"]] - clock.label_offset) / clock.label_stretch
    heard = tokens[["speaker", "utterance", "phone"]].join(times)
    audio = utterances[utterances.audio != ""].set_index("utterance").audio
    sources = {name: AudioSource(path_in(root, path), channel) for name, path in audio.items()}
    scores = score_tokens(heard, sources, continuums)
    # Audio that is too narrow for the models still has formants.
    unscored = heard.utterance[scores.reason != ""].unique()
    is_readable = ~heard.utterance.isin([name for name in unscored if not _can_be_opened(sources.get(name))])
    formants = measure_formants(heard[is_vowel(tokens) & is_readable], sources, ceiling)
    reasons = scores.pop("reason")
    return tokens[["utterance", "token", "phone", "start", "end"]].join([scores, formants]).assign(reason=reasons)


def _can_be_opened(source: AudioSource | None) -> bool:
    if source:
        with suppress(FileError), opened_sound(*source):
            return True
    return False


def is_vowel(tokens: pd.DataFrame) -> pd.Series:
    """By the phone table's classes, if there are any."""
    if (tokens["class"] != "").any():
        return tokens["class"].isin(VOWEL_CLASSES)
    return tokens.phone.isin(vowels_among(tokens.phone.unique()))


def tongue_check(
    tokens: pd.DataFrame, acoustics: pd.DataFrame, positions: pd.DataFrame, continuums: Continuums, seed: int
) -> pd.DataFrame:
    """Rank correlations over the vowels, or for a continuum of consonants over the rest. The tables share their index.

    The 95% intervals come from resampling units, and hold for all rows at once.
    """
    of_vowels = {f"{each.feature}_{each.system}_score": each.is_of_vowels for each in continuums.descriptions}
    of_vowels |= dict.fromkeys(FORMANTS, True)
    repeats = unit_repeats(tokens.unit.to_numpy(), seed)
    tables = []
    resampled = []
    for measure, wants_vowels in of_vowels.items():
        chosen = (is_vowel(tokens) == wants_vowels) & acoustics[measure].notna() & positions.notna().all(axis=1)
        if chosen.sum() < _FEWEST_TOKENS:
            continue
        values = pd.concat([acoustics[measure], positions], axis=1)[chosen]
        resampler = Resampler(repeats, tokens.unit[chosen].to_numpy())
        correlations = _rank_correlations(resampler, values)
        residuals = values - values.groupby(tokens.phone).transform("mean")
        table = {
            "measure": measure,
            "channel": positions.columns,
            "tokens": len(values),
            "correlation": correlations[0],
        }
        tables.append(pd.DataFrame(table | {"within_phone": _rank_correlations(resampler, residuals)[0]}))
        resampled.append(correlations + (0 if tokens.unit[chosen].nunique() >= FEWEST_UNITS else np.nan))
    if not tables:
        return pd.DataFrame(columns=_COLUMNS)
    low, high = _joint_intervals(np.hstack(resampled), tokens.unit.nunique())
    return pd.concat(tables, ignore_index=True).assign(low=low, high=high)[_COLUMNS]


def _rank_correlations(resampler: Resampler, values: pd.DataFrame) -> np.ndarray:
    """Of the first column with each of the others, as (1 + resamples, others)."""
    ranks = values.rank().to_numpy()
    first = np.repeat(ranks[:, :1], ranks.shape[1] - 1, axis=1)
    others = ranks[:, 1:]
    product = resampler.covariance(first, first) * resampler.covariance(others, others)
    return resampler.covariance(first, others) / np.sqrt(np.where(product > 1e-9, product, np.nan))


def _joint_intervals(correlations: np.ndarray, units: int) -> tuple[np.ndarray, np.ndarray]:
    """On Fisher's scale, as wide as the largest error of any row is in 95% of the resamples, and widened as by t.

    Each side has its own standard error. Near 1, a resample that lacks one stray token lies far out on that scale,
    which says nothing of how weak the correlation might be.
    """
    z = np.arctanh(correlations.clip(-0.9999, 0.9999))
    errors = pd.DataFrame(z[1:] - z[0])
    below = np.sqrt((errors[errors <= 0] ** 2).mean())
    above = np.sqrt((errors[errors >= 0] ** 2).mean())
    largest = (errors / above).where(errors > 0, -errors / below).max(axis=1).quantile(INTERVAL_PERCENT / 100)
    # Few units give too small a standard error, and an unsure one.
    stretch = stdtrit(units - 1, ndtr(largest)) * np.sqrt(units / max(units - 1, 1))
    return np.tanh(z[0] - stretch * below).to_numpy(), np.tanh(z[0] + stretch * above).to_numpy()

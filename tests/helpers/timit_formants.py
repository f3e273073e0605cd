"""TIMIT's vowels, as recorded and played faster."""

from pathlib import Path

import pandas as pd
import soundfile
from scipy.signal import resample_poly

from artiscope.acoustics.formants import measure_formants
from artiscope.formats.audio import AudioSource
from artiscope.formats.lab import read_samples
from artiscope.phonetics.vowels import vowels_among

SPEED = 1.25


def vowel_tokens(sentences: list[Path]) -> pd.DataFrame:
    rows = [
        (audio.parent.name, str(audio), label, start, end)
        for audio in sentences
        for start, end, label in read_samples(audio.with_suffix(".phn"), 16_000)
    ]
    tokens = pd.DataFrame(rows, columns=["speaker", "utterance", "phone", "start", "end"])
    return tokens[tokens.phone.isin(vowels_among(tokens.phone.unique()))]


def as_recorded(tokens: pd.DataFrame) -> pd.DataFrame:
    return measure_formants(tokens, {name: AudioSource(Path(name), None) for name in tokens.utterance})


def played_faster(tokens: pd.DataFrame, scratch: Path) -> pd.DataFrame:
    paths = {name: scratch / f"fast{number}.wav" for number, name in enumerate(tokens.utterance.unique())}
    for name, path in paths.items():
        soundfile.write(path, resample_poly(soundfile.read(name)[0], 4, 5), 16_000)
    sources = {name: AudioSource(path, None) for name, path in paths.items()}
    return measure_formants(tokens.assign(start=tokens.start / SPEED, end=tokens.end / SPEED), sources)


def percent_off(faster: pd.DataFrame, original: pd.DataFrame) -> float:
    """Of the F2 values, those that are missing or over 20% from the scaled original."""
    return 100 * (~((faster.f2 / (SPEED * original.f2[faster.index]) - 1).abs() <= 0.2)).mean()


def first_sentences(tokens: pd.DataFrame, count: int, skip: int = 0) -> pd.DataFrame:
    numbers = tokens.groupby("speaker").utterance.transform(lambda own: own.factorize()[0])
    return tokens[numbers.between(skip, skip + count - 1)]

"""Formants of the TIMIT sample, as recorded and with its women played faster, as a stand-in for children."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from scipy.signal import resample_poly

from artiscope.acoustics.formants import measure_formants
from artiscope.formats.lab import read_samples
from artiscope.phonetics.vowels import monophthongs_among, vowels_among
from artiscope.sources.archives import unpack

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
    return measure_formants(tokens, {name: Path(name) for name in tokens.utterance}, None)


def played_faster(tokens: pd.DataFrame, scratch: Path) -> pd.DataFrame:
    paths = {name: scratch / f"fast{number}.wav" for number, name in enumerate(tokens.utterance.unique())}
    for name, path in paths.items():
        soundfile.write(path, resample_poly(soundfile.read(name)[0], 4, 5), 16_000)
    return measure_formants(tokens.assign(start=tokens.start / SPEED, end=tokens.end / SPEED), paths, None)


def percent_off(faster: pd.DataFrame, original: pd.DataFrame) -> float:
    """Of the F2 values, those that are missing or over 20% from the scaled original."""
    return 100 * (~((faster.f2 / (SPEED * original.f2[faster.index]) - 1).abs() <= 0.2)).mean()


def first_sentences(tokens: pd.DataFrame, count: int, skip: int = 0) -> pd.DataFrame:
    numbers = tokens.groupby("speaker").utterance.transform(lambda own: own.factorize()[0])
    return tokens[numbers.between(skip, skip + count - 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="the TIMIT sample")
    with tempfile.TemporaryDirectory() as scratch:
        unpack(parser.parse_args().archive, Path(scratch, "files"), "timit")
        tokens = vowel_tokens(sorted(Path(scratch).rglob("s[ix]*.wav")))
        original = as_recorded(tokens)
        is_female = tokens.speaker.str.contains("-f")
        for name, own in (("Men", tokens[~is_female]), ("Women", tokens[is_female])):
            own = own[own.phone.isin(monophthongs_among(own.phone.unique()))]
            logs = np.log(original.loc[own.index, ["f1", "f2"]])
            strays = (logs - logs.groupby([own.speaker, own.phone]).transform("median")).abs()
            print(f"{name}: mean distance from the vowel's median, %: {(100 * strays.mean()).round(2).to_dict()}")
        if "formant_note" in original:
            print(f"Notes on {len(original)} tokens: {original.formant_note.value_counts().to_dict()}")
        women = tokens[is_female]
        print(f"Played faster: {percent_off(played_faster(women, Path(scratch)), original):.1f}% of F2 values are off")
        pairs = pd.concat(played_faster(first_sentences(women, 2, skip), Path(scratch)) for skip in (0, 2, 4, 6))
        print(f"With two sentences a speaker: {percent_off(pairs, original):.1f}%")


if __name__ == "__main__":
    main()

"""Trained continuums on new audio: what the level and the length change, and what they cost."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from measuring import megabytes
from scipy.signal import resample_poly

from artiscope.acoustics.choice import open_front_end
from artiscope.acoustics.front_end import pieces
from artiscope.acoustics.sound import RATE, opened_sound
from artiscope.continuum.cuts import classify
from artiscope.continuum.scoring import Continuums
from artiscope.continuum.token_scores import middle_frames
from artiscope.formats.lab import read_samples
from artiscope.phonetics.vowels import vowels_among

GAIN = 10 ** (-30 / 20)


def classes(continuums: Continuums, samples: np.ndarray, subtype: str, scratch: Path) -> np.ndarray:
    """(frames, models), from a file of that kind."""
    soundfile.write(scratch / "audio.wav", samples, RATE, subtype)
    with opened_sound(scratch / "audio.wav") as sound:
        outputs = continuums.outputs(sound)
    pairs = zip(continuums.descriptions, outputs.T, strict=True)
    return np.column_stack([classify(output, each.class_cuts) if each.cuts else output for each, output in pairs])


def vowel_frames(audio: Path, count: int) -> np.ndarray:
    tokens = pd.DataFrame(read_samples(audio.with_suffix(".phn"), RATE))
    return middle_frames(tokens[tokens.label.isin(vowels_among(tokens.label))], count).to_numpy()


def print_changes(continuums: Continuums, files: list[Path], scratch: Path) -> None:
    # Whole frames, so that each recording's frames are also those of the long one.
    sounds = [samples[: len(samples) // 160 * 160] for samples, _ in map(soundfile.read, files)]
    usual = [classes(continuums, samples, "FLOAT", scratch) for samples in sounds]
    joined = classes(continuums, np.concatenate([each / each.std() / 30 for each in sounds]), "FLOAT", scratch)
    firsts = np.cumsum([0, *(len(samples) // 160 for samples in sounds[:-1])])
    changed = {
        "30 dB quieter": [classes(continuums, GAIN * samples, "FLOAT", scratch) for samples in sounds],
        "The same, rounded to 16 bits": [classes(continuums, GAIN * samples, "PCM_16", scratch) for samples in sounds],
        "Joined into one recording": [
            joined[first : first + len(own)] for first, own in zip(firsts, usual, strict=True)
        ],
    }
    of_vowels = [bool(each.cuts) and each.is_of_vowels for each in continuums.descriptions]
    for name, others in changed.items():
        differences = [before != after for before, after in zip(usual, others, strict=True)]
        in_vowels = [
            own[vowel_frames(file, len(own))][:, of_vowels] for file, own in zip(files, differences, strict=True)
        ]
        overall, vowels = (100 * np.vstack(each).mean() for each in (differences, in_vowels))
        print(f"{name}: {overall:.2f}% of all classes change; of height and backness in mid-vowel, {vowels:.2f}%")


def print_front_end_cost(continuums: Continuums, files: list[Path], scratch: Path) -> None:
    hearing = continuums.descriptions[0].hearing
    front_end = open_front_end(hearing.front_end, threads=1)
    soundfile.write(scratch / "long.wav", np.concatenate([soundfile.read(file)[0] for file in files]), RATE)
    for name, paths in (("Sentences", files), ("One long recording", [scratch / "long.wav"])):
        start, seconds = time.process_time(), 0.0
        for path in paths:
            with opened_sound(path) as sound:
                seconds += sum(piece.seconds for piece in pieces(front_end, sound, hearing))
        print(f"{name}: {(time.process_time() - start) / seconds:.3f} CPU seconds for a second of audio")


def print_hour(models: Path, files: list[Path], scratch: Path, minutes: float) -> None:
    """The sentences over and over at 48 kHz, with their labels."""
    rate, rows = 3 * RATE, []
    with soundfile.SoundFile(scratch / "long.wav", "w", rate, 1, "PCM_16") as long:
        while long.frames < 60 * minutes * rate:
            for file in files:
                rows += [
                    f"{long.frames + 3 * start:.0f} {long.frames + 3 * end:.0f} {label}\n"
                    for start, end, label in read_samples(file.with_suffix(".phn"), 1)
                ]
                long.write(resample_poly(soundfile.read(file)[0], 3, 1))
        seconds = long.frames / rate
    (scratch / "long.phn").write_text("".join(rows))
    start = time.perf_counter()
    command = [
        Path(sys.executable).with_name("artiscope"),
        "predict",
        models,
        scratch / "long.wav",
        "-o",
        scratch / "out",
    ]
    # Its own usage: that of all children may include an earlier command of the calling shell.
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        sys.exit("predict failed.")
    print(f"{seconds / 60:.0f} minutes: {time.perf_counter() - start:.0f} s, {megabytes(usage.ru_maxrss):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["changes", "cost", "hour"])
    parser.add_argument("models", type=Path, help="a folder such as results/continuum/<corpus>")
    parser.add_argument("audio", type=Path, nargs="+", help="TIMIT sentences, with their .phn files beside them")
    parser.add_argument("--minutes", type=float, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.measure == "hour":
            print_hour(options.models, options.audio, Path(scratch), options.minutes)
        else:
            measure = print_changes if options.measure == "changes" else print_front_end_cost
            measure(Continuums.load(sorted(options.models.glob("*/*.model"))), options.audio, Path(scratch))


if __name__ == "__main__":
    main()

"""Interviews made of LibriSpeech's readers, with transcripts turn by turn, and with one vowel shifted in one group."""

import tarfile
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from writers import textgrid

from artiscope.formats.lab import read_samples

RATE = 16_000
SHIFTED = "eh"
_PAUSE = np.zeros(RATE // 2)
_FADE = RATE // 200

CONFIG = """\
corpora:
  - name: interviews
    source: recordings
    train: false
    align: english
    speakers: {exclude: [Interviewer]}
    metadata: people.csv
comparisons:
  - {name: shift, by: group, levels: [young, old], channels: [f1, f2], measures: [position], where: {stress: 1}}
  - {name: dress, by: group, levels: [young, old], phones: [eh], channels: [f2], measures: [position], over_time: true}
  - {name: age, by: age, phones: [eh], channels: [f2], measures: [position]}
  - name: merger
    by: phone
    levels: [ih, iy]
    interaction: group
    measures: [pillai, distance]
"""


def write_interviews(archive: Path, folder: Path, count: int, turns: int = 100, factor: float = 1.15) -> None:
    """Every second of `count` people is young, and has the formants of [ɛ] raised by `factor`."""
    with tarfile.open(archive) as files:
        files.extractall(folder / "readers", filter="data")
    interviewer, *readers = sorted(path for path in folder.glob("readers/*/*") if path.is_dir())
    questions = sorted(interviewer.glob("*.flac"), key=lambda path: path.stat().st_size)[:1]
    (folder / "recordings").mkdir()
    people = ["speaker,group,age"]
    for number, reader in enumerate(readers[:count]):
        is_young = number % 2 == 0
        name = f"p{number + 1:02}"
        said = [("Interviewer", path) for path in questions] + [
            (name, path) for path in sorted(reader.glob("*.flac"))[:turns]
        ]
        _write_interview(folder / "recordings" / name, said, {name: factor} if is_young else {})
        people.append(f"{name},{'young' if is_young else 'old'},{(20 if is_young else 55) + number}")
    (folder / "people.csv").write_text("\n".join(people))
    (folder / "config.yaml").write_text(CONFIG)


def _write_interview(stem: Path, said: list[tuple[str, Path]], factors: dict[str, float]) -> None:
    sounds = []
    tiers = {}
    for speaker, path in said:
        samples = soundfile.read(path)[0]
        if speaker in factors:
            samples = _with_shift(samples, read_samples(path.with_suffix(".phn"), RATE), factors[speaker])
        start = sum(map(len, sounds)) / RATE
        tiers.setdefault(speaker, []).append(
            (start, start + len(samples) / RATE, path.with_suffix(".txt").read_text().split(maxsplit=2)[2].strip())
        )
        sounds += [samples, _PAUSE]
    soundfile.write(stem.with_suffix(".flac"), np.concatenate(sounds), RATE)
    stem.with_suffix(".TextGrid").write_text(textgrid(list(tiers.items())))


def _with_shift(samples: np.ndarray, phones: list, factor: float) -> np.ndarray:
    """Praat raises all formants and keeps the pitch. Only the one vowel is taken from that copy."""
    share = np.zeros(len(samples))
    for start, end, label in phones:
        share[round(start * RATE) : round(end * RATE)] = label == SHIFTED
    if not share.any():
        return samples
    parselmouth.praat.run("random_initializeWithSeedUnsafelyButPredictably (1)")
    raised = parselmouth.praat.call(parselmouth.Sound(samples, RATE), "Change gender", 75, 500, factor, 0, 1, 1)
    share = np.convolve(share, np.ones(_FADE) / _FADE, "same")
    return ((1 - share) * samples + share * np.resize(raised.values[0], len(samples))).clip(-1, 1)

"""TIMIT's own labels beside the aligner's, and sounds that no prompt mentions."""

import difflib
from collections.abc import Callable
from itertools import chain, cycle
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import lfilter

from artiscope.acoustics.sound import RATE
from artiscope.alignment.aligner import Aligner, Alignment
from artiscope.alignment.decoding import MismatchError
from artiscope.alignment.dictionary import look_up
from artiscope.alignment.prompts import read_prompt
from artiscope.formats.audio import read_audio
from artiscope.formats.lab import read_samples
from artiscope.formats.records import Segment
from artiscope.formats.textgrid_writer import IntervalTier, write_textgrid

# TIMIT's finer symbols, as the dictionary has them.
_BROADER = {"ax": "ah", "ax-h": "ah", "ix": "ih", "axr": "er", "ux": "uw", "hv": "hh", "nx": "n", "el": "l", "em": "m"}
_BROADER |= {"en": "n", "eng": "ng"}
_RELEASES = {"bcl": "b", "dcl": "d jh", "gcl": "g", "pcl": "p", "tcl": "t ch", "kcl": "k"}


def timit_sentences(folder: Path) -> list[Path]:
    return sorted(folder.rglob("s[ix]*.wav"))


def reference_phones(audio: Path) -> list[Segment]:
    """With each stop's closure and release as one phone."""
    phones: list[Segment] = []
    previous = ""
    for start, end, label in read_samples(audio.with_suffix(".phn"), 16_000):
        if label in _RELEASES.get(previous, "").split():
            start = phones.pop().start
        phones.append(Segment(start, end, label[0] if label in _RELEASES else _BROADER.get(label, label)))
        previous = label
    return phones


def align_all(
    prompts: dict[Path, str], before: Callable[[Path], np.ndarray] | None = None
) -> dict[Path, Alignment | None]:
    """None for a recording that is refused. `before` gives a sound to put ahead of each, at negative times."""
    words, pronunciations = look_up({str(audio): prompt for audio, prompt in prompts.items()}, None)
    aligner = Aligner(pronunciations)
    alignments: dict[Path, Alignment | None] = {}
    for audio in prompts:
        extra = before(audio) if before else np.empty(0)
        try:
            alignments[audio] = aligner.align(np.r_[extra, samples_of(audio)], words[str(audio)], -len(extra) / RATE)
        except MismatchError:
            alignments[audio] = None
    return alignments


def samples_of(audio: Path) -> np.ndarray:
    return read_audio(audio).samples


def first_word_error(audio: Path, alignment: Alignment) -> float:
    return abs(alignment.words[0].start - read_samples(audio.with_suffix(".wrd"), RATE)[0].start)


def between_pauses(sound: np.ndarray, audio: Path) -> np.ndarray:
    """As loud as the recording, on its own background, and with a pause of 0.1 to 0.6 s after it."""
    own = samples_of(audio)
    pause = np.random.default_rng(len(own)).integers(RATE // 10, 6 * RATE // 10)
    padded = np.pad(sound * np.abs(own).max() / np.abs(sound).max(), (RATE // 8, pause))
    return padded + np.pad(own[:1200], (0, len(padded) - 1200), "reflect")


def cough(audio: Path) -> np.ndarray:
    """Synthetic: a burst of noise with one resonance."""
    burst = np.random.default_rng(audio.stat().st_size).standard_normal(5000) * np.exp(-np.arange(5000) / 1300)
    return between_pauses(lfilter([1], [1, -1.3, 0.6], burst), audio)


def two_words(audio: Path) -> np.ndarray:
    """The same speaker's, from another sentence."""
    words = read_samples(audio.with_name("sa1.wrd"), RATE)
    first = audio.stat().st_size // 2 % (len(words) - 1)
    span = slice(round(words[first].start * RATE), round(words[first + 1].end * RATE))
    return between_pauses(samples_of(audio.with_name("sa1.wav"))[span], audio)


def write_interview(audio: Path, sentences: list[Path], seconds: float) -> list[tuple[Path, float]]:
    """Two speakers in turn, with a tier of prompts for each. Returns each sentence with its start."""
    speakers = list(dict.fromkeys(each.parent.name for each in sentences))[:2]
    turns = zip(*([each for each in sentences if each.parent.name == name] for name in speakers), strict=True)
    tiers: dict[str, list[Segment]] = {name: [] for name in speakers}
    starts = []
    with soundfile.SoundFile(audio, "w", RATE, 1) as stream:
        for sentence in cycle(chain(*turns)):
            start = stream.frames / RATE
            if start >= seconds:
                break
            stream.write(samples_of(sentence).astype(np.int16))
            prompt = read_prompt(sentence.with_suffix(".txt"))
            tiers[sentence.parent.name].append(Segment(start, stream.frames / RATE, prompt))
            starts.append((sentence, start))
    write_textgrid(audio.with_suffix(".TextGrid"), start, [IntervalTier(*tier) for tier in tiers.items()])
    return starts


def midpoint_errors(audio: Path, ours: list[Segment]) -> list[float]:
    """In seconds, for the phones that both have."""
    theirs = reference_phones(audio)
    plain = [phone.label.rstrip("012").lower() for phone in ours]
    labels = [_BROADER.get(label, label) for label in plain], [phone.label for phone in theirs]
    errors = []
    for first, second, size in difflib.SequenceMatcher(None, *labels, autojunk=False).get_matching_blocks():
        for own, other in zip(ours[first : first + size], theirs[second : second + size], strict=True):
            errors.append((own.start + own.end - other.start - other.end) / 2)
    return errors

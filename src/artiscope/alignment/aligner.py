"""Aligning one recording with its words, by pocketsphinx and its model of American English."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from pocketsphinx import Decoder

from artiscope.acoustics.sound import Sound
from artiscope.alignment.dictionary import Pronunciations
from artiscope.errors import FileError
from artiscope.formats.records import Segment
from artiscope.support import limits

# How much worse than the best of all sounds the prompt's may fit a frame, in pocketsphinx's units: on average over the
# words or the whole recording, and in the worst stretch of about a word's length.
MOST_MISFIT = 70
MOST_LOCAL_MISFIT = 110
_LOCAL_FRAMES = 30
_FRAMES_PER_SECOND = 100
# A frame's window is 25.6 ms long, so the boundary between two lies this long after the later one begins.
_BOUNDARY_SECONDS = (0.0256 - 0.01) / 2
# Wide beams, so that a noisy take is judged by its fit and not lost in the search.
_BEAMS = {"beam": 1e-80, "pbeam": 1e-80, "wbeam": 1e-60}
_CHECK_IT = "Check the prompt. If it is right, label this recording some other way."


class Alignment(NamedTuple):
    words: list[Segment]
    phones: list[Segment]  # pauses are left as gaps
    misfit: float


class Aligner:
    def __init__(self, pronunciations: Pronunciations) -> None:
        # Scoring every sound in every frame is what makes the misfit comparable between prompts.
        self._decoder = Decoder(lm=None, dict=None, bestpath=False, compallsen=True, loglevel="FATAL", **_BEAMS)
        self._codes = {word: f"w{number}" for number, word in enumerate(pronunciations)}
        self._entries: dict[str, tuple[str, list[str]]] = {}
        for word, variants in pronunciations.items():
            # The model knows no stress, so of variants that differ only in that, the first stands.
            distinct = {" ".join(phone.rstrip("012") for phone in phones): phones for phones in reversed(variants)}
            for number, (plain, phones) in enumerate(distinct.items(), 1):
                entry = self._codes[word] + (f"({number})" if number > 1 else "")
                self._decoder.add_word(entry, plain, update=False)
                self._entries[entry] = (word, phones)

    def align(self, sound: Sound, words: list[str], path: Path) -> Alignment:
        """The words and phones in time. Raises `FileError` if the sound is too long, or does not fit the words."""
        if sound.seconds > limits.ALIGNED_SECONDS:
            problem = f"it lasts {sound.seconds:.0f} s, and at most {limits.ALIGNED_SECONDS} s can be aligned"
            raise FileError(path, problem, "Cut it and its transcript into sentences.")
        audio = sound.levelled(0, sound.length).clip(-32768, 32767).round().astype("<i2").tobytes()
        try:
            # The first pass finds the words and pauses, and the second their phones.
            self._decoder.set_align_text(" ".join(self._codes[word] for word in words))
            self._decode(audio)
            self._decoder.set_alignment()
            self._decode(audio)
        except RuntimeError:
            raise FileError(path, "it does not match its prompt: the words cannot be fitted", _CHECK_IT) from None
        return self._judged(words, path)

    def _decode(self, audio: bytes) -> None:
        # Otherwise the noise estimate of one recording would carry over to the next.
        self._decoder.reinit_feat()
        self._decoder.start_utt()
        self._decoder.process_raw(audio, full_utt=True)
        self._decoder.end_utt()

    def _judged(self, expected: list[str], path: Path) -> Alignment:
        words = []
        phones = []
        misfits = []
        is_word = []
        for entry in self._decoder.get_alignment():
            found = [(phone.start, phone.duration, phone.score) for phone in entry]
            for _, duration, score in found:
                misfits += [-score / duration] * duration
                is_word += [entry.name in self._entries] * duration
            if entry.name in self._entries:
                word, labels = self._entries[entry.name]
                words.append(_segment(entry.start, entry.duration, word))
                phones += [
                    _segment(start, duration, label) for (start, duration, _), label in zip(found, labels, strict=True)
                ]
        if len(words) < len(expected):
            raise FileError(path, "it does not match its prompt: it ends before the words do", _CHECK_IT)

        frames = np.array(misfits)
        misfit = max(frames.mean(), frames[is_word].mean())
        local = np.convolve(frames, np.ones(_LOCAL_FRAMES)) / _LOCAL_FRAMES
        if misfit > MOST_MISFIT:
            raise FileError(
                path, f"it does not match its prompt: the misfit is {misfit:.0f} (limit {MOST_MISFIT})", _CHECK_IT
            )
        if local.max() > MOST_LOCAL_MISFIT:
            time = (local.argmax() - _LOCAL_FRAMES / 2) / _FRAMES_PER_SECOND
            raise FileError(path, f"it does not match its prompt at about {time:.1f} s", _CHECK_IT)
        return Alignment(words, phones, float(misfit))


def _segment(first: int, frames: int, label: str) -> Segment:
    start, end = (edge / _FRAMES_PER_SECOND + _BOUNDARY_SECONDS for edge in (first, first + frames))
    return Segment(round(start, 4), round(end, 4), label)

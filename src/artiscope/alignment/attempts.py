"""One prompt aligned with its stretch of the sound, or with a little more where its interval is too tight."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from artiscope.acoustics.levels import loudness_contour
from artiscope.acoustics.sound import RATE, Sound
from artiscope.alignment.aligner import Aligner, Alignment
from artiscope.alignment.decoding import MismatchError
from artiscope.alignment.prompts import is_whole
from artiscope.errors import FileError
from artiscope.formats.records import UNKNOWN_SPEECH, Segment
from artiscope.support import limits

REACH_SECONDS = 0.5
# Words that begin or end this near an interval's edge may go on beyond it.
_AT_THE_EDGE_SECONDS = 0.04
_LARGEST_OFFSET_SECONDS = 30
_STEP = RATE // 50
_PIECE = 3000 * _STEP
_CHECK_IT = "Check the prompt; if it is right, label this some other way."
_CHECK_ITS_TIMES = "Check the prompt, and that its interval is not offset from the speech or shorter than it."


class Attempt(NamedTuple):
    alignment: Alignment  # where it has failed, the whole interval is unknown speech
    span: Segment  # the time that it accounts for
    row: dict[str, Any]


class Attempts:
    """For one speaker's prompts, in their order. `everyone` has all speakers' prompts, sorted."""

    def __init__(self, aligner: Aligner, sound: Sound, path: Path, everyone: list[Segment]) -> None:
        self._aligner = aligner
        self._sound = sound
        self._path = path
        self._starts, self._ends = np.array([prompt[:2] for prompt in everyone]).T
        self._reached = 0.0

    def of(self, prompt: Segment, words: list[str]) -> Attempt:
        """A failure is no error, but has its reason in the row."""
        start = max(prompt.start, 0)
        end = min(prompt.end, self._sound.seconds)
        row = {"start": start, "end": end, "prompt": prompt.label, "reason": ""}
        try:
            self._require_alignable(prompt, end - start)
            alignment = self._aligned(start, end, words)
        except (FileError, MismatchError) as problem:
            fix = _CHECK_IT if is_whole(prompt) else _CHECK_ITS_TIMES
            error = problem if isinstance(problem, FileError) else FileError(self._path, str(problem), fix)
            span = Segment(start, max(start, end), UNKNOWN_SPEECH)
            self._reached = span.end
            return Attempt(Alignment([], [span], math.nan), span, row | {"reason": error.reason})
        edges = [start, end, *(time for phone in alignment.phones for time in phone[:2])]
        self._reached = max(edges)
        unknown = sum(phone.end - phone.start for phone in alignment.phones if phone.label == UNKNOWN_SPEECH)
        row |= {"misfit": alignment.misfit, "other_speech": unknown, "words": words}
        return Attempt(alignment, Segment(min(edges), max(edges), ""), row)

    def _aligned(self, start: float, end: float, words: list[str]) -> Alignment:
        """The wider stretch takes only time that no prompt has."""
        earliest = min(
            max(start - REACH_SECONDS, self._reached, self._ends[self._starts < start].max(initial=0)), start
        )
        latest = max(min(end + REACH_SECONDS, self._starts[self._ends > end].min(initial=self._sound.seconds)), end)
        try:
            alignment = self._within(start, end, words)
        except MismatchError:
            if (earliest, latest) == (start, end):
                raise
            return _without_speech_outside(self._within(earliest, latest, words), start, end)
        if alignment.words:
            earliest = earliest if alignment.words[0].start < start + _AT_THE_EDGE_SECONDS else start
            latest = latest if alignment.words[-1].end > end - _AT_THE_EDGE_SECONDS else end
            if (earliest, latest) != (start, end):
                with suppress(MismatchError):
                    return _without_speech_outside(self._within(earliest, latest, words), start, end)
        return alignment

    def _within(self, start: float, end: float, words: list[str]) -> Alignment:
        return self._aligner.align(self._sound.as_recorded(round(start * RATE), round(end * RATE)), words, start)

    def _require_alignable(self, prompt: Segment, duration: float) -> None:
        if duration <= 0:
            problem = f"it ends before the prompt at {prompt.start:.1f} s"
            raise FileError(self._path, problem, "Check that the TextGrid is its own.")
        if duration > limits.ALIGNED_SECONDS:
            subject = "it" if is_whole(prompt) else f"the prompt at {prompt.start:.1f} s"
            problem = f"{subject} lasts {duration:.0f} s, and at most {limits.ALIGNED_SECONDS} s can be aligned at once"
            fix = "Give each sentence an interval of its own, in a TextGrid of the same stem."
            raise FileError(self._path, problem, fix)


def _without_speech_outside(alignment: Alignment, start: float, end: float) -> Alignment:
    """Other speech beyond the prompt's own interval may be the next prompt's."""
    phones = [
        Segment(max(first, start), min(last, end), label) if label == UNKNOWN_SPEECH else Segment(first, last, label)
        for first, last, label in alignment.phones
    ]
    return alignment._replace(phones=[phone for phone in phones if phone.end > phone.start])


def likeliest_offset(sound: Sound, prompts: list[Segment]) -> float:
    """The seconds by which the prompts, all moved alike, would best cover the loud parts of the sound."""
    from scipy.signal import correlate

    pieces = (sound.as_recorded(first, first + _PIECE) for first in range(0, sound.length, _PIECE))
    loudness = np.concatenate([loudness_contour(samples, _STEP) for samples in pieces])
    reach = _LARGEST_OFFSET_SECONDS * RATE // _STEP
    is_prompted = np.zeros(len(loudness) + 2 * reach)
    for start, end, _ in prompts:
        is_prompted[max(reach + round(start * RATE / _STEP), 0) : max(reach + round(end * RATE / _STEP), 0)] = 1
    fits = correlate(is_prompted, loudness - loudness.mean(), "valid")
    return (reach - int(fits.argmax())) * _STEP / RATE

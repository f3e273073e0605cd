"""Aligning one stretch of sound with its words, and judging whether they are what was said."""

import math
from typing import NamedTuple

import numpy as np

from artiscope.acoustics.levels import SPECTRUM_SIZE, loudness_contour, speech_level
from artiscope.acoustics.sound import LEVEL, RATE
from artiscope.alignment.decoding import MismatchError, Piece, PromptDecoder
from artiscope.alignment.dictionary import Pronunciations
from artiscope.formats.records import UNKNOWN_SPEECH, Segment

# How much worse than the best of all sounds the prompt's may fit a frame, in pocketsphinx's units: on average over the
# words or the whole recording, and in the worst stretch of about a word's length.
MOST_MISFIT = 70
MOST_LOCAL_MISFIT = 110
_LOCAL_FRAMES = 30
_FRAMES_PER_SECOND = 100
_FRAME_SAMPLES = RATE // _FRAMES_PER_SECOND
# A frame's window is 25.6 ms long, so the boundary between two lies this long after the later one begins.
_BOUNDARY_SECONDS = (0.0256 - 0.01) / 2
_PADDING_FRAMES = 20
# A sound or a pause counts from this length.
_BRIEF_FRAMES = 8
_SHORTEST_PHONE_FRAMES = 3
_LEAST_CONTRAST_DB = 10
_ABOVE_BACKGROUND_DB = 6
_FAINT_DB = 20


class Alignment(NamedTuple):
    words: list[Segment]
    phones: list[Segment]  # pauses are left as gaps, and speech outside the prompt is `UNKNOWN_SPEECH`
    misfit: float


class Aligner:
    def __init__(self, pronunciations: Pronunciations) -> None:
        self._decoder = PromptDecoder(pronunciations)

    def align(self, samples: np.ndarray, words: list[str], start: float = 0.0) -> Alignment:
        """Of samples at 16 kHz that begin `start` seconds into their recording. May raise `MismatchError`."""
        end = start + len(samples) / RATE
        words = [word for word in words if word not in self._decoder.soundless]
        is_noise = [word in self._decoder.noises for word in words]
        if all(is_noise):
            return Alignment([], [Segment(start, end, UNKNOWN_SPEECH)] if words else [], math.nan)

        loudness = loudness_contour(samples, _FRAME_SAMPLES)
        _require_speech(loudness)
        pieces = self._decoder.pieces(_padded(samples, loudness), words)
        spoken = [piece for piece in pieces if piece.word]
        if len(spoken) < is_noise.count(False):
            raise MismatchError("it does not match its prompt: it ends before the words do")
        misfit = _misfit(pieces, start)

        is_background = loudness < np.quantile(loudness, 0.02) + _ABOVE_BACKGROUND_DB
        is_loud = loudness > np.quantile(loudness, 0.95) - _FAINT_DB
        spoken[0] = _from_its_sound(spoken[0], np.pad(is_background, _PADDING_FRAMES, constant_values=True))
        others = _other_speech(pieces, np.pad(is_loud, _PADDING_FRAMES))
        for first, after in others:
            runs_in = not is_noise[0] and 0 <= spoken[0].first - after < _BRIEF_FRAMES
            runs_on = not is_noise[-1] and 0 <= first - spoken[-1].after < _BRIEF_FRAMES
            if runs_in or runs_on:
                time = _time(after if runs_in else first, start)
                raise MismatchError(f"it does not match its prompt: other speech runs into it at about {time:.1f} s")

        def segment(first: int, after: int, label: str) -> Segment:
            edges = [round(min(max(_time(frame, start), start), end), 4) for frame in (first, after)]
            return Segment(edges[0], edges[1], label)

        phones = [segment(phone.first, phone.after, phone.label) for piece in spoken for phone in piece.phones]
        if any(phone.end <= phone.start for phone in phones):
            raise MismatchError("it does not match its prompt: a sound is cut off at its edge")
        phones += [segment(first, after, UNKNOWN_SPEECH) for first, after in others]
        return Alignment([segment(piece.first, piece.after, piece.word) for piece in spoken], sorted(phones), misfit)


def _time(frame: float, start: float) -> float:
    return start + (frame - _PADDING_FRAMES) / _FRAMES_PER_SECOND + _BOUNDARY_SECONDS


def _require_speech(loudness: np.ndarray) -> None:
    """A short word fits somewhere in any noise, so the fit cannot show that nothing was said."""
    rising = np.sort(loudness)
    if len(rising) < _BRIEF_FRAMES or rising[-_BRIEF_FRAMES] - rising[0] < _LEAST_CONTRAST_DB:
        raise MismatchError("it holds no speech, only a steady sound or none")


def _padded(samples: np.ndarray, loudness: np.ndarray) -> np.ndarray:
    """At the usual level, and between two pauses that are made of its own quietest moment."""
    quietest = max(int(loudness.argmin()) - 1, 0) * _FRAME_SAMPLES
    background = samples[quietest : quietest + 3 * _FRAME_SAMPLES]
    pause = np.pad(background, (0, _PADDING_FRAMES * _FRAME_SAMPLES - len(background)), "reflect")
    frames = samples[: len(samples) // SPECTRUM_SIZE * SPECTRUM_SIZE].reshape(-1, SPECTRUM_SIZE)
    level = speech_level(frames.astype(float).var(axis=1))
    return np.concatenate([pause, samples, pause]) * (LEVEL / level)


def _misfit(pieces: list[Piece], start: float) -> float:
    """Raises `MismatchError` if it is too large, on average or anywhere."""
    frames = np.zeros(pieces[-1].after)
    is_word = np.zeros(len(frames), bool)
    for piece in pieces:
        is_word[piece.first : piece.after] = bool(piece.word)
        for phone in () if piece.is_other_speech else piece.phones:
            frames[phone.first : phone.after] = phone.misfit
    misfit = max(frames.mean(), frames[is_word].mean())
    if misfit > MOST_MISFIT:
        raise MismatchError(f"it does not match its prompt: the misfit is {misfit:.0f} (limit {MOST_MISFIT})")
    local = np.convolve(frames, np.ones(_LOCAL_FRAMES)) / _LOCAL_FRAMES
    if local.max() > MOST_LOCAL_MISFIT:
        time = _time(int(local.argmax()) - _LOCAL_FRAMES / 2, start)
        raise MismatchError(f"it does not match its prompt at about {time:.1f} s")
    return float(misfit)


def _from_its_sound(word: Piece, is_background: np.ndarray) -> Piece:
    """The model of a closure fits a pause too, so the first phone would swallow the pause before it."""
    phone, *rest = word.phones
    silent = np.flatnonzero(is_background[phone.first : phone.after - _SHORTEST_PHONE_FRAMES])
    return word._replace(phones=[phone._replace(first=phone.first + int(silent.max(initial=0))), *rest])


def _other_speech(pieces: list[Piece], is_loud: np.ndarray) -> list[tuple[int, int]]:
    """The runs of frames that hold sounds outside the prompt. Faint or brief ones, such as a breath, are pause."""
    runs: list[tuple[int, int]] = []
    for piece in pieces:
        if piece.is_other_speech:
            first = runs.pop()[0] if runs and runs[-1][1] == piece.first else piece.first
            runs.append((first, piece.after))
    return [(first, after) for first, after in runs if is_loud[first:after].sum() >= _BRIEF_FRAMES]

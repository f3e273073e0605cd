"""Pocketsphinx and its model of American English: the likeliest way through a prompt's words."""

from typing import NamedTuple

import numpy as np
from pocketsphinx import Decoder

from artiscope.alignment.dictionary import NO_SOUND, NOISE, Pronunciations, audible_variants
from artiscope.errors import ArtiscopeError

# Wide beams, so that a noisy take is judged by its fit and not lost in the search.
_BEAMS = {"beam": 1e-80, "pbeam": 1e-80, "wbeam": 1e-60}
# Any run of these stands for speech that is not in the prompt. The odds against it keep it off the prompt's words.
_ANY_SOUND = (
    *("AA", "AE", "AH", "AO", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "UW", "B", "D", "F", "G", "HH", "K", "L"),
    *("M", "N", "P", "R", "S", "SH", "T", "W", "Y", "Z"),
)
_ODDS_OF_OTHER_SPEECH = 1e-10
_ODDS_OF_EACH_SOUND = 1e-7
_PAUSE = "<sil>"

_Step = tuple[int, int, float, str]  # from one state to another, its odds, and what is said


class MismatchError(ArtiscopeError):
    """The sound is not of the prompt's words. The message is a clause that says how."""


class Phone(NamedTuple):
    """Its place is in frames."""

    first: int
    after: int
    label: str
    misfit: float  # for each frame: how much worse it fits than the best of all sounds


class Piece(NamedTuple):
    """A word of the prompt, a sound of other speech, or a pause."""

    word: str  # empty unless it is of the prompt
    is_other_speech: bool
    phones: list[Phone]

    @property
    def first(self) -> int:
        """Its first frame."""
        return self.phones[0].first

    @property
    def after(self) -> int:
        """The frame after its last."""
        return self.phones[-1].after


class PromptDecoder:
    def __init__(self, pronunciations: Pronunciations) -> None:
        # Scoring every sound in every frame is what makes the misfit comparable between prompts.
        self._decoder = Decoder(lm=None, dict=None, bestpath=False, compallsen=True, loglevel="FATAL", **_BEAMS)
        self.soundless = {word for word, variants in pronunciations.items() if [NO_SOUND] in variants}
        self.noises = {word for word, variants in pronunciations.items() if [NOISE] in variants}
        spoken = [word for word in pronunciations if word not in self.soundless and word not in self.noises]
        self._codes = {word: f"w{number}" for number, word in enumerate(spoken)}
        self._entries: dict[str, tuple[str, list[str]]] = {}
        for word, code in self._codes.items():
            for number, (plain, labels) in enumerate(audible_variants(pronunciations[word]).items(), 1):
                entry = code + (f"({number})" if number > 1 else "")
                self._decoder.add_word(entry, plain, update=False)
                self._entries[entry] = (word, labels)
        for sound in _ANY_SOUND:
            self._decoder.add_word(sound, sound, update=False)

    def pieces(self, samples: np.ndarray, words: list[str]) -> list[Piece]:
        """They cover every frame. The samples are at 16 kHz, and must begin and end with a pause."""
        audio = samples.clip(-32768, 32767).round().astype("<i2").tobytes()
        try:
            # The first pass finds the words and pauses, and the second their phones.
            self._decoder.add_fsg("prompt", self._decoder.create_fsg("prompt", *self._grammar(words)))
            self._decoder.activate_search("prompt")
            self._decode(audio)
            self._decoder.set_alignment()
            self._decode(audio)
        except RuntimeError:
            raise MismatchError("it does not match its prompt: the words cannot be fitted") from None
        pieces = []
        for entry in self._decoder.get_alignment():
            found = [(phone.start, phone.duration, phone.score) for phone in entry]
            word, labels = self._entries.get(entry.name, ("", [""] * len(found)))
            phones = [
                Phone(first, first + frames, label, -score / frames)
                for (first, frames, score), label in zip(found, labels, strict=True)
            ]
            pieces.append(Piece(word, entry.name in _ANY_SOUND, phones))
        return pieces

    def _grammar(self, words: list[str]) -> tuple[int, int, list[_Step]]:
        """The first and last state, and the steps: the words in order, with a detour for other speech at each end."""
        steps: list[_Step] = [(0, 1, 1.0, _PAUSE)]
        detours = {1: _ODDS_OF_OTHER_SPEECH}
        for word in words:
            state = len(steps)
            if word in self._codes:
                steps.append((state, state + 1, 1.0, self._codes[word]))
            elif word in self.noises:
                detours[state] = 1.0
        detours.setdefault(len(steps), _ODDS_OF_OTHER_SPEECH)
        steps.append((len(steps), len(steps) + 1, 1.0, _PAUSE))
        last = len(steps)
        for aside, (state, odds) in enumerate(detours.items(), last + 1):
            steps += [(state, aside, odds, _PAUSE), (aside, state, 1.0, _PAUSE)]
            steps += [(aside, aside, _ODDS_OF_EACH_SOUND, sound) for sound in _ANY_SOUND]
        return 0, last, steps

    def _decode(self, audio: bytes) -> None:
        # Otherwise the noise estimate of one recording would carry over to the next.
        self._decoder.reinit_feat()
        self._decoder.start_utt()
        self._decoder.process_raw(audio, full_utt=True)
        self._decoder.end_utt()

"""From recordings and their prompts to TextGrids, and a table with a row for each prompt."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from artiscope.acoustics.sound import RATE, Sound, opened_sound
from artiscope.alignment.aligner import Aligner, Alignment
from artiscope.alignment.decoding import MismatchError
from artiscope.alignment.dictionary import look_up, with_open_stress
from artiscope.alignment.prompts import Prompts, is_whole
from artiscope.corpus.tables import path_in
from artiscope.errors import FileError
from artiscope.formats.records import UNKNOWN_SPEECH, Segment
from artiscope.formats.textgrid_writer import IntervalTier, write_textgrid
from artiscope.support import limits
from artiscope.support.progress import Progress

COLUMNS = [
    "recording",
    "speaker",
    "start",
    "end",
    "prompt",
    "textgrid",
    "misfit",
    "other_speech",
    "open_stress",
    "reason",
]
_CHECK_IT = "Check the prompt; if it is right, label this some other way."


@dataclass(frozen=True)
class Take:
    audio: Path
    prompts: Prompts
    textgrid: str  # where its labels go, below the aligner's folder, as a table stores it


class Aligning:
    """Looks up every word at once, so that an unknown one stops the work before it starts."""

    def __init__(self, takes: Mapping[str, Take], pronunciations: Path | None, channel: int | None) -> None:
        self._takes = takes
        self._channel = channel
        texts = {
            _place(name, speaker, prompt): prompt.label
            for name, take in takes.items()
            for speaker, prompts in take.prompts.items()
            for prompt in prompts
        }
        words, self._pronunciations = look_up(texts, pronunciations)
        self._words = {text: words[place] for place, text in texts.items()}
        self._open_stress = with_open_stress(self._pronunciations)

    def write(
        self, folder: Path, names: list[str], spell: Callable[[str], str] = str, unprompted: str = ""
    ) -> pd.DataFrame:
        """Align the takes of those names. `unprompted` is the label for the time between a tier's prompts."""
        aligner = Aligner(self._pronunciations)
        count = sum(len(prompts) for name in names for prompts in self._takes[name].prompts.values())
        progress = Progress(count, "Alignment", "prompts")
        table = []
        for name in names:
            take = self._takes[name]
            rows: list[dict[str, Any]] = []
            tiers = []
            try:
                with opened_sound(take.audio, self._channel) as sound:
                    for speaker, prompts in take.prompts.items():
                        words = []
                        phones = [Segment(*gap, unprompted) for gap in _between(prompts, sound.seconds)]
                        for prompt in prompts:
                            alignment, row = self._aligned(aligner, sound, take.audio, prompt)
                            rows.append({"speaker": speaker} | row)
                            words += alignment.words
                            phones += [phone._replace(label=spell(phone.label)) for phone in alignment.phones]
                            progress.advance(1)
                        owner = f"{speaker} - " if speaker else ""
                        tiers += [IntervalTier(f"{owner}words", words), IntervalTier(f"{owner}phones", sorted(phones))]
            except FileError as error:
                rows = [{"reason": error.reason}]
            is_usable = any(not row["reason"] for row in rows)
            if is_usable:
                write_textgrid(path_in(folder, take.textgrid), sound.seconds, tiers)
            table += [{"recording": name, "textgrid": take.textgrid if is_usable else ""} | row for row in rows]
        return alignment_table(table)

    def _aligned(self, aligner: Aligner, sound: Sound, path: Path, prompt: Segment) -> tuple[Alignment, dict[str, Any]]:
        """With the prompt's row. Where it cannot be aligned, its whole interval is unknown speech."""
        start = max(prompt.start, 0)
        end = min(prompt.end, sound.seconds)
        words = self._words[prompt.label]
        row = {"start": start, "end": end, "prompt": prompt.label, "reason": ""}
        try:
            require_alignable(path, prompt, sound.seconds)
            samples = sound.as_recorded(round(start * RATE), round(end * RATE))
            alignment = aligner.align(samples, words, start)
        except (FileError, MismatchError) as problem:
            error = problem if isinstance(problem, FileError) else FileError(path, str(problem), _CHECK_IT)
            return Alignment([], [Segment(start, end, UNKNOWN_SPEECH)], math.nan), row | {"reason": error.reason}
        unknown = [phone.end - phone.start for phone in alignment.phones if phone.label == UNKNOWN_SPEECH]
        open_stress = " ".join(sorted(self._open_stress.intersection(words)))
        return alignment, row | {"misfit": alignment.misfit, "other_speech": sum(unknown), "open_stress": open_stress}


def alignment_table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """With every column, and empty text where a row has none."""
    texts = dict.fromkeys(["speaker", "prompt", "textgrid", "open_stress", "reason"], "")
    return pd.DataFrame([texts | row for row in rows], columns=COLUMNS)


def require_alignable(path: Path, prompt: Segment, seconds: float) -> None:
    """Raise `FileError` for a prompt that is too long, or lies outside its recording of so many seconds."""
    duration = min(prompt.end, seconds) - max(prompt.start, 0)
    if duration <= 0:
        raise FileError(
            path, f"it ends before the prompt at {prompt.start:.1f} s", "Check that the TextGrid is its own."
        )
    if duration > limits.ALIGNED_SECONDS:
        subject = "it" if is_whole(prompt) else f"the prompt at {prompt.start:.1f} s"
        problem = f"{subject} lasts {duration:.0f} s, and at most {limits.ALIGNED_SECONDS} s can be aligned at once"
        raise FileError(path, problem, "Give each sentence an interval of its own, in a TextGrid of the same stem.")


def _place(name: str, speaker: str, prompt: Segment) -> str:
    return name if is_whole(prompt) else " ".join(filter(None, [name, speaker, f"at {prompt.start:.10g} s"]))


def _between(prompts: list[Segment], seconds: float) -> Iterator[tuple[float, float]]:
    ends = [0.0, *(prompt.end for prompt in prompts)]
    starts = [*(prompt.start for prompt in prompts), seconds]
    return ((end, start) for end, start in zip(ends, starts, strict=True) if end < start)

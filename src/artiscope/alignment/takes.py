"""From recordings and their prompts to TextGrids, and a table with a row for each prompt."""

import statistics
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from artiscope.acoustics.sound import opened_sound
from artiscope.alignment.aligner import Aligner
from artiscope.alignment.attempts import Attempt, Attempts, likeliest_offset
from artiscope.alignment.dictionary import look_up, with_open_stress
from artiscope.alignment.prompts import Prompts, is_whole
from artiscope.corpus.channels import own_channels
from artiscope.corpus.tables import path_in
from artiscope.errors import FileError
from artiscope.formats.records import Segment
from artiscope.formats.textgrid_writer import IntervalTier, write_textgrid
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
    "offset",
]
_MOST_FAILED = 0.5
_LEAST_OFFSET_SECONDS = 0.15


@dataclass(frozen=True)
class Take:
    audio: Path
    prompts: Prompts
    textgrid: str  # where its labels go, below the aligner's folder, as a table stores it
    others: Prompts = field(default_factory=dict)  # the turns of those who are not analysed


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
            try:
                aligned, seconds = self._best(aligner, take)
                rows = [each.row | {"speaker": speaker} for speaker, own in aligned.items() for each in own]
            except FileError as error:
                rows = [{"reason": error.reason}]
            is_usable = any(not row["reason"] for row in rows)
            if is_usable:
                tiers = [
                    tier
                    for speaker, own in aligned.items()
                    for tier in _tiers(speaker, own, seconds, spell, unprompted)
                ]
                others = _moved(take.others, float(rows[0]["offset"]))
                tiers += [IntervalTier(f"{speaker} - not analysed", turns) for speaker, turns in others.items()]
                write_textgrid(path_in(folder, take.textgrid), seconds, tiers)
            for row in rows:
                row["open_stress"] = " ".join(sorted(self._open_stress.intersection(row.pop("words", []))))
                table.append({"recording": name, "textgrid": take.textgrid if is_usable else ""} | row)
            progress.advance(sum(map(len, take.prompts.values())))
        return alignment_table(table)

    def _best(self, aligner: Aligner, take: Take) -> tuple[dict[str, list[Attempt]], float]:
        """With the recording's length. If most prompts fail, they are tried again where the sound says they belong."""
        aligned, seconds = self._attempts(aligner, take, 0.0)
        everyone = [prompt for prompts in (take.prompts | take.others).values() for prompt in prompts]
        if _share_failed(aligned) > _MOST_FAILED and not any(map(is_whole, everyone)):
            with opened_sound(take.audio, self._channel or 1) as sound:
                offset = likeliest_offset(sound, everyone)
            if abs(offset) >= _LEAST_OFFSET_SECONDS:
                again, _ = self._attempts(aligner, take, offset)
                aligned = again if _share_failed(again) < _share_failed(aligned) else aligned
        return aligned, seconds

    def _attempts(self, aligner: Aligner, take: Take, offset: float) -> tuple[dict[str, list[Attempt]], float]:
        turns = _moved(take.prompts | take.others, offset)
        everyone = sorted(prompt for prompts in turns.values() for prompt in prompts)
        aligned = {}
        for speaker, channel in own_channels(take.audio, turns, take.prompts, self._channel).items():
            with opened_sound(take.audio, channel) as sound:
                attempts = Attempts(aligner, sound, take.audio, everyone)
                aligned[speaker] = [attempts.of(prompt, self._words[prompt.label]) for prompt in turns[speaker]]
            for each in aligned[speaker]:
                each.row["offset"] = offset
        return aligned, sound.seconds


def _share_failed(aligned: dict[str, list[Attempt]]) -> float:
    return statistics.mean(bool(each.row["reason"]) for own in aligned.values() for each in own)


def _moved(turns: Prompts, offset: float) -> Prompts:
    return {
        speaker: [
            Segment(max(start + offset, 0), end + offset, text)
            for start, end, text in own
            if end + offset > 0 or not offset
        ]
        for speaker, own in turns.items()
    }


def _tiers(
    speaker: str, attempts: list[Attempt], seconds: float, spell: Callable[[str], str], unprompted: str
) -> list[IntervalTier]:
    words = [word for each in attempts for word in each.alignment.words]
    phones = [phone._replace(label=spell(phone.label)) for each in attempts for phone in each.alignment.phones]
    phones += [Segment(*gap, unprompted) for gap in _between([each.span for each in attempts], seconds)]
    owner = f"{speaker} - " if speaker else ""
    return [IntervalTier(f"{owner}words", words), IntervalTier(f"{owner}phones", sorted(phones))]


def alignment_table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """With every column, and empty text where a row has none."""
    texts = dict.fromkeys(["speaker", "prompt", "textgrid", "open_stress", "reason"], "")
    return pd.DataFrame([texts | row for row in rows], columns=COLUMNS)


def _place(name: str, speaker: str, prompt: Segment) -> str:
    return name if is_whole(prompt) else " ".join(filter(None, [name, speaker, f"at {prompt.start:.10g} s"]))


def _between(prompts: list[Segment], seconds: float) -> Iterator[tuple[float, float]]:
    ends = [0.0, *(prompt.end for prompt in prompts)]
    starts = [*(prompt.start for prompt in prompts), seconds]
    return ((end, start) for end, start in zip(ends, starts, strict=True) if end < start)

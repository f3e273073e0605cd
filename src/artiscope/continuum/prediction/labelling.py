"""The tokens of new audio: from the labels beside it, or from its transcript."""

import logging
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import pandas as pd

from artiscope.alignment.prompts import read_prompt, words_of
from artiscope.corpus.durations import Durations, require_comparable, require_covered, require_same_rate
from artiscope.corpus.label_files import is_timed
from artiscope.corpus.settings import SpellingSettings
from artiscope.corpus.source_files import TRANSCRIPT_SUFFIXES
from artiscope.corpus.spelling import Spelling, stress_of
from artiscope.corpus.tokens import word_at
from artiscope.errors import FileError
from artiscope.formats.labels import LABEL_SUFFIXES, LabelFile, read_labels
from artiscope.formats.mview import has_mview_labels, read_mview_prompt
from artiscope.phonetics.vowels import is_arpabet

log = logging.getLogger(__name__)


class Neighbours:
    """The files of a stem in a folder, whatever their letter case."""

    def __init__(self) -> None:
        self._listing = cache(self._by_name)

    def find(self, stem: Path, suffixes: tuple[str, ...]) -> list[Path]:
        """Those that exist, in the order of the suffixes."""
        files = self._listing(stem.parent)
        return [files[key] for suffix in suffixes if (key := f"{stem.name}{suffix}".casefold()) in files]

    @staticmethod
    def _by_name(folder: Path) -> dict[str, Path]:
        return {file.name.casefold(): file for file in folder.iterdir()} if folder.is_dir() else {}

    def labels(self, audio: Path, stems: list[Path]) -> LabelFile | None:
        """The first timed label file with one of the `stems`, or an MVIEW file's own."""
        suffixes = tuple(suffix for suffix in LABEL_SUFFIXES if suffix not in (".mlf", ".mat"))
        for stem in stems:
            for file in filter(is_timed, self.find(stem, suffixes)):
                return LabelFile(file, words=next(iter(self.find(stem, (".wrd",))), None))
        return LabelFile(audio) if audio.suffix.lower() == ".mat" and has_mview_labels(audio) else None

    def prompt(self, audio: Path) -> str:
        """The first transcript that has words, or else empty text."""
        offered = [read_prompt(file) for file in self.find(audio.with_suffix(""), TRANSCRIPT_SUFFIXES)]
        offered += [read_mview_prompt(audio)] if audio.suffix.lower() == ".mat" else []
        return next(filter(words_of, offered), "")


def read_tokens(file: LabelFile, audio: Path, seconds: float, rate: int, phone_tier: str | None) -> pd.DataFrame:
    """The speech tokens, with ARPAbet spelt as in the workflow. Labels that cannot be this audio's are an error."""
    labels = read_labels(file, phone_tier=phone_tier, audio_rate=rate)
    spelling = Spelling(
        SpellingSettings(spelling="arpabet" if is_arpabet(each.label for each in labels.phones) else "exact")
    )
    words = sorted(labels.words or [])
    rows = []
    for start, end, label in labels.phones:
        if spelling.is_speech(phone := spelling.normal(label)) and end > start:
            word = word_at(words, (start + end) / 2)
            rows.append((phone, start, end, stress_of(label), word.label if word else ""))
    tokens = pd.DataFrame(rows, columns=["phone", "start", "end", "stress", "word"])
    durations = Durations(file.path, labels.phones[-1].end, audio, seconds)
    require_comparable(durations)
    require_same_rate([durations])
    require_covered(audio, 0, seconds, list((tokens.start + tokens.end) / 2))
    return tokens


def align_prompts(
    prompts: Mapping[Path, str], targets: Mapping[Path, Path], pronunciations: Path | None, channel: int | None
) -> tuple[dict[Path, LabelFile], list[str]]:
    """The TextGrids that were written to the `targets`, and why the others were not."""
    from artiscope.alignment.aligner import Aligner
    from artiscope.alignment.dictionary import look_up
    from artiscope.alignment.stage import align_file

    words, known = look_up(
        {str(audio): prompt for audio, prompt in prompts.items()}, pronunciations, "--pronunciations"
    )
    aligner = Aligner(known)
    written = {}
    failures = []
    for audio in prompts:
        try:
            align_file(aligner, audio, channel, words[str(audio)], targets[audio])
        except FileError as error:
            failures.append(str(error))
        else:
            written[audio] = LabelFile(targets[audio])
            log.info("Wrote %s.", targets[audio])
    return written, failures

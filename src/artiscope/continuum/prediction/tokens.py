"""The tokens of one new recording, from its labels."""

import logging
from pathlib import Path

import pandas as pd

from artiscope.corpus.durations import Durations, require_comparable, require_covered, require_same_rate
from artiscope.corpus.neighbours import neighbouring_phones
from artiscope.corpus.settings import SpellingSettings
from artiscope.corpus.spelling import Spelling, stress_of
from artiscope.corpus.turns import crosstalk_sentence, without_crosstalk
from artiscope.errors import FileError
from artiscope.formats.labels import LabelFile, read_speakers
from artiscope.formats.records import Labels
from artiscope.formats.tiers import segment_at
from artiscope.phonetics.vowels import is_arpabet

log = logging.getLogger(__name__)


def read_tokens(file: LabelFile, audio: Path, seconds: float, rate: int, phone_tier: str | None) -> pd.DataFrame:
    """The speech tokens, with the `speaker` that their tier names. Labels that do not fit the audio are an error."""
    speakers = read_speakers(file, phone_tier=phone_tier, audio_rate=rate)
    exact = Spelling(SpellingSettings())
    symbols = {exact.normal(phone.label) for labels in speakers.values() for phone in labels.phones}
    spelling = Spelling(SpellingSettings(spelling="arpabet")) if is_arpabet(symbols) else exact
    speakers, crosstalk = without_crosstalk(speakers, spelling)
    if crosstalk:
        log.warning("%s: %s", audio.name, crosstalk_sentence(crosstalk))
    tables = [_tokens(labels, spelling).assign(speaker=name) for name, labels in speakers.items()]
    tokens = pd.concat(tables).sort_values("start", kind="stable", ignore_index=True)
    if tokens.empty:
        raise FileError(file.path, "it has no phones, only pauses and noise", "Check it, and `phone_tier`.")
    durations = Durations(file.path, max(labels.phones[-1].end for labels in speakers.values()), audio, seconds)
    require_comparable(durations)
    require_same_rate([durations])
    require_covered(audio, 0, seconds, list((tokens.start + tokens.end) / 2))
    return tokens


def _tokens(labels: Labels, spelling: Spelling) -> pd.DataFrame:
    words = sorted(labels.words or [])
    rows = []
    for start, end, label in labels.phones:
        if end > start:
            word = segment_at(words, (start + end) / 2)
            rows.append((spelling.normal(label), start, end, stress_of(label), word.label if word else ""))
    segments = pd.DataFrame(rows, columns=["phone", "start", "end", "stress", "word"])
    tokens = segments.join(neighbouring_phones(segments.assign(utterance="")))
    return tokens[tokens.phone.map(spelling.is_speech).astype(bool)]

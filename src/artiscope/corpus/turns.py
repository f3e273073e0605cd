"""Several speakers in one recording: a tier says nothing of the sound while somebody else is talking."""

from collections.abc import Mapping

import numpy as np

from artiscope.corpus.spelling import Spelling
from artiscope.english import counted
from artiscope.formats.records import UNKNOWN_SPEECH, Labels, Segment

# Of a phone's duration. Less than this stays outside its middle third, where it is measured.
_MOST_OVERLAP = 1 / 3


def speech_of(segments: list[Segment], spelling: Spelling) -> list[Segment]:
    """Without the pauses and noises."""
    is_speech = {label: spelling.is_speech(spelling.normal(label)) for label in {each.label for each in segments}}
    return [each for each in segments if is_speech[each.label]]


def without_crosstalk(
    speakers: Mapping[str, Labels], speech: Mapping[str, list[Segment]]
) -> tuple[dict[str, Labels], int]:
    """Each one's labels, with what overlaps another's speech marked as unknown; and how many phones that took.

    `speech` is theirs, and that of any others in the recording.
    """
    cleaned = {}
    lost = 0
    for name, labels in speakers.items():
        spans = np.array([segment[:2] for segment in labels.phones])
        overlaps = np.zeros(len(spans))
        for other in speech.keys() - {name}:
            if speech[other]:
                edges = np.array([segment[:2] for segment in speech[other]])
                spoken_by_then = np.repeat(np.r_[0, np.diff(edges).cumsum()], 2)[1:-1]
                overlaps += np.diff(np.interp(spans, edges.ravel(), spoken_by_then)).ravel()
        own_speech = set(speech[name])
        phones = []
        for segment, overlap in zip(labels.phones, overlaps, strict=True):
            allowed = _MOST_OVERLAP * (segment.end - segment.start) if segment in own_speech else 0
            is_mixed = overlap > allowed + 1e-6
            lost += bool(is_mixed and segment in own_speech)
            phones.append(segment._replace(label=UNKNOWN_SPEECH) if is_mixed else segment)
        cleaned[name] = labels._replace(phones=phones)
    return cleaned, lost


def crosstalk_sentence(count: int) -> str:
    """For the phones that `without_crosstalk` took."""
    return f"Left out, because another speaker was talking at the same time: {counted(count, 'phone')}."

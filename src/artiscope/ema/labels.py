"""A speaker's phone tokens, before any position is read."""

from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from artiscope import limits
from artiscope.config import SpeakerLabelSettings
from artiscope.ema.phone_set import describe_phones
from artiscope.errors import ArtiscopeError, FileError, listing
from artiscope.formats.labels import LabelFile, read_labels
from artiscope.formats.records import Labels
from artiscope.formats.tracks import TRACK_READERS
from artiscope.labelling.ledger import Ledger
from artiscope.labelling.pairing import Recording, matches, passes, stem_of, warn_of_idle_patterns
from artiscope.labelling.spelling import Spelling
from artiscope.labelling.utterances import Utterance, label_recordings
from artiscope.sources.listing import list_files


@dataclass(frozen=True)
class SpeakerLabels:
    recordings: pd.DataFrame  # utterance, track, labels, label_end, keep
    tokens: pd.DataFrame  # utterance, phone, start, end, word, reason (empty for a token to be used)
    phones: pd.DataFrame


def find_tracks(root: Path, files: list[Path]) -> list[Recording]:
    tracks = [Recording(stem_of(file), file) for file in files if file.suffix.lower() in TRACK_READERS]
    if not tracks:
        raise FileError(root, f"it holds no tracks ({listing(TRACK_READERS)})", "Check `source` in the config.")
    return tracks


def bite_tracks(root: Path, tracks: list[Recording], pattern: str | None) -> list[Recording]:
    return [track for track in tracks if pattern and matches(track.spellings(root), [pattern])]


def collect_labels(
    root: Path, settings: SpeakerLabelSettings, ledger: Ledger, bite_recording: str | None = None
) -> SpeakerLabels:
    def read(file: LabelFile, _: Recording) -> Labels:
        labels = read_labels(
            file, phone_tier=settings.phone_tier, word_tier=settings.word_tier, label_rate=settings.label_rate
        )
        if labels.words is None and (settings.words.include or settings.words.exclude):
            raise FileError(file.path, "it has no word tier for the `words` filter", "Set `word_tier` to its name.")
        return labels

    files = list_files(root)
    found = find_tracks(root, files)
    bite = bite_tracks(root, found, bite_recording)
    tracks = [track for track in found if track not in bite]
    utterances = label_recordings(root, files, tracks, settings, read, ledger)
    ledger.excluded.update((recording.name, "the bite-plane recording") for recording in bite)
    spelling = Spelling(settings)
    tokens = pd.DataFrame(
        [row for utterance in utterances for row in _tokens(utterance, spelling)],
        columns=["utterance", "phone", "start", "end", "word", "reason"],
    )
    words = list(tokens.word.unique())
    warn_of_idle_patterns("words", settings.words, words, ledger)
    unwanted = tokens.word.isin([word for word in words if not passes([word], settings.words)])
    tokens.loc[unwanted, "reason"] = "left out by the `words` setting"
    used = tokens[tokens.reason == ""]
    if not 0 < used.phone.nunique() <= limits.PHONES:
        raise ArtiscopeError(
            f"{root}: '{ledger.subject}' has {used.phone.nunique()} different phones, and from 1 to {limits.PHONES} "
            "are needed. Check `phone_tier`, `silence` and `words`."
        )
    label_paths = {utterance.recording.name: utterance.label_path for utterance in utterances}
    seen = list(zip(used.phone, used.utterance.map(label_paths), strict=True))
    recordings = pd.DataFrame(
        [(u.recording.name, str(u.recording.path), str(u.label_path), u.label_end, u.keep) for u in utterances],
        columns=["utterance", "track", "labels", "label_end", "keep"],
    )
    return SpeakerLabels(recordings, tokens, describe_phones(seen, settings.phones, spelling))


def _tokens(utterance: Utterance, spelling: Spelling) -> list[tuple[str, str, float, float, str, str]]:
    words = sorted(utterance.words or [])
    starts = [word.start for word in words]
    rows = []
    for start, end, phone in utterance.phones:
        if spelling.is_silence(phone):
            continue
        middle = (start + end) / 2
        at = bisect_right(starts, middle) - 1
        word = words[at].label if at >= 0 and middle < words[at].end else ""
        reason = "listed in `ignore`" if spelling.is_ignored(phone) else "" if end > start else "no duration"
        rows.append((utterance.recording.name, phone, start, end, word, reason))
    return rows

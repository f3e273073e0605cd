"""The corpus stage. Tracks and audio differ in how their files are found and in a few checks, and share the rest."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import pandas as pd

from artiscope.corpus import tables
from artiscope.corpus.aligned import Aligned
from artiscope.corpus.audio_copies import shared_audio
from artiscope.corpus.audio_phones import with_classes
from artiscope.corpus.companions import Companions, audio_of
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.media import audio_extent, matrix_layout, track_extent
from artiscope.corpus.phone_set import describe_phones, phone_classes, with_merged_schwas
from artiscope.corpus.selection import Selection, select_tracks
from artiscope.corpus.settings import AudioSettings, SpeakerLabelSettings
from artiscope.corpus.spelling import Spelling
from artiscope.corpus.tables import CorpusTables
from artiscope.corpus.tokens import token_table, with_word_filter
from artiscope.corpus.utterances import Utterance, label_recordings
from artiscope.english import listing
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.audio import AUDIO_SUFFIXES
from artiscope.support import limits


def index_tracks(
    root: Path,
    settings: SpeakerLabelSettings,
    ledger: Ledger,
    bite_recording: str | None,
    aligned: Aligned | None = None,
) -> CorpusTables:
    """The utterances, tokens and phones of an articulograph speaker."""
    selection = select_tracks(root, settings, bite_recording, ledger)
    utterances = label_recordings(selection, settings, partial(track_extent, layout=matrix_layout(settings)), aligned)
    spelling = Spelling(settings)
    tokens = with_word_filter(token_table(utterances), settings.words, ledger)
    listed = _utterance_table(selection, "track", utterances, tokens)
    phones = describe_phones(tables.phones_with_files(tables.usable_speech(tokens), listed), settings.phones, spelling)
    classes = phone_classes(settings.phones, spelling)
    tokens["class"] = [classes.get(phone, "") for phone in tokens.phone]
    return _tables(listed, tokens, phones, spelling, ledger, has_phone_table=bool(settings.phones))


def index_audio(selection: Selection, settings: AudioSettings, aligned: Aligned | None = None) -> CorpusTables:
    """The utterances, tokens and phones of an audio corpus, or of the recordings that are given to `predict`."""
    ledger = selection.ledger
    utterances = label_recordings(selection, settings, partial(audio_extent, channel=settings.audio_channel), aligned)
    utterances = _without_scrambled(utterances, settings, ledger)
    if not utterances:
        raise ledger.nothing_usable(selection.root)
    shared = shared_audio({u.recording: u.extent.sketch for u in utterances if u.extent.sketch is not None})
    if shared and settings.train:
        raise FileError(
            selection.root,
            f"the same audio is under two speakers, so training could see the test data: {listing(shared, 6)}",
            "Put one person's recordings in one folder, or leave the copies out with `files: {exclude: [...]}`.",
        )
    if shared:
        ledger.warn(f"The same audio is under two speakers, and counts for both: {listing(shared, 6)}.")
    tokens = token_table(utterances)
    listed = _utterance_table(selection, "audio", utterances, tokens)
    tokens, phones = with_classes(tokens, utterances, ledger)
    return _tables(listed, tokens, phones, utterances[0].spelling, ledger, has_phone_table=False)


def _without_scrambled(utterances: list[Utterance], settings: AudioSettings, ledger: Ledger) -> list[Utterance]:
    noisy = [utterance for utterance in utterances if utterance.extent.scrambled_seconds and not utterance.keep]
    if noisy and settings.scrambled_audio == "flag":
        seconds = sum(utterance.extent.scrambled_seconds for utterance in noisy)
        ledger.warn(
            f"{len(noisy)} of {len(utterances)} recordings hold noise from bytes out of step ({seconds:.0f} s or more) "
            "and are analysed as they are, which distorts every accuracy. Remove `scrambled_audio: flag` before you "
            "publish."
        )
        ledger.notes.append(f"The recordings with bytes out of step: {', '.join(u.name for u in noisy)}.")
        return utterances
    for utterance in noisy:
        extent = utterance.extent
        problem = (
            f"at least {extent.scrambled_seconds:.2f} s of its {extent.end:.2f} s are noise from bytes out of step"
        )
        ledger.exclude_broken(utterance.name, FileError(utterance.recording.path, problem, "Get an undamaged copy."))
    return [utterance for utterance in utterances if utterance.name not in ledger.excluded]


def _tables(
    listed: pd.DataFrame,
    tokens: pd.DataFrame,
    phones: pd.DataFrame,
    spelling: Spelling,
    ledger: Ledger,
    *,
    has_phone_table: bool,
) -> CorpusTables:
    phones = with_merged_schwas(phones, spelling, ledger)
    # The pause check leaves alone what a phone table or `speech` calls a phone.
    phones["is_stated"] = [has_phone_table or spelling.is_stated_speech(phone) for phone in phones.phone]
    _note_marks(tokens, ledger)
    tokens.insert(tokens.columns.get_loc("start"), "class", tokens.pop("class"))
    return CorpusTables(listed, tokens, phones)


def _note_marks(tokens: pd.DataFrame, ledger: Ledger) -> None:
    marks = tokens.phone[(tokens.kind != "speech") & (tokens.phone != "")].value_counts()
    if len(marks):
        counted = listing(f"{mark} ({count})" for mark, count in marks.items())
        ledger.notes.append(f"Taken for pauses or noise: {counted}. If one is a phone, list it in `speech`.")


def _utterance_table(
    selection: Selection, medium: str, utterances: list[Utterance], tokens: pd.DataFrame
) -> pd.DataFrame:
    """The paired utterances in order, then everything that is left out."""
    ledger = selection.ledger
    if not 0 < (phones := tables.usable_speech(tokens).phone.nunique()) <= limits.PHONES:
        raise ArtiscopeError(
            f"{selection.root}: '{ledger.subject}' has {phones or 'no'} {'different ' * bool(phones)}phones, and from "
            f"1 to {limits.PHONES} are needed. Check `phone_tier`, `silence` and `words`."
        )
    paired = {utterance.name: utterance for utterance in utterances}
    recordings = selection.chosen | selection.left_out | {name: each.recording for name, each in paired.items()}
    sounds = Companions(selection, AUDIO_SUFFIXES)
    rows = []
    for name in [*paired, *sorted(ledger.excluded)]:
        row: dict[str, object] = dict.fromkeys(tables.UTTERANCE_COLUMNS, "")
        row |= {"utterance": name, "keep": False, "status": tables.LEFT_OUT, "reason": ledger.excluded.get(name, "")}
        if recording := recordings.get(name):
            row["speaker"] = recording.speaker or ledger.subject
            row["part"] = recording.part
            row["member"] = recording.member
            row[medium] = tables.stored_path(recording.path, selection.root)
            if recording is selection.bite_plate:
                row["status"] = tables.BITE_PLATE
        if utterance := paired.get(name):
            row["labels"] = tables.stored_path(utterance.label_path, selection.root)
            row |= {"keep": utterance.keep, "audio_channel": utterance.channel or "", "seconds": utterance.extent.end}
            with suppress(FileError):
                row["audio"] = row["audio"] or tables.stored_path(audio_of(utterance.recording, sounds), selection.root)
            row["status"] = tables.PAIRED
        rows.append(row)
    return pd.DataFrame(rows)

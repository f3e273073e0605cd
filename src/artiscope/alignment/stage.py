"""Labels for those of a source's recordings that have a transcript and no timed labels."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from artiscope.acoustics.sound import opened_sound
from artiscope.alignment.aligner import Aligner
from artiscope.alignment.dictionary import look_up
from artiscope.alignment.prompts import read_prompt, words_of
from artiscope.alignment.settings import AlignmentSettings
from artiscope.alignment.symbols import in_mocha_symbols
from artiscope.corpus.companions import Companions, audio_of
from artiscope.corpus.label_finder import LabelFinder
from artiscope.corpus.metadata import read_metadata
from artiscope.corpus.recordings import Recording
from artiscope.corpus.selection import Selection
from artiscope.corpus.settings import LabelSettings, SpeakerLabelSettings
from artiscope.corpus.source_files import TRANSCRIPT_SUFFIXES
from artiscope.corpus.tables import stored_path
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.audio import AUDIO_SUFFIXES
from artiscope.formats.mview import read_mview_prompt
from artiscope.formats.textgrid_writer import IntervalTier, write_textgrid
from artiscope.support.progress import Progress
from artiscope.support.resources import table_path

_COLUMNS = ["recording", "prompt", "textgrid", "misfit", "reason"]


def align_recordings(
    selection: Selection, labels: LabelSettings, settings: AlignmentSettings, folder: Path
) -> pd.DataFrame:
    """Write TextGrids to `folder`, which is new, in the source's own subfolders. Returns a row for each one tried."""
    finder = LabelFinder(selection, labels.labels)
    unlabelled = {name: recording for name, recording in selection.chosen.items() if finder.has_none(recording)}
    prompts, audio, reasons = _inputs(selection, unlabelled, settings)
    own_file = Path(settings.pronunciations) if settings.pronunciations else None
    try:
        words, pronunciations = look_up(prompts, own_file, "`pronunciations`")
    except FileError:
        raise
    except ArtiscopeError as error:
        raise ArtiscopeError(f"In the config, under '{selection.ledger.subject}': {error}") from None

    is_mocha = isinstance(labels, SpeakerLabelSettings) and labels.phones == "mocha"
    aligner = Aligner(pronunciations)
    progress = Progress(len(prompts), "Alignment", "recordings")
    folder.mkdir()
    rows = []
    for name, recording in unlabelled.items():
        row: dict[str, object] = {"recording": stored_path(recording.path, selection.root), "prompt": prompts.get(name)}
        rows.append(row | {"reason": reasons.get(name)})
        if name in prompts:
            target = folder.joinpath(*recording.folder, f"{recording.stem}.TextGrid")
            try:
                misfit = align_file(
                    aligner, audio[name], settings.audio_channel, words[name], target, is_mocha=is_mocha
                )
                rows[-1] |= {"textgrid": stored_path(target, folder), "misfit": misfit}
            except FileError as error:
                rows[-1] |= {"reason": error.reason}
            progress.advance(1)
    return pd.DataFrame(rows, columns=_COLUMNS)


def align_file(
    aligner: Aligner, audio: Path, channel: int | None, words: list[str], target: Path, *, is_mocha: bool = False
) -> float:
    """Write the TextGrid, and return the misfit."""
    with opened_sound(audio, channel) as sound:
        alignment = aligner.align(sound, words, audio)
    phones = alignment.phones
    if is_mocha:
        phones = [phone._replace(label=in_mocha_symbols(phone.label)) for phone in phones]
    write_textgrid(target, sound.seconds, [IntervalTier("words", alignment.words), IntervalTier("phones", phones)])
    return alignment.misfit


def _inputs(
    selection: Selection, recordings: Mapping[str, Recording], settings: AlignmentSettings
) -> tuple[dict[str, str], dict[str, Path], dict[str, str]]:
    """The prompt and the audio of each recording that has both, and for each of the others the reason."""
    transcripts = Companions(selection, TRANSCRIPT_SUFFIXES)
    sounds = Companions(selection, AUDIO_SUFFIXES)
    listed = _listed_prompts(selection, settings.metadata)
    prompts = {}
    audio = {}
    reasons = {}
    for name, recording in recordings.items():
        try:
            audio[name] = recording.path if recording.speaker else audio_of(recording, sounds)
            prompts[name] = _prompt(recording, transcripts, listed.get(name, ""))
        except FileError as error:
            reasons[name] = error.reason
    return prompts, audio, reasons


def _prompt(recording: Recording, transcripts: Companions, listed: str) -> str:
    offered = [*map(read_prompt, transcripts.of(recording, may_be_shared=True)), listed]
    if recording.path.suffix.lower() == ".mat":
        offered.append(read_mview_prompt(recording.path))
    for prompt in offered:
        if words_of(prompt):
            return prompt
    raise FileError(
        recording.path,
        "it has neither labels nor a transcript",
        "Add a .txt file of the same stem, or its `text` in the metadata.",
    )


def _listed_prompts(selection: Selection, metadata: str | None) -> dict[str, str]:
    if not metadata:
        return {}
    recordings = selection.chosen | selection.left_out
    utterances = pd.DataFrame({"utterance": list(recordings), "track": [each.place for each in recordings.values()]})
    is_corpus = any(recording.speaker for recording in selection.takes)
    table, *_ = read_metadata(
        table_path("metadata", metadata), selection.ledger.subject, utterances, is_corpus=is_corpus
    )
    return dict(table.get("text", {}))

"""From the command's arguments to its files. Whatever can be refused is refused before anything slow begins."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from artiscope.acoustics.sound import opened_sound
from artiscope.alignment.prompts import Prompts, is_whole
from artiscope.alignment.settings import alignable
from artiscope.alignment.takes import Aligning, Take, require_alignable
from artiscope.continuum.model_files import models_in
from artiscope.continuum.prediction.finding import Finder
from artiscope.continuum.prediction.frame_files import is_of_scores, write_frames
from artiscope.continuum.prediction.options import Options, with_flags
from artiscope.continuum.prediction.token_files import (
    ALIGNMENTS,
    TOKENS,
    require_own_table,
    write_alignments,
    write_tokens,
)
from artiscope.continuum.prediction.tokens import read_tokens
from artiscope.continuum.scoring import Continuums
from artiscope.continuum.systems import SCORING, SYSTEMS
from artiscope.corpus.aligned import Aligned
from artiscope.corpus.tables import path_in, stored_path
from artiscope.english import listing
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.labels import LabelFile
from artiscope.formats.tiers import TierChoice

log = logging.getLogger(__name__)

_LABELS = "labels"


@dataclass
class _Recording:
    """What is known of one, as the work goes on."""

    path: Path
    name: str  # its path below the folder that all have in common, without the suffix
    labels: LabelFile | None = None
    prompts: Prompts | None = None
    seconds: float = 0.0
    rate: int = 0
    is_scored: bool = False
    tokens: pd.DataFrame | None = None


class _Failures(list[str]):
    @contextmanager
    def caught(self) -> Iterator[None]:
        """One recording's fault does not stop the others. All are told at the end."""
        try:
            yield
        except ArtiscopeError as error:
            self.append(str(error))


def predict_files(folder: Path, audio: Sequence[Path], options: Options) -> None:
    """Write `<stem>.tsv` and `<stem>.TextGrid` for each file, keeping the files' folders apart below the output."""
    try:
        _predict(folder, _named(audio), options)
    except ArtiscopeError as error:
        raise ArtiscopeError(with_flags(str(error))) from None


def _predict(folder: Path, recordings: list[_Recording], options: Options) -> None:
    failures = _Failures()
    models = models_in(folder, SYSTEMS)
    recordings = _with_labels_or_prompts(recordings, options, failures)
    _require_free(recordings, options)
    takes = {each.name: Take(each.path, each.prompts, _textgrid(each)) for each in recordings if each.prompts}
    aligning = Aligning(takes, options.pronunciations, options.channel) if takes else None
    continuums = _load(models, options.encoder)
    for recording in recordings:
        with failures.caught():
            _survey(recording, continuums, options)
    if any(each.is_scored for each in recordings):
        for failure in failures:
            log.warning("Refused: %s", with_flags(failure))

    if aligning:
        _align(aligning, [each for each in recordings if each.prompts and each.seconds], options, failures)
    for recording in recordings:
        if recording.is_scored:
            _score(recording, continuums, options)
    if tokens := _with_speakers([each for each in recordings if each.tokens is not None], options):
        write_tokens(tokens, continuums.descriptions, options)
    if failures:
        raise ArtiscopeError("\n".join(dict.fromkeys(failures)))


def _named(audio: Sequence[Path]) -> list[_Recording]:
    paths = list(dict.fromkeys(Path(os.path.abspath(path)) for path in audio))  # noqa: PTH100 (links keep their names)
    common = os.path.commonpath([path.parent for path in paths])
    recordings = [_Recording(path, path.relative_to(common).with_suffix("").as_posix()) for path in paths]
    if len({recording.name for recording in recordings}) < len(recordings):
        raise ArtiscopeError("Two audio files in one folder have the same stem, so their results would collide.")
    return recordings


def _with_labels_or_prompts(recordings: list[_Recording], options: Options, failures: _Failures) -> list[_Recording]:
    """Those that can go on."""
    try:
        aligns = bool(alignable(options.align))
    except ValueError as error:
        raise ArtiscopeError(f"--align {options.align}: {error}.") from None
    if not aligns and (options.pronunciations or options.prompt_tier):
        raise ArtiscopeError("--pronunciations and --prompt-tier are for the aligner. Add --align english.")
    tiers = TierChoice(options.phone_tier, options.prompt_tier or (), aligns)
    finder = Finder([recording.path for recording in recordings], options.labels, tiers)
    usable = []
    for recording in recordings:
        with failures.caught():
            recording.labels = finder.labels(recording.path)
            if not recording.labels and aligns:
                recording.prompts = finder.prompts(recording.path)
            elif not recording.labels:
                finder.require_nothing_unread(recording.path)
            usable.append(recording)
    if not usable:
        raise ArtiscopeError("\n".join(failures))
    if bare := [each.name for each in usable if not (each.labels or each.prompts)]:
        log.info(
            "No labels, so no tokens, for %s. If transcripts lie beside the audio, add --align english.",
            listing(bare, 6),
        )
    return usable


def _textgrid(recording: _Recording) -> str:
    return stored_path(Path(f"{recording.name}.TextGrid"), Path())


def _require_free(recordings: list[_Recording], options: Options) -> None:
    tables = [options.output / f"{recording.name}.tsv" for recording in recordings]
    grids = [table.with_suffix(".TextGrid") for table in tables]
    aligned = [path_in(options.output / _LABELS, _textgrid(each)) for each in recordings if each.prompts]
    for target in [*tables, *grids, *aligned]:
        if target in grids and target.exists() and not is_of_scores(target):
            raise FileError(target, "it holds prompts or labels, which would be lost", "Choose another --output.")
        if target.exists() and not options.force:
            raise FileError(target, "it exists already", "Choose another --output, or pass --force to replace it.")
    if any(recording.labels or recording.prompts for recording in recordings):
        require_own_table(options.output / TOKENS, tables, force=options.force)


def _load(models: list[Path], encoder: Path | None) -> Continuums:
    continuums = Continuums.load(models, None, encoder)
    descriptions = continuums.descriptions
    if any(description.synthetic for description in descriptions):
        log.warning("These models were trained on synthetic voices; their scores say nothing about real speech.")
    if not descriptions[0].is_levelled:
        log.warning(
            "These models are of artiscope 0.1: their scores depend on the recording's level. Train them again."
        )
    for description in descriptions:
        if description.system in SCORING:
            log.info("%s %s_score: %s", description.feature, description.system, description.scale)
    return continuums


def _survey(recording: _Recording, continuums: Continuums, options: Options) -> None:
    """Audio that is too narrow for the models still gets its tokens and formants."""
    with opened_sound(recording.path, options.channel) as sound:
        for prompt in filter(is_whole, (recording.prompts or {}).get("", [])):
            require_alignable(recording.path, prompt, sound.seconds)
        recording.seconds = sound.seconds
        recording.rate = sound.file_rate
        if recording.labels:
            _read_tokens(recording, recording.labels, options.phone_tier)
        continuums.require_audible(sound, recording.path)
        recording.is_scored = True


def _read_tokens(recording: _Recording, labels: LabelFile, phone_tier: str | None) -> None:
    recording.tokens = read_tokens(labels, recording.path, recording.seconds, recording.rate, phone_tier)


def _align(aligning: Aligning, recordings: list[_Recording], options: Options, failures: _Failures) -> None:
    folder = options.output / _LABELS
    table = aligning.write(folder, [recording.name for recording in recordings])
    first_rows = table.drop_duplicates("recording").set_index("recording")
    for recording in recordings:
        row = first_rows.loc[recording.name]
        if not row.textgrid:
            failures.append(f"{recording.path.parent}{os.sep}{row.reason}")
            continue
        log.info("Wrote %s.", path_in(folder, row.textgrid))
        with failures.caught():
            _read_tokens(recording, LabelFile(path_in(folder, row.textgrid)), None)
    if recordings:
        write_alignments(folder / ALIGNMENTS, table)
    for warning in Aligned(folder, table).warnings():
        log.warning(with_flags(warning))


def _score(recording: _Recording, continuums: Continuums, options: Options) -> None:
    with opened_sound(recording.path, options.channel) as sound:
        outputs = continuums.outputs(sound)
    table = options.output / f"{recording.name}.tsv"
    write_frames(table, continuums.descriptions, outputs, recording.seconds)
    log.info("Wrote %s and its TextGrid.", table)
    if recording.tokens is not None:
        recording.tokens = recording.tokens.join(continuums.token_scores(recording.tokens, outputs))


def _with_speakers(recordings: list[_Recording], options: Options) -> dict[Path, pd.DataFrame]:
    """Each one's tokens. A tier's name is the speaker's; in another folder it may be somebody else's."""
    named = {}
    for recording in recordings:
        assert recording.tokens is not None
        home = recording.name if options.speaker_by == "file" else recording.name.rpartition("/")[0]
        speakers = [
            "/".join(filter(None, [home, tier])) or recording.path.parent.name for tier in recording.tokens.speaker
        ]
        owner = pd.DataFrame({"speaker": speakers, "utterance": recording.name})
        named[recording.path] = owner.join(recording.tokens.drop(columns="speaker"))
    return named

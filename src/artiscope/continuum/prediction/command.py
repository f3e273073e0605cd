"""From the command's arguments to its files. Whatever can be refused is refused before anything slow begins."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from artiscope.acoustics.sound import opened_sound
from artiscope.continuum.model_files import models_in
from artiscope.continuum.prediction.frame_files import frame_names, is_of_scores, write_frames
from artiscope.continuum.prediction.labelled import Labelled, align_given, labels_name, read_given
from artiscope.continuum.prediction.options import Options, speaking_of_flags
from artiscope.continuum.prediction.output import Output
from artiscope.continuum.prediction.token_files import TOKENS, model_name, write_tokens
from artiscope.continuum.scoring import Continuums
from artiscope.continuum.systems import SCORING, SYSTEMS
from artiscope.corpus.given import select_given
from artiscope.corpus.label_finder import LabelFinder
from artiscope.corpus.ledger import Ledger, NothingUsableError
from artiscope.corpus.recordings import Recording
from artiscope.corpus.selection import Selection
from artiscope.english import listing
from artiscope.errors import ArtiscopeError, FileError

log = logging.getLogger(__name__)


def predict_files(folder: Path, audio: Sequence[Path], options: Options) -> None:
    """Write `<stem>.tsv` and `<stem>.TextGrid` for each file, keeping the files' folders apart below the output."""
    output = Output(options.output)
    with speaking_of_flags(), TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            _predict(folder, _selected(audio, output), options, output, Path(scratch))
        finally:
            output.save()


def _predict(folder: Path, selection: Selection, options: Options, output: Output, scratch: Path) -> None:
    ledger = selection.ledger
    models = models_in(folder, SYSTEMS)
    finder = LabelFinder(selection, options.for_the_corpus, aligns=bool(options.align))
    unlabelled = [name for name, recording in selection.chosen.items() if finder.has_none(recording)]
    bare = [] if options.align else unlabelled
    for name in bare:
        with _caught(ledger, name):
            finder.require_nothing_unread(selection.chosen[name])
    _require_free(selection, unlabelled if options.align else [], output, force=options.force)
    continuums = _load(models, options.encoder)
    if without := [name for name in bare if name not in ledger.excluded]:
        log.info("No labels, so no tokens, for %s. For transcripts, add --align english.", listing(without, 6))

    labelled = Labelled(pd.DataFrame(), {})
    if with_labels := {name: each for name, each in selection.chosen.items() if name not in bare}:
        own = replace(selection, chosen=with_labels)
        aligned = align_given(own, options, output, scratch) if options.align and unlabelled else None
        try:
            labelled = read_given(own, options, aligned, scratch)
        except NothingUsableError:
            if not without:
                raise
    scores = []
    heard = {source.path for source in labelled.sources.values()}
    for name, recording in selection.chosen.items():
        if name in without or recording.path in heard:
            with _caught(ledger, name):
                scores += _score(name, recording, labelled, continuums, options, output)
    if heard:
        names = {recording.path: name for name, recording in selection.chosen.items()}
        write_tokens(labelled, scores, names, model_name(folder, continuums), continuums, options, output)
    if failures := [ledger.excluded[name] for name in ledger.left_out_unasked()]:
        raise ArtiscopeError("\n".join(dict.fromkeys(failures)))


@contextmanager
def _caught(ledger: Ledger, name: str) -> Iterator[None]:
    """One recording's fault does not stop the others. All are told at the end."""
    try:
        yield
    except FileError as error:
        ledger.exclude_broken(name, error)


def _selected(audio: Sequence[Path], output: Output) -> Selection:
    """A recording is named by its path below the folder that all have in common, without the suffix.

    Where another recording has results under that name, the name begins a folder higher.
    """
    paths = list(dict.fromkeys(Path(os.path.abspath(path)) for path in audio))  # noqa: PTH100 (links keep their names)
    if len({path.with_suffix("") for path in paths}) < len(paths):
        raise ArtiscopeError("Two audio files in one folder have the same stem, so their results would collide.")
    common = Path(os.path.commonpath([path.parent for path in paths]))
    for root in (common, *common.parents):
        tables = {path.relative_to(root).with_suffix(".tsv").as_posix(): path for path in paths}
        if not any(output.is_of_other_audio(*each) for each in tables.items()):
            break
    return select_given(root, paths, is_of_scores, Ledger(root.name))


def _require_free(selection: Selection, to_align: list[str], output: Output, *, force: bool) -> None:
    for name, recording in selection.chosen.items():
        for target in [*frame_names(name), *[labels_name(name)] * (name in to_align)]:
            path = output.folder / target
            if target.casefold() == TOKENS:
                raise FileError(
                    path, "both the tokens and one recording's frames would go there", "Rename the recording."
                )
            if not path.exists():
                continue
            if path.parent.samefile(recording.path.parent) and not is_of_scores(path):
                raise FileError(path, "it belongs to the recording, and would be lost", "Choose another --output.")
            if not force:
                fix = "Choose another --output, or pass --force. A file that you have edited is then set aside."
                raise FileError(path, "it exists already", fix)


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


def _score(
    name: str, recording: Recording, labelled: Labelled, continuums: Continuums, options: Options, output: Output
) -> list[pd.DataFrame]:
    """Write the recording's frames, and return its tokens' scores. Each speaker is heard in their own channel."""
    heard_in = {utterance: each.channel for utterance, each in labelled.sources.items() if each.path == recording.path}
    channels = list(dict.fromkeys(heard_in.values())) or [options.channel]
    scores = []
    hearing = continuums.descriptions[0].hearing
    vectors = labelled.vectors if labelled.vectors and labelled.vectors.hearing == hearing else None
    for channel in channels:
        utterances = [utterance for utterance, own in heard_in.items() if own == channel]
        made = vectors.pieces_of(utterances[0]) if vectors and utterances else ()
        with opened_sound(recording.path, channel) as sound:
            continuums.require_audible(sound, recording.path)
            outputs = continuums.outputs(sound, made=made)
        names = frame_names(name if len(channels) == 1 else f"{name}-channel-{channel}")
        with output.writing(*names, audio=recording.path):
            write_frames(output.folder / names[0], continuums.descriptions, outputs, sound.seconds)
        log.info("Wrote %s and its TextGrid.", output.folder / names[0])
        if utterances:
            scores.append(continuums.token_scores(labelled.tokens[labelled.tokens.utterance.isin(utterances)], outputs))
    return scores

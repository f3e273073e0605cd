"""From the command's arguments to its files."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from artiscope.acoustics.sound import opened_sound
from artiscope.continuum.prediction.frame_files import write_frames
from artiscope.continuum.prediction.labelling import Neighbours, align_prompts, read_tokens
from artiscope.continuum.prediction.token_files import TOKENS, require_own_table, write_tokens
from artiscope.continuum.scoring import Continuums
from artiscope.continuum.systems import BASELINE, SCORING, SYSTEMS
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.labels import LabelFile, read_labels

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    """The command's options, under their own names."""

    output: Path
    channel: int | None = None
    force: bool = False
    align: str | None = None
    pronunciations: Path | None = None
    labels: Path | None = None
    phone_tier: str | None = None
    speaker_by: str = "folder"
    encoder: Path | None = None


def predict_files(folder: Path, audio: Sequence[Path], options: Options) -> None:
    """Write `<stem>.tsv` and `<stem>.TextGrid` for each file, keeping the files' folders apart below the output."""
    paths = [Path(os.path.abspath(path)) for path in audio]  # noqa: PTH100 (links keep their names)
    common = os.path.commonpath([path.parent for path in paths])
    names = {path: path.relative_to(common).with_suffix("") for path in paths}
    if len(set(names.values())) < len(names):
        raise ArtiscopeError("Two audio files in one folder have the same stem, so their results would collide.")
    tables = {path: options.output / f"{name}.tsv" for path, name in names.items()}
    aligned = {path: options.output / "labels" / f"{name}.TextGrid" for path, name in names.items()}
    labels, prompts, failures = _labels_and_prompts(names, options)
    written = [*tables.values(), *(table.with_suffix(".TextGrid") for table in tables.values())]
    _require_free([*written, *(aligned[path] for path in prompts)], labels, options)
    if labels or prompts:
        require_own_table(options.output / TOKENS, written, force=options.force)

    continuums = _load(folder, options.encoder)
    if prompts:
        made, unaligned = align_prompts(prompts, aligned, options.pronunciations, options.channel)
        labels |= made
        failures += unaligned
    tokens = {}
    for path in names:
        try:
            with opened_sound(path, options.channel) as sound:
                continuums.require_audible(sound, path)
                outputs = continuums.outputs(sound)
        except FileError as error:
            failures.append(str(error))
            continue
        write_frames(tables[path], continuums.descriptions, outputs, sound.seconds)
        log.info("Wrote %s and its TextGrid.", tables[path])
        try:
            if path in labels:
                own = read_tokens(labels[path], path, sound.seconds, sound.file_rate, options.phone_tier)
                tokens[path] = _named(own.join(continuums.token_scores(own, outputs)), path, names[path], options)
        except ArtiscopeError as error:
            log.warning("No tokens for %s. %s", path.name, error)
    if tokens:
        write_tokens(options.output, tokens, continuums.descriptions, options.channel)
    if failures:
        raise ArtiscopeError("\n".join(dict.fromkeys(failures)))


def _labels_and_prompts(
    names: dict[Path, Path], options: Options
) -> tuple[dict[Path, LabelFile], dict[Path, str], list[str]]:
    """Each file's timed labels, or else with `align` its prompt; and what is amiss."""
    if options.labels and not options.labels.is_dir():
        raise FileError(options.labels, "it is no folder", "Check --labels.")
    neighbours = Neighbours()
    labels = {}
    prompts = {}
    failures = []
    for path, name in names.items():
        stems = [options.labels / name] if options.labels else []
        try:
            if file := neighbours.labels(path, [*stems, path.with_suffix("")]):
                labels[path] = file
            elif options.align and (prompt := neighbours.prompt(path)):
                prompts[path] = prompt
            elif options.align:
                raise FileError(path, "it has neither labels nor a transcript", "Add a .txt file of the same stem.")
        except FileError as error:
            failures.append(str(error))
    if not labels and not options.align:
        log.info(
            "There are no labels, so no table of tokens. If transcripts lie beside the audio, add --align english."
        )
    return labels, prompts, failures


def _require_free(targets: list[Path], labels: dict[Path, LabelFile], options: Options) -> None:
    label_files = {file.path.resolve(): file for file in labels.values()}
    for target in targets:
        if target.exists() and (file := label_files.get(target.resolve())) and _has_phones(file, options.phone_tier):
            raise FileError(target, "it holds the recording's labels, which would be lost", "Choose another --output.")
        if target.exists() and not options.force:
            raise FileError(target, "it exists already", "Choose another --output, or pass --force to replace it.")


def _has_phones(file: LabelFile, phone_tier: str | None) -> bool:
    """False for the TextGrid of scores that an earlier run left beside the audio."""
    try:
        return bool(read_labels(file, phone_tier=phone_tier).phones)
    except FileError:
        return False


def _load(folder: Path, encoder: Path | None) -> Continuums:
    features = sorted(path.parent for path in folder.glob(f"*/{BASELINE.name}.model"))
    if not features:
        raise FileError(folder, "it holds no trained continuum", "Name a folder such as results/continuum/<corpus>.")
    continuums = Continuums.load(
        [feature / f"{system}.model" for feature in features for system in SYSTEMS], None, encoder
    )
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


def _named(tokens: pd.DataFrame, path: Path, name: Path, options: Options) -> pd.DataFrame:
    speaker = name.as_posix() if options.speaker_by == "file" else name.parent.as_posix()
    owner = {"speaker": path.parent.name if speaker == "." else speaker, "utterance": name.as_posix()}
    return pd.DataFrame(owner, tokens.index).join(tokens)

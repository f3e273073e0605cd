"""The tokens of the given recordings, by the workflow's own stages: alignment, the corpus stage and its checks."""

import logging
import shutil
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from artiscope.acoustics.extraction import extract_vectors
from artiscope.acoustics.mfcc import MFCC_SETTINGS
from artiscope.acoustics.vectors import Vectors
from artiscope.acoustics.voices import require_one_voice_each
from artiscope.checks.audio import check_audio
from artiscope.checks.findings import evidence, meaning
from artiscope.continuum.prediction.options import Options, with_flags
from artiscope.continuum.prediction.output import Output
from artiscope.continuum.vowels.tokens import described_tokens, usable_tokens, vowels_of
from artiscope.corpus.aligned import Aligned
from artiscope.corpus.selection import Selection
from artiscope.corpus.stage import index_audio
from artiscope.corpus.tables import audio_sources, paired, path_in
from artiscope.errors import FileError
from artiscope.formats.audio import AudioSource
from artiscope.support.files import atomic
from artiscope.tables import read_table, write_table

log = logging.getLogger(__name__)

LABELS = "labels"
_ALIGNMENTS = f"{LABELS}/alignments.tsv"


class Labelled(NamedTuple):
    tokens: pd.DataFrame  # a recording has an `utterance` for each speaker in it
    sources: dict[str, AudioSource]  # of those utterances
    vectors: Vectors | None = None  # those that the checks have used


def labels_name(recording: str) -> str:
    """In the output folder, for the aligner's TextGrid."""
    return f"{LABELS}/{recording}.TextGrid"


def align_given(selection: Selection, options: Options, output: Output, scratch: Path) -> Aligned:
    """Label the recordings that have prompts and no labels."""
    # Imported here, since most runs would wait for the aligner's libraries in vain.
    from artiscope.alignment.stage import align_takes, find_takes
    from artiscope.alignment.takes import alignment_table

    takes, refused = find_takes(selection, options.for_the_corpus, None)
    rows = align_takes(takes, selection.root, options.for_the_aligner, "", scratch / LABELS) if takes else []
    table = alignment_table([*rows, *refused])
    for row in table[table.textgrid != ""].drop_duplicates("textgrid").itertuples():
        name = path_in(Path(LABELS), row.textgrid).as_posix()
        with output.writing(name, audio=path_in(selection.root, row.recording)), atomic(output.folder / name) as path:
            shutil.copyfile(scratch / name, path)
        log.info("Wrote %s.", output.folder / name)
    if rows:
        # The rows of other recordings stay.
        earlier = read_table(output.folder / _ALIGNMENTS) if output.is_own(_ALIGNMENTS) else table[:0]
        with output.writing(_ALIGNMENTS):
            write_table(
                output.folder / _ALIGNMENTS, pd.concat([earlier[~earlier.recording.isin(table.recording)], table])
            )
    return Aligned(output.folder / LABELS, table)


def read_given(selection: Selection, options: Options, aligned: Aligned | None, scratch: Path) -> Labelled:
    """Recordings that cannot be used go in the selection's ledger."""
    ledger = selection.ledger
    corpus = index_audio(selection, options.for_the_corpus, aligned)
    for note in ledger.notes:
        log.info(with_flags(note))
    sources = audio_sources(selection.root, corpus.utterances)
    rows = paired(corpus.utterances)
    has_speech = rows.utterance.isin(corpus.tokens.utterance[corpus.tokens.kind == "speech"])
    for row in rows[~rows.audio.isin(rows.audio[has_speech])].itertuples():
        problem = "it has no phones, only pauses and noise"
        ledger.exclude_broken(row.utterance, FileError(row.labels, problem, "Check it, and `phone_tier`."))

    vectors = extract_vectors(sources, MFCC_SETTINGS, ledger, scratch / "vectors", is_for_training=False)
    verdicts, findings = check_audio(vectors, corpus.utterances, corpus.tokens, options.for_the_checks, ledger)
    for verdict in verdicts:
        log.info("Check of %s: %s. %s", verdict.check, verdict.outcome, with_flags(verdict.summary))
    for row in findings[findings.action == "cut"].itertuples():
        stretch = f"from {row.start:.1f} to {row.end:.1f} s"
        log.warning("%s has no tokens %s: %s (%s).", row.utterance, stretch, meaning(row), evidence(row))

    usable = usable_tokens(corpus.tokens, corpus.utterances, ledger.excluded, findings)
    if not options.speaker_by:
        require_one_voice_each(vowels_of(usable), sources)
    tokens = described_tokens(usable, corpus.tokens, corpus.phones, options.pronunciations)
    return Labelled(tokens, {name: sources[name] for name in tokens.utterance.unique()}, vectors)

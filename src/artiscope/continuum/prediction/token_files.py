"""The table of all scored tokens, and the figure of their vowels."""

import logging
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from artiscope.acoustics.formants import far_tokens_sentence, measure_formants
from artiscope.continuum.description import ModelDescription
from artiscope.continuum.prediction.options import Options
from artiscope.continuum.vowels.space import FEWEST_DRAWN, vowel_means, vowel_scores
from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.text import read_bytes
from artiscope.phonetics.vowels import is_vowel_token
from artiscope.tables import read_table, write_table

log = logging.getLogger(__name__)

TOKENS = "tokens.tsv"
ALIGNMENTS = "alignments.tsv"
_FIRST_COLUMNS = b"speaker\tutterance\tphone\t"


def require_own_table(path: Path, others: list[Path], *, force: bool) -> None:
    """An earlier run's table is added to. Any other file of that name is not to be lost."""
    if path in others:
        raise FileError(path, "both the tokens and one recording's frames would go there", "Rename that recording.")
    if path.exists() and not force and not _is_own_table(path):
        raise FileError(path, "it exists already", "Choose another --output, or pass --force to replace it.")


def _is_own_table(path: Path) -> bool:
    return path.exists() and read_bytes(path).startswith(_FIRST_COLUMNS)


def write_alignments(path: Path, table: pd.DataFrame) -> None:
    """The rows of other recordings in an earlier table stay."""
    earlier = [read_table(path)] if path.exists() else []
    write_table(path, pd.concat([*(own[~own.recording.isin(table.recording)] for own in earlier), table]))


def write_tokens(by_audio: Mapping[Path, pd.DataFrame], descriptions: list[ModelDescription], options: Options) -> None:
    """The rows of other recordings in an earlier table stay, as their own files do."""
    tokens = pd.concat(by_audio.values(), ignore_index=True)
    paths = {name: audio for audio, own in by_audio.items() for name in own.utterance.unique()}
    vowels = tokens[is_vowel_token(tokens)]
    tokens = tokens.join(measure_formants(vowels, paths, options.channel, options.formant_ceiling))
    if remark := far_tokens_sentence(tokens):
        log.warning(remark)
    kept = []
    if _is_own_table(path := options.output / TOKENS):
        earlier = read_table(path, text=[column for column in tokens if column.endswith("_class")])
        kept = [earlier[~earlier.utterance.isin(paths)]]
    tokens = pd.concat([*kept, tokens], ignore_index=True)
    write_table(path, tokens)
    log.info("Wrote %s, with %d tokens of %s.", path, len(tokens), listing(tokens.speaker.unique(), 12))
    scores = [column for column in vowel_scores(descriptions) if column in tokens]
    _draw(options.output, tokens, scores, synthetic=descriptions[0].synthetic)


def _draw(folder: Path, tokens: pd.DataFrame, scores: list[str], *, synthetic: bool) -> None:
    means = vowel_means(tokens, scores, FEWEST_DRAWN)
    vowels = set(tokens.phone[tokens.f1.notna()])
    if not vowels:
        log.warning("There are no formants, since no label is a vowel in ARPAbet, the IPA or SAMPA.")
    elif rare := sorted(vowels - set(means.phone)):
        log.info("Not drawn, with under %d tokens: %s.", FEWEST_DRAWN, listing(rare))
    if len(means):
        from artiscope.continuum.vowels.figures import vowel_space_figures
        from artiscope.drawing.gallery import save_figure

        for name, figure, _ in vowel_space_figures(means):
            save_figure(folder / name, figure, synthetic=synthetic)
            log.info("Wrote %s.pdf and its PNG.", folder / name)

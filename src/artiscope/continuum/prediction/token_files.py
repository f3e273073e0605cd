"""The table of all scored tokens, and the figure of their vowels."""

import logging
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from artiscope.acoustics.formants import measure_formants
from artiscope.continuum.description import ModelDescription
from artiscope.continuum.vowels.space import measured_vowels, vowel_means, vowel_scores
from artiscope.errors import FileError
from artiscope.formats.text import read_bytes
from artiscope.phonetics.vowels import vowels_among
from artiscope.tables import read_table, write_table

log = logging.getLogger(__name__)

TOKENS = "tokens.tsv"
_FIRST_COLUMNS = b"speaker\tutterance\tphone\t"


def require_own_table(path: Path, others: list[Path], *, force: bool) -> None:
    """An earlier run's table is added to. Any other file of that name is not to be lost."""
    if path in others:
        raise FileError(path, "both the tokens and one recording's frames would go there", "Rename that recording.")
    if path.exists() and not force and not _is_own_table(path):
        raise FileError(path, "it exists already", "Choose another --output, or pass --force to replace it.")


def _is_own_table(path: Path) -> bool:
    return path.exists() and read_bytes(path).startswith(_FIRST_COLUMNS)


def write_tokens(
    folder: Path, by_audio: Mapping[Path, pd.DataFrame], descriptions: list[ModelDescription], channel: int | None
) -> None:
    """The rows of other recordings in an earlier table stay, as their own files do."""
    tokens = pd.concat(by_audio.values(), ignore_index=True)
    paths = {name: audio for audio, own in by_audio.items() for name in own.utterance.unique()}
    tokens = tokens.join(
        measure_formants(tokens[tokens.phone.isin(vowels_among(tokens.phone.unique()))], paths, channel)
    )
    kept = []
    if _is_own_table(path := folder / TOKENS):
        earlier = read_table(path, text=[column for column in tokens if column.endswith("_class")])
        kept = [earlier[~earlier.utterance.isin(paths)]]
    tokens = pd.concat([*kept, tokens], ignore_index=True)
    write_table(path, tokens)
    log.info("Wrote %s, with %d tokens.", path, len(tokens))

    scores = vowel_scores(descriptions)
    if len(vowels := measured_vowels(tokens, scores)):
        from artiscope.continuum.vowels.figures import vowel_space_figures
        from artiscope.drawing.gallery import save_figure

        for name, figure, _ in vowel_space_figures(vowel_means(vowels, scores)):
            save_figure(folder / name, figure, synthetic=descriptions[0].synthetic)
            log.info("Wrote %s.pdf and its PNG.", folder / name)

"""The table of all scored tokens, and the figure of their vowels."""

import hashlib
import logging
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from artiscope.acoustics.formants import far_tokens_sentence, measure_formants, withheld_sentence
from artiscope.continuum.prediction.labelled import Labelled
from artiscope.continuum.prediction.options import Options
from artiscope.continuum.prediction.output import Output
from artiscope.continuum.scoring import Continuums
from artiscope.continuum.vowels.normalising import normalised_formants
from artiscope.continuum.vowels.space import FEWEST_DRAWN, vowel_means, vowel_scores
from artiscope.continuum.vowels.tokens import read_scored, vowels_of, with_measures
from artiscope.english import listing
from artiscope.tables import write_table

log = logging.getLogger(__name__)

TOKENS = "tokens.tsv"
# These count within one run.
_LEFT_OUT = ["token", "unit", "order"]


def model_name(folder: Path, continuums: Continuums) -> str:
    """The folder's name, and enough of a checksum to tell models that were trained again."""
    checksums = "".join(sorted(each.model_sha256 for each in continuums.descriptions))
    return f"{folder.resolve().name} ({hashlib.sha256(checksums.encode()).hexdigest()[:8]})"


def write_tokens(
    labelled: Labelled,
    scores: list[pd.DataFrame],
    names: Mapping[Path, str],
    model: str,
    continuums: Continuums,
    options: Options,
    output: Output,
) -> None:
    """`names` are the recordings'. The rows of other recordings in an earlier table stay, as their own files do."""
    tokens, sources, _ = labelled
    formants = measure_formants(vowels_of(tokens), sources, options.formant_ceiling)
    for remark in filter(None, [withheld_sentence(formants), far_tokens_sentence(formants)]):
        log.warning(remark)
    measures = pd.concat([*([pd.concat(scores)] if scores else []), formants], axis=1)
    tokens = with_measures(tokens, measures).drop(columns=_LEFT_OUT)
    tokens["audio"] = tokens.utterance.map({name: output.place_of(each.path) for name, each in sources.items()})
    tokens["utterance"] = tokens.utterance.map({name: names[each.path] for name, each in sources.items()})
    tokens["model"] = model
    tokens = tokens.iloc[np.lexsort([tokens.start, pd.factorize(tokens.utterance)[0]])]

    path = output.folder / TOKENS
    if output.is_own(TOKENS):
        tokens = _after(read_scored(path), tokens, output)
    elif path.exists():
        log.warning("The new %s has only the recordings of this run.", TOKENS)
    tokens = tokens.reset_index(drop=True)
    tokens = tokens.assign(**normalised_formants(tokens))
    with output.writing(TOKENS):
        write_table(path, tokens)
    log.info("Wrote %s, with %d tokens of %s.", path, len(tokens), listing(tokens.speaker.unique(), 12))

    drawn = [column for column in vowel_scores(continuums.descriptions) if column in tokens]
    if others := sorted(set(tokens.model) - {model}):
        log.warning(
            "Its other rows were scored by %s. Those scores are not comparable, and not drawn.", listing(others)
        )
        tokens.loc[tokens.model != model, drawn] = np.nan
    _draw(output, tokens, drawn, synthetic=continuums.descriptions[0].synthetic)


def _after(earlier: pd.DataFrame, tokens: pd.DataFrame, output: Output) -> pd.DataFrame:
    """Both tables as one, with each recording once. Namesakes from different folders stay different people."""
    is_gone = earlier.audio.map({place: not (output.folder / place).exists() for place in earlier.audio.unique()})
    # A recording that has moved is known by its file's name and its tokens.
    keys = [pd.MultiIndex.from_arrays(_identity(each)) for each in (earlier, tokens)]
    moved = earlier.audio[is_gone & keys[0].isin(keys[1])]
    earlier = earlier[~earlier.audio.isin([*tokens.audio.unique(), *moved.unique()])]

    def folders(table: pd.DataFrame) -> pd.Series:
        return table.audio.str.rpartition("/")[0]

    known = set(zip(earlier.speaker, folders(earlier), strict=True)) if len(earlier) else set()
    is_known = pd.MultiIndex.from_arrays([tokens.speaker, folders(tokens)]).isin(known)
    is_namesake = tokens.speaker.isin(earlier.speaker) & ~is_known
    homes = folders(tokens).str.replace(r"^(\.\./?)+", "", regex=True)
    speakers = tokens.speaker.mask(is_namesake, homes + "/" + tokens.speaker)
    return pd.concat([earlier, tokens.assign(speaker=speakers)])


def _identity(tokens: pd.DataFrame) -> list[pd.Series]:
    return [tokens.audio.map(lambda place: PurePosixPath(place).name), tokens.start.round(4), tokens.end.round(4)]


def _draw(output: Output, tokens: pd.DataFrame, scores: list[str], *, synthetic: bool) -> None:
    means = vowel_means(tokens, scores, FEWEST_DRAWN)
    vowels = set(tokens.phone[tokens.f1.notna()])
    if vowels_of(tokens).empty:
        log.warning("There are no formants, since no label was taken for a vowel. List the vowels in --vowels.")
    elif rare := sorted(vowels - set(means.phone)):
        log.info("Not drawn, with under %d tokens: %s.", FEWEST_DRAWN, listing(rare))
    output.remove_own("vowel-space")
    if len(means):
        from artiscope.continuum.vowels.figures import vowel_space_figures
        from artiscope.drawing.gallery import save_figure

        for name, figure, _ in vowel_space_figures(means):
            with output.writing(f"{name}.pdf", f"{name}.png"):
                save_figure(output.folder / name, figure, synthetic=synthetic)
            log.info("Wrote %s.pdf and its PNG.", output.folder / name)

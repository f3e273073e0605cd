"""What the report says of the vowel space, and of the check against the tongue."""

import re
from collections.abc import Iterator

import pandas as pd

from artiscope.acoustics.formants import CEILINGS, FORMANT_COUNT
from artiscope.continuum.report import CONTINUUM_TERMS
from artiscope.continuum.vowels.outputs import (
    ACOUSTIC_TOKENS,
    SCORED_TOKENS,
    TONGUE_CHECK,
    TONGUE_FIGURES,
    VOWEL_FIGURES,
    VOWEL_SEPARATION,
)
from artiscope.continuum.vowels.space import NORMALISED_FORMANTS
from artiscope.errors import listing
from artiscope.page.blocks import Block, Paragraph, Section, pictures, table
from artiscope.page.part import About, Part, Remark
from artiscope.phonetics.anatomy import TONGUE
from artiscope.phonetics.channels import Channel
from artiscope.support.results import Results
from artiscope.support.settings import Entry, WholeConfig

# What each measure should follow: the axis, and the sign of the correlation.
_EXPECTED = {
    "height": ("y", {"F1": ("f1", -1), "the score": ("high-low_regr_score", 1)}),
    "backness": ("x", {"F2": ("f2", -1), "the score": ("fr-back_regr_score", 1)}),
}
_TONGUE_TITLE = "Audio against the tongue"


def _vowel_finding(results: Results) -> str:
    rows = results.table(VOWEL_SEPARATION).set_index("measure")
    if rows.empty:
        return "There are too few vowels of unseen speakers, or no continuum of vowels, to set scores against formants."
    scores = rows.loc["scores, normalised"]
    formants = rows.loc[NORMALISED_FORMANTS]
    winner = "The scores" if scores.difference > 0 else "Formants"
    interval = f" (95% interval of the difference: {scores.difference_low:+z.1f} to {scores.difference_high:+z.1f})"
    if pd.isna(scores.difference_low):
        verdict = f"{winner} tell the vowels apart better, but with so few speakers that may be chance"
        interval = ""
    elif scores.difference_low > 0 or scores.difference_high < 0:
        verdict = f"{winner} tell the vowels apart better"
    else:
        verdict = "Neither the scores nor formants clearly tell the vowels apart better"
    return (
        f"{verdict}. Of {scores.tokens:,.0f} tokens of {scores.vowels:.0f} vowels, the scores name "
        f"{scores.accuracy:.0f}% correctly and F1 with F2 {formants.accuracy:.0f}%, both normalised for each "
        f"speaker{interval}."
    )


def _vowel_space(results: Results, config: WholeConfig, corpus: Entry) -> list[Block]:
    return [
        Paragraph(_vowel_finding(results)),
        Paragraph(
            f"Every token's scores, and each vowel's formants, are in {results.name(SCORED_TOKENS)}. Here only the "
            "speakers whom the models were not trained on are used."
        ),
        *pictures(results, VOWEL_FIGURES),
        *table(
            "Percent of vowel tokens named correctly, and the difference from the normalised formants",
            results.table(VOWEL_SEPARATION),
            1,
        ),
    ]


def _tongue_finding(results: Results) -> str:
    """On the tongue's own sensors, and only in the direction that the measure is meant to follow."""
    check = results.table(TONGUE_CHECK)
    if check.empty:
        return "There are too few tokens with audio to set them against the sensors."
    channels = [Channel.named(name) for name in check.channel]
    sentences = []
    for quantity, (axis, measures) in _EXPECTED.items():
        is_tongue = [each.axis == axis and bool(re.fullmatch(TONGUE, each.sensor, re.IGNORECASE)) for each in channels]
        parts = []
        for name, (measure, sign) in measures.items():
            rows = check[pd.Series(is_tongue) & (check.measure == measure)].dropna(subset="correlation")
            if len(rows):
                parts.append(_correlation(name, rows.loc[(sign * rows.correlation).idxmax()], sign))
        if parts:
            sentences.append(f"The tongue's {quantity}: {'; '.join(parts)}.")
    return " ".join(sentences) or "No sensor has the usual name of a tongue sensor; the figure has every channel."


def _correlation(name: str, row: pd.Series, sign: int) -> str:
    value = f"{row.channel} {row.correlation:+z.2f}"
    if pd.isna(row.low):
        return f"{name} is not tested, for want of utterances ({value})"
    follows = min(sign * row.low, sign * row.high) > 0
    return (
        f"{name} {'follows it' if follows else 'is not shown to follow it'} ({value}, {row.low:+z.2f} to "
        f"{row.high:+z.2f})"
    )


def _tongue_section(results: Results, config: WholeConfig, speaker: Entry) -> list[Block]:
    if not (corpus := speaker.scored_by):
        return []
    results = results.within(scored=speaker.name)
    acoustics = results.table(ACOUSTIC_TOKENS)
    blocks: list[Block] = [
        Paragraph(CONTINUUM_TERMS),
        Paragraph(
            f"The audio was scored by the continuums of {corpus}. {_tongue_finding(results)} Those are rank "
            "correlations over the vowels, at the best tongue sensor, with 95% intervals. A score is no measure of "
            f"the tongue unless it does well here. The numbers are in {results.name(TONGUE_CHECK)}."
        ),
        *pictures(results, TONGUE_FIGURES),
    ]
    if len(unscored := acoustics[acoustics.reason != ""]):
        text = (
            f"{len(unscored):,} tokens have no scores, in {listing(unscored.utterance.unique(), 12)}. The first "
            f"reason: {unscored.reason.iloc[0]} All are in {results.name(ACOUSTIC_TOKENS)}."
        )
        blocks.append(Paragraph(text, warning=True))
    return [Section(_TONGUE_TITLE, blocks, folded=True)]


def _remarks(results: Results, config: WholeConfig, speaker: Entry) -> Iterator[Remark]:
    if speaker.scored_by:
        reasons = results.table(ACOUSTIC_TOKENS, scored=speaker.name).reason
        if unscored := (reasons != "").sum():
            yield Remark(f"{unscored:,} tokens have no audio scores.", section=_TONGUE_TITLE)


def _methods(results: Results, config: WholeConfig) -> Iterator[str]:
    if config.corpora:
        yield (
            "A token's score is the median over its middle third, as are F1 and F2 (Praat's Burg analysis, "
            f"{FORMANT_COUNT} formants), with a ceiling for each speaker from {CEILINGS[0]:,} to {CEILINGS[-1]:,} Hz "
            "that makes each vowel's tokens most alike. Vowels were told apart by a linear discriminant, leaving one "
            "speaker out."
        )


REPORT = Part(
    speaker=About(remarks=_remarks, findings=_tongue_section), corpus=About(findings=_vowel_space), methods=_methods
)

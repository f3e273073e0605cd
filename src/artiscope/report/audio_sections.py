"""Audio as a measure: the scores' scales, the vowel space, and the check against the tongue."""

import re

import pandas as pd

from artiscope import layout
from artiscope.anatomy import TONGUE
from artiscope.channels import Channel
from artiscope.continuum.description import ModelDescription
from artiscope.continuum.systems import SCORING, TITLES
from artiscope.continuum.vowel_space import NORMALISED_FORMANTS
from artiscope.errors import listing
from artiscope.report.blocks import Block, Bullets, Paragraph, Section, pictures, table
from artiscope.report.data_sections import corpus_data
from artiscope.report.glossary import CONTINUUMS
from artiscope.results import Results

# What each measure should follow: the axis, and the sign of the correlation.
_EXPECTED = {
    "height": ("y", {"F1": ("f1", -1), "the score": ("high-low_regr_score", 1)}),
    "backness": ("x", {"F2": ("f2", -1), "the score": ("fr-back_regr_score", 1)}),
}


def vowel_finding(results: Results) -> str:
    rows = results.table(layout.VOWEL_SEPARATION).set_index("measure")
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


def corpus_findings(results: Results, features: list[str]) -> Section:
    accuracy = results.table(layout.ACCURACY).query("protocol == 'balanced' and value == 'balanced'")
    percent = accuracy.set_index(["feature", "system"]).accuracy
    guesses = {
        feature: 100 / len(results.json(layout.MODEL_DESCRIPTION, feature=feature, system="regr")["values"])
        for feature in features
    }
    sentences = [
        f"In new speakers, REGR gets a value of {feature} right {percent[feature, 'regr']:.0f}% of the time, on "
        f"average over the values. Guessing would get {guesses[feature]:.0f}%."
        for feature in features
    ]
    blocks: list[Block] = [
        Paragraph(CONTINUUMS),
        Bullets([*map(Paragraph, sentences), Paragraph(vowel_finding(results))]),
        Paragraph(
            f"Every token's scores, and each vowel's formants, are in {results.name(layout.SCORED_TOKENS)}. Here only "
            f"the speakers whom the models were not trained on are used."
        ),
        *pictures(results, layout.CONTINUUM_FIGURES, only=("vowel-space",)),
        *table(
            "Percent of vowel tokens named correctly, and the difference from the normalised formants",
            results.table(layout.VOWEL_SEPARATION),
            1,
        ),
    ]
    rows = []
    for feature in features:
        for system in SCORING:
            description = ModelDescription(**results.json(layout.MODEL_DESCRIPTION, feature=feature, system=system))
            rows.append((feature, TITLES[system], description.scale))
    blocks += table(
        "The scale of each score. None is in mm", pd.DataFrame(rows, columns=["feature", "system", "scale"])
    )
    return Section(f"Audio corpus {results.keys['corpus']}", [*blocks, corpus_data(results, features)])


def tongue_finding(results: Results) -> str:
    """On the tongue's own sensors, and only in the direction that the measure is meant to follow."""
    check = results.table(layout.TONGUE_CHECK)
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


def tongue_section(results: Results, corpus: str) -> Section:
    acoustics = results.table(layout.ACOUSTIC_TOKENS)
    blocks: list[Block] = [
        Paragraph(CONTINUUMS),
        Paragraph(
            f"The audio was scored by the continuums of {corpus}. {tongue_finding(results)} Those are rank "
            "correlations over the vowels, at the best tongue sensor, with 95% intervals. A score is no measure of "
            f"the tongue unless it does well here. The numbers are in {results.name(layout.TONGUE_CHECK)}."
        ),
        *pictures(results, layout.TONGUE_FIGURES),
    ]
    if len(unscored := acoustics[acoustics.reason != ""]):
        text = (
            f"{len(unscored):,} tokens have no scores, in {listing(unscored.utterance.unique(), 12)}. The first "
            f"reason: {unscored.reason.iloc[0]} All are in {results.name(layout.ACOUSTIC_TOKENS)}."
        )
        blocks.append(Paragraph(text, warning=True))
    return Section("Audio against the tongue", blocks, folded=True)

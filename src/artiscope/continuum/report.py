"""What the report says of the continuums."""

from collections.abc import Iterator

import pandas as pd

from artiscope.acoustics.front_end import STEP_SECONDS
from artiscope.config import Config, Corpus
from artiscope.continuum.analysis import (
    ACCURACY,
    CONTINUUM_FIGURES,
    FORMANT_ACCURACY,
    MODEL_DESCRIPTION,
    MODELS,
    SPEAKER_SETS,
    TRAINING_COUNTS,
)
from artiscope.continuum.description import ModelDescription
from artiscope.continuum.details import continuum_findings, continuum_results
from artiscope.continuum.methods import continuum_methods
from artiscope.continuum.systems import SCORING, TITLES
from artiscope.corpus.report import some_names
from artiscope.english import counted, joined, listing
from artiscope.formats.delimited import column_key
from artiscope.page.blocks import Block, Bullets, Headline, Paragraph, first_picture, table
from artiscope.page.part import About, Part, corpus_title
from artiscope.support.results import Results

_PLAIN_FEATURES = {"high-low": "height", "fr-back": "backness"}
CONTINUUM_TERMS = (
    "A continuum is a model that listens to audio and gives each moment a score for one feature, such as tongue "
    "height (high-low), backness (fr-back) or place of articulation. REGR is trained on all the feature's values, and "
    "EXTR only on the two extremes. F1 and F2 are the first two formants, the usual acoustic measures of a vowel."
)
_SYSTEM_TERMS = (
    f"A frame is {1000 * STEP_SECONDS:g} ms of audio. "
    "The baseline is an ordinary classifier, which may also answer that a frame has no "
    "value of the feature (nil). The restricted baseline is the same without that answer, and the majority always "
    "names the commonest value. Balanced accuracy is the mean over the values. Cut points turn scores into values."
)


def _findings(results: Results, config: Config, corpus: Corpus) -> list[Block]:
    accuracy = results.table(ACCURACY).query("protocol == 'balanced' and value == 'balanced'")
    percent = accuracy.set_index(["feature", "system"]).accuracy
    speakers = counted((results.table(SPEAKER_SETS).set == "test").sum(), "test speaker")
    by_formants = results.table(FORMANT_ACCURACY)
    sentences = []
    scales = []
    for feature in _features(results):
        guess = 100 / len(config.continuum.features[feature].values)
        text = (
            f"In {speakers}, whom it has not heard, REGR gets a value of {feature} right in "
            f"{percent[feature, 'regr']:.0f}% of the frames, on average over the values. Guessing would get "
            f"{guess:.0f}%."
        )
        for row in by_formants[by_formants.feature == feature].itertuples():
            text += (
                f" Of their {row.tokens:,} vowel tokens it gets {row.regr_accuracy:.0f}% right, on that average too, "
                f"and {row.formant.upper()} alone, normalised for each speaker, gets {row.formant_accuracy:.0f}%."
            )
        sentences.append(text)
        for system in SCORING:
            description = ModelDescription(**results.json(MODEL_DESCRIPTION, feature=feature, system=system))
            scales.append((feature, TITLES[system], description.scale))
    return [
        Paragraph(CONTINUUM_TERMS),
        Bullets(list(map(Paragraph, sentences))),
        *table("The scale of each score. None is in mm", pd.DataFrame(scales, columns=["feature", "system", "scale"])),
    ]


def _headlines(results: Results, config: Config) -> Iterator[Headline]:
    for corpus in config.trained:
        own = results.within(corpus=corpus.name)
        rows = own.table(ACCURACY).query("protocol == 'balanced' and value == 'balanced' and system == 'regr'")
        parts = []
        for row in rows.itertuples():
            interval = f"{row.low:.0f} to {row.high:.0f}; " if pd.notna(row.low) else ""
            guess = 100 / len(config.continuum.features[row.feature].values)
            name = _PLAIN_FEATURES.get(row.feature, row.feature)
            parts.append(f"{row.accuracy:.0f}% for {name} ({interval}chance is {guess:.0f})")
        text = f"In new speakers, the continuums are right, on average over the values, in {joined(parts)}."
        yield Headline(corpus_title(corpus), [text], first_picture(own, CONTINUUM_FIGURES, "accuracy"))


def _features(results: Results) -> list[str]:
    return list(results.table(MODELS).feature.unique())


def _recordings(results: Results, config: Config, corpus: Corpus) -> list[Block]:
    columns = set(results.json(TRAINING_COUNTS)["frames"])
    idle = sorted(columns - set(map(column_key, _features(results))))
    by_set = results.table(SPEAKER_SETS).groupby("set")
    sets = by_set.agg(
        speakers=("speaker", "size"),
        utterances=("utterances", "sum"),
        frames=("frames", "sum"),
        names=("speaker", some_names),
    )
    blocks = table(f"The split by speaker ({results.name(SPEAKER_SETS)})", sets.reset_index())
    if idle:
        blocks.append(Paragraph(f"Columns of the feature table that no continuum was trained on: {listing(idle)}."))
    return blocks


def _details(results: Results, config: Config, corpus: Corpus) -> list[Block]:
    features = _features(results)
    findings = [Paragraph(" ".join(continuum_findings(results, feature)), f"{feature}.") for feature in features]
    return [Paragraph(_SYSTEM_TERMS), *findings, continuum_results(results, features)]


REPORT = Part(
    corpus=About(concerns=lambda corpus: corpus.train, findings=_findings, recordings=_recordings, details=_details),
    headlines=_headlines,
    methods=continuum_methods,
)

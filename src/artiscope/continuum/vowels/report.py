"""What the report says of the vowel space, and of the check against the tongue."""

import re
from collections.abc import Iterator

import pandas as pd

from artiscope.acoustics.analysis import AUDIO_CHECKS
from artiscope.acoustics.burg import FORMANT_COUNT
from artiscope.acoustics.formants import (
    CEILINGS,
    FAR_DEVIATIONS,
    FAR_RATIO,
    REMEASURING,
    far_tokens_sentence,
    withheld_sentence,
)
from artiscope.checks.report import check_sentences
from artiscope.config import Config, Corpus, Entry, Speaker
from artiscope.continuum.analysis import VOWEL_SEPARATION
from artiscope.continuum.report import CONTINUUM_TERMS
from artiscope.continuum.vowels.analysis import (
    ACOUSTIC_TOKENS,
    SCORED_TOKENS,
    TONGUE_CHECK,
    TONGUE_FIGURES,
    VOWEL_FIGURES,
    VOWEL_TRACKS,
    given_models,
)
from artiscope.continuum.vowels.recordings import corpus_ledger, recording_remarks, recordings
from artiscope.continuum.vowels.space import DISCRIMINANT, NORMALISED_FORMANTS
from artiscope.continuum.vowels.tokens import vowels_of
from artiscope.corpus.report import exclusions, filter_sentences, for_whom, label_sentences
from artiscope.english import counted, listing
from artiscope.page.blocks import Block, Headline, Paragraph, Section, first_picture, pictures, table
from artiscope.page.part import About, Part, Remark, corpus_title
from artiscope.phonetics.anatomy import TONGUE
from artiscope.phonetics.channels import Channel
from artiscope.support.files import read_json
from artiscope.support.results import Results

# What each measure should follow: the axis, and the sign of the correlation.
_EXPECTED = {
    "height": ("y", {"F1": ("f1", -1), "the score": ("high-low_regr_score", 1)}),
    "backness": ("x", {"F2": ("f2", -1), "the score": ("fr-back_regr_score", 1)}),
}
_CLOSENESS = {0.7: "closely", 0.4: "moderately", 0: "only weakly"}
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


def _measured(results: Results) -> str:
    vowels = vowels_of(results.table(SCORED_TOKENS))
    speakers = counted(vowels.speaker.nunique(), "speaker")
    return f"Formants were measured in {counted(vowels.f1.count(), 'vowel token')} of {speakers}."


def _headlines(results: Results, config: Config) -> Iterator[Headline]:
    for corpus in config.corpora:
        if not corpus.train:
            own = results.within(corpus=corpus.name)
            yield Headline(corpus_title(corpus), [_measured(own)], first_picture(own, VOWEL_FIGURES, "vowel-space"))


def _vowel_space(results: Results, config: Config, corpus: Corpus) -> list[Block]:
    spaces = pictures(results, VOWEL_FIGURES, only=("vowel-space",))
    if not corpus.train:
        text = (
            f"{_measured(results)} F1 rises as a vowel opens, and F2 as it is fronted. "
            "Normalised formants are scaled to one size of vocal tract, so that speakers can be compared. Every token "
            f"is in {results.name(SCORED_TOKENS)}, and each vowel's course in {results.name(VOWEL_TRACKS)}."
        )
        return [Paragraph(text), *[Paragraph(CONTINUUM_TERMS)] * bool(corpus.scored_by), *spaces]
    return [
        Paragraph(_vowel_finding(results)),
        Paragraph(
            f"Every token's scores, and each vowel's formants, are in {results.name(SCORED_TOKENS)}. Here only the "
            "speakers whom the models were not trained on are used."
        ),
        *spaces,
        *table(
            "Percent of vowel tokens named correctly, and the difference from the normalised formants",
            results.table(VOWEL_SEPARATION),
            1,
        ),
    ]


def tongue_finding(check: pd.DataFrame) -> str:
    """On the tongue's own sensors, and only in the direction that the measure is meant to follow."""
    if check.empty:
        return "There are too few tokens with audio to set them against the sensors."
    channels = check.channel.map(Channel.named)
    is_tongue = channels.map(lambda each: bool(re.fullmatch(TONGUE, each.sensor, re.IGNORECASE)))
    tongue = check.assign(axis=channels.map(lambda each: each.axis))[is_tongue].dropna(subset="correlation")
    sentences = []
    for quantity, (axis, measures) in _EXPECTED.items():
        other, (other_axis, _) = next(each for each in _EXPECTED.items() if each[0] != quantity)
        parts = []
        for name, (measure, sign) in measures.items():
            rows = tongue[tongue.measure == measure]
            if len(own := rows[rows.axis == axis]):
                best = own.loc[(sign * own.correlation).idxmax()]
                parts.append(_correlation(name, best, sign) + _rival(rows[rows.axis == other_axis], best, sign, other))
        if parts:
            sentences.append(f"The tongue's {quantity}: {'; '.join(parts)}.")
    return " ".join(sentences) or "No sensor has the usual name of a tongue sensor; the figure has every channel."


def _correlation(name: str, row: pd.Series, sign: int) -> str:
    value = f"{row.channel} {row.correlation:+z.2f}"
    if pd.isna(row.low):
        return f"{name} is not tested, for want of utterances ({value})"
    verdict = "is not shown to follow it"
    if min(sign * row.low, sign * row.high) > 0:
        verdict = "follows it " + next(word for least, word in _CLOSENESS.items() if abs(row.correlation) >= least)
    return f"{name} {verdict} ({value}, {row.low:+z.2f} to {row.high:+z.2f})"


def _rival(rows: pd.DataFrame, own: pd.Series, sign: int, quantity: str) -> str:
    """A clause, if the measure goes with the tongue's other axis more than with its own."""
    clear = rows[rows.low * rows.high > 0]
    better = clear[clear.correlation.abs() > sign * own.correlation]
    if better.empty:
        return ""
    best = better.loc[better.correlation.abs().idxmax()]
    return f", but follows its {quantity} better ({best.channel} {best.correlation:+z.2f})"


def _tongue_section(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    if not (corpus := speaker.scored_by):
        return []
    results = results.within(scored=speaker.name)
    acoustics = results.table(ACOUSTIC_TOKENS)
    finding = tongue_finding(results.table(TONGUE_CHECK))
    blocks: list[Block] = [
        Paragraph(CONTINUUM_TERMS),
        Paragraph(
            f"The audio was scored by the continuums of {corpus}. {finding} Those are rank "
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


def _remarks(results: Results, config: Config, speaker: Speaker) -> Iterator[Remark]:
    if speaker.scored_by:
        acoustics = results.table(ACOUSTIC_TOKENS, scored=speaker.name)
        if unscored := (acoustics.reason != "").sum():
            yield Remark(f"{unscored:,} tokens have no audio scores.", section=_TONGUE_TITLE)
        yield from _far_tokens(acoustics)
        yield from _on_synthetic_models(config, speaker, _TONGUE_TITLE)


def _on_synthetic_models(config: Config, entry: Entry, section: str) -> Iterator[Remark]:
    descriptions = [each.path for each in given_models(config, entry.scored_by) if each.path.endswith(".json")]
    if any(read_json(path)["synthetic"] for path in descriptions):
        yield Remark(f"The models in {entry.scored_by} were trained on synthetic voices.", section=section)


def _corpus_remarks(results: Results, config: Config, corpus: Corpus) -> Iterator[Remark]:
    yield from recording_remarks(results, corpus)
    yield from _far_tokens(results.table(SCORED_TOKENS))
    yield from _on_synthetic_models(config, corpus, "")


def _far_tokens(tokens: pd.DataFrame) -> Iterator[Remark]:
    if text := withheld_sentence(tokens):
        yield Remark(text)
    if text := far_tokens_sentence(tokens):
        yield Remark(text, "stray formants marked")


def _corpus_method(results: Results, corpus: Corpus) -> str:
    tokens = results.table(SCORED_TOKENS)
    sentences = [*label_sentences(results, corpus), *check_sentences(results, AUDIO_CHECKS)]
    sentences += filter_sentences("speakers", corpus.speakers.include, corpus.speakers.exclude)
    sentences.append(
        f"There were {counted(len(vowels_of(tokens)), 'vowel token')} of {counted(tokens.speaker.nunique(), 'speaker')}"
        f"; {exclusions(corpus_ledger(results, corpus))}."
    )
    if corpus.scored_by:
        sentences.append(f"Tokens were scored by the continuums (Scharenborg and Wan, 2007) of {corpus.scored_by}.")
    return for_whom(corpus.name, sentences)


def _methods(results: Results, config: Config) -> Iterator[str]:
    entries: list[Entry] = [*config.corpora, *(speaker for speaker in config.speakers if speaker.scored_by)]
    yield from (_corpus_method(results.within(corpus=each.name), each) for each in config.corpora if not each.train)
    sentences = [
        f"Formants were measured by Burg's method with {FORMANT_COUNT} formants, in Praat (Boersma and Weenink, 2021) "
        "through Parselmouth (Jadoul et al., 2018). A token's were the medians over its middle third"
        + ", as were its scores" * (bool(config.trained) or any(entry.scored_by for entry in entries))
        + "."
    ]
    if not all(entry.formant_ceiling for entry in entries):
        sentences.append(
            f"Each speaker's formant ceiling was chosen from {CEILINGS[0]:,} to {CEILINGS[-1]:,} Hz, to give narrow "
            "formants and make each vowel's tokens alike."
        )
    if results.took(REMEASURING):
        sentences.append(
            f"A token whose F1 or F2 was off its vowel's median by a factor of {FAR_RATIO:g} and by "
            f"{FAR_DEVIATIONS} robust standard deviations was measured again at the other ceilings, and the new "
            "values were taken if they were both nearer and narrower."
        )
    for entry in entries:
        if entry.formant_ceiling:
            sentences.append(f"For {entry.name}, the formant ceiling was set to {entry.formant_ceiling:,} Hz.")
    if config.corpora:
        sentences.append(
            "To normalise a formant, it was divided by the speaker's mean ratio to the corpus's vowels, on a "
            "logarithmic scale, in which a vowel that varied much between speakers weighed little."
        )
    yield " ".join(sentences)
    if results.took(DISCRIMINANT):
        yield (
            "Vowels were told apart by a linear discriminant, leaving one speaker out, both as measured and as each "
            "speaker's z-scores (Lobanov, 1971)."
        )


REPORT = Part(
    speaker=About(remarks=_remarks, findings=_tongue_section),
    corpus=About(remarks=_corpus_remarks, findings=_vowel_space, recordings=recordings),
    headlines=_headlines,
    methods=_methods,
)

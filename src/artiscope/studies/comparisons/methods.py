"""The paragraph of Methods on the comparisons."""

from collections.abc import Iterator

import pandas as pd

from artiscope.config import Config, Corpus
from artiscope.english import joined
from artiscope.studies.comparisons.analysis import DIFFERENCES, ROBUSTNESS
from artiscope.studies.comparisons.differences import BESIDE_INTERACTION
from artiscope.studies.comparisons.measures import CURVE_LAGS, CURVE_POINTS
from artiscope.studies.comparisons.of_audio import WITHOUT_BY_EAR
from artiscope.studies.comparisons.plain import measure_in_full, plain_change, plain_column
from artiscope.studies.comparisons.robustness import WITHOUT
from artiscope.studies.comparisons.settings import Comparison, Levels
from artiscope.studies.comparisons.steps import AS_RECORDED, SENTENCES, WITHOUT_DRIFT
from artiscope.support.results import Results

_SHUFFLED = {
    "run": "whole runs of one level",
    "utterance": "whole utterances",
    "unit": "utterances, or pieces of long ones",
    "token": "each phone's tokens",
    "sign": "the signs of the speakers' effects",
    "speaker": "the speakers",
}
_MODEL = (
    "In each speaker, each measure was regressed on the terms, with an intercept for every repeated word and every "
    "pooled phone within which the tested term varied."
)
_CORRECTION = (
    "The p-values and intervals were corrected by the maximum over all phones, channels, measures and pairs of levels "
    "(Nichols and Holmes, 2002), for the speakers' own tests and for the group's apart. Separate comparisons were not "
    "corrected for each other."
)
_CONFOUNDING = "Differences that the order of recording cannot tell from drift are marked as confounded."


def methods(results: Results, config: Config) -> Iterator[str]:
    """Each comparison's design, and then the steps that any of them took."""
    designs = [
        _design(results.within(comparison=each.name), each, config.corpus_of(each)) for each in config.comparisons
    ]
    tests = [sentence for step, sentence in SENTENCES.items() if results.took(step)]
    rows = pd.concat(results.table(DIFFERENCES, text=["level"], comparison=each.name) for each in config.comparisons)
    model = [_MODEL] if not rows.of_whole_speaker.all() else []
    if rows.p_corrected.notna().any():
        tests.append(_CORRECTION)
        tests += [] if all(map(config.corpus_of, config.comparisons)) else [_CONFOUNDING]
    yield from designs
    yield " ".join([*model, *tests])


def _design(results: Results, comparison: Comparison, corpus: Corpus | None) -> str:
    differences = results.table(DIFFERENCES, text=["level"])
    is_slope = not differences.empty and not differences.level.iloc[0]
    kind = "was of the slope over" if is_slope else "was by"
    parts = [f"The comparison “{comparison.name}” {kind} {_term(comparison.by, comparison.levels)}"]
    for column, levels in comparison.interaction.items():
        parts.append(f"with its interaction with {_term(column, levels)}")
        parts.append(f"beside which the main term's p-values were multiplied by {BESIDE_INTERACTION}")
    if comparison.adjust_for:
        parts.append(f"adjusted for {joined(map(plain_column, comparison.adjust_for))}")
    parts += [f"only where {plain_column(column)} was {condition}" for column, condition in comparison.where.items()]
    for noun, values in {"phone": comparison.phones, "channel": comparison.channels}.items():
        if values:
            parts.append(f"for the {noun}{'s' * (len(values) > 1)} {joined(values)}")
    if comparison.pool:
        parts.append("with the phones pooled")
    parts += _on_measures(results, comparison, corpus)
    shuffled = differences.dropna(subset="p_corrected").shuffled.str.split(" and ").explode().unique()
    parts.append(f"at the {comparison.significance:g} level")
    if what := " and of ".join(_SHUFFLED[kind] for kind in shuffled if kind in _SHUFFLED):
        parts.append(f"with {comparison.shuffles:,} shuffles of {what}")
    changes = results.table(ROBUSTNESS, text=["level"]).change.unique()
    repeats = [plain_change(change) for change in changes if not change.startswith(WITHOUT)]
    repeats += ["without each speaker in turn"] * (len(repeats) < len(changes))
    return ", ".join(parts) + "." + f" It was repeated {joined(repeats)}." * bool(repeats)


def _term(column: str, levels: Levels) -> str:
    described = "; ".join(f"{name}: {condition}" for name, condition in levels.items() if str(condition) != name)
    return plain_column(column) + (f" ({described})" if described else "")


def _on_measures(results: Results, comparison: Comparison, corpus: Corpus | None) -> Iterator[str]:
    yield f"on {joined(map(measure_in_full, comparison.measures))}"
    if corpus:
        yield f"in the corpus {corpus.name}, where a position is a normalised formant" + " or score" * bool(
            corpus.train or corpus.scored_by
        )
    if results.took(WITHOUT_BY_EAR, DIFFERENCES):
        yield "without the words that the dictionary has with more than one of the compared vowels"
    point = "the midpoint"
    if comparison.sampling_point is not None:
        point = "that point"
        yield f"with positions read at {comparison.sampling_point:.0%} of each token"
    if comparison.over_time and corpus:
        yield f"and as a family of their own on the positions at {len(CURVE_POINTS)} even steps within the vowel"
    elif comparison.over_time:
        step_ms = 1000 * (CURVE_LAGS[1] - CURVE_LAGS[0])
        reach_ms = 1000 * CURVE_LAGS[-1]
        yield f"and as a family of their own on the positions every {step_ms:g} ms within {reach_ms:g} ms of {point}"
    if comparison.scale == "speaker":
        yield "with positions as each speaker's z-scores"
    if results.took(WITHOUT_DRIFT, DIFFERENCES):
        yield "after drift correction"
    if results.took(AS_RECORDED, DIFFERENCES):
        yield "with the channels as recorded, without drift correction"

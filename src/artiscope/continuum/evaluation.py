"""Accuracies of the systems and their yardsticks, under each protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from artiscope.continuum.accuracy import Accuracy, TestSpeakers
from artiscope.continuum.analysis import FIT, MODEL_DESCRIPTION, SCORES, TRAINING_COUNTS
from artiscope.continuum.answers import Scores
from artiscope.continuum.cuts import best_cuts, classify
from artiscope.continuum.frames import class_names
from artiscope.continuum.score_curves import roc_curves, score_histograms, score_summary
from artiscope.continuum.settings import Scale
from artiscope.continuum.systems import BASELINE, MAJORITY, OFF_CONTINUUM, RESTRICTED, SCORING, SYSTEMS
from artiscope.formats.delimited import column_key
from artiscope.support.results import Results

# The protocols that set the cuts on the calibration speakers: for accuracy, and for balanced accuracy.
CALIBRATED = ("held_out", "balanced")
PROTOCOLS = ("paper", *CALIBRATED)


@dataclass(frozen=True)
class FeatureResults:
    """One feature's systems on the test speakers. Each mapping but the last is by system."""

    feature: str
    scale: Scale
    scores: Mapping[str, Scores]
    cuts: Mapping[str, Mapping[str, list[float]]]  # and then by protocol
    fits: Mapping[str, Mapping[str, Any]]
    training_counts: Mapping[str, int]

    @classmethod
    def read(cls, results: Results, feature: str, scale: Scale) -> Self:
        """From one corpus's results."""
        by_system = {system: results.within(feature=feature, system=system) for system in SYSTEMS}
        return cls(
            feature=feature,
            scale=scale,
            scores={system: Scores.load(own.path(SCORES)) for system, own in by_system.items()},
            cuts={system: own.json(MODEL_DESCRIPTION)["cuts"] for system, own in by_system.items()},
            fits={system: own.json(FIT) for system, own in by_system.items()},
            training_counts=results.json(TRAINING_COUNTS)["frames"][column_key(feature)],
        )

    @property
    def on_continuum(self) -> Scores:
        """The baseline's answers for the frames on the continuum, which are the frames that the others score."""
        baseline = self.scores[BASELINE.name]
        on = baseline.truth < len(self.scale.values)
        return Scores(baseline.truth[on], baseline.speakers[on], baseline.output[on], baseline.restricted[on])


class Evaluation(NamedTuple):
    accuracy: pd.DataFrame
    confusion: pd.DataFrame
    cuts: pd.DataFrame
    models: pd.DataFrame
    scores: pd.DataFrame
    histograms: pd.DataFrame
    roc: pd.DataFrame


class _Answers(NamedTuple):
    """One system's classes for the frames on the continuum, under one protocol."""

    system: str
    protocol: str
    classes: np.ndarray
    cuts: Sequence[float] = ()
    note: str = ""


def evaluate(features: Sequence[FeatureResults], seed: int) -> Evaluation:
    """The tables for all features. `seed` drives the resamples of the test speakers."""
    evaluations = [_evaluate_feature(results, seed) for results in features]
    return Evaluation(*(pd.concat(same_kind) for same_kind in zip(*evaluations, strict=True)))


def _evaluate_feature(results: FeatureResults, seed: int) -> Evaluation:
    values = results.scale.values
    answers = _answers_without_cuts(results)
    for system in SCORING:
        answers.append(_answers_by_the_papers_protocol(results, system))
        answers += [_calibrated_answers(results, system, protocol) for protocol in CALIBRATED]
    evaluation = Evaluation(
        accuracy=_accuracy_table(results, answers, seed),
        confusion=_confusion_table(results, answers),
        cuts=_cut_table(values, answers),
        models=_model_table(results.fits),
        scores=score_summary(results.scores, values),
        histograms=score_histograms(results.scores, values),
        roc=roc_curves(results.scores, values),
    )
    for table in evaluation:
        table.insert(0, "feature", results.feature)
    return evaluation


def _answers_without_cuts(results: FeatureResults) -> list[_Answers]:
    baseline = results.on_continuum
    commonest = np.argmax([results.training_counts[value] for value in results.scale.values])
    classes = {
        MAJORITY: np.full(len(baseline.truth), commonest),
        BASELINE.name: baseline.output,
        RESTRICTED: baseline.restricted,
    }
    return [_Answers(system, protocol, classes[system]) for system in classes for protocol in PROTOCOLS]


def _answers_by_the_papers_protocol(results: FeatureResults, system: str) -> _Answers:
    """With cuts set on the test scores, so that the matched values get the baseline's recall."""
    values = results.scale.values
    truth = results.on_continuum.truth
    matched = [values.index(value) for value in results.scale.matched or (values[0], values[-1])]
    wanted = {label: _recalled(truth, results.on_continuum.output, label) for label in matched}

    scores = results.scores[system].output
    cuts = best_cuts(scores, truth, len(values), wanted)
    classes = classify(scores, cuts)

    misses = []
    for label, count in wanted.items():
        if excess := _recalled(truth, classes, label) - count:
            misses.append(f"{values[label]} {excess:+d} frames")
    note = f"The baseline's recalls cannot be matched; nearest: {', '.join(misses)}." if misses else ""
    return _Answers(system, "paper", classes, cuts.tolist(), note)


def _calibrated_answers(results: FeatureResults, system: str, protocol: str) -> _Answers:
    cuts = results.cuts[system][protocol]
    return _Answers(system, protocol, classify(results.scores[system].output, cuts), cuts)


def _recalled(truth: np.ndarray, classes: np.ndarray, label: int) -> int:
    return int(((truth == label) & (classes == label)).sum())


def _accuracy_table(results: FeatureResults, answers: list[_Answers], seed: int) -> pd.DataFrame:
    values = results.scale.values
    frames = results.on_continuum
    speakers = TestSpeakers(results.scores[BASELINE.name].speakers, seed)
    yardstick = speakers.accuracies(frames.truth, frames.restricted, frames.speakers, values)
    rows = []
    for system, protocol, classes, _, note in answers:
        measures = speakers.accuracies(frames.truth, classes, frames.speakers, values)
        if system == BASELINE.name:
            measures |= _off_continuum_measures(results, speakers)
        for value, accuracy in measures.items():
            compared_with = None if system == RESTRICTED else yardstick.get(value)
            cells = speakers.cells(accuracy, compared_with, note)
            rows.append({"system": system, "protocol": protocol, "value": value, **cells})
    return pd.DataFrame(rows)


def _off_continuum_measures(results: FeatureResults, speakers: TestSpeakers) -> dict[str, Accuracy]:
    baseline = results.scores[BASELINE.name]
    everything = speakers.accuracies(baseline.truth, baseline.output, baseline.speakers, class_names(results.scale))
    measures = {name: everything[name] for name in OFF_CONTINUUM if everything[name].frames}
    return measures | {"all": everything["no_nil"]}


def _confusion_table(results: FeatureResults, answers: list[_Answers]) -> pd.DataFrame:
    values = results.scale.values
    names = class_names(results.scale)
    truth = results.on_continuum.truth
    rows = []
    for each in answers:
        for label, value in enumerate(values):
            counts = np.bincount(each.classes[truth == label], minlength=len(values))
            rows += [(each.system, each.protocol, value, names[answer], int(n)) for answer, n in enumerate(counts)]
    return pd.DataFrame(rows, columns=["system", "protocol", "value", "predicted", "frames"])


def _cut_table(values: list[str], answers: list[_Answers]) -> pd.DataFrame:
    rows = []
    for each in answers:
        for index, cut in enumerate(each.cuts):
            rows.append((each.system, each.protocol, values[index], values[index + 1], cut))
    return pd.DataFrame(rows, columns=["system", "protocol", "below", "above", "cut"])


def _model_table(fits: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    columns = ["system", "engine", "gamma", "c", "epsilon", "training_frames", "support_vectors"]
    table = pd.DataFrame([{"system": system, **fit} for system, fit in fits.items()], columns=columns)
    return table.assign(support_vector_share=100 * table.support_vectors / table.training_frames)

"""Accuracies of the systems and their baselines, under both protocols."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from artiscope.config import Scale
from artiscope.continuum.cuts import best_cuts, classify
from artiscope.continuum.frames import class_names
from artiscope.continuum.intervals import FEWEST_SPEAKERS, interval, speaker_resamples
from artiscope.continuum.systems import Scores

PROTOCOLS = ("paper", "held_out")


@dataclass(frozen=True)
class FeatureResults:
    """One feature's three systems, on the test speakers."""

    feature: str
    scale: Scale
    scores: Mapping[str, Scores]
    held_out_cuts: Mapping[str, list[float]]
    fits: Mapping[str, Mapping[str, Any]]
    training_counts: Mapping[str, int]


class Evaluation(NamedTuple):
    accuracy: pd.DataFrame
    confusion: pd.DataFrame
    cuts: pd.DataFrame
    models: pd.DataFrame
    scores: pd.DataFrame


def evaluate(trained: FeatureResults, seed: int) -> Evaluation:
    values, baseline = trained.scale.values, trained.scores["baseline"]
    on = baseline.truth < len(values)
    truth, speakers = baseline.truth[on], np.unique(baseline.speakers, return_inverse=True)[1]
    cuts, notes = _cut_points(trained, truth, baseline.output[on])
    majority = np.argmax([trained.training_counts[value] for value in values])
    fixed = {
        "majority": np.full(len(truth), majority),
        "baseline": baseline.output[on],
        "baseline_restricted": baseline.restricted[on],
    }
    predictions = {(system, protocol): fixed[system] for system in fixed for protocol in PROTOCOLS}
    predictions |= {key: classify(trained.scores[key[0]].output, points) for key, points in cuts.items()}
    repeats = np.vstack([np.ones(speakers.max() + 1), speaker_resamples(speakers.max() + 1, seed)])
    reference = _accuracies(truth, fixed["baseline_restricted"], speakers[on], repeats, values)
    rows = []
    for (system, protocol), predicted in predictions.items():
        measures = _accuracies(truth, predicted, speakers[on], repeats, values)
        if system == "baseline":
            everything = _accuracies(baseline.truth, baseline.output, speakers, repeats, class_names(trained.scale))
            measures |= {name: everything[name] for name in ("nil", "silence") if everything[name][0]}
            measures["all"] = everything["no_nil"]
        for value, (frames, accuracy) in measures.items():
            compared = reference[value][1] if value in reference and system != "baseline_restricted" else np.nan
            rows.append(
                {"system": system, "protocol": protocol, "value": value, "frames": frames}
                | _with_intervals(accuracy, accuracy - compared, repeats.shape[1], notes.get((system, protocol), ""))
            )
    tables = (
        pd.DataFrame(rows),
        _confusion(truth, predictions, trained.scale),
        pd.DataFrame(
            [(*key, values[i], values[i + 1], cut) for key, points in cuts.items() for i, cut in enumerate(points)],
            columns=["system", "protocol", "below", "above", "cut"],
        ),
        _model_table(trained.fits),
        _score_summary(trained),
    )
    return Evaluation(*(table.assign(feature=trained.feature)[["feature", *table.columns]] for table in tables))


def _cut_points(
    trained: FeatureResults, truth: np.ndarray, baseline: np.ndarray
) -> tuple[dict[tuple[str, str], np.ndarray], dict[tuple[str, str], str]]:
    values = trained.scale.values
    matched = [values.index(value) for value in trained.scale.matched or (values[0], values[-1])]
    recalled = {label: int(((truth == label) & (baseline == label)).sum()) for label in matched}
    cuts, notes = {}, {}
    for system in ("extr", "regr"):
        scores = trained.scores[system].output
        cuts[system, "paper"] = best_cuts(scores, truth, len(values), recalled)
        cuts[system, "held_out"] = np.array(trained.held_out_cuts[system])
        right = classify(scores, cuts[system, "paper"]) == truth
        missed = {values[label]: int(right[truth == label].sum()) - count for label, count in recalled.items()}
        if any(missed.values()):
            differences = ", ".join(f"{value} {count:+d} frames" for value, count in missed.items() if count)
            notes[system, "paper"] = f"The baseline's recalls cannot be matched; nearest: {differences}."
    return cuts, notes


def _accuracies(
    truth: np.ndarray, predicted: np.ndarray, speakers: np.ndarray, repeats: np.ndarray, names: list[str]
) -> dict[str, tuple[int, np.ndarray]]:
    """Each measure's frames, and its accuracy when the speakers count as in each row of `repeats`."""
    cells, shape = speakers * len(names) + truth, (repeats.shape[1], len(names))
    frames, correct = (
        repeats @ np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)
        for weights in (None, truth == predicted)
    )
    with np.errstate(invalid="ignore"):
        recalls, overall = 100 * correct / frames, 100 * correct.sum(axis=1) / frames.sum(axis=1)
    measures = {name: (int(frames[0, index]), recalls[:, index]) for index, name in enumerate(names)}
    return measures | {
        "no_nil": (len(truth), overall),
        "balanced": (len(truth), recalls[:, frames[0] > 0].mean(axis=1)),
    }


def _with_intervals(accuracy: np.ndarray, difference: np.ndarray, speakers: int, note: str) -> dict[str, Any]:
    (low, high), (least, most) = interval(accuracy[1:], speakers), interval(difference[1:], speakers)
    if speakers < FEWEST_SPEAKERS:
        note += f" No interval: too few test speakers ({speakers}; {FEWEST_SPEAKERS} needed)."
    elif np.isnan(low):
        note += " No interval: too few test speakers have these values."
    return {"accuracy": accuracy[0], "low": low, "high": high} | {
        "difference": difference[0],
        "difference_low": least,
        "difference_high": most,
        "note": note.strip(),
    }


def _confusion(truth: np.ndarray, predictions: Mapping[tuple[str, str], np.ndarray], scale: Scale) -> pd.DataFrame:
    names = class_names(scale)
    return pd.DataFrame(
        [
            (*key, names[actual], names[answer], int(count))
            for key, predicted in predictions.items()
            for actual in range(len(scale.values))
            for answer, count in enumerate(np.bincount(predicted[truth == actual], minlength=len(scale.values)))
        ],
        columns=["system", "protocol", "value", "predicted", "frames"],
    )


def _model_table(fits: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    columns = ["system", "engine", "gamma", "c", "epsilon", "training_frames", "support_vectors"]
    table = pd.DataFrame([{"system": system, **fit} for system, fit in fits.items()], columns=columns)
    return table.assign(support_vector_share=100 * table.support_vectors / table.training_frames)


def _score_summary(trained: FeatureResults) -> pd.DataFrame:
    """Where each value's test scores lie, which shows whether a system keeps the values in order."""
    rows = []
    for system in ("extr", "regr"):
        scores = trained.scores[system]
        for label, value in enumerate(trained.scale.values):
            own = pd.Series(scores.output[scores.truth == label])
            rows.append((system, value, len(own), own.mean(), own.median(), own.std()))
    return pd.DataFrame(rows, columns=["system", "value", "frames", "mean", "median", "sd"])

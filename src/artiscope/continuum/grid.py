"""Choosing gamma, c and epsilon on the calibration speakers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from artiscope.continuum.answers import Fitted, answer
from artiscope.continuum.cuts import best_cuts, classify
from artiscope.continuum.fitting import FeatureSystem
from artiscope.continuum.frames import AudioFrames
from artiscope.continuum.split import Split
from artiscope.errors import NotConvergedError


def try_parameters(
    fitted: FeatureSystem,
    parameters: Mapping[str, float],
    load: Callable[[], tuple[AudioFrames, Split]],
    **fitting: Any,
) -> dict[str, Any]:
    """One grid point's accuracy on the calibration speakers. `load` keeps the corpus out of memory during the fit."""
    try:
        model, record = fitted.train(fitted.training_set(*load()), parameters, **fitting)
    except NotConvergedError:
        return {**parameters, "converged": False, "accuracy": None}
    frames, split = load()
    answers = answer(Fitted(fitted, model), frames, split, split.calibration, fitting["threads"])
    scores = answers.scores(fitted, frames, split.calibration)
    predicted = scores.output
    if fitted.system.gives_scores:
        predicted = classify(scores.output, best_cuts(scores.output, scores.truth, len(fitted.scale.values)))
    return {**record, "converged": True, "accuracy": float(100 * np.mean(predicted == scores.truth))}


def choose_parameters(trials: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """The most accurate grid point; the first of equals."""
    if not (converged := [trial for trial in trials if trial["converged"]]):
        raise NotConvergedError("No point of `continuum.grid` converged. Try lower values of c.")
    best = max(converged, key=lambda trial: trial["accuracy"])
    return {key: best[key] for key in ("gamma", "c", "epsilon") if key in best}


def grid_table(trials: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """A row for each grid point, with the chosen one marked."""
    table = pd.DataFrame(trials)
    chosen = pd.Series(choose_parameters(trials))
    return table.assign(chosen=(table[chosen.index] == chosen).all(axis=1))

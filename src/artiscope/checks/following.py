"""Does each sensor follow the speech? One that has come off may stay near its place and keep moving.

Two signs must agree: the phones explain little of its position, and it does not move when the others do.
"""

from typing import Any

import numpy as np
import pandas as pd

from artiscope.checks.label_fit import LabelFit, group_sums
from artiscope.checks.parts import likeliest_states
from artiscope.checks.placement import MOST_LEFT_OUT
from artiscope.checks.session import Session
from artiscope.checks.shifts import lengths
from artiscope.checks.timing import FEWEST_TOKENS
from artiscope.checks.verdicts import Finding, Verdict, plain, stretch_finding
from artiscope.checks.wording import exclusion, named, yaml_mapping
from artiscope.phonetics import anatomy

LEAST_EXPLAINED = 0.03
LEAST_IN_STEP = 0.15  # the correlation of its speed with the other sensors'
LEAST_FIT = 0.3  # of that in the rest of the session
_OTHERS_EXPLAINED = 0.1
_FEWEST_TOKENS_OFF = 60
_BLOCKS = 8
_COST_OF_CHANGE = 12.0
_STILL_MM = 0.5  # as a sensor on the head is


def check_following(
    session: Session, sensors: list[str], order: np.ndarray, in_files: dict[str, str]
) -> tuple[Verdict, list[Finding]]:
    """`order` has the stretches as they were recorded, and `in_files` each sensor's name in the files.

    The findings are the takes to leave out, if a sensor is off in only a few.
    """
    if len(sensors) < 2 or len(session.speech) < max(FEWEST_TOKENS, 3 * session.speech.phone.nunique()):
        summary = f"Whether sensors follow the speech was not checked: that takes two, and {FEWEST_TOKENS} tokens."
        return Verdict("sensors", "not checked", summary), []
    fit = LabelFit(session, session.speech)
    explained = fit.explained_by_channel(fit.times).reshape(len(sensors), -1).max(axis=1)
    products, weights = _fits_by_stretch(fit, len(sensors))
    speeds = _speeds(session, len(sensors))
    evidence = _evidence(sensors, products[order], weights[order])

    findings = []
    for index, sensor in enumerate(sensors):
        is_unexplained = explained[index] < LEAST_EXPLAINED and np.delete(explained, index).max() > _OTHERS_EXPLAINED
        off = order if is_unexplained else order[_poorly_fitting(products[order, index], weights[order, index])]
        off = np.intersect1d(off, session.speech.stretch)
        if session.token_counts[off].sum() < _FEWEST_TOKENS_OFF or _is_on_the_head(session, sensors, index):
            continue
        in_step = _in_step(speeds[np.isin(session.stretch_of_frame, off)], index)
        if in_step > LEAST_IN_STEP:
            continue
        if len(off) <= MOST_LEFT_OUT * session.speech.stretch.nunique():
            findings += [
                stretch_finding(session, each, "not following speech", sensor, in_step, LEAST_IN_STEP, "correlation")
                for each in off
            ]
            continue
        others = yaml_mapping({name: own for name, own in in_files.items() if name != sensor})
        where = "in any recording" if is_unexplained else f"in {named(session, off)}"
        summary = f"The sensor {sensor} does not follow the speech {where}, as when one has come off."
        fix = f"leave it out with:  sensors: {others}"
        if not is_unexplained:
            fix += f"\n  Or keep it, and for those recordings {exclusion(session, off)}"
        return Verdict("sensors", "stop", summary, fix, evidence), []
    summary = (
        f"The sensors follow the speech: the phones explain from {explained.min().clip(0):.0%} "
        f"({sensors[explained.argmin()]}) to {explained.max():.0%} of their variance."
    )
    return Verdict("sensors", "passed", summary, evidence=evidence), findings


def _fits_by_stretch(fit: LabelFit, sensors: int) -> tuple[np.ndarray, np.ndarray]:
    """(stretches, sensors): how far the tokens lie towards their phones' means, and how far they should."""
    z = fit.z_scores(fit.times)
    others = (fit.counts[fit.phones] - 1).clip(1)[:, None]
    expected = (group_sums(z, fit.phones)[fit.phones] - z) / others
    sums = np.zeros((2, len(fit.session.stretches), sensors))
    for own, values in zip(sums, (z * expected, expected**2), strict=True):
        np.add.at(own, fit.stretches, values.reshape(len(z), sensors, -1).sum(axis=2))
    return sums[0], sums[1]


def _poorly_fitting(products: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """True for the runs of stretches that are likelier to have no fit than that of the best part of the session."""
    usual = _block_fits(products, weights).max()
    has_tokens = weights > 0
    errors = np.diff(products[has_tokens] / weights[has_tokens])
    noise = np.mean(errors**2 / (1 / weights[has_tokens][1:] + 1 / weights[has_tokens][:-1]))
    is_off = likeliest_states(usual * (usual * weights / 2 - products) / max(noise, 1e-12), _COST_OF_CHANGE)
    fits = [products[part].sum() / max(weights[part].sum(), 1e-12) for part in (is_off, ~is_off)]
    return is_off & (fits[0] < LEAST_FIT * fits[1])


def _block_fits(products: np.ndarray, weights: np.ndarray, blocks: int = _BLOCKS) -> np.ndarray:
    starts = np.unique(np.linspace(0, len(products), blocks, endpoint=False).astype(int))
    return np.add.reduceat(products, starts) / np.add.reduceat(weights, starts).clip(1e-12)


def _speeds(session: Session, sensors: int) -> np.ndarray:
    speeds = lengths(np.diff(session.values, axis=0, prepend=np.nan).reshape(len(session.values), sensors, -1))
    speeds[session.bounds[:-1]] = np.nan
    return speeds


def _in_step(speeds: np.ndarray, sensor: int) -> float:
    """By ranks, so that a few spikes do not decide."""
    ranks = pd.DataFrame(speeds).dropna().rank()
    return float(np.nan_to_num(ranks[sensor].corr(ranks.drop(columns=sensor).mean(axis=1))))


def _is_on_the_head(session: Session, sensors: list[str], index: int) -> bool:
    positions = session.speech_values.reshape(len(session.speech), len(sensors), -1)[:, index]
    return not anatomy.is_articulator(sensors[index]) and bool(lengths(positions.std(axis=0)) < _STILL_MM)


def _evidence(sensors: list[str], products: np.ndarray, weights: np.ndarray) -> dict[str, Any]:
    return {"sensors": sensors, "fits": plain(_block_fits(products, weights, 2 * _BLOCKS)), "stretches": len(products)}

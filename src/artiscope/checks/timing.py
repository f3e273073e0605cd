"""Do the labels belong to the recordings, and are they in time with them throughout?

This is asked of the whole session, then of a long run of takes, of each block of a few, and of each take.
"""

from typing import Any, NamedTuple

import numpy as np

from artiscope.checks.label_fit import (
    AS_LABELLED,
    LAGS,
    LEAST_LAG_SECONDS,
    Agreement,
    LabelFit,
    group_sums,
    mean_z,
    peak_lag,
)
from artiscope.checks.parts import likeliest_run, renumbered_run
from artiscope.checks.session import TELLING_TOKENS, Session
from artiscope.checks.timing_faults import Clock, explain_misfit
from artiscope.checks.verdicts import Finding, Verdict, plain, stretch_finding

FEWEST_TOKENS = 200
BLOCK_TOKENS = 200
NOTABLE_LAG_SECONDS = 0.02
CLEARLY_WORSE = 0.8
# With only targets labelled, their unlabelled neighbours may differ more than the targets themselves do.
_CLEARLY_WORSE_FOR_TARGETS = 0.6
_FEWEST_TARGET_PHONES = 6
LEAST_FIT = 0.4  # of the usual; the labels of another take fit about 0
_MOST_MISFITS = 0.1
_STANDARD_ERRORS = 4
_STANDARD_ERRORS_FOR_MANY = 3  # chance makes a suspect of one take, not of a tenth of them


class _Groups(NamedTuple):
    """Blocks or stretches."""

    fits: np.ndarray  # (groups, lags): 1 if the tokens are on their phones' means, 0 if unrelated to them
    errors: np.ndarray  # (groups,): the standard error of a fit

    @classmethod
    def of(cls, agreement: Agreement, groups: np.ndarray) -> "_Groups":
        weights = np.bincount(groups, agreement.weights).clip(1e-12)
        return cls(group_sums(agreement.products, groups) / weights[:, None], np.sqrt(agreement.noise / weights))

    def misfits(self, usual: float, standard_errors: float = _STANDARD_ERRORS) -> np.ndarray:
        fits = self.fits[:, AS_LABELLED]
        return (fits < LEAST_FIT * usual) & (usual - fits > standard_errors * self.errors)


def check_timing(session: Session, clock: Clock, medium: str) -> tuple[Verdict, list[Finding]]:
    """`medium` is "tracks" or "audio". The findings are the odd takes whose labels do not fit."""
    if obstacle := _obstacle(session):
        return Verdict("timing", "not checked", f"The labels were not checked against the {medium}: {obstacle}."), []
    fit = LabelFit(session, session.speech)
    profile = fit.profile()
    agreement = fit.agreement()
    block_of_token = _blocks(session)
    blocks = _Groups.of(agreement, block_of_token)
    stretches = _Groups.of(agreement, fit.stretches)
    usual = max(
        float(np.quantile(blocks.fits[:, AS_LABELLED], 0.9)),
        float(np.median(stretches.fits[np.unique(fit.stretches), AS_LABELLED])),
        1e-12,
    )
    block_lags = np.array([peak_lag(fits) for fits in blocks.fits])
    is_telling = session.token_counts[: len(stretches.fits)] >= TELLING_TOKENS
    misfit_stretches = np.flatnonzero(is_telling & stretches.misfits(usual))
    evidence = _evidence(fit, profile, block_of_token, block_lags, stretches, usual)

    out_of_time = _out_of_time(blocks, block_lags)
    doubtful_blocks = out_of_time | blocks.misfits(usual)
    doubtful = np.unique(fit.stretches[doubtful_blocks[block_of_token]])
    suspects = np.flatnonzero(is_telling & stretches.misfits(usual, _STANDARD_ERRORS_FOR_MANY))
    if len(suspects) > max(_MOST_MISFITS * len(np.unique(fit.stretches)), 2):
        doubtful = np.union1d(suspects, np.unique(fit.stretches[out_of_time[block_of_token]]))
    # Among many scattered misfits, a few will also fit their neighbours.
    if len(renumbered := renumbered_run(fit, agreement)) > np.isin(suspects, doubtful).sum() / 2:
        doubtful = renumbered
    if not len(doubtful):
        doubtful = _run_out_of_time(fit, agreement)
    is_all_wrong = not fit.tells_phones_apart(fit.times) or _is_offset(fit, profile) or fit.better_neighbour()
    if len(doubtful) or is_all_wrong:
        summary, fix = explain_misfit(fit, doubtful, clock, medium)
        return Verdict("timing", "stop", summary, fix, evidence), []

    findings = []
    for stretch in misfit_stretches.tolist():
        share = 100 * stretches.fits[stretch, AS_LABELLED] / usual
        findings.append(stretch_finding(session, stretch, "label fit", "", share, 100 * LEAST_FIT, "% of the usual"))
    summary = (
        f"The labels are in time with the {medium}: phones explain {profile[AS_LABELLED]:.0%} of the variance as "
        f"labelled, and no shift of {1000 * LEAST_LAG_SECONDS:.0f} ms or more does clearly better, in the whole or in "
        f"any of {len(block_lags)} blocks."
    )
    lag = round(peak_lag(profile), 2)
    if abs(lag) >= NOTABLE_LAG_SECONDS and fit.gain_z(lag) > _STANDARD_ERRORS:
        evidence["better_lag"] = lag
    return Verdict("timing", "passed", summary, evidence=evidence), findings


def better_lag(verdicts: list[Verdict]) -> float:
    """Seconds by which labels that have passed would fit better if moved; 0 if that is too little to matter."""
    return sum(verdict.evidence.get("better_lag", 0) for verdict in verdicts)


def lag_sentence(lag: float, configured: float) -> str:
    """For a `better_lag`. `configured` is the config's `label_offset`."""
    return (
        f"The labels fit best {1000 * abs(lag):.0f} ms {'later' if lag > 0 else 'earlier'}, which may be a delay or "
        f"only the labeller's habit. To move them, set `label_offset: {round(configured + lag, 3):g}`."
    )


def _obstacle(session: Session) -> str | None:
    phones = session.speech.phone.nunique()
    if len(session.speech) < max(FEWEST_TOKENS, 3 * phones):
        return f"that takes {FEWEST_TOKENS} tokens, and three of each phone on average"
    if phones < (2 if session.is_labelled_throughout else _FEWEST_TARGET_PHONES):
        return f"that takes running speech with all its phones labelled, or {_FEWEST_TARGET_PHONES} target phones"
    return None


def _clearly_worse(session: Session) -> float:
    return CLEARLY_WORSE if session.is_labelled_throughout else _CLEARLY_WORSE_FOR_TARGETS


def _is_offset(fit: LabelFit, profile: np.ndarray) -> bool:
    lag = peak_lag(profile)
    is_worse = profile[AS_LABELLED] < _clearly_worse(fit.session) * profile.max()
    return bool(abs(lag) >= LEAST_LAG_SECONDS and is_worse and fit.gain_z(lag) > _STANDARD_ERRORS)


def _blocks(session: Session) -> np.ndarray:
    """Each speech token's block: neighbouring stretches of one speaker, with about BLOCK_TOKENS between them."""
    speech = session.speech.reset_index(drop=True)
    speakers = session.speakers[speech.take_number]
    by_speaker = speech.groupby(speakers, sort=False).stretch
    tokens_before = by_speaker.cumcount().groupby(speech.stretch).transform("min")
    total = by_speaker.transform("size")
    number = tokens_before * (total // BLOCK_TOKENS).clip(1) // total
    return speech.groupby([speakers, number], sort=False).ngroup().to_numpy()


def _out_of_time(blocks: _Groups, lags: np.ndarray) -> np.ndarray:
    """Blocks are judged against the middle one, since the phones' means lie between theirs if many are out."""
    middle_lag = np.quantile(lags, 0.5, method="lower")
    at_middle_lag = blocks.fits[:, np.abs(LAGS - middle_lag).argmin()]
    at_best = blocks.fits.max(axis=1)
    is_worse = at_middle_lag < CLEARLY_WORSE * at_best
    is_clear = at_best - at_middle_lag > _STANDARD_ERRORS * blocks.errors
    return (np.abs(lags - middle_lag) >= LEAST_LAG_SECONDS) & is_worse & is_clear


def _run_out_of_time(fit: LabelFit, agreement: Agreement) -> np.ndarray:
    """Many takes that are all a little out blur the phones' means, and so hide from the check of blocks."""
    run = likeliest_run(fit, agreement)
    is_inside = np.isin(fit.stretches, run)
    if min(is_inside.sum(), (~is_inside).sum()) < BLOCK_TOKENS:
        return run[:0]
    blurred = _Groups.of(agreement, is_inside.astype(int))
    if np.ptp([peak_lag(fits) for fits in blurred.fits]) < LEAST_LAG_SECONDS / 2:
        return run[:0]

    against_rest = fit.agreement(trusted=~is_inside)
    rest, own = _Groups.of(against_rest, is_inside.astype(int)).fits
    rest_index, own_index = (np.abs(LAGS - peak_lag(fits)).argmin() for fits in (rest, own))
    gains = against_rest.products[is_inside, own_index] - against_rest.products[is_inside, rest_index]
    is_apart = abs(LAGS[own_index] - LAGS[rest_index]) >= LEAST_LAG_SECONDS
    # Squared, a fit compares with a share of the variance.
    is_worse = own[rest_index] < np.sqrt(_clearly_worse(fit.session)) * own[own_index]
    is_clear = mean_z(gains) > _STANDARD_ERRORS
    return run if is_apart and is_worse and is_clear else run[:0]


def _evidence(
    fit: LabelFit,
    profile: np.ndarray,
    block_of_token: np.ndarray,
    block_lags: np.ndarray,
    stretches: _Groups,
    usual: float,
) -> dict[str, Any]:
    with_speech = np.unique(fit.stretches)
    return {
        "lags": plain(LAGS),
        "explained": plain(profile),
        "least_lag": LEAST_LAG_SECONDS,
        "block_middles": plain(np.bincount(block_of_token, fit.stretches) / np.bincount(block_of_token)),
        "block_lags": plain(block_lags),
        "stretches": plain(with_speech),
        "fits": plain(stretches.fits[with_speech, AS_LABELLED] / usual),
        "least_fit": LEAST_FIT,
    }

"""Why labels do not fit, and which line of config puts that right. This runs only when a session is to be stopped."""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from artiscope.checks.label_fit import LAGS, LEAST_LAG_SECONDS, LabelFit, peak_lag
from artiscope.checks.parts import exact_part
from artiscope.checks.session import STEP_SECONDS, Session
from artiscope.checks.verdicts import Verdict
from artiscope.checks.wording import exclusion, named

_MOST_TOKENS = 3000
_WIDE_LAGS = np.arange(-250, 251) * 0.02
_NEAR_LAGS = np.arange(-20, 21) * 0.025
# Seconds that a clock may gain from the first token of a recording to the last.
_GAINS = np.arange(-12, 13) * 0.05
# A file read at one of these rates may have been made at another.
_USUAL_RATES = ((100, 200, 250, 400, 500), (8000, 10000, 16000, 20000, 22050, 24000, 32000, 44100, 48000))
_NEARLY_AS_GOOD = 0.95
_TIE = 0.01
_MUCH_BETTER = 1.25
_BEYOND_LUCK = 0.02  # of the variance; among a thousand clocks, one fits unrelated labels a little
_SPOILT = 0.9
_RESTORED = 0.7
_FEWEST_TOKENS = 100
_SET = "set:  "


class Clock(NamedTuple):
    """A time in a label file is at `stretch * time + offset` in the recording."""

    stretch: float = 1.0
    offset: float = 0.0

    def applied(self, times: np.ndarray) -> np.ndarray:
        """Label times, on the recording's clock."""
        return self.stretch * times + self.offset

    def then(self, further: "Clock") -> "Clock":
        """The one clock that does what this and then `further` do."""
        return Clock(further.stretch * self.stretch, further.stretch * self.offset + further.offset)


def explain_misfit(fit: LabelFit, doubtful: np.ndarray, configured: Clock, medium: str) -> tuple[str, str]:
    """The cause and the fix. `doubtful` are the stretches that fit worse than the rest, if any do."""
    session = fit.session
    sample = _sample(session, np.unique(fit.stretches))
    as_labelled = sample.explained(sample.times)
    correction = _best_clock(sample)
    doubtful = exact_part(fit, doubtful) if len(doubtful) else doubtful
    if fit.better_neighbour() and all(part.better_neighbour() for part in _judgeable_parts(fit, doubtful)):
        doubtful = doubtful[:0]
    if not fit.better_neighbour() and _helps(sample, correction) and _suits_every_part(fit, correction, doubtful):
        corrected = sample.explained(correction.applied(sample.times))
        return _clock_fault(session, correction, configured, medium, as_labelled, corrected)
    if len(doubtful) and fit.tells_phones_apart(fit.times):
        return _partial_fault(fit, doubtful, medium)
    summary = (
        f"The labels do not fit the {medium}, in {named(session, np.unique(fit.stretches))}: phones explain "
        f"{max(as_labelled, 0):.0%} of the variance, and no shift or change of speed helps.{_neighbours_hint(sample)}"
    )
    return summary, "name a folder with the right label files in `labels`, or check `phone_tier` and `label_rate`."


def is_of_the_clock(verdict: Verdict) -> bool:
    """Whether it is a stop that one offset or stretch of all labels settles."""
    return verdict.fix.startswith(_SET)


def _sample(session: Session, stretches: np.ndarray) -> LabelFit:
    tokens = session.speech[session.speech.stretch.isin(stretches)]
    return LabelFit(session, tokens.iloc[:: len(tokens) // _MOST_TOKENS + 1])


def _best_offset(fit: LabelFit) -> float:
    roughly = _WIDE_LAGS[fit.profile(_WIDE_LAGS).argmax()]
    return round(peak_lag(fit.profile(roughly + LAGS), roughly + LAGS), 2)


def _best_clock(fit: LabelFit) -> Clock:
    """The simplest correction that does about as well as any: an offset, a stretch, or both."""
    from scipy.optimize import minimize

    def explained(clock: Clock) -> float:
        return fit.explained(clock.applied(fit.times))

    only_offset = Clock(1.0, _best_offset(fit))
    span = max(np.ptp(fit.times), 1.0)
    ratios = {one / other for rates in _USUAL_RATES for one, other in permutations(rates, 2)}
    guesses = [only_offset, *(Clock(ratio, 0) for ratio in sorted(ratios) if 0.3 < ratio < 3.4)]
    guesses += [Clock(1 + gain / span, lag) for gain in _GAINS for lag in _NEAR_LAGS]
    guesses += [Clock(_ratio_of_durations(fit.session), lag) for lag in _NEAR_LAGS]
    start = max(guesses, key=explained)

    # The search moves the offset and the gain over the span, which are both in seconds.
    first = np.array([(start.stretch - 1) * span, start.offset])
    found = minimize(
        lambda point: -explained(Clock(1 + point[0] / span, point[1])),
        first,
        method="Nelder-Mead",
        options={"initial_simplex": [first, first + np.array([0.03, 0]), first + np.array([0, 0.02])], "xatol": 1e-3},
    )
    decimals = int(np.ceil(np.log10(span / 0.005)))
    both = Clock(round(1 + found.x[0] / span, decimals), round(found.x[1], 2))
    near_ratios = [Clock(round(ratio, 6), 0) for ratio in ratios if abs(ratio - both.stretch) * span < 0.05]
    # Steady phones fit a range of clocks equally well. Labels that end with their recordings settle it.
    to_the_end = Clock(round(_ratio_of_durations(fit.session), decimals), 0)
    simple = [only_offset, *sorted(near_ratios, key=explained, reverse=True), to_the_end, Clock(both.stretch, 0)]
    best_of_simple = max(map(explained, simple))
    if best_of_simple < _NEARLY_AS_GOOD * explained(both):
        return both
    return next(clock for clock in simple if explained(clock) >= best_of_simple - _TIE * abs(best_of_simple))


def _ratio_of_durations(session: Session) -> float:
    label_ends = session.tokens.groupby("take_number").end.max()
    recording_ends = (session.first_times + session.durations)[label_ends.index]
    return float((recording_ends / label_ends).median())


def _suits_every_part(fit: LabelFit, correction: Clock, doubtful: np.ndarray) -> bool:
    """A correction is no fix if it spoils a part of the session, or leaves two parts out of time with each other."""
    lags_left = []
    for own in _judgeable_parts(fit, doubtful):
        corrected = correction.applied(own.times)
        if own.explained(corrected) < _SPOILT * own.explained(own.times):
            return False
        lags_left.append(peak_lag(np.array([own.explained(corrected + lag) for lag in LAGS])))
    return len(lags_left) < 2 or bool(np.ptp(lags_left) < LEAST_LAG_SECONDS)


def _judgeable_parts(fit: LabelFit, doubtful: np.ndarray) -> list[LabelFit]:
    parts = [_sample(fit.session, part) for part in (doubtful, np.setdiff1d(fit.stretches, doubtful)) if len(part)]
    return [part for part in parts if _can_judge(part)]


def _can_judge(fit: LabelFit) -> bool:
    return len(fit.times) > max(_FEWEST_TOKENS, 2 * len(fit.counts))


def _helps(fit: LabelFit, correction: Clock) -> bool:
    corrected = correction.applied(fit.times)
    needed = max(_MUCH_BETTER * fit.explained(fit.times), _BEYOND_LUCK)
    return fit.explained(corrected) > needed and fit.tells_phones_apart(corrected)


def _clock_fault(
    session: Session, correction: Clock, configured: Clock, medium: str, as_labelled: float, corrected: float
) -> tuple[str, str]:
    total = configured.then(correction)
    lines = []
    if correction.stretch == 1:
        cause = f"The labels are {_early_or_late(correction.offset)} against the {medium}"
    else:
        cause = (
            f"The labels and the {medium} run on different clocks: a second of labels lasts {correction.stretch:.8g} s "
            "of recording, so one of them is read at the wrong rate (see `label_rate` and `track_rate`), or drifts"
        )
        lines.append(f"label_stretch: {total.stretch:.8g}")
    if round(total.offset - configured.offset, 3):
        lines.append(f"label_offset: {round(total.offset, 3) + 0.0:g}")
    summary = (
        f"{cause}, in {named(session, np.unique(session.speech.stretch))}. Phones explain {max(as_labelled, 0):.0%} of "
        f"the variance as labelled, and {corrected:.0%} once that is corrected."
    )
    return summary, _SET + "  and:  ".join(lines)


def _partial_fault(fit: LabelFit, doubtful: np.ndarray, medium: str) -> tuple[str, str]:
    """The doubtful stretches differ from the rest. If they are the ones in time, it is the rest that are wrong."""
    session = fit.session
    others = np.setdiff1d(fit.stretches, doubtful)
    parts = [part for part in (doubtful, others) if len(part)]
    samples = [_sample(session, part) for part in parts]
    can_judge = all(map(_can_judge, samples))
    worse = int(np.argmin([sample.explained(sample.times) for sample in samples])) if can_judge else 0
    wrong = parts[worse]
    sample = samples[worse]

    cause = f"The labels do not fit the {medium}"
    hint = _neighbours_hint(sample) if can_judge else ""
    if can_judge and not hint:
        offset = _best_offset(sample)
        best_part = max(each.explained(each.times) for each in samples)
        # Among hundreds of offsets, one always helps a little.
        if abs(offset) > STEP_SECONDS and sample.explained(sample.times + offset) > _RESTORED * best_part:
            cause = f"The labels are about {_early_or_late(offset)} against the {medium}"
    summary = f"{cause} in {named(session, wrong)}, but not elsewhere.{hint}"
    return summary, f"name a folder with corrected label files in `labels`, or {exclusion(session, wrong)}"


def _neighbours_hint(fit: LabelFit) -> str:
    side = fit.better_neighbour()
    return f" Each label file fits the {side} recording instead." if side else ""


def _early_or_late(offset: float) -> str:
    return f"{1000 * abs(offset):.0f} ms {'early' if offset > 0 else 'late'}"

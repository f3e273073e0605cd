"""LIBSVM's dual problem, solved in dense blocks.

Both C-SVC and epsilon-SVR are: minimise  b'Kb / 2 - y'b + epsilon |b|_1  over coefficients b that sum to
zero and lie between `lower` and `upper`. The residuals y - Kb are kept in float64.

Each round solves the subproblem on a working set by SMO, then updates every residual. Once most
coefficients have settled, the rest become a smaller problem of the same kind; the whole problem is checked
again when that is solved.
"""

import logging
import time
from dataclasses import dataclass, field

import numpy as np

from artiscope.errors import NotConvergedError
from artiscope.svm import loops
from artiscope.svm.cache import KernelRows
from artiscope.svm.problem import PROGRESS_SECONDS, TOLERANCE, max_steps

log = logging.getLogger(__name__)

_SMALL_SET = 512
_LARGE_SET = 2048
# Each round reads every point once, which a larger set spreads over more kernel rows.
_POINTS_PER_MEMBER = 256
_FREE_PER_MEMBER = 4
# A row takes ten times as long to compute as to read, so where the cache is short, cached points come first.
_UNCACHED_SHARE = 0.4
# A subproblem is solved to this share of the whole problem's gap: any closer is undone by later rounds.
_INNER_SHARE = 0.1
_SETTLED_SHARE = 0.6
_SHRINK_SHARE = 0.75
_SHRINK_MARGIN = 0.1
_STEPS_PER_POINT = 20


@dataclass
class Variables:
    coefficients: np.ndarray
    residuals: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    epsilon: float

    def subset(self, chosen: np.ndarray) -> "Variables":
        """A copy with only the chosen variables."""
        arrays = (self.coefficients, self.residuals, self.lower, self.upper)
        coefficients, residuals, lower, upper = (array[chosen] for array in arrays)
        return Variables(coefficients, residuals, lower, upper, self.epsilon)

    def adopt(self, chosen: np.ndarray, subset: "Variables") -> tuple[np.ndarray, np.ndarray]:
        """Take over the coefficients of a `subset`. Gives those that moved, and by how much."""
        change = subset.coefficients - self.coefficients[chosen]
        self.coefficients[chosen] = subset.coefficients
        return chosen[change != 0], change[change != 0]

    def slopes(self) -> tuple[np.ndarray, np.ndarray]:
        """The gain from raising, and the cost of lowering, each coefficient."""
        return loops.slopes(self.residuals, self.coefficients, self.lower, self.upper, self.epsilon)

    def free(self) -> np.ndarray:
        """True for each coefficient that is neither zero nor at a bound."""
        return (self.coefficients != 0) & (self.coefficients > self.lower) & (self.coefficients < self.upper)

    def bias(self) -> float:
        """The constant in every score. It lies between the least cost and the greatest gain."""
        gain, cost = self.slopes()
        free = self.free()
        return float(gain[free].mean() if free.any() else (gain.max() + cost.min()) / 2)


@dataclass
class Progress:
    title: str
    step_limit: int
    steps: int = 0
    started: float = field(default_factory=time.monotonic)
    reported: float = 0.0

    def note(self, gap: float, active: int) -> None:
        """Log how far the fit has come, if it has been a while."""
        elapsed = time.monotonic() - self.started
        if elapsed - self.reported >= PROGRESS_SECONDS:
            self.reported = elapsed
            log.info(
                "%s: gap %.4g, tolerance %g, %d frames active, %.0f s", self.title, gap, TOLERANCE, active, elapsed
            )
        if self.steps >= self.step_limit or not np.isfinite(gap):
            raise NotConvergedError(
                f"{self.title} did not converge: after {self.steps} steps the gap is {gap:.3g}, "
                f"above the tolerance {TOLERANCE}. Lower c, or scale the features."
            )


def solve(
    kernel: KernelRows, targets: np.ndarray, lower: np.ndarray, upper: np.ndarray, epsilon: float, title: str
) -> tuple[np.ndarray, float]:
    """The coefficients, and LIBSVM's rho: scores are `kernel @ coefficients - rho`."""
    variables = Variables(np.zeros(len(targets)), targets.astype(float), lower, upper, epsilon)
    # Blocks take several times the steps that LIBSVM does, each far cheaper.
    _optimise(kernel, variables, TOLERANCE, Progress(title, 10 * max_steps(len(targets))))
    return variables.coefficients, -variables.bias()


def _optimise(kernel: KernelRows, variables: Variables, tolerance: float, progress: Progress) -> None:
    size = len(variables.coefficients)
    chosen = np.empty(0, int)
    age = np.zeros(size)
    # Equal residuals abound at the start, and neighbouring frames would make a poor working set.
    tie_break = np.random.default_rng(0).random(size) * 1e-9
    while True:
        gain, cost = variables.slopes()
        top = gain.max()
        bottom = cost.min()
        gap = top - bottom
        if gap < tolerance:
            return
        progress.note(gap, size)
        free = variables.free()
        free_count = int(free.sum())
        unsettled = free | (gain > bottom - _SHRINK_MARGIN * gap) | (cost < top + _SHRINK_MARGIN * gap)
        if _is_worth_shrinking(size, free_count, int(unsettled.sum())):
            chosen = np.flatnonzero(unsettled)
            inner = variables.subset(chosen)
            rows_wanted = int(1.2 * free_count) + 2 * _LARGE_SET
            # A little past the tolerance, so that rounding cannot send the outer problem round again.
            _optimise(kernel.restricted(chosen, rows_wanted), inner, 0.9 * tolerance, progress)
            moved, amounts = variables.adopt(chosen, inner)
            kernel.subtract_at(np.flatnonzero(~unsettled), variables.residuals, moved, amounts)
            variables.residuals[chosen] = inner.residuals
        else:
            bias = variables.bias()
            is_starved = free_count > kernel.capacity
            weights = np.where(kernel.is_cached(), 1, _UNCACHED_SHARE) if is_starved else 1
            rises = weights * (gain - bias) + tie_break
            falls = weights * (cost - bias) + tie_break
            chosen = _working_set(rises, falls, free, chosen, age, _set_size(size, free_count))
            inner = variables.subset(chosen)
            share_left = max(_INNER_SHARE, tolerance / gap / 2)
            progress.steps += 1 + loops.smo(
                kernel.square(chosen),
                inner.residuals - bias,
                inner.coefficients,
                inner.lower,
                inner.upper,
                inner.epsilon,
                share_left * (rises.max() - falls.min()),
                _STEPS_PER_POINT * len(chosen),
            )
            moved, amounts = variables.adopt(chosen, inner)
            kernel.subtract(variables.residuals, moved, amounts, variables.free())
        if not len(moved):
            progress.step_limit = progress.steps


def _is_worth_shrinking(size: int, free_count: int, unsettled_count: int) -> bool:
    """Once most coefficients at a bound have settled, if many rounds are still to come and would be much cheaper."""
    most_have_settled = size - unsettled_count > _SETTLED_SHARE * (size - free_count)
    return most_have_settled and free_count > _LARGE_SET / 2 and _LARGE_SET < unsettled_count < _SHRINK_SHARE * size


def _set_size(points: int, free_count: int) -> int:
    """Free coefficients pull on one another, and settle in fewer rounds if more of them move together."""
    if free_count > _SMALL_SET:
        return min(max(free_count // _FREE_PER_MEMBER, _LARGE_SET), loops.MOST_POINTS)
    return min(max(points // _POINTS_PER_MEMBER, _SMALL_SET), _LARGE_SET)


def _working_set(
    gain: np.ndarray, cost: np.ndarray, free: np.ndarray, last: np.ndarray, age: np.ndarray, size: int
) -> np.ndarray:
    """The worst violators, and the rest from the last set: free coefficients first, then the newest."""
    if len(gain) <= size:
        return np.arange(len(gain))
    # Free coefficients that stay in the set make room for the newcomers' moves, so with many of them more stay.
    each = size // (6 if free.sum() > size else 4)
    worst = np.union1d(np.argpartition(-gain, each)[:each], np.argpartition(cost, each)[:each])
    others = np.setdiff1d(last, worst, assume_unique=True)
    age[worst] = 0
    age[others] += 1
    kept = others[np.lexsort((age[others], ~free[others]))][: size - len(worst)]
    members = np.union1d(worst, kept)
    # Those that stay come first, since the kernel among them is at hand.
    return members[np.argsort(~np.isin(members, last), kind="stable")]

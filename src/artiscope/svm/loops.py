"""The blocked solver's inner loops, compiled by numba."""

import numba
import numpy as np

from artiscope.support.system import user_cache

# numba would otherwise keep its compiled code inside the installation. With nowhere to keep it, each process compiles.
_CACHE = numba.config.CACHE_DIR or str(user_cache("artiscope") or "")  # type: ignore[attr-defined]
numba.config.CACHE_DIR = _CACHE  # type: ignore[attr-defined]
_compiled = numba.njit(cache=bool(_CACHE), nogil=True, error_model="numpy", fastmath={"contract", "nsz", "nnan"})

# Positive floats order as their bits do. With an index in place of the lowest bits, an argmax becomes
# an integer maximum, which compilers vectorise. That limits the size of a working set.
MOST_POINTS = 4096
_INDEX_MASK = MOST_POINTS - 1
_LINE_VALUES = 8
_BLOCKED = 1e30
_MIN_CURVATURE = 1e-6


@_compiled
def _keyed(value: np.floating, index: int) -> np.int32:
    return np.int32((np.float32(value).view(np.int32) & ~_INDEX_MASK) | index)


@_compiled
def _offsets(coefficient: float, lower: float, upper: float, epsilon: float) -> tuple[float, float]:
    """What turns a residual into the gain from raising, and the cost of lowering, a coefficient."""
    rise = -_BLOCKED if coefficient >= upper else (-epsilon if coefficient >= 0 else epsilon)
    fall = _BLOCKED if coefficient <= lower else (epsilon if coefficient <= 0 else -epsilon)
    return rise, fall


@_compiled
def smo(
    kernel: np.ndarray,
    residuals: np.ndarray,
    coefficients: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    epsilon: float,
    tolerance: float,
    max_steps: int,
) -> int:
    """Improve `coefficients` in place by pairwise steps with LIBSVM's second-order choice of pair."""
    size = len(coefficients)
    zero = np.float32(0)
    two = np.float32(2)
    floor = np.float32(_MIN_CURVATURE)
    residual = residuals.astype(np.float32)
    rise = np.empty(size, np.float32)
    fall = np.empty(size, np.float32)
    for k in range(size):
        rise[k], fall[k] = _offsets(coefficients[k], lower[k], upper[k], epsilon)
    i = np.int32(np.argmax(residual + rise))
    for steps in range(max_steps):
        row_i = kernel[i]
        top = residual[i] + rise[i]
        best = np.int32(0)
        widest = np.int32(0)
        for k in range(size):
            gap = max(top - (residual[k] + fall[k]), zero)
            widest = max(widest, np.float32(gap).view(np.int32))
            best = max(best, _keyed(gap * gap / max(two - two * row_i[k], floor), k))
        width = np.int32(widest).view(np.float32)
        if width < tolerance:
            return steps
        j = best & _INDEX_MASK
        # A step ends at a bound, or at zero, where the slope of epsilon |coefficient| changes.
        end_i = upper[i] if coefficients[i] >= 0 else 0.0
        end_j = lower[j] if coefficients[j] <= 0 else 0.0
        room_i = end_i - coefficients[i]
        room_j = coefficients[j] - end_j
        step = min(np.float64(top - (residual[j] + fall[j])) / max(two - two * row_i[j], floor), room_i, room_j)
        coefficients[i] = end_i if step == room_i else coefficients[i] + step
        coefficients[j] = end_j if step == room_j else coefficients[j] - step
        rise[i], fall[i] = _offsets(coefficients[i], lower[i], upper[i], epsilon)
        rise[j], fall[j] = _offsets(coefficients[j], lower[j], upper[j], epsilon)
        row_j = kernel[j]
        move = np.float32(step)
        bottom = top - width
        best = np.int32(0)
        for k in range(size):
            residual[k] -= move * (row_i[k] - row_j[k])
            best = max(best, _keyed(max(residual[k] + rise[k] - bottom, zero), k))
        i = best & _INDEX_MASK
    return max_steps


@_compiled
def slopes(
    residuals: np.ndarray, coefficients: np.ndarray, lower: np.ndarray, upper: np.ndarray, epsilon: float
) -> tuple[np.ndarray, np.ndarray]:
    """The gain from raising, and the cost of lowering, each coefficient. At the optimum no gain exceeds a cost."""
    gain = np.empty_like(residuals)
    cost = np.empty_like(residuals)
    for k in range(len(residuals)):
        rise, fall = _offsets(coefficients[k], lower[k], upper[k], epsilon)
        gain[k] = residuals[k] + rise
        cost[k] = residuals[k] + fall
    return gain, cost


@_compiled
def subtract_rows(residuals: np.ndarray, values: np.ndarray, rows: np.ndarray, weights: np.ndarray, start: int) -> None:
    """residuals -= weights @ values[rows, start:start + len(residuals)], summed in float64."""
    end = start + len(residuals)
    whole = len(rows) - len(rows) % 4
    for r in range(0, whole, 4):
        a = values[rows[r], start:end]
        b = values[rows[r + 1], start:end]
        c = values[rows[r + 2], start:end]
        d = values[rows[r + 3], start:end]
        wa = weights[r]
        wb = weights[r + 1]
        wc = weights[r + 2]
        wd = weights[r + 3]
        for k in range(len(residuals)):
            residuals[k] -= wa * a[k] + wb * b[k] + wc * c[k] + wd * d[k]
    for r in range(whole, len(rows)):
        a = values[rows[r], start:end]
        wa = weights[r]
        for k in range(len(residuals)):
            residuals[k] -= wa * a[k]


@_compiled
def store_rows(target: np.ndarray, rows: np.ndarray, start: int, values: np.ndarray) -> None:
    """target[rows, start:start + width] = values, skipping negative rows."""
    for r in range(len(rows)):
        if rows[r] >= 0:
            source = values[r]
            destination = target[rows[r], start : start + values.shape[1]]
            for k in range(len(source)):
                destination[k] = source[k]


@_compiled
def gather(
    target: np.ndarray, target_rows: np.ndarray, values: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> None:
    """target[target_rows] = values[rows][:, columns]"""
    for r in range(len(rows)):
        source = values[rows[r]]
        destination = target[target_rows[r]]
        for k in range(len(columns)):
            destination[k] = source[np.uint64(columns[k])]


@_compiled
def mirror(square: np.ndarray, start: int, stop: int, first: int) -> None:
    """square[start:stop, first:] = square[first:, start:stop].T, by a line of the processor's cache at a time."""
    for low in range(start, stop, _LINE_VALUES):
        for k in range(first, len(square)):
            for r in range(low, min(low + _LINE_VALUES, stop)):
                square[r, k] = square[k, r]

"""Blocks of RBF kernel values. Nearly all the arithmetic of training and scoring happens here."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.introspect import opt_func_info
from threadpoolctl import threadpool_limits

from artiscope.svm.span import Span, span_of

# A tile of kernel values stays in a core's cache between the product, the exponential and its use.
TILE_ROWS = 512
TILE_COLUMNS = 1024
# Rounding errors in a score grow with gamma |x|^2 and with c. Beyond this, float32 is too coarse.
_FLOAT32_REACH = 50.0
_CHUNK_ROWS = 4096
# A squared length that is only the rounding of float32 features.
_NO_REMAINDER = 1e-13
# Powers of two take half the time where NumPy has vector code for them, and several times as long elsewhere.
_IS_BASE_TWO = any("baseline" not in each["current"] for each in opt_func_info("^exp2$").get("exp2", {}).values())
power = np.exp2 if _IS_BASE_TWO else np.exp
_LOG_OF_BASE = np.log(2) if _IS_BASE_TWO else 1.0


@dataclass(frozen=True)
class Points:
    """Rows as `Kernel.embed` gives them."""

    values: np.ndarray  # (points, rank + 2)
    remainder_of: np.ndarray  # (points,): a row of `remainders`, or -1 for a point within the span
    remainders: np.ndarray  # the coordinates off the span, of the few points that have any

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, chosen: slice | np.ndarray) -> "Points":
        return Points(self.values[chosen], self.remainder_of[chosen], self.remainders)


@dataclass(frozen=True)
class Kernel:
    """exp(-gamma |x - y|^2) as the exponential of one matrix product.

    A point becomes p(x) = (sqrt(2 gamma) (x - centre), -gamma |x - centre|^2, 1). With the last two
    values of p(y) swapped, the dot product of the two is the exponent. Only the coordinates within the features'
    span go into that product; the others count only between two points that both lie off it.
    """

    gamma: float
    span: Span
    dtype: type[np.floating]

    @classmethod
    def around(cls, features: np.ndarray, gamma: float, c: float) -> "Kernel":
        """The kernel for those features, in a precision that suits gamma and c."""
        with threadpool_limits(1, "blas"):
            span = span_of(features)
        reach = max(
            np.square(features[start : start + _CHUNK_ROWS] - span.centre).sum(axis=1).max()
            for start in range(0, len(features), _CHUNK_ROWS)
        )
        coarse_enough = max(gamma * reach, 1) * max(c / 100, 1) <= _FLOAT32_REACH
        return cls(gamma, span, np.float32 if coarse_enough else np.float64)

    def embed(self, features: np.ndarray) -> Points:
        """The features as the points whose products `block` takes."""
        centre, axes, rank = self.span
        values = np.ones((len(features), rank + 2), self.dtype)
        is_off = np.zeros(len(features), bool)
        remainders = [np.empty((0, features.shape[1] - rank), self.dtype)]
        for start in range(0, len(features), _CHUNK_ROWS):
            part = slice(start, start + _CHUNK_ROWS)
            scaled = (features[part] - centre) * np.sqrt(2 * self.gamma / _LOG_OF_BASE)
            turned = (scaled if axes is None else scaled @ axes).astype(self.dtype)
            values[part, :rank] = turned[:, :rank]
            values[part, rank] = -0.5 * np.einsum("ij,ij->i", turned, turned, dtype=float)
            is_off[part] = np.square(turned[:, rank:]).sum(axis=1) > _NO_REMAINDER
            remainders.append(turned[is_off[part], rank:])
        return Points(values, np.where(is_off, is_off.cumsum() - 1, -1), np.concatenate(remainders))


def as_rows(points: Points, chosen: np.ndarray) -> Points:
    """The chosen points in the form that `block` takes for its rows."""
    rows = points[chosen]
    rows.values[:, [-2, -1]] = rows.values[:, [-1, -2]]
    return rows


def as_columns(points: Points, chosen: np.ndarray) -> Points:
    """The chosen points, laid out so that `block` reads them fastest as its columns. It pays if they are used often."""
    columns = points[chosen]
    return replace(columns, values=np.asfortranarray(columns.values))


def exponents(rows: Points, columns: Points) -> np.ndarray:
    """-gamma |x - y|^2 between two sets of points, scaled to suit `power`."""
    values = rows.values @ columns.values.T
    off_rows = np.flatnonzero(rows.remainder_of >= 0)
    if len(off_rows) and len(off_columns := np.flatnonzero(columns.remainder_of >= 0)):
        first = rows.remainders[rows.remainder_of[off_rows]]
        second = columns.remainders[columns.remainder_of[off_columns]]
        values[off_rows[:, None], off_columns] += first @ second.T
    return values


def block(rows: Points, columns: Points) -> np.ndarray:
    """The kernel values between two sets of points."""
    values = exponents(rows, columns)
    return power(values, out=values)


class Workers(AbstractContextManager["Workers"]):
    """Threads that share out tiles. The tiles do not depend on their number, so neither does any result."""

    def __init__(self, threads: int | None) -> None:
        # Workflow engines and schedulers pass a job's share of the cores in OMP_NUM_THREADS.
        self.threads = threads or int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)

    def __enter__(self) -> "Workers":
        self._limits = threadpool_limits(1, "blas")
        self._pool = ThreadPoolExecutor(self.threads)
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()
        self._limits.restore_original_limits()

    def spread(self, task: Callable[[slice], None], length: int, tile: int = TILE_COLUMNS) -> None:
        """Call `task` on each tile of the range up to `length`, on all the threads."""
        starts = iter(range(0, length, tile))

        def drain() -> None:
            for start in starts:
                task(slice(start, min(start + tile, length)))

        helpers = [self._pool.submit(drain) for _ in range(min(self.threads - 1, (length - 1) // tile))]
        drain()
        for helper in helpers:
            helper.result()

"""Blocks of RBF kernel values. Nearly all the arithmetic of training and scoring happens here."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

# A tile of kernel values stays in a core's cache between the product, the exponential and its use.
TILE_ROWS = 512
TILE_COLUMNS = 512
# Rounding errors in a score grow with gamma |x|^2 and with c. Beyond this, float32 is too coarse.
_FLOAT32_REACH = 50.0
_CHUNK_ROWS = 4096


@dataclass(frozen=True)
class Kernel:
    """exp(-gamma |x - y|^2) as the exponential of one matrix product.

    A point becomes p(x) = (sqrt(2 gamma) (x - centre), -gamma |x - centre|^2, 1). With the last two
    values of p(y) swapped, the dot product of the two is the exponent.
    """

    gamma: float
    centre: np.ndarray
    dtype: type[np.floating]

    @classmethod
    def around(cls, features: np.ndarray, gamma: float, c: float) -> "Kernel":
        """The kernel for those features, centred on their mean, in a precision that suits gamma and c."""
        centre = features.mean(axis=0, dtype=float)
        reach = max(
            np.square(features[start : start + _CHUNK_ROWS] - centre).sum(axis=1).max()
            for start in range(0, len(features), _CHUNK_ROWS)
        )
        coarse_enough = max(gamma * reach, 1) * max(c / 100, 1) <= _FLOAT32_REACH
        return cls(gamma, centre, np.float32 if coarse_enough else np.float64)

    def embed(self, features: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """Those rows of the features, as the points whose products `block` takes."""
        rows = np.arange(len(features)) if rows is None else rows
        points = np.ones((len(rows), features.shape[1] + 2), self.dtype)
        for start in range(0, len(rows), _CHUNK_ROWS):
            chunk = points[start : start + _CHUNK_ROWS]
            chunk[:, :-2] = (features[rows[start : start + _CHUNK_ROWS]] - self.centre) * np.sqrt(2 * self.gamma)
            chunk[:, -2] = -0.5 * np.einsum("ij,ij->i", chunk[:, :-2], chunk[:, :-2], dtype=float)
        return points


def as_rows(points: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The chosen points in the form that `block` takes for its rows."""
    rows = points[chosen]
    rows[:, [-2, -1]] = rows[:, [-1, -2]]
    return rows


def block(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The kernel values between two sets of points."""
    values = rows @ columns.T
    return np.exp(values, out=values)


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

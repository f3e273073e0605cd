"""What both engines are asked to solve, and the numbers that they answer with."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Kind = Literal["svc", "svr"]

TOLERANCE = 1e-3  # LIBSVM's default: the largest violation of the optimality conditions
PROGRESS_SECONDS = 10.0


def max_steps(rows: int) -> int:
    """Where LIBSVM gives up."""
    return max(10_000_000, 100 * rows)


@dataclass(frozen=True)
class Problem:
    features: np.ndarray
    targets: np.ndarray
    kind: Kind
    gamma: float
    c: float
    epsilon: float


@dataclass(frozen=True)
class Solution:
    """A trained RBF machine, laid out as in LIBSVM."""

    kind: Kind
    gamma: float
    support_vectors: np.ndarray  # (vectors, width), grouped by class
    coefficients: np.ndarray  # (classes - 1, vectors)
    rho: np.ndarray  # (pairs of classes,)
    labels: np.ndarray  # (classes,); empty for regression
    class_counts: np.ndarray  # support vectors of each class

"""What both engines are asked to solve."""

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

"""The entry point: check the problem, choose an engine, share out the memory."""

import math

import numpy as np
from numpy.typing import ArrayLike

from artiscope.english import listing
from artiscope.errors import ArtiscopeError
from artiscope.svm.engines import (
    ENGINES,
    LIBSVM_BYTES_PER_VALUE,
    Engine,
    bytes_without_cache,
    engine_for,
    useful_cache_bytes,
)
from artiscope.svm.kernel import Kernel, Workers
from artiscope.svm.model import Model, as_features
from artiscope.svm.problem import Kind, Problem


def train(
    features: ArrayLike,
    targets: ArrayLike,
    *,
    kind: Kind = "svc",
    gamma: float,
    c: float,
    epsilon: float = 0.1,
    engine: Engine = "auto",
    threads: int | None = None,
    memory_mb: int = 3500,
) -> Model:
    """Fit a support vector machine with the kernel `exp(-gamma |x - y|^2)`. Long fits log their progress.

    Args:
        features: A row for each example.
        targets: Each row's class, as an integer, or its value for a regression.
        kind: `svc` for a classifier (C-SVC, one against one), or `svr` for a regression (epsilon-SVR).
        gamma: How fast the kernel falls with distance.
        c: The cost of an error.
        epsilon: For a regression, the error that costs nothing.
        engine: `libsvm`, `blocked`, or `auto`, which takes LIBSVM for small problems only.
        threads: By default, as many as there are cores.
        memory_mb: For the process, `features`, working copies and the kernel cache together.

    Returns:
        The fitted model.

    Raises:
        NotConvergedError: If the fit stops short of LIBSVM's tolerance.
        ArtiscopeError: If the problem is malformed, or `memory_mb` is too small for it.
    """
    problem = Problem(as_features(features), np.asarray(targets), kind, float(gamma), float(c), float(epsilon))
    _check(problem)
    rows, width = problem.features.shape
    threads = Workers(threads).threads
    engine = engine_for(engine, rows, width)
    if engine == "libsvm":
        from artiscope.svm.libsvm_engine import train_libsvm

        needed = bytes_without_cache(rows, width, threads) + LIBSVM_BYTES_PER_VALUE * rows * width
        return train_libsvm(problem, threads, _cache_bytes(rows, 4, needed, memory_mb))
    if engine == "blocked":
        from artiscope.svm.blocked_engine import train_blocked

        kernel = Kernel.around(problem.features, problem.gamma, problem.c)
        itemsize = np.dtype(kernel.dtype).itemsize
        needed = bytes_without_cache(rows, width, threads, max(itemsize, problem.features.itemsize))
        return train_blocked(problem, kernel, threads, _cache_bytes(rows, itemsize, needed, memory_mb))
    raise ArtiscopeError(f"Unknown engine '{engine}'. Use one of {listing(ENGINES)}.")


def _cache_bytes(rows: int, itemsize: int, needed: int, memory_mb: int) -> int:
    if needed > memory_mb * 1e6:
        raise ArtiscopeError(
            f"Training on {rows} frames needs {math.ceil(needed / 1e6)} MB before any kernel cache, and `memory_mb` "
            f"is {memory_mb}. Raise it (`continuum.memory_mb` in a config), or train on fewer frames."
        )
    return min(int(memory_mb * 1e6) - needed, useful_cache_bytes(rows, itemsize))


def _check(problem: Problem) -> None:
    targets = problem.targets
    if problem.kind not in ("svc", "svr"):
        raise ArtiscopeError(f"Unknown kind '{problem.kind}'. Use svc or svr.")
    if not (0 < problem.gamma < math.inf and 0 < problem.c < math.inf and 0 <= problem.epsilon < math.inf):
        raise ArtiscopeError("gamma and c must be positive, and epsilon must not be negative.")
    if targets.shape != (len(problem.features),) or len(targets) < 2:
        raise ArtiscopeError(f"Give one target for each of at least two rows; the targets have shape {targets.shape}.")
    if targets.dtype.kind not in "biuf" or not np.isfinite(targets).all():
        raise ArtiscopeError("Targets must be finite numbers. Code class names as integers.")
    if problem.kind == "svc":
        if (targets % 1).any() or np.abs(targets.astype(float)).max() >= 2**31:
            raise ArtiscopeError("Class labels must be 32-bit integers. For regression, use kind='svr'.")
        if (targets == targets[0]).all():
            raise ArtiscopeError("All rows have the same class; a classifier needs two.")

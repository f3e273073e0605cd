"""Training by LIBSVM itself."""

import logging
import re
import time

import numpy as np
from libsvm import svm
from scipy import sparse
from threadpoolctl import threadpool_limits

from artiscope.errors import NotConvergedError
from artiscope.svm.model import Model
from artiscope.svm.problem import PROGRESS_SECONDS, TOLERANCE, Problem, max_steps

log = logging.getLogger(__name__)

# Its numba copy loop compiles in every process, for longer than the plain loop runs.
svm.jit_enabled = False


class _Transcript:
    """Receives LIBSVM's messages: a dot every thousand steps, and the step count of each finished fit."""

    def __init__(self) -> None:
        self.started = self.reported = time.monotonic()
        self.steps: list[int] = []

    def __call__(self, message: bytes) -> None:
        self.steps += map(int, re.findall(rb"#iter = (\d+)", message))
        if (now := time.monotonic()) - self.reported >= PROGRESS_SECONDS:
            self.reported = now
            log.info("LIBSVM, which does not show its gap: fit %d, %.0f s", len(self.steps) + 1, now - self.started)


def train_libsvm(problem: Problem, threads: int, cache_bytes: int) -> Model:
    """Fit the problem with LIBSVM itself."""
    parameters = svm.svm_parameter(
        f"-q -s {0 if problem.kind == 'svc' else 3} -t 2 -g {problem.gamma!r} -c {problem.c!r} "
        f"-p {problem.epsilon!r} -e {TOLERANCE} -m {max(cache_bytes / 2**20, 1)}"
    )
    data = svm.svm_problem(problem.targets.astype(float), sparse.csr_matrix(problem.features))
    transcript = _Transcript()
    callback = svm.PRINT_STRING_FUN(transcript)
    svm.libsvm.svm_set_print_string_function(callback)
    try:
        with threadpool_limits(threads, "openmp"):
            fitted = svm.toPyModel(svm.libsvm.svm_train(data, parameters))
    finally:
        svm.libsvm.svm_set_print_string_function(parameters.print_func)
    classes = fitted.nr_class
    labels = np.array(fitted.label[:classes] if problem.kind == "svc" else [], int)
    _check_converged(problem, labels, transcript.steps)
    return Model(
        problem.kind,
        problem.gamma,
        problem.features[np.array(fitted.get_sv_indices(), int) - 1],
        np.array([fitted.sv_coef[row][: fitted.l] for row in range(classes - 1)]),
        np.array(fitted.rho[: classes * (classes - 1) // 2]),
        labels,
        np.array(fitted.nSV[:classes] if problem.kind == "svc" else [], int),
        "libsvm",
    )


def _check_converged(problem: Problem, labels: np.ndarray, steps: list[int]) -> None:
    counts = [int((problem.targets == label).sum()) for label in labels]
    sizes = [a + b for index, a in enumerate(counts) for b in counts[index + 1 :]] or [2 * len(problem.targets)]
    for size, taken in zip(sizes, steps, strict=True):
        if taken >= max_steps(size):
            raise NotConvergedError(f"LIBSVM did not converge in {taken} steps. Lower c, or scale the features.")

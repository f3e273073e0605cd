"""Training by the blocked solver, with the result laid out as LIBSVM's."""

from itertools import combinations

import numpy as np

from artiscope.svm.cache import KernelRows
from artiscope.svm.kernel import Kernel, Workers
from artiscope.svm.model import Model
from artiscope.svm.problem import Problem
from artiscope.svm.solver import solve


def train_blocked(problem: Problem, kernel: Kernel, threads: int, cache_bytes: int) -> Model:
    """Fit the problem with the blocked solver."""
    fit = _fit_regression if problem.kind == "svr" else _fit_classes
    with Workers(threads) as workers:
        # The cache is released before the support vectors are copied out.
        rows, coefficients, rho, labels, counts = fit(
            problem, kernel, np.empty(cache_bytes // np.dtype(kernel.dtype).itemsize, kernel.dtype), workers
        )
    return Model(problem.kind, problem.gamma, problem.features[rows], coefficients, rho, labels, counts, "blocked")


def _fit_regression(problem: Problem, kernel: Kernel, memory: np.ndarray, workers: Workers) -> tuple[np.ndarray, ...]:
    bound = np.full(len(problem.targets), problem.c)
    rows = KernelRows(kernel.embed(problem.features), np.arange(len(bound)), memory, workers)
    coefficients, rho = solve(rows, problem.targets, -bound, bound, problem.epsilon, "The regression")
    support = np.flatnonzero(coefficients)
    return support, coefficients[None, support], np.array([rho]), np.empty(0, int), np.empty(0, int)


def _fit_classes(problem: Problem, kernel: Kernel, memory: np.ndarray, workers: Workers) -> tuple[np.ndarray, ...]:
    labels = _libsvm_order(problem.targets)
    members = [np.flatnonzero(problem.targets == label) for label in labels]
    coefficients = np.zeros((len(labels) - 1, len(problem.targets)))
    pairs = list(combinations(range(len(labels)), 2))
    rho = np.empty(len(pairs))
    points = kernel.embed(problem.features)
    for index, (first, second) in enumerate(pairs):
        signs = np.repeat([1.0, -1.0], [len(members[first]), len(members[second])])
        solved, rho[index] = solve(
            KernelRows(points, np.r_[members[first], members[second]], memory, workers),
            signs,
            np.minimum(signs * problem.c, 0),
            np.maximum(signs * problem.c, 0),
            0.0,
            f"Class pair {index + 1} of {len(pairs)}",
        )
        coefficients[second - 1, members[first]] = solved[signs > 0]
        coefficients[first, members[second]] = solved[signs < 0]
    support = [rows[coefficients[:, rows].any(axis=0)] for rows in members]
    rows = np.concatenate(support)
    return rows, coefficients[:, rows], rho, labels, np.array([len(part) for part in support])


def _libsvm_order(targets: np.ndarray) -> np.ndarray:
    """Labels by first appearance, which also settles tied votes; but +1 always comes before -1."""
    labels, first = np.unique(targets.astype(int), return_index=True)
    return labels[::-1] if labels.tolist() == [-1, 1] else labels[np.argsort(first)]

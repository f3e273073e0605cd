"""The numbers that make up a trained RBF machine, laid out as in LIBSVM."""

from dataclasses import dataclass

import numpy as np

from artiscope.svm.problem import Kind


@dataclass(frozen=True)
class Solution:
    kind: Kind
    gamma: float
    support_vectors: np.ndarray  # (vectors, width), grouped by class
    coefficients: np.ndarray  # (classes - 1, vectors)
    rho: np.ndarray  # (pairs of classes,)
    labels: np.ndarray  # (classes,); empty for regression
    class_counts: np.ndarray  # support vectors of each class

"""A trained RBF machine: scoring, voting, saving and loading."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from artiscope.errors import ArtiscopeError
from artiscope.support.files import StrPath
from artiscope.svm import model_file
from artiscope.svm.kernel import TILE_ROWS, Kernel, Workers, as_rows, block
from artiscope.svm.solution import Solution

_SCORED_ROWS = 256


@dataclass(frozen=True)
class Model(Solution):
    engine: str | None = None  # not kept in the file

    def save(self, path: StrPath) -> None:
        """Write a file that LIBSVM's `svm_load_model` reads."""
        model_file.write_model(path, self)

    @classmethod
    def load(cls, path: StrPath) -> "Model":
        """Read a file written by `save`, refusing one that is cut short or damaged."""
        return cls(**vars(model_file.read_model(path)))

    def predict(self, features: ArrayLike, *, threads: int | None = None) -> np.ndarray:
        """Class labels, or regression values, for features (rows, width)."""
        values = self.decision_values(features, threads=threads)
        return values[:, 0] if self.kind == "svr" else self.vote(values)

    def decision_values(self, features: ArrayLike, *, threads: int | None = None) -> np.ndarray:
        """Scores (rows, pairs), in float64. A pair's score is positive for its earlier class in `labels`."""
        features = as_features(features)
        values = np.tile(-self.rho, (len(features), 1))
        if not len(self.support_vectors):
            return values
        if features.shape[1] != self.support_vectors.shape[1]:
            raise ArtiscopeError(
                f"The model takes {self.support_vectors.shape[1]} values a row, not {features.shape[1]}."
            )
        kernel = Kernel(self.gamma, self.support_vectors.mean(axis=0, dtype=float), np.float64)
        support = kernel.embed(self.support_vectors)
        groups = self._groups()

        def score(part: slice) -> None:
            rows = as_rows(kernel.embed(features[part]), np.arange(part.stop - part.start))
            for start, end, pairs in groups:
                for first in range(start, end, TILE_ROWS):
                    tile = slice(first, min(first + TILE_ROWS, end))
                    values[part, pairs] += block(rows, support[tile]) @ self.coefficients[:, tile].T

        with Workers(threads) as workers:
            workers.spread(score, len(features), _SCORED_ROWS)
        return values

    def vote(self, decision_values: np.ndarray, among: Sequence[int] | None = None) -> np.ndarray:
        """One-against-one voting, optionally `among` some labels only. A tie goes to the earlier label."""
        standing = np.isin(self.labels, self.labels if among is None else among)
        votes = np.tile(standing.astype(int), (len(decision_values), 1))
        for pair, (first, second) in enumerate(combinations(range(len(self.labels)), 2)):
            if standing[first] and standing[second]:
                votes[:, first] += decision_values[:, pair] > 0
                votes[:, second] += decision_values[:, pair] <= 0
        return self.labels[votes.argmax(axis=1)]

    def _groups(self) -> list[tuple[int, int, list[int]]]:
        """Each class's span of support vectors, and the pairs that its rows of coefficients belong to."""
        if self.kind == "svr":
            return [(0, len(self.support_vectors), [0])]
        bounds = np.cumsum([0, *self.class_counts])
        pairs = list(combinations(range(len(self.labels)), 2))
        return [
            (bounds[own], bounds[own + 1], [index for index, pair in enumerate(pairs) if own in pair])
            for own in range(len(self.labels))
        ]


def as_features(features: ArrayLike) -> np.ndarray:
    """An array (rows, width) of floats, or else an error that says what is wrong with it."""
    array = np.asarray(features)
    if array.dtype != np.float32:
        array = array.astype(float, copy=False)
    if array.ndim != 2 or not array.shape[1]:
        raise ArtiscopeError(f"Features must have the shape (rows, values), not {array.shape}.")
    if not np.isfinite(array.sum(dtype=float)):
        raise ArtiscopeError("The features hold NaN or infinity. Remove those rows.")
    return array

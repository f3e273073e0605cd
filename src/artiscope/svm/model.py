"""A trained RBF machine: scoring, voting, saving and loading."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from artiscope.errors import ArtiscopeError
from artiscope.support.files import StrPath
from artiscope.svm import model_file
from artiscope.svm.panel import Panel
from artiscope.svm.problem import Solution


@dataclass(frozen=True)
class Model(Solution):
    engine: str | None = None  # not kept in the file

    def save(self, path: StrPath) -> None:
        """Write a file that LIBSVM's `svm_load_model` reads."""
        model_file.write_model(path, self)

    @classmethod
    def load(cls, path: StrPath, parsed: model_file.Parsed | None = None) -> "Model":
        """Read a file written by `save`, refusing one that is cut short or damaged.

        Models that share support vectors load faster if they are all given one `parsed`, which begins empty.
        """
        return cls(**vars(model_file.read_model(path, {} if parsed is None else parsed)))

    @cached_property
    def panel(self) -> Panel:
        """For quick scores, in the precision that it was fitted in."""
        return Panel([self])

    def predict(self, features: ArrayLike, *, threads: int | None = None) -> np.ndarray:
        """Class labels, or regression values, for features (rows, width)."""
        values = self.decision_values(features, threads=threads)
        return values[:, 0] if self.kind == "svr" else self.vote(values)

    def decision_values(self, features: ArrayLike, *, threads: int | None = None) -> np.ndarray:
        """Scores (rows, pairs), in float64. A pair's score is positive for its earlier class in `labels`."""
        return Panel([self], is_exact=True).decision_values(as_features(features), threads)[0]

    def vote(self, decision_values: np.ndarray, among: Sequence[int] | None = None) -> np.ndarray:
        """One-against-one voting, optionally `among` some labels only. A tie goes to the earlier label."""
        standing = np.isin(self.labels, self.labels if among is None else among)
        votes = np.tile(standing.astype(int), (len(decision_values), 1))
        for pair, (first, second) in enumerate(combinations(range(len(self.labels)), 2)):
            if standing[first] and standing[second]:
                votes[:, first] += decision_values[:, pair] > 0
                votes[:, second] += decision_values[:, pair] <= 0
        return self.labels[votes.argmax(axis=1)]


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

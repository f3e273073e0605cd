"""A trained RBF machine: scoring, voting, saving and loading."""

from collections.abc import Sequence
from dataclasses import dataclass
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
    """A trained support vector machine, as `train` returns it.

    Attributes:
        kind: `svc` or `svr`.
        gamma: That of its kernel.
        support_vectors: A row for each, grouped by class.
        labels: The classes, in the order that settles the signs of scores and tied votes. Empty for a regression.
        engine: The one that fitted it. A file does not keep this.
    """

    engine: str | None = None

    def save(self, path: StrPath) -> None:
        """Write a text file, which LIBSVM reads too.

        Args:
            path: Where to write it. A file that is there is replaced.
        """
        model_file.write_model(path, self)

    @classmethod
    def load(cls, path: StrPath, parsed: model_file.Parsed | None = None) -> "Model":
        """Read a file written by `save`, refusing one that is cut short or damaged.

        Args:
            path: The file.
            parsed: An empty dictionary, given to all models that share support vectors, lets them load faster.

        Returns:
            The model.
        """
        return cls(**vars(model_file.read_model(path, {} if parsed is None else parsed)))

    def predict(self, features: ArrayLike, *, threads: int | None = None) -> np.ndarray:
        """Class the rows, or for a regression give their values.

        Args:
            features: A row for each example, scaled as in training.
            threads: By default, as many as there are cores.

        Returns:
            One label or value for each row.
        """
        values = self.decision_values(features, threads=threads)
        return values[:, 0] if self.kind == "svr" else self.vote(values)

    def decision_values(self, features: ArrayLike, *, threads: int | None = None) -> np.ndarray:
        """Score the rows, in float64.

        Args:
            features: A row for each example, scaled as in training.
            threads: By default, as many as there are cores.

        Returns:
            A column for each pair of classes, whose score is positive for the earlier one in `labels`.
        """
        return Panel([self], is_exact=True).decision_values(as_features(features), threads)[0]

    def vote(self, decision_values: np.ndarray, among: Sequence[int] | None = None) -> np.ndarray:
        """Turn scores into classes, by a vote in each pair. A tie goes to the earlier label.

        Args:
            decision_values: As the method of that name gives them.
            among: The labels that may win; by default all.

        Returns:
            One label for each row.
        """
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

"""Scoring with several models at once. Those of one corpus share most support vectors, and so their distances."""

import hashlib
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from artiscope.errors import ArtiscopeError
from artiscope.svm.kernel import TILE_ROWS, Kernel, Points, Workers, as_columns, as_rows, exponents, power
from artiscope.svm.problem import Solution
from artiscope.svm.span import Span

_LARGE_WEIGHT = 20


class Panel:
    """With `is_exact` it works in float64. Otherwise it takes float32 where a fit would, which is thrice as fast."""

    def __init__(self, models: Sequence[Solution], *, is_exact: bool = False) -> None:
        self._rho = np.concatenate([model.rho for model in models])
        self._bounds = np.cumsum([0, *(len(model.rho) for model in models)])
        self._tiles: list[tuple[Points, list[tuple[float, np.ndarray, np.ndarray]]]] = []
        vectors, places = _distinct_vectors(models)
        if not len(vectors):
            return
        self._width = vectors.shape[1]
        weights = np.zeros((len(vectors), len(self._rho)))
        for model, own, first in zip(models, places, self._bounds, strict=False):
            np.add.at(weights[:, first : first + len(model.rho)], own, _weights(model))
        gammas = np.repeat([model.gamma for model in models], np.diff(self._bounds))
        # Vectors that serve the same gammas lie together, so that most tiles need only some of the exponentials.
        # Within those groups they are shuffled, since a run of weights of one sign would lose precision in its sum.
        # The groups follow the classes, and so the signs. So the vectors with large weights are all in one.
        is_heavy = np.abs(weights).max(axis=1) > _LARGE_WEIGHT
        serves = [weights[:, gammas == gamma].any(axis=1) & ~is_heavy for gamma in np.unique(gammas)]
        order = np.lexsort([np.random.default_rng(0).permutation(len(vectors)), *serves])

        if is_exact:
            self._kernel = Kernel(gammas.max(), Span(vectors.mean(axis=0, dtype=float), None, self._width), np.float64)
        else:
            largest = max(np.abs(model.coefficients).max(initial=0) for model in models)
            self._kernel = Kernel.around(vectors, gammas.max(), largest)
        with Workers(1):
            support = self._kernel.embed(vectors)
        for start in range(0, len(order), TILE_ROWS):
            tile = order[start : start + TILE_ROWS]
            own = weights[tile].astype(self._kernel.dtype)
            used = own.any(axis=0)
            columns = {gamma: np.flatnonzero(used & (gammas == gamma)) for gamma in np.unique(gammas[used]).tolist()}
            terms = [(gamma / self._kernel.gamma, each, own[:, each]) for gamma, each in columns.items()]
            self._tiles.append((as_columns(support, tile), terms))

    def decision_values(self, features: np.ndarray, threads: int | None = None) -> list[np.ndarray]:
        """For each model, its scores as (rows, pairs of classes)."""
        values = np.tile(-self._rho, (len(features), 1))
        if self._tiles and features.shape[1] != self._width:
            raise ArtiscopeError(f"The model takes {self._width} values a row, not {features.shape[1]}.")

        def score(part: slice) -> None:
            rows = as_rows(self._kernel.embed(features[part]), np.arange(part.stop - part.start))
            for support, terms in self._tiles:
                steepest = exponents(rows, support)
                for share, columns, weights in terms:
                    # The steepest gamma comes last, so it may overwrite the exponents.
                    scaled = steepest if share == 1 else steepest * float(share)
                    values[part, columns] += power(scaled, out=scaled) @ weights

        with Workers(threads) as workers:
            workers.spread(score, len(features) if self._tiles else 0, TILE_ROWS)
        return np.split(values, self._bounds[1:-1], axis=1)


def _distinct_vectors(models: Sequence[Solution]) -> tuple[np.ndarray, list[np.ndarray]]:
    """All the support vectors, each once, and where each model's are among them."""
    if len(models) == 1:
        return models[0].support_vectors, [np.arange(len(models[0].support_vectors))]
    numbers: dict[bytes, int] = {}
    distinct: list[np.ndarray] = []
    places = []
    for model in models:
        own = []
        for vector in model.support_vectors:
            own.append(numbers.setdefault(hashlib.sha256(vector.tobytes()).digest(), len(numbers)))
            if own[-1] == len(distinct):
                distinct.append(vector)
        places.append(np.array(own, int))
    return np.array(distinct), places


def _weights(model: Solution) -> np.ndarray:
    """(support vectors, pairs). LIBSVM gives each vector a coefficient only for the pairs that its class is in."""
    if model.kind == "svr":
        return model.coefficients.T
    weights = np.zeros((len(model.support_vectors), len(model.rho)))
    bounds = np.cumsum([0, *model.class_counts])
    pairs = list(combinations(range(len(model.labels)), 2))
    for own in range(len(model.labels)):
        members = slice(bounds[own], bounds[own + 1])
        weights[members, [index for index, pair in enumerate(pairs) if own in pair]] = model.coefficients[:, members].T
    return weights

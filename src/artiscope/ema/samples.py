"""The positions that statistics are taken from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from artiscope.ema.signals import Signals
from artiscope.ema.timeline import interpolate
from artiscope.english import listing
from artiscope.errors import ArtiscopeError
from artiscope.phonetics.channels import Channel, coordinates, names_of, sensors_of
from artiscope.support.arrays import ArrayFile

# Real channels correlate up to about 0.99; only arithmetic ties them closer than this eigenvalue allows.
_COLLINEAR = 1e-5
_SAME_DECIMALS = 6


@dataclass(frozen=True)
class Samples(ArrayFile):
    channels: list[Channel]
    replaced: list[str]  # coordinates that give way to a derived channel in 1D
    phones: list[str]
    bounds: np.ndarray  # phone p has the tokens bounds[p]:bounds[p + 1]
    tokens: np.ndarray  # (tokens,), their names in the table of tokens
    positions: np.ndarray  # (tokens, channels)
    originals: np.ndarray  # (tokens,), the first token of the same phone at the same position; mostly the token itself
    units: np.ndarray  # (tokens,), each one's utterance or piece of a long one, numbered from 0
    # The positions that make the grand distribution, unless the tokens do.
    pool: np.ndarray  # (positions, channels)
    pool_rows: np.ndarray  # where in the signals each was read
    pool_weights: np.ndarray
    pool_units: np.ndarray

    @classmethod
    def of(
        cls,
        positions: np.ndarray,
        phones: Iterable[str],
        channels: list[Channel],
        units: np.ndarray,
        order: Iterable[str] | None = None,
        tokens: Iterable[str] | None = None,
        replaced: Sequence[str] = (),
    ) -> Self:
        """From a row for each token. They are checked, and sorted by phone: in `order`, or else by name."""
        labels = [str(phone) for phone in phones]
        _check(positions, len(labels), channels, replaced)
        present = set(labels)
        names = [phone for phone in order or sorted(present) if phone in present]
        index = {phone: code for code, phone in enumerate(names)}
        codes = np.array([index[label] for label in labels])
        by_phone = np.argsort(codes, kind="stable")
        bounds = np.r_[0, np.bincount(codes).cumsum()]
        identities = np.array(list(range(len(labels)) if tokens is None else tokens), str)
        return cls(
            channels=channels,
            replaced=list(replaced),
            phones=names,
            bounds=bounds,
            tokens=identities[by_phone],
            positions=positions[by_phone],
            originals=_originals(positions[by_phone], codes[by_phone]),
            units=units[by_phone],
            pool=positions[:0],
            pool_rows=np.empty(0),
            pool_weights=np.empty(0),
            pool_units=units[:0],
        )

    def with_pool(self, signals: Signals, rows: np.ndarray, weights: np.ndarray) -> Self:
        """With those rows of the signals as the grand distribution, but for any that lie in a gap."""
        pool = interpolate(signals.values, rows)
        kept = np.isfinite(pool).all(axis=1)
        units = signals.frame_units[rows[kept].astype(int)]
        return replace(self, pool=pool[kept], pool_rows=rows[kept], pool_weights=weights[kept], pool_units=units)

    def moved_to(self, positions: np.ndarray) -> Self:
        """The same tokens at other positions, without those whose position is NaN."""
        kept = np.isfinite(positions).all(axis=1)
        phones = np.repeat(self.phones, np.diff(self.bounds))[kept]
        return self.of(
            positions[kept], phones, self.channels, self.units[kept], self.phones, self.tokens[kept], self.replaced
        )

    def span(self, phone: int) -> slice:
        """The rows of one phone's tokens."""
        return slice(self.bounds[phone], self.bounds[phone + 1])

    def rows_of(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """From a table with the column `token`, the one whose row i is token i here."""
        return tokens.set_index("token", drop=False).loc[self.tokens].reset_index(drop=True)

    def distinct_counts(self, weights: np.ndarray) -> np.ndarray:
        """Each phone's tokens with any weight. Copies say nothing new about a phone's spread, so they count once."""
        is_present = np.bincount(self.originals, weights, len(weights)) > 0
        return np.add.reduceat(is_present.astype(int), self.bounds[:-1])

    @property
    def used_units(self) -> np.ndarray:
        """Those that give a token or a part of the pool: the units of resampling."""
        return np.union1d(self.units, self.pool_units)

    @property
    def unit_slots(self) -> int:
        """The length of an array indexed by unit."""
        return int(max(self.units.max(), self.pool_units.max(initial=0))) + 1

    def articulators(self, dimension: int) -> tuple[list[str], list[int]]:
        """The articulators' names, and their channels' columns, articulator by articulator."""
        if dimension == 1:
            columns = [column for column, channel in enumerate(self.channels) if channel.name not in self.replaced]
            return [self.channels[column].name for column in columns], columns
        sensors = sensors_of(self.channels)
        wanted = names_of(coordinates(sensors, dimension))
        present = names_of(self.channels)
        if not sensors:
            raise ArtiscopeError(
                f"A {dimension}D analysis needs channels named by sensor and axis, as in TTx. For other channels, set "
                "`dimensions: [1]` under `roles`."
            )
        if missing := [channel for channel in wanted if channel not in present]:
            raise ArtiscopeError(
                f"A {dimension}D analysis needs the channels {listing(missing)}. "
                f"Remove {dimension} from `roles.dimensions`, or supply them and leave `lateral` on."
            )
        return sensors, [present.index(channel) for channel in wanted]


def _originals(positions: np.ndarray, phones: np.ndarray) -> np.ndarray:
    rounded = np.round(positions / positions.std(axis=0), _SAME_DECIMALS) + 0.0
    rows = np.ascontiguousarray(np.column_stack([phones, rounded]))
    _, first, inverse = np.unique(rows.view(f"V{rows[0].nbytes}"), return_index=True, return_inverse=True)
    return first[inverse.ravel()]


def _check(positions: np.ndarray, tokens: int, channels: list[Channel], replaced: Sequence[str]) -> None:
    names = np.array(names_of(channels))
    if positions.shape != (tokens, len(set(names))) or not np.isfinite(positions).all():
        raise ArtiscopeError(
            "Positions must be finite, with a row for each token and a column for each distinct channel."
        )
    if tokens <= len(channels) + 1:
        raise ArtiscopeError(f"{tokens} usable tokens are too few for {len(channels)} channels. Add recordings.")
    spread = positions.std(axis=0)
    if len(constant := names[spread <= 1e-9 * np.abs(positions).max(axis=0)]):
        raise ArtiscopeError(
            f"The channels {listing(constant)} are constant. Leave them out with `sensors` or `derived`."
        )
    # The channels that are analysed together: in 1D, and in more dimensions.
    for together in (~np.isin(names, replaced), np.array([bool(channel.sensor) for channel in channels])):
        if together.any():
            _require_independent(positions[:, together], names[together])


def _require_independent(positions: np.ndarray, names: np.ndarray) -> None:
    values, vectors = np.linalg.eigh(np.atleast_2d(np.corrcoef(positions.T)))
    involved = (np.abs(vectors[:, values < _COLLINEAR]) > 0.02).any(axis=1)
    if involved.any():
        raise ArtiscopeError(
            f"The channels {listing(names[involved])} are duplicates or linear combinations of each "
            "other. Leave one of their sensors out with `sensors`, or let a `derived` channel replace one."
        )

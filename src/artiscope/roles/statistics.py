"""Grand and phone statistics: all that the searches know of a speaker."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from artiscope.distributions.gaussian import Gaussian
from artiscope.errors import ArtiscopeError
from artiscope.phonetics.channels import Channel
from artiscope.roles.model import Phone
from artiscope.support.arrays import ArrayFile


@dataclass(frozen=True)
class Statistics(ArrayFile):
    articulators: list[str]
    channels: list[Channel]  # articulator by articulator
    phones: list[str]
    grand_mean: np.ndarray
    grand_covariance: np.ndarray  # pruned
    grand_count: float
    means: np.ndarray  # (phones, channels)
    covariances: np.ndarray  # (phones, channels, channels)
    counts: np.ndarray
    distinct_counts: np.ndarray  # copies of a token count once
    min_tokens: int
    dependence_threshold: float

    @property
    def dimension(self) -> int:
        """The number of channels that an articulator has."""
        return len(self.channels) // len(self.articulators)

    @property
    def grand(self) -> Gaussian:
        """The pruned grand distribution."""
        return Gaussian(self.grand_mean, self.grand_covariance, self.grand_count)

    def phone(self, name: str) -> Phone:
        """One phone, ready to be searched."""
        index = self.phones.index(name)
        joint = Gaussian(self.means[index], self.covariances[index], self.counts[index])
        return Phone(self.grand, joint, self.dimension, self.dependence_threshold)

    @property
    def is_frequent(self) -> np.ndarray:
        """For each phone, whether it has enough distinct tokens for roles."""
        return self.distinct_counts >= self.min_tokens

    def frequent(self) -> dict[str, Phone]:
        """The phones with enough distinct tokens for roles."""
        return {name: self.phone(name) for name in compress(self.phones, self.is_frequent)}

    def searched(self) -> dict[str, Phone]:
        """The same, where it is an error to have none."""
        if not (frequent := self.frequent()):
            raise ArtiscopeError(
                f"No phone has {self.min_tokens} distinct tokens; the commonest has {self.distinct_counts.max()}. "
                "Add recordings, "
                "merge phones with `phone_map`, or lower `roles.min_tokens` and accept more chance findings."
            )
        return frequent

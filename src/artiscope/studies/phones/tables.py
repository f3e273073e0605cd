"""The tables on each phone. `tokens` always has a row for each of the samples' tokens."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from artiscope.distributions.spread import welch_freedom
from artiscope.ema.grand import grand_distribution
from artiscope.ema.samples import Samples
from artiscope.ema.settings import Grand
from artiscope.phonetics.channels import names_of
from artiscope.studies.phones.contexts import FEWEST_IN_A_CONTEXT, SIGNIFICANCE, best_context, contexts_of
from artiscope.studies.phones.mixtures import LONG_TAIL, TWO_KINDS, two_kinds
from artiscope.support.provenance import Step

_KINDS = ["phone", "channel", "tokens", "gain", "share", "mean", "sd", "other_share", "other_mean", "other_sd"]
_KINDS += ["context", "value", "tokens_in_context", "other_share_in_context", "other_share_elsewhere", "p", "shape"]
_PULLS = ["phone", "channel", "side", "other_phone", "tokens", "shift", "low", "high"]
NEIGHBOURS_PULLS = Step("pulls of the neighbours")


def position_table(samples: Samples, grand_kind: Grand) -> pd.DataFrame:
    """Each phone's mean and standard deviation on each channel, beside the grand distribution's."""
    channels = names_of(samples.channels)
    grand = grand_distribution(samples, list(range(len(channels))), grand_kind)
    tables = []
    for index, phone in enumerate(samples.phones):
        own = samples.positions[samples.span(index)]
        table = {"phone": phone, "channel": channels, "tokens": len(own), "mean": own.mean(axis=0)}
        table |= {"sd": own.std(axis=0), "grand_mean": grand.mean, "grand_sd": np.sqrt(grand.covariance.diagonal())}
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def pull_table(samples: Samples, tokens: pd.DataFrame) -> pd.DataFrame:
    """How far the tokens beside each neighbour lie from the phone's other tokens.

    The intervals hold together for all neighbours of a phone on one channel.
    """
    channels = np.array(names_of(samples.channels))
    neighbours = {side: tokens[side].to_numpy(str) for side in ("previous", "next")}
    rows = []
    for index, phone in enumerate(samples.phones):
        span = samples.span(index)
        own = samples.positions[span]
        groups = [
            (side, str(name), labels[span] == name)
            for side, labels in neighbours.items()
            for name, count in zip(*np.unique(labels[span], return_counts=True), strict=True)
            if name and FEWEST_IN_A_CONTEXT <= count <= len(own) - FEWEST_IN_A_CONTEXT
        ]
        for side, name, is_beside in groups:
            NEIGHBOURS_PULLS.take()
            shift, margin = _welch(own[is_beside], own[~is_beside], SIGNIFICANCE / len(groups))
            for values in zip(channels, shift, shift - margin, shift + margin, strict=True):
                rows.append((phone, values[0], side, name, is_beside.sum(), *values[1:]))
    return pd.DataFrame(rows, columns=_PULLS)


def _welch(first: np.ndarray, second: np.ndarray, significance: float) -> tuple[np.ndarray, np.ndarray]:
    """The difference of the columns' means, and half the width of its interval."""
    first_error = first.var(axis=0, ddof=1) / len(first)
    second_error = second.var(axis=0, ddof=1) / len(second)
    error = (first_error + second_error).clip(1e-30)
    freedom = welch_freedom(first_error, len(first), second_error, len(second))
    return first.mean(axis=0) - second.mean(axis=0), stdtrit(freedom, 1 - significance / 2) * np.sqrt(error)


def kind_table(samples: Samples, tokens: pd.DataFrame) -> pd.DataFrame:
    """A row for each phone and channel with two kinds or a long tail, the clearest first. `other` is the rarer kind."""
    channels = names_of(samples.channels)
    contexts = contexts_of(tokens, channels)
    rows = []
    for index, phone in enumerate(samples.phones):
        # Copies of a token would look like a kind of their own.
        distinct = np.unique(samples.originals[samples.span(index)])
        mixtures = zip(channels, two_kinds(samples.positions[distinct]), strict=True)
        found = [(channel, mixture) for channel, mixture in mixtures if mixture]
        for channel, mixture in sorted(found, key=lambda each: (not each[1].has_dip, -each[1].gain)):
            kinds = np.column_stack([mixture.shares, mixture.means, mixture.deviations]).ravel()
            context = best_context(contexts.iloc[distinct], mixture.rarer) or ("", "", *[np.nan] * 4)
            shape = TWO_KINDS if mixture.has_dip else LONG_TAIL
            rows.append((phone, channel, len(distinct), mixture.gain, *kinds, *context, shape))
    return pd.DataFrame(rows, columns=_KINDS).astype({"tokens_in_context": "Int64"})

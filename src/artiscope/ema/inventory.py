"""The phones that a speaker's analysis has, and what the phone table expects of them."""

import numpy as np
import pandas as pd

from artiscope.ema.midpoints import Midpoints
from artiscope.ema.signals import Signals
from artiscope.errors import ArtiscopeError
from artiscope.phonetics.channels import Channel, names_of


def phone_inventory(phones: pd.DataFrame, midpoints: Midpoints) -> pd.DataFrame:
    """The phone table with each phone's tokens and its percentage of the grand distribution."""
    samples = midpoints.samples
    tokens = pd.Series(np.diff(samples.bounds), index=samples.phones)
    shares = {"tokens": 100 * tokens / tokens.sum(), "balanced": 100 / len(tokens) + 0 * tokens}
    share = shares.get(midpoints.grand, tokens * np.nan)
    present = phones[phones.phone.isin(samples.phones)].drop(columns="is_stated")
    if "critical" in present:
        present["critical"] = [_expected(row.phone, row.critical, midpoints.signals) for row in present.itertuples()]
    return present.assign(tokens=present.phone.map(tokens), grand_share=present.phone.map(share))


def _expected(phone: str, critical: str, signals: Signals) -> str:
    """Where the table expects a coordinate that is replaced, it also expects the channel that replaces it."""
    known = [name.casefold() for name in names_of(signals.channels)]
    stand_ins = dict(zip(map(str.casefold, signals.replaced), signals.stand_ins, strict=True))
    expected = []
    for name in critical.split():
        if not Channel.named(name).axis and name.casefold() not in known:
            raise ArtiscopeError(
                f"In the `phones` table, '{name}', for '{phone}', is not a channel. Write sensor and axis, as in TTy, "
                "or the name of a derived channel."
            )
        expected += [name, stand_ins.get(name.casefold(), name)]
    return " ".join(dict.fromkeys(expected))

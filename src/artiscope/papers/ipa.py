"""The critical articulators that the IPA chart implies, as a baseline."""

import pandas as pd

from artiscope.phonetics.channels import coordinates, names_of
from artiscope.roles.statistics import Statistics
from artiscope.support.provenance import Step

IPA_BASELINES = Step("IPA baselines")


def expected_orders(phones: pd.DataFrame, statistics: Statistics) -> dict[str, list[int]]:
    """Each phone's listed articulators that this speaker has, in the table's order; empty if there are none at all."""
    if "critical" not in phones:
        return {}
    owner = {}
    for index, channel in enumerate(statistics.channels):
        # In 2D and 3D, any coordinate of a sensor stands for all of it.
        meant_by = [channel] if statistics.dimension == 1 else coordinates([channel.sensor], 3)
        for name in names_of(meant_by):
            owner[name.casefold()] = index // statistics.dimension
    orders = {
        phone: list(dict.fromkeys(owner[channel] for channel in critical.casefold().split() if channel in owner))
        for phone, critical in zip(phones.phone, phones.critical, strict=True)
    }
    return orders if any(orders.values()) else {}


def ipa_note(phones: pd.DataFrame, channels: list[str]) -> str | None:
    """Why the comparison is skipped or partial, if it is."""
    listed = {channel for critical in phones.get("critical", []) for channel in critical.split()}
    absent = sorted(channel for channel in listed if channel.casefold() not in map(str.casefold, channels))
    if not listed:
        return "The comparison with the IPA chart is skipped: no `phones` table gives critical articulators."
    if len(absent) == len(listed):
        return f"The comparison with the IPA chart is skipped: no sensor is named as in the table ({' '.join(absent)})."
    return f"The IPA baselines go without {' '.join(absent)}, which this speaker lacks." if absent else None


def ipa_table(statistics: Statistics, expected: dict[str, list[int]]) -> pd.DataFrame:
    """Both baselines for each phone: `ipa` sets only the listed articulators, `ipa_dependent` also updates the rest."""
    rows = []
    for name, phone in statistics.searched().items() if expected else ():
        IPA_BASELINES.take()
        critical = " ".join(statistics.articulators[index] for index in expected[name])
        for method, update in (("ipa", False), ("ipa_dependent", True)):
            model = phone.follow(expected[name], update_dependents=update)
            rows.append((name, method, len(model.critical), critical, phone.evaluation_divergence(model)))
    return pd.DataFrame(rows, columns=["phone", "method", "level", "critical", "evaluation_divergence"])

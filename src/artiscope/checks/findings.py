"""The table of what the checks found in single recordings, and the same in words."""

from typing import Any

import pandas as pd

from artiscope.checks.verdicts import Finding
from artiscope.corpus.ledger import Ledger

_MEANINGS = {
    "dropout": "the sensor {sensor} gave no signal for a while",
    "frozen sensor": "the sensor {sensor} stood still",
    "dead sensor": "the sensor {sensor} was missing or still nearly throughout",
    "position": "the sensor {sensor} was far outside its usual range",
    "spike": "the sensor {sensor} jumped faster than speech can",
    "reference slip": "the reference sensors moved against each other",
    "out of place": "the sensor {sensor} lay away from its place in the neighbouring takes",
    "not following speech": "the sensor {sensor} did not move with the speech",
    "little movement": "the sensor {sensor} hardly moved",
    "wild movement": "the sensor {sensor} moved far more than usual",
    "swapped": "the sensors {sensor} had changed places",
    "label fit": "the labels do not fit the recording",
    "phone durations": "some phones are unusually long or short, so the labels may be misplaced",
    "articulation mismatch": "the articulators fall short of what the labels lead one to expect",
}


def meaning(finding: Any) -> str:
    """What a row of the table of findings has found, as a clause."""
    if finding.check not in _MEANINGS:
        return f"it is a {finding.check}"
    return _MEANINGS[finding.check].format(sensor=finding.sensor)


def evidence(finding: Any) -> str:
    """Its measure beside its limit."""
    unit = "standard deviations from the usual" if finding.unit == "robust z" else finding.unit
    return f"{finding.measure:.1f} {unit}, where the limit is {finding.limit:.1f}"


def finding_table(findings: list[Finding], order: list[str], kept: set[str], ledger: Ledger) -> pd.DataFrame:
    """One row for each finding. Dropped utterances go in the ledger, unless they are among those `kept`."""
    table = pd.DataFrame(findings, columns=list(Finding._fields))
    table.loc[table.utterance.isin(kept), "action"] = "keep"
    for utterance, rows in table[table.action == "drop"].groupby("utterance"):
        ledger.excluded[utterance] = "dropped by the checks: " + "; ".join(
            f"{meaning(row)} ({row.check}: {evidence(row)})" for row in rows.itertuples()
        )
    return table.sort_values("utterance", key=pd.Index(order).get_indexer, kind="stable")

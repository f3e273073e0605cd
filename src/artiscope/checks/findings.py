"""The table of what the checks found in single recordings."""

import pandas as pd

from artiscope.checks.verdicts import Finding
from artiscope.corpus.ledger import Ledger


def finding_table(findings: list[Finding], order: list[str], kept: set[str], ledger: Ledger) -> pd.DataFrame:
    """One row for each finding. Dropped utterances go in the ledger, unless they are among those `kept`."""
    table = pd.DataFrame(findings, columns=list(Finding._fields))
    table.loc[table.utterance.isin(kept), "action"] = "keep"
    for utterance, rows in table[table.action == "drop"].groupby("utterance"):
        ledger.excluded[utterance] = "dropped by the checks: " + "; ".join(
            f"{f'{row.sensor} {row.check}'.strip()} {row.measure:.1f} {row.unit} (limit {row.limit:.1f})"
            for row in rows.itertuples()
        )
    return table.sort_values("utterance", key=pd.Index(order).get_indexer, kind="stable")

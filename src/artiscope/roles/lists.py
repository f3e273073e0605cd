"""Role tables read as lists of critical articulators."""

import pandas as pd

SEARCHES = ("dfs", "es")


def critical_lists(roles: pd.DataFrame) -> pd.Series:
    """Each searched phone's critical articulators in order, space-separated."""
    critical = roles[roles.role == "critical"].sort_values("rank").groupby("phone").articulator.agg(" ".join)
    return critical.reindex(roles.phone[roles.role != "too_few_tokens"].unique(), fill_value="")

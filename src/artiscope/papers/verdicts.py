"""How a study's values stand to the published ones, in a few sentences."""

import pandas as pd

from artiscope.english import listing

_CLOSE = 0.1  # a share of the published value


def verdict(rows: pd.DataFrame) -> str:
    """For one speaker's or corpus's rows of the table of published values."""
    published, measured = (pd.to_numeric(rows[column], errors="coerce") for column in ("published", "measured"))
    is_number = published.notna() & measured.notna()
    close = ((measured - published).abs() <= _CLOSE * published.abs()).sum()
    sentences = [f"Of {is_number.sum()} published numbers, {close} are met within {_CLOSE:.0%}."]
    if len(lists := rows[rows.quantity == "critical_list"]):
        same = sum(set(row.published.split()) == set(row.measured.split()) for row in lists.itertuples())
        sentences.append(
            f"Of {len(lists)} phones whose critical articulators the paper lists, {same} have the same here."
        )
    is_overall = (rows.quantity == "accuracy") & (rows["item"] == "no_nil") & is_number
    if is_overall.any():
        there, here = (_improved(rows[is_overall].assign(value=each)) for each in (published, measured))
        sentences.append(f"A continuum beats the baseline on {there} in the paper, and on {here} here.")
    return " ".join(sentences)


def _improved(rows: pd.DataFrame) -> str:
    best = rows.loc[rows.groupby("feature", sort=False).value.idxmax()]
    return listing(best.feature[best.system != "baseline"]) if (best.system != "baseline").any() else "no feature"

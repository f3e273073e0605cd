"""Our results laid out as Tables 1 to 3 of the paper, for the figures and the report."""

import pandas as pd

from artiscope.continuum.settings import RESERVED_VALUES
from artiscope.continuum.systems import BASELINE, RESTRICTED, SYSTEMS, TITLES


def paper_tables(accuracy: pd.DataFrame, models: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Each table's title, and its cells as text."""
    paper = accuracy[accuracy.protocol == "paper"].set_index(["feature", "system", "value"]).accuracy
    fits = models.set_index(["feature", "system"])
    features = list(models.feature.unique())
    first = []
    second = []
    for feature in features:
        overall = {"Baseline all": _cell(paper[feature, BASELINE.name, "all"])}
        parameters: dict[str, str] = {}
        for system in SYSTEMS:
            name = TITLES[system]
            fit = fits.loc[feature, system]
            overall[f"{name} no nil"] = _cell(paper[feature, system, "no_nil"])
            overall[f"{name} %SV"] = _cell(fit.support_vector_share)
            symbols = {"γ": fit.gamma, "c": fit.c, "ε": fit.epsilon}
            parameters |= {f"{name} {symbol}": f"{value:g}" for symbol, value in symbols.items() if pd.notna(value)}
        overall["Restricted no nil"] = _cell(paper[feature, RESTRICTED, "no_nil"])
        first.append({"Feature": feature, **overall})
        second.append({"Feature": feature, **parameters})
    third = [
        {"Feature": feature, "Value": value}
        | {TITLES[system]: _cell(paper[feature, system, value]) for system in (*SYSTEMS, RESTRICTED)}
        for feature, system, value in paper.index
        if system == RESTRICTED and value not in RESERVED_VALUES
    ]
    return {
        "Table 1: accuracy (%) under the paper's protocol, and support vectors (% of training frames)": pd.DataFrame(
            first
        ),
        "Table 2: parameters": pd.DataFrame(second),
        "Table 3: accuracy (%) for each value, under the paper's protocol": pd.DataFrame(third),
    }


def _cell(value: float) -> str:
    return f"{value:.1f}" if pd.notna(value) else ""

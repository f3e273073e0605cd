"""The gestures' measures with a row for each token, for the table of tokens and for comparisons."""

from collections.abc import Collection

import pandas as pd

from artiscope.gestures.names import (
    AMPLITUDES,
    GESTURE_MEASURES,
    LAG_MEASURES,
    MEASURED,
    OF_GESTURE,
    ORAL,
    REASONS,
    WITH_LOST,
)

# With these, no half could have been measured, however large the movement.
_OUT_OF_REACH = ("same organ", "pause", "gap or edge", "no articulator")
_TOO_WEAK = ("no peak", "small")


def token_measures(gestures: pd.DataFrame, lags: pd.DataFrame) -> pd.DataFrame:
    """Indexed by token: its oral gesture's measures, its lags to the next consonant, and its velum's lead."""
    oral = gestures[gestures.kind == ORAL].set_index("token")
    is_velic = lags.token == lags.other_token
    velum_lags = lags[is_velic].set_index("token").target_lag.rename("velum_lag")
    others = [lags[~is_velic].set_index("token")[list(LAG_MEASURES)], velum_lags, _is_measured(oral), oral[REASONS]]
    return oral[["articulator", *GESTURE_MEASURES]].join(others)


def measures_by_articulator(gestures: pd.DataFrame, lags: pd.DataFrame) -> pd.DataFrame:
    """A row for each token, and a column for each measure and articulator. A lag's are joined, as in TT-LA."""
    pairs = lags.assign(articulator=lags.articulator + "-" + lags.other_articulator)
    # Which lags count as measured depends on those that are compared, so this only marks the tokens that have the pair.
    pairs = pairs.assign(**{MEASURED: 1}).pivot(index="token", columns="articulator", values=[*LAG_MEASURES, MEASURED])
    return pd.concat([by_articulator(gestures.set_index("token")), pairs.astype(float)], axis=1).dropna(
        axis=1, how="all"
    )


def by_articulator(gestures: pd.DataFrame) -> pd.DataFrame:
    """Those of the measures that the table has, the share that is measured, and the amplitudes with the lost."""
    named = gestures[gestures.articulator.fillna("") != ""]
    table = named[[measure for measure in GESTURE_MEASURES if measure in named]].astype(float)
    reasons = named.reindex(columns=REASONS).astype(object).fillna("")
    amplitudes = table.columns.intersection(list(AMPLITUDES))
    # A user's own table may give no reason for what it lacks.
    lacking = {AMPLITUDES[amplitude]: table[amplitude].isna() for amplitude in amplitudes[::-1]}
    for reason in REASONS:
        is_lacking = lacking.get(reason, table.isna().all(axis=1))
        reasons[reason] = reasons[reason].mask(is_lacking & (reasons[reason] == ""), _TOO_WEAK[0])
    for amplitude in amplitudes:
        table[amplitude + WITH_LOST] = table[amplitude].mask(reasons[AMPLITUDES[amplitude]].isin(_TOO_WEAK), 0)
    table[MEASURED] = _is_measured(reasons)
    return table.assign(articulator=named.articulator).pivot(columns="articulator", values=list(table))


def _is_measured(gestures: pd.DataFrame) -> pd.Series:
    """1 if every half that its context allows was measured, and else 0. NaN if the context allows neither."""
    reasons = gestures[REASONS]
    is_possible = ~reasons.isin(_OUT_OF_REACH)
    is_lost = (is_possible & (reasons != "")).any(axis=1)
    return (1.0 - is_lost).where(is_possible.any(axis=1)).rename(MEASURED)


def beside(columns: Collection[str]) -> dict[str, str]:
    """New names for our measures in a table with these columns. A column of the user's keeps its name."""
    return {name: name + OF_GESTURE for name in columns}


def with_gestures(tokens: pd.DataFrame, measures: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """`measures` are each speaker's, by token."""
    return tokens.join(pd.concat(measures).rename(columns=beside(tokens.columns)), on=["speaker", "token"])

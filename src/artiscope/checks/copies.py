"""Takes that are there twice, under other names. They would make every phone look steadier than it is."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from artiscope.checks.session import Session
from artiscope.checks.verdicts import Finding

# In each channel's standard deviations: more than rounding, and far less than two real takes differ.
_SAME = 0.01
_SEARCHED_COLUMNS = 6  # a tree is slow with more


def find_copies(session: Session) -> list[Finding]:
    """A take is a copy if most of its tokens are another take's: the same positions at their start, middle and end."""
    speech = session.speech
    takes = speech.take_number.to_numpy()
    traces = np.hstack([session.at(takes, speech[time].to_numpy()) for time in ("start", "time", "end")])
    is_whole = np.isfinite(traces).all(axis=1)
    if is_whole.sum() < 2:
        return []
    takes = takes[is_whole]
    traces = traces[is_whole] / traces[is_whole].std(axis=0).clip(1e-12)
    # Each token of a take that is there many times is paired with one other, not with them all.
    _, firsts, groups = np.unique(traces.round(6), axis=0, return_index=True, return_inverse=True)
    distinct = traces[firsts]
    near = KDTree(distinct[:, :_SEARCHED_COLUMNS]).query_pairs(_SAME, np.inf, output_type="ndarray")
    near = near[np.abs(distinct[near[:, 0]] - distinct[near[:, 1]]).max(axis=1) <= _SAME]
    links = sparse.coo_array((np.ones(len(near)), near.T), (len(firsts), len(firsts)))
    groups = connected_components(links, directed=False)[1][groups.ravel()]

    preference = _preference(session.takes)
    originals = preference.argsort()[pd.Series(preference[takes]).groupby(groups).transform("min")]
    shares = pd.Series(originals).groupby(takes).value_counts(normalize=True)
    return [
        Finding(
            session.takes[take],
            f"copy of {session.takes[original]}",
            "",
            np.nan,
            np.nan,
            100 * share,
            50,
            "% of its tokens",
            "drop",
        )
        for (take, original), share in shares[shares > 0.5].items()
        if take != original
    ]


def _preference(takes: list[str]) -> np.ndarray:
    """Each take's rank as the one to keep: first those that are named as most are, and then in order."""
    forms = pd.Series(takes).str.replace(r"\d+", "0", regex=True)
    return np.lexsort((forms.str.len(), -forms.map(forms.value_counts()))).argsort()

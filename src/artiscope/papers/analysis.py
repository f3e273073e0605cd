"""The rest of the two papers: where its results lie, and the versions and sizes of its costly jobs."""

import math
from collections.abc import Sequence
from pathlib import Path

from artiscope.config import Config, Entry
from artiscope.page.part import Part
from artiscope.roles import analysis as roles
from artiscope.roles import search_cost
from artiscope.roles.settings import SearchLimits
from artiscope.sources.addresses import is_demo
from artiscope.sources.sizing import BASE_MB, BASE_MINUTES, Needs
from artiscope.support.analysis import Analysis, KeyValues, Outputs, filled
from artiscope.support.files import StrPath, read_json
from artiscope.support.provenance import Method

OUTPUTS = Outputs()
_ROLES = "roles/{speaker}/{dimension}d/"
OUTPUTS.add(filled(roles.ROLES, method="es"))
ORDERS_SHARE = _ROLES + "work/es/{share}-of-{shares}.json"
LEVELS = OUTPUTS.add(_ROLES + "levels.tsv")
IPA = OUTPUTS.add(_ROLES + "ipa.tsv")
CONVERGENCE = OUTPUTS.add(_ROLES + "convergence.tsv")
MATCHED_THRESHOLD = OUTPUTS.add(_ROLES + "matched_threshold.tsv")
SEARCH_AGREEMENT = OUTPUTS.add(_ROLES + "agreement.tsv")
IPA_COMPARISON = OUTPUTS.add(_ROLES + "ipa_comparison.tsv")
PARAMETERS = OUTPUTS.add(_ROLES + "parameters.tsv")
HELD_OUT = OUTPUTS.add(_ROLES + "held_out-{threshold}.tsv")
SEARCH_FIGURES = OUTPUTS.add("figures/roles/{speaker}/{dimension}d/searches")
PUBLISHED = OUTPUTS.add("summary/published.tsv")

EXHAUSTIVE_SEARCH = Method(version=1, libraries=("numpy", "scipy"))
HELD_OUT_FIT = Method(version=1, libraries=("numpy", "scipy", "pandas"))
_STATES_PER_MINUTE = 5e6


def published_subjects(entries: Sequence[Entry]) -> dict[str, str | None]:
    """For each entry, which of the papers' speakers or corpora it says it is. Synthetic data is none of them."""
    return {each.name: None if is_demo(each.source) else (each.published or each.name).casefold() for each in entries}


def search_needs(greedy: StrPath, dimension: int, limits: SearchLimits, searches: float) -> Needs:
    """For a job that runs `searches` times the exhaustive search of all phones. DFS bounds each phone's depth."""
    if not Path(greedy).exists():
        return Needs(1, BASE_MB, BASE_MINUTES)
    found = read_json(greedy)
    size = found["articulators"]
    needed = [len(orders) - 1 for orders in found["orders"].values()]
    deepest = search_cost.allowed_depth(size, dimension, max(needed), limits)
    memory = search_cost.projected_mb(size, dimension, deepest, limits.memory_mb)
    states = sum(sum(search_cost.projected_states(size, min(depth, deepest))) for depth in needed)
    minutes = BASE_MINUTES + searches * states * size / 14 / _STATES_PER_MINUTE
    return Needs(1, math.ceil(min(2 * memory, limits.memory_mb)), math.ceil(minutes))


def _key_values(config: Config) -> KeyValues:
    """The shares of the exhaustive search."""
    return {"share": range(1, config.roles.search_jobs + 1), "shares": [config.roles.search_jobs]}


def _report() -> Part:
    from artiscope.papers.report import REPORT

    return REPORT


ANALYSIS = Analysis(
    outputs=OUTPUTS,
    is_wanted=lambda config: "papers" in config.analyses,
    needs=(roles.ANALYSIS,),
    key_values=_key_values,
    report=_report,
)

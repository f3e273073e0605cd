"""The jobs that the config asks of the roles, with their settings and sizes."""

import math
from pathlib import Path
from typing import Any

from artiscope.ema.plan import grand_of
from artiscope.roles import search_cost
from artiscope.roles.lists import SEARCHES
from artiscope.roles.outputs import AGREEMENT_FIGURES
from artiscope.roles.settings import RoleSettings, SearchLimits
from artiscope.sources.sizing import BASE_MB, BASE_MINUTES, Needs
from artiscope.support.files import StrPath, read_json
from artiscope.support.outputs import Keys, KeyValues
from artiscope.support.settings import Entry, WholeConfig

_STATES_PER_MINUTE = 5e6


def key_values(config: WholeConfig) -> KeyValues:
    """The dimensions, thresholds and searches, and the shares of the exhaustive one."""
    return {
        "dimension": config.roles.dimensions,
        "threshold": config.roles.thresholds,
        "method": SEARCHES,
        "share": range(1, config.roles.search_jobs + 1),
        "shares": [config.roles.search_jobs],
    }


def is_wanted(config: WholeConfig, pattern: str, keys: Keys) -> bool:
    """Agreement is drawn only if there are speakers to agree."""
    return pattern != AGREEMENT_FIGURES or len(config.speakers) > 1


def role_settings(config: WholeConfig, speaker: Entry) -> dict[str, Any]:
    """All that decides a speaker's roles, apart from the convergence threshold."""
    return config.roles.part(RoleSettings) | {"grand": grand_of(config, speaker)}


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

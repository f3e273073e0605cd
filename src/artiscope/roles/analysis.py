"""The roles by the greedy search, and how sure they are."""

from typing import Any

from artiscope.config import Config, Speaker
from artiscope.ema.analysis import grand_of
from artiscope.page.part import Part
from artiscope.roles.settings import Roles, RoleSettings
from artiscope.support.analysis import Analysis, KeyValues, Outputs, filled

OUTPUTS = Outputs()
_ROLES = "roles/{speaker}/{dimension}d/"
STATISTICS = _ROLES + "work/statistics.npz"
CORRELATIONS = OUTPUTS.add(_ROLES + "correlations.tsv")
SHIFTS = OUTPUTS.add(_ROLES + "shifts.tsv")
ORDERS = _ROLES + "work/{method}.json"
STAGES = _ROLES + "work/stages.npz"
ROLES = _ROLES + "{method}-{threshold}.tsv"
OUTPUTS.add(filled(ROLES, method="dfs"))
STABILITY = OUTPUTS.add(_ROLES + "stability-{threshold}.tsv")
CHANCE = OUTPUTS.add(_ROLES + "chance-{threshold}.tsv")
SPLIT_HALF = OUTPUTS.add(_ROLES + "split_half-{threshold}.tsv")
MARKS = OUTPUTS.add(_ROLES + "work/marks-{threshold}.tsv")
LADDER = OUTPUTS.add(_ROLES + "work/ladder.json")
SPEAKER_AGREEMENT = OUTPUTS.add("summary/speaker_agreement.tsv")
MEAN_AGREEMENT = OUTPUTS.add("summary/work/mean_agreement.tsv")
CRITICAL_COUNTS = OUTPUTS.add("summary/work/critical_counts.tsv")
ROLE_FIGURES = OUTPUTS.add("figures/roles/{speaker}/{dimension}d/{threshold}")
AGREEMENT_FIGURES = OUTPUTS.add("figures/agreement", when=lambda config, keys: len(config.speakers) > 1)


def _key_values(config: Config) -> KeyValues:
    return {"dimension": config.roles.dimensions, "threshold": config.roles.thresholds}


def role_settings(config: Config, speaker: Speaker) -> dict[str, Any]:
    """All that decides a speaker's roles, apart from the convergence threshold."""
    return config.roles.part(RoleSettings) | {"grand": grand_of(config, speaker)}


def _report() -> Part:
    from artiscope.roles.report import REPORT

    return REPORT


ANALYSIS = Analysis(
    outputs=OUTPUTS,
    is_wanted=lambda config: config.asks_for("roles"),
    settings=(Roles,),
    key_values=_key_values,
    report=_report,
)

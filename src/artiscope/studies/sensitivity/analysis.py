"""The roles' sensitivity: where its results lie, and when they are built."""

from artiscope.page.part import Part
from artiscope.roles import analysis as roles
from artiscope.support.analysis import Analysis, Outputs

OUTPUTS = Outputs()
OTHER_SAMPLES = "ema/{speaker}/work/other_samples"
SENSITIVITY = OUTPUTS.add("roles/{speaker}/{dimension}d/sensitivity-{threshold}.tsv")
TOKENS_NEEDED = OUTPUTS.add("roles/{speaker}/{dimension}d/tokens_needed-{threshold}.tsv")
SENSITIVITY_FIGURES = OUTPUTS.add("figures/roles/{speaker}/sensitivity-{threshold}")


def _report() -> Part:
    from artiscope.studies.sensitivity.report import REPORT

    return REPORT


ANALYSIS = Analysis(
    outputs=OUTPUTS, is_wanted=lambda config: config.asks_for("sensitivity"), needs=(roles.ANALYSIS,), report=_report
)

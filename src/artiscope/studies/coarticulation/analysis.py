"""Coarticulation: where its results lie, and when they are built."""

from artiscope.page.part import Part
from artiscope.support.analysis import Analysis, Outputs

OUTPUTS = Outputs()
COARTICULATION = OUTPUTS.add("roles/{speaker}/coarticulation.tsv")
COARTICULATION_FIGURES = OUTPUTS.add("figures/roles/{speaker}/coarticulation")
VOWEL_COARTICULATION = OUTPUTS.add("roles/{speaker}/vowel_coarticulation.tsv")


def _report() -> Part:
    from artiscope.studies.coarticulation.report import REPORT

    return REPORT


ANALYSIS = Analysis(outputs=OUTPUTS, is_wanted=lambda config: config.asks_for("coarticulation"), report=_report)

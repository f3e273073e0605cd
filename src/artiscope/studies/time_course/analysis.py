"""Roles in time: where their results lie, and when they are built."""

from artiscope.page.part import Part
from artiscope.roles import analysis as roles
from artiscope.support.analysis import Analysis, Outputs

OUTPUTS = Outputs()
TIME_COURSE = OUTPUTS.add("roles/{speaker}/{dimension}d/time_course.tsv")
DURATIONS = "roles/{speaker}/{dimension}d/work/durations.tsv"
POINTS = OUTPUTS.add("roles/{speaker}/{dimension}d/points-{threshold}.tsv")
ACTIVATIONS = OUTPUTS.add("roles/{speaker}/{dimension}d/activations-{threshold}.tsv")
TIME_FIGURES = OUTPUTS.add("figures/roles/{speaker}/time_course-{threshold}")


def _report() -> Part:
    from artiscope.studies.time_course.report import REPORT

    return REPORT


ANALYSIS = Analysis(
    outputs=OUTPUTS, is_wanted=lambda config: config.asks_for("time_course"), needs=(roles.ANALYSIS,), report=_report
)

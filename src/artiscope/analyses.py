"""The stages and the analyses. The report has their sections and methods in this order."""

from artiscope.acoustics import analysis as acoustics
from artiscope.alignment import analysis as alignment
from artiscope.config import Config
from artiscope.continuum import analysis as continuum
from artiscope.continuum.vowels import analysis as vowels
from artiscope.corpus import analysis as corpus
from artiscope.ema import analysis as ema
from artiscope.gestures import analysis as gestures
from artiscope.papers import analysis as papers
from artiscope.report import analysis as report
from artiscope.roles import analysis as roles
from artiscope.studies.coarticulation import analysis as coarticulation
from artiscope.studies.comparisons import analysis as comparisons
from artiscope.studies.phones import analysis as phones
from artiscope.studies.sensitivity import analysis as sensitivity
from artiscope.studies.time_course import analysis as time_course
from artiscope.studies.tokens import analysis as tokens
from artiscope.support.analysis import Analysis

# Each stands after those that it needs.
ANALYSES = [
    alignment.ANALYSIS,
    corpus.ANALYSIS,
    ema.ANALYSIS,
    acoustics.ANALYSIS,
    roles.ANALYSIS,
    gestures.ANALYSIS,
    tokens.ANALYSIS,
    time_course.ANALYSIS,
    coarticulation.ANALYSIS,
    sensitivity.ANALYSIS,
    continuum.ANALYSIS,
    vowels.ANALYSIS,
    comparisons.ANALYSIS,
    comparisons.OF_SPEAKERS,
    phones.ANALYSIS,
    papers.ANALYSIS,
    report.ANALYSIS,
]


def built_analyses(config: Config) -> list[Analysis]:
    """Those that the config wants, with all that they need, in order."""
    built = {analysis for analysis in ANALYSES if analysis.is_wanted(config)}
    for analysis in reversed(ANALYSES):
        if analysis in built:
            built.update(analysis.needs)
    return [analysis for analysis in ANALYSES if analysis in built]

"""Comparisons: where their results lie. They are built if the config has any."""

from artiscope.config import Config
from artiscope.gestures import analysis as gestures
from artiscope.page.part import Part
from artiscope.roles import analysis as roles
from artiscope.support.analysis import Analysis, Keys, KeyValues, Outputs

OUTPUTS = Outputs()
_COMPARISON = "comparisons/{comparison}/"
DIFFERENCES = OUTPUTS.add(_COMPARISON + "differences.tsv")
ROBUSTNESS = OUTPUTS.add(_COMPARISON + "robustness.tsv")
CURVES = OUTPUTS.add(_COMPARISON + "curves.tsv")
CURVE_MEANS = OUTPUTS.add(_COMPARISON + "curve_means.tsv")
MEANS = OUTPUTS.add(_COMPARISON + "means.tsv")
R_MODEL = OUTPUTS.add(_COMPARISON + "model.R")
TESTED_TOKENS = OUTPUTS.add(_COMPARISON + "tested_tokens.tsv")
EFFECTS = OUTPUTS.add(_COMPARISON + "effects.tsv")
LEVEL_COUNTS = OUTPUTS.add(_COMPARISON + "counts.tsv")
COMPARISON_NOTES = OUTPUTS.add(_COMPARISON + "work/notes.json")
COMPARISON_FIGURES = OUTPUTS.add("figures/comparisons/{comparison}")
# For the figures: each level's vowel space, or its outlines of the tongue.
LEVEL_SHAPES = _COMPARISON + "work/shapes.tsv"


def _is_of_speakers(config: Config, keys: Keys) -> bool:
    return not config.corpus_of(next(each for each in config.comparisons if each.name == keys["comparison"]))


_ROLE_OUTPUTS = Outputs(when=_is_of_speakers)
LEVEL_ROLES = _ROLE_OUTPUTS.add(_COMPARISON + "roles.tsv")
LEVEL_AGREEMENT = _ROLE_OUTPUTS.add(_COMPARISON + "agreement.tsv")


def _key_values(config: Config) -> KeyValues:
    """The comparisons' names."""
    return {"comparison": [comparison.name for comparison in config.comparisons]}


def _report() -> Part:
    from artiscope.studies.comparisons.report import REPORT

    return REPORT


ANALYSIS = Analysis(
    outputs=OUTPUTS,
    is_wanted=lambda config: bool(config.comparisons),
    key_values=_key_values,
    report=_report,
)
# What only the comparisons of `speakers` have and need.
OF_SPEAKERS = Analysis(
    outputs=_ROLE_OUTPUTS,
    is_wanted=lambda config: not all(map(config.corpus_of, config.comparisons)),
    needs=(roles.ANALYSIS, gestures.ANALYSIS),
)

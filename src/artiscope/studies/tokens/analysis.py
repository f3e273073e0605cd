"""The tables of tokens, which every study of speakers has."""

from artiscope.page.part import Part
from artiscope.support.analysis import Analysis, Outputs

OUTPUTS = Outputs()
SPEAKER_TOKENS = OUTPUTS.add("ema/{speaker}/work/tokens.tsv")
METADATA_NOTES = OUTPUTS.add("ema/{speaker}/work/metadata.json")
WITHOUT_METADATA = OUTPUTS.add("ema/{speaker}/without_metadata.tsv")
TRAJECTORIES = OUTPUTS.add("ema/{speaker}/trajectories.tsv")
ALL_TOKENS = OUTPUTS.add("summary/tokens.tsv")


def _report() -> Part:
    from artiscope.studies.tokens.report import REPORT

    return REPORT


ANALYSIS = Analysis(outputs=OUTPUTS, is_wanted=lambda config: bool(config.speakers), report=_report)

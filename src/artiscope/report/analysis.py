"""The report's pages, and what it is told of the study."""

from typing import Any

from artiscope.config import Config, Speaker
from artiscope.sources.addresses import without_secrets
from artiscope.support.analysis import Analysis, KeyValues, Outputs

OUTPUTS = Outputs()
REPORT = OUTPUTS.add("report.html")
SPEAKER_PAGE = OUTPUTS.add("reports/{paged}.html")  # in a large study
WARNINGS = "summary/work/warnings.json"
# With more, each speaker has a page of their own, so that the report opens quickly.
MOST_SPEAKERS_IN_ONE_PAGE = 4


def _key_values(config: Config) -> KeyValues:
    """The speakers who have a page of their own."""
    return {"paged": [speaker.name for speaker in paged_speakers(config)]}


def paged_speakers(config: Config) -> list[Speaker]:
    """All of them in a large study, and otherwise none."""
    return config.speakers if len(config.speakers) > MOST_SPEAKERS_IN_ONE_PAGE else []


def config_without_secrets(config: Config) -> dict[str, Any]:
    """The config as plain values that may be shown."""
    shown = config.model_dump(mode="json")
    for entry in [*shown["speakers"], *shown["corpora"]]:
        entry["source"] = without_secrets(entry["source"])
    return shown


ANALYSIS = Analysis(outputs=OUTPUTS, is_wanted=lambda config: True, key_values=_key_values)

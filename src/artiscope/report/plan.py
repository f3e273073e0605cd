"""The report's pages, and what it is told of the study."""

from typing import Any

from artiscope.corpus.plan import files_named, user_files
from artiscope.sources.addresses import without_secrets
from artiscope.sources.listing import Reading
from artiscope.support.outputs import KeyValues
from artiscope.support.resources import PACKAGE_DIR, shipped
from artiscope.support.settings import Entry, WholeConfig

# With more, each speaker has a page of their own, so that the report opens quickly.
MOST_SPEAKERS_IN_ONE_PAGE = 4


def key_values(config: WholeConfig) -> KeyValues:
    """The speakers who have a page of their own."""
    return {"paged": [speaker.name for speaker in paged_speakers(config)]}


def paged_speakers(config: WholeConfig) -> list[Entry]:
    """All of them in a large study, and otherwise none."""
    return config.speakers if len(config.speakers) > MOST_SPEAKERS_IN_ONE_PAGE else []


def config_without_secrets(config: WholeConfig) -> dict[str, Any]:
    """The config as plain values that may be shown."""
    shown = config.model_dump(mode="json")
    for entry in [*shown["speakers"], *shown["corpora"]]:
        entry["source"] = without_secrets(entry["source"])
    return shown


def files_read(config: WholeConfig) -> list[Reading]:
    """The pages' templates, scripts and references, and the user's files, whose checksums the report gives."""
    templates = sorted(
        [*PACKAGE_DIR.rglob("[!.]*.jinja"), *PACKAGE_DIR.rglob("[!.]*.js"), shipped("published")["references"]]
    )
    own = [file for entry in config.entries for file in files_named(entry, *user_files(entry))]
    return [*(Reading(str(path)) for path in templates), *own]

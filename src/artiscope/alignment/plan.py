"""Which entries are aligned, and the settings that this depends on."""

from typing import Any

from artiscope.alignment.settings import AlignmentSettings
from artiscope.corpus.plan import bite_recording, is_speaker, label_settings
from artiscope.support.outputs import KeyValues
from artiscope.support.settings import Entry, WholeConfig


def key_values(config: WholeConfig) -> KeyValues:
    """The speakers and corpora that use `align`."""
    return {"aligned": list(aligned_entries(config))}


def aligned_entries(config: WholeConfig) -> dict[str, Entry]:
    """By name."""
    return {entry.name: entry for entry in config.entries if entry.align}


def alignment_settings(entry: Entry) -> dict[str, Any]:
    """What decides which recordings have no labels, and how they are aligned."""
    return {
        "section": "speakers" if is_speaker(entry) else "corpora",
        "corpus": label_settings(entry),
        "bite_recording": bite_recording(entry),
        "alignment": entry.part(AlignmentSettings),
    }

"""The command's options, and its messages in their terms."""

import re
from dataclasses import dataclass
from pathlib import Path

# The stages speak of the config's keys.
_FLAGS = {
    "align: english": "--align english",
    "audio_channel": "--channel",
    "front_end.model": "--encoder",
    "phone_tier": "--phone-tier",
    "prompt_tiers": "--prompt-tier",
    "pronunciations": "--pronunciations",
    "labels": "--labels",
}
# For settings that the command lacks.
_OTHER_ADVICE = {
    "Set `label_rate` to the sampling rate that the labels count in.": "Convert the labels to a TextGrid.",
    "Check the file, `label_rate` and `label_offset`.": "Check that the labels are its own, and in seconds.",
    "`front_end.model`, or after --encoder": "--encoder",
}


@dataclass(frozen=True)
class Options:
    """Under their own names."""

    output: Path
    channel: int | None = None
    force: bool = False
    align: str | None = None
    pronunciations: Path | None = None
    labels: Path | None = None
    phone_tier: str | None = None
    prompt_tier: list[str] | None = None
    speaker_by: str = "folder"
    formant_ceiling: int | None = None
    encoder: Path | None = None


def with_flags(message: str) -> str:
    """A stage's message, as it applies to the command."""
    for advice, other in _OTHER_ADVICE.items():
        message = message.replace(advice, other)
    return re.sub("`([^`]+)`", lambda key: _FLAGS.get(key[1], key[0]), message)

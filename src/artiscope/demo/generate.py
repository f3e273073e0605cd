"""The sources `demo:speaker-<number>`, `demo:word-list` and `demo:voices`."""

import re

from artiscope.demo.articulation import write_speaker
from artiscope.demo.voices import write_voices
from artiscope.demo.word_list import write_word_list
from artiscope.errors import FileError
from artiscope.sources.listing import Reading
from artiscope.sources.manifest import FILES, write_manifest
from artiscope.support.files import StrPath, atomic


def generate(source: str, target: StrPath, seed: int) -> None:
    """Write the synthetic source of that name to the new folder `target`."""
    speaker = re.fullmatch(r"demo:speaker-(\d+)", source)
    if not speaker and source not in ("demo:voices", "demo:word-list"):
        raise FileError(
            source, "the demo has no such source", "Use demo:voices, demo:word-list, or demo:speaker-1, -2 and so on."
        )
    with atomic(target) as scratch:
        (files := scratch / FILES).mkdir(parents=True)
        if speaker:
            write_speaker(files, int(speaker[1]), seed)
        elif source == "demo:word-list":
            write_word_list(files, seed)
        else:
            write_voices(files, seed)
        (files / "README.txt").write_text("Synthetic data made by artiscope's demo. Nobody spoke these.\n")
        written = Reading(str(files))
        write_manifest(scratch, written.checksum(), written)

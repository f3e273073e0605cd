"""A study of vowels from start to report, beside fasttrackpy's formants for the same labelled audio."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from measuring import megabytes

# In a process of its own, since fasttrackpy is no dependency of ours.
FASTTRACK = """
import sys
from pathlib import Path
from fasttrackpy import process_audio_textgrid
tokens = 0
for audio in sorted(Path(sys.argv[1]).glob("*.flac")):
    labels = Path(sys.argv[2], audio.stem + ".TextGrid")
    tokens += len([each.winner for each in process_audio_textgrid(audio, labels)])
print(tokens, "tokens")
"""


def timed(name: str, command: list[str], folder: Path) -> float:
    """The CPU seconds of the command and all its processes."""
    process = subprocess.Popen(
        command, cwd=folder, stderr=subprocess.DEVNULL, env=os.environ | {"LOKY_MAX_CPU_COUNT": "1"}
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{name}: {seconds:.0f} CPU s, {megabytes(usage.ru_maxrss):.0f} MB, status {status}", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, help="a folder of FLAC files, one for each speaker")
    parser.add_argument("labels", type=Path, help="their TextGrids, with only a tier of words and one of phones")
    parser.add_argument("python", help="an interpreter that has fasttrackpy")
    options = parser.parse_args()
    audio, labels = str(options.audio.resolve()), str(options.labels.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        corpus = {"name": "vowels", "source": audio, "labels": labels, "train": False, "speaker_by": "file"}
        Path(scratch, "config.yaml").write_text(yaml.safe_dump({"corpora": [corpus]}))
        ours = timed("artiscope", [str(Path(sys.executable).with_name("artiscope")), "run"], Path(scratch))
        theirs = timed("fasttrackpy", [options.python, "-c", FASTTRACK, audio, labels], Path(scratch))
    print(f"artiscope is {theirs / ours:.1f} times as fast.")


if __name__ == "__main__":
    main()

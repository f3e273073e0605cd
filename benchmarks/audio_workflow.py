"""The audio workflow on a large corpus, from scratch: its time, its memory, and its jobs' times.

The corpus has a folder for each speaker, with FLAC audio and `.phn` labels. By name, the first five speakers are for
the test and the sixth for calibration.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import soundfile
import yaml
from measuring import unpacked
from scipy.signal import resample_poly

from artiscope.formats.lab import read_samples

_TEST_SPEAKERS = 5
# The copies are played a tenth faster.
_UP, _DOWN = 10, 11


def add_faster_copies(folders: list[Path], share: float) -> None:
    """Of that share of each speaker's recordings."""
    for folder in folders:
        recordings = sorted(folder.glob("*.flac"))
        for audio in recordings[: round(share * len(recordings))]:
            samples, rate = soundfile.read(audio)
            copy = audio.with_stem(f"{audio.stem}-faster")
            soundfile.write(copy, 0.9 * resample_poly(samples, _UP, _DOWN), rate)
            labels = read_samples(audio.with_suffix(".phn"), _DOWN / _UP)
            copy.with_suffix(".phn").write_text("".join(f"{a:.0f} {b:.0f} {label}\n" for a, b, label in labels))


def write_config(corpus: Path, speakers: list[str], study: Path) -> None:
    entry = {"name": "large", "source": str(corpus), "preset": "arpabet", "speaker_folder": 1}
    entry |= {"test_speakers": speakers[:_TEST_SPEAKERS], "calibration_speakers": [speakers[_TEST_SPEAKERS]]}
    study.mkdir(parents=True)
    (study / "config.yaml").write_text(yaml.safe_dump({"corpora": [entry]}))


def run(command: Path, study: Path, arguments: list[str]) -> tuple[float, float]:
    """Its duration, and the most MB that its processes held together."""
    start = time.perf_counter()
    process = psutil.Popen([command, "run", *arguments], cwd=study, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        time.sleep(0.5)
    if process.returncode:
        sys.exit("The run failed.")
    return time.perf_counter() - start, peak / 1e6


def print_jobs(study: Path) -> None:
    """Each fit's seconds, and the sum for each other rule. Jobs of one thread overlap."""
    files = (file for file in (study / ".snakemake/metadata").rglob("*") if file.is_file())
    records = {record["log"][0]: record for file in files if (record := json.loads(file.read_bytes()))["log"]}
    seconds: Counter[str] = Counter()
    for log, record in records.items():
        name = Path(log).stem if record["rule"] == "train_system" else record["rule"]
        seconds[name] += record["endtime"] - record["starttime"]
    print(", ".join(f"{name} {each:.0f} s" for name, each in seconds.most_common() if each >= 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="librispeech_mini: its archive or folder")
    parser.add_argument("--against", type=Path, help="the `artiscope` command of another installation")
    parser.add_argument("--copies", type=float, default=0, help="the share of training recordings to add again, faster")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--memory-mb", type=int, help="for all jobs together; by default, most of what is free")
    parser.add_argument("--keep", type=Path, help="a new folder for the studies, which are otherwise deleted")
    options = parser.parse_args()
    commands = {"this": Path(sys.executable).with_name("artiscope")}
    if options.against:
        commands["other"] = options.against.absolute()
    arguments = ["--cores", str(options.cores)]
    arguments += ["--resources", f"mem_mb={options.memory_mb}"] if options.memory_mb else []
    durations = []
    accuracies = []
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(options.keep or scratch).absolute()
        first_speaker = next(unpacked(options.source, Path(scratch)).rglob("*.flac")).parent
        corpus = shutil.copytree(first_speaker.parent, home / "corpus")
        folders = sorted(path for path in corpus.iterdir() if path.is_dir())
        add_faster_copies(folders[_TEST_SPEAKERS + 1 :], options.copies)
        for name, command in commands.items():
            write_config(corpus, [folder.name for folder in folders], home / name)
            seconds, megabytes = run(command, home / name, arguments)
            results = home / name / "results/continuum/large"
            frames = pd.read_csv(results / "models.tsv", sep="\t").training_frames.max()
            print(f"{name}: {frames} training frames, {seconds:.0f} s, {megabytes:.0f} MB")
            print_jobs(home / name)
            durations.append(seconds)
            accuracies.append(pd.read_csv(results / "accuracy.tsv", sep="\t", index_col=[0, 1, 2, 3]).accuracy)
    if options.against:
        print(f"This installation is {durations[1] / durations[0]:.2f} times as fast.")
        print(f"No accuracy differs by over {(accuracies[0] - accuracies[1]).abs().max():.2f} points.")


if __name__ == "__main__":
    main()

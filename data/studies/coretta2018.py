"""Prepare and run the study of docs/ultrasound-study.md, from Stefano Coretta's exports and his table of times."""

import argparse
import shutil
from pathlib import Path

import pandas as pd

from artiscope.cli import main as artiscope
from artiscope.formats.records import Segment
from artiscope.formats.textgrid_writer import IntervalTier, write_textgrid
from artiscope.support.files import write_text

SPEAKERS = ["it01", "it02", "it03", "it05", "it07", "it09", "it11", "it12", "it13", "it14"]
BOUNDARIES = ["word_ons", "v1_ons", "c2_ons", "v2_ons", "word_off"]
METADATA = {"speaker": "speaker", "file": "utterance", "c2_phonation": "voicing", "c2_place": "place", "vowel": "vowel"}


def find(downloads: Path, name: str) -> Path:
    """At any depth."""
    found = next(downloads.rglob(name), None)
    if not found:
        raise SystemExit(f"{downloads} has no {name}. docs/ultrasound-study.md says where to get it.")
    return found


def prepare(downloads: Path, study: Path) -> None:
    """For each word, the file of its prompt as AAA writes that, and a TextGrid with the author's times."""
    words = pd.read_csv(find(downloads, "token-measures.csv")).dropna(subset=BOUNDARIES)
    words = words[words.speaker.isin(SPEAKERS)]
    for word in words.itertuples():
        stem = study / "recordings" / word.speaker / word.file
        write_text(stem.with_suffix(".txt"), f"{word.prompt}\n{word.rec_date}\n{word.speaker},\n")
        times = [getattr(word, name) for name in BOUNDARIES]
        phones = map(Segment, times, times[1:], [word.c1, word.vowel, word.c2, word.vowel])
        tiers = [IntervalTier("words", [Segment(times[0], times[-1], word.word)]), IntervalTier("phones", phones)]
        write_textgrid(stem.with_suffix(".TextGrid"), word.sentence_off, tiers)
    for speaker in SPEAKERS:
        export = find(downloads, f"{speaker}-dlc-ultrasound.tsv")
        shutil.copyfile(export, study / "recordings" / speaker / export.name)
    words[list(METADATA)].rename(columns=METADATA).to_csv(study / "metadata.csv", index=False)
    shutil.copyfile(Path(__file__).with_suffix(".yaml"), study / "config.yaml")


def main() -> None:
    """A study that is there already is only run again."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", type=Path, help="a folder with the ten exports and token-measures.csv")
    parser.add_argument("study", type=Path, help="a new folder")
    options = parser.parse_args()
    if not (options.study / "config.yaml").exists():
        prepare(options.downloads, options.study)
    artiscope(["run", "--directory", str(options.study)])


if __name__ == "__main__":
    main()

"""The defaults on msak0 made into word lists, with simulated drift, and with a planted difference of posture."""

import argparse
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from planting import Recorded, read_msak0
from study_designs import (
    UNCORRECTED,
    WORD_LISTS,
    in_blocks,
    oral_phones_with_the_velum,
    share_unchanged,
    steadied,
    wandering,
)

from artiscope.checks.verdicts import SessionError


def print_word_lists(sound: Recorded, count: int) -> None:
    whole = sound.critical()
    print("Sentences:", oral_phones_with_the_velum(whole), {phone: whole[phone] for phone in "bks"})
    for name, design in WORD_LISTS.items():
        for seed in range(count):
            critical = design(steadied(sound) if name == "In a carrier" else sound, seed).critical()
            firsts = {phone: critical[phone][:1] for phone in "bks"}
            print(f"{name}: velum in {oral_phones_with_the_velum(critical)} of {len(critical)}; {firsts}", flush=True)


def print_drift(sound: Recorded, count: int) -> None:
    references = sound.critical(), sound.critical(**UNCORRECTED)
    shares = []
    for seed in range(count):
        moved = sound.with_offsets(wandering(len(sound), len(sound.frames.sensors), seed))
        try:
            corrected = share_unchanged(moved.critical(), references[0])
        except SessionError as stop:
            print(f"Seed {seed} was stopped: {stop.verdict.summary}")
            continue
        uncorrected = moved.critical(drift_correction=False, confirmed=["placement", "sensors", "axes", "timing"])
        shares.append({"corrected": corrected, "uncorrected": share_unchanged(uncorrected, references[1])})
    print(f"Share of the critical sets that stay, in the {len(shares)} of {count} sessions that were not stopped:")
    print(pd.DataFrame(shares).agg(["mean", "min"]).round(3))


def print_posture(sound: Recorded, count: int) -> None:
    """The jaw is 2 mm lower in every other take, or in every other run of takes."""
    for run, is_stated in product((1, 5, 20), (True, False)):
        is_low = np.arange(len(sound)) // run % 2 == 1
        planted = sound.with_moved(["LI"], [0, -2], np.flatnonzero(is_low))
        with tempfile.TemporaryDirectory() as folder:
            pd.DataFrame({"utterance": sound.frames.utterances, "low": is_low}).to_csv(f"{folder}/a.csv", index=False)
            settings = {"metadata": f"{folder}/a.csv"} if is_stated else {}
            tables = [each.sampled(**settings).table for each in (planted, sound)]
        change = (tables[0].LIy - tables[1].LIy).groupby(tables[0].utterance.isin(sound.names(np.flatnonzero(is_low))))
        print(f"Runs of {run}, {'in' if is_stated else 'not in'} the metadata: {-change.mean().diff().iloc[1]:.2f} mm")
    for seed in range(count):
        words = in_blocks(steadied(sound), seed)
        share = share_unchanged(words.critical(), words.critical(**UNCORRECTED))
        print(f"A word list in blocks keeps {share:.0%} of its critical sets", flush=True)


def main() -> None:
    measures = {"word-lists": print_word_lists, "drift": print_drift, "posture": print_posture}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="msak0_v1.1.tar.gz")
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--count", type=int, default=10, help="seeded sessions of each kind")
    arguments = parser.parse_args()
    sound = read_msak0(arguments.archive)
    measures[arguments.measure](sound, arguments.count)


if __name__ == "__main__":
    main()

"""The session checks on msak0: the smallest faults that they catch, their false stops, and their cost."""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from planting import Recorded, Takes, dropped, read_msak0

from artiscope.checks.verdicts import SessionError
from artiscope.corpus.ledger import Ledger
from artiscope.demo.word_list import CONSONANTS, VOWELS, write_word_list
from artiscope.ema.quality import alignment_findings
from artiscope.ema.signal_checks import check_signals

# Shares of the session. Each fault must be caught in every one of these places.
PARTS = [(0.1, 1), (0.5, 1), (0.85, 1), (0, 0.3), (0.4, 0.6)]
DIRECTIONS = np.array([[1, 0], [0, 1], [-0.7071, 0.7071], [0.7071, 0.7071], [0, -1]])


class Fault(NamedTuple):
    name: str
    sizes: list[float]
    # For one size, each planted session with the takes that are faulty.
    planted: Callable[[float], Iterator[tuple[Recorded, Takes]]]
    is_corrected: bool = True  # False for a fault that drift correction would simply remove


def faults(sound: Recorded) -> list[Fault]:
    everything = sound.part(0)
    parts = [sound.part(*part) for part in PARTS]
    sensors = sound.frames.sensors
    long = sound.joined()

    def late(ms: float, places: list[Takes]) -> Iterator[tuple[Recorded, Takes]]:
        return ((sound.with_labels_moved(sign * ms / 1000, takes=takes), takes) for takes in places for sign in (1, -1))

    def late_in_one_take(ms: float) -> Iterator[tuple[Recorded, Takes]]:
        return late(ms, [sound.scattered(1, seed) for seed in range(5)])

    def stretched(recorded: Recorded, share: float) -> Iterator[tuple[Recorded, Takes]]:
        return ((recorded.with_labels_moved(stretch=1 + sign * share), recorded.part(0)) for sign in (1, -1))

    def moved(mm: float, groups: list[list[str]], places: list[Takes]) -> Iterator[tuple[Recorded, Takes]]:
        for turn, group in enumerate(groups):
            for takes, direction in zip(places, np.roll(DIRECTIONS, turn, axis=0), strict=True):
                yield sound.with_moved(group, mm * direction, takes), takes

    def scaled(percent: float) -> Iterator[tuple[Recorded, Takes]]:
        return ((sound.with_positions(lambda old: old * (1 - percent / 100), takes), takes) for takes in parts)

    def swapped(count: float) -> Iterator[tuple[Recorded, Takes]]:
        for seed, pair in enumerate([("UL", "LL"), ("LL", "LI"), ("TT", "TB"), ("TB", "TD"), ("TD", "V")]):
            takes = sound.scattered(int(count), seed)
            yield sound.with_swapped(*pair, takes), takes

    def turned(degrees: float) -> Iterator[tuple[Recorded, Takes]]:
        for angle in np.radians([degrees, -degrees]):
            turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
            yield sound.with_positions(lambda old, turn=turn: old @ turn), everything

    def loose(percent: float) -> Iterator[tuple[Recorded, Takes]]:
        takes = sound.part(1 - percent / 100)
        return ((sound.with_coil_off(sensor, takes, [0, 0], 2), takes) for sensor in sensors)

    def misnamed(_: float) -> Iterator[tuple[Recorded, Takes]]:
        return ((sound.with_swapped(*pair, everything), everything) for pair in combinations(sensors, 2))

    alone = [[sensor] for sensor in sensors]
    odd_takes = [sound.scattered(1, seed) for seed in range(5)]
    return [
        Fault("All labels early or late (ms)", [20, 30, 40, 50], lambda ms: late(ms, [everything])),
        Fault("A part's labels early or late (ms)", [30, 40, 50, 60, 80], lambda ms: late(ms, parts)),
        Fault("One take's labels early or late (ms)", [80, 100, 150, 200, 300], late_in_one_take),
        Fault("Clock error in short takes (%)", [1, 1.5, 2, 3, 5], lambda percent: stretched(sound, percent / 100)),
        Fault("Clock error in one file (ppm)", [20, 30, 40, 50, 70, 100], lambda ppm: stretched(long, ppm / 1e6)),
        Fault(
            "One sensor steps, uncorrected (mm)",
            [3.5, 4, 5, 6, 7],
            lambda mm: moved(mm, alone, parts),
            is_corrected=False,
        ),
        Fault(
            "All sensors step, uncorrected (mm)",
            [3, 3.5, 4, 5, 6, 7],
            lambda mm: moved(mm, [sensors] * 3, parts),
            is_corrected=False,
        ),
        Fault("One sensor astray in one take (mm)", [7, 8, 9, 10, 12, 15], lambda mm: moved(mm, alone, odd_takes)),
        Fault("A part at a smaller scale (%)", [5, 10, 15, 20, 30], scaled),
        Fault("Two sensors swapped (takes)", [1, 2, 5], swapped),
        Fault("A sensor wanders 2 mm in place (% of the takes)", [5, 10, 30, 50, 100], loose),
        Fault("Any two sensors misnamed throughout (pairs)", [1], misnamed),
        Fault("Axes turned (degrees)", [45, 60, 75, 90], turned),
    ]


def is_caught(recorded: Recorded, takes: Takes, fault: Fault) -> bool:
    """The edge of a faulty part may be missed by a take or two."""
    outcome = recorded.checked(drift_correction=fault.is_corrected)
    return isinstance(outcome, SessionError) or len(set(recorded.names(takes)) - dropped(outcome)) <= len(takes) // 20


def print_smallest_faults(sound: Recorded) -> None:
    for fault in faults(sound):
        caught = (size for size in fault.sizes if all(is_caught(*each, fault) for each in fault.planted(size)))
        print(f"{fault.name}: {next(caught, f'over {fault.sizes[-1]}')}, of {fault.sizes}", flush=True)


def sound_sessions(sound: Recorded, count: int) -> Iterator[tuple[str, Recorded]]:
    phones = sound.tokens.phone[sound.tokens.kind == "speech"].unique()
    # Seeds apart from those of the tests.
    for seed in range(10_000, 10_000 + count):
        random = np.random.default_rng(seed)
        size = round(np.exp(random.uniform(np.log(30), np.log(len(sound)))))
        subset = sound.subset(sound.scattered(size, seed))
        yield "Random utterances", subset
        yield "Neighbouring utterances", sound.subset(np.arange(size) + random.integers(len(sound) - size + 1))
        yield "Target phones only", subset.labelling_only(list(random.choice(phones, random.integers(1, 13), False)))
        yield "Sentences said ten times", sound.copied(sound.scattered(15, seed).repeat(10)).jittered(0.5, seed)
        with tempfile.TemporaryDirectory() as folder:
            write_word_list(Path(folder), seed, int(random.integers(3, 13)), with_carrier=seed % 2 == 0)
            word_list = Recorded.read(Path(folder), preset="mocha")
        labelled = [word_list, word_list.labelling_only(list(CONSONANTS)), word_list.labelling_only(list(VOWELS))]
        yield f"Synthetic word lists {'without' if seed % 2 else 'with'} a carrier phrase", labelled[seed % 3]


def print_false_stops(sound: Recorded, count: int) -> None:
    tallies: dict[str, Counter[str]] = {}
    for kind, recorded in sound_sessions(sound, count):
        tally = tallies.setdefault(kind, Counter())
        tally.update(sessions=1, takes=len(recorded))
        outcome = recorded.checked()
        if isinstance(outcome, SessionError):
            tally[f"stopped by {outcome.verdict.check}"] += 1
        else:
            tally["takes left out"] += len(dropped(outcome))
    for kind, tally in tallies.items():
        print(f"{kind}: {dict(tally)}")


def cpu_seconds(work: Callable[[Recorded], object], recorded: Recorded) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work(recorded)
        times.append(time.process_time() - start)
    return float(np.median(times))


def check_single_takes(recorded: Recorded) -> None:
    alignment_findings(recorded.frames, recorded.tokens, list(check_signals(recorded.frames)), Ledger("lab"))


def print_cost(sound: Recorded) -> None:
    for copies in (1, 2, 4, 8):
        recorded = sound.copied(np.tile(sound.part(0), copies)).jittered(0.5)
        every_check = cpu_seconds(Recorded.checked, recorded)
        single_takes = cpu_seconds(check_single_takes, recorded)
        print(
            f"{len(recorded)} utterances: single takes {single_takes:.2f} s, session {every_check - single_takes:.2f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="msak0_v1.1.tar.gz")
    parser.add_argument("measure", choices=["faults", "false-stops", "cost"])
    parser.add_argument("--sessions", type=int, default=200, help="sound sessions of each kind")
    arguments = parser.parse_args()
    sound = read_msak0(arguments.archive)
    if arguments.measure == "faults":
        print_smallest_faults(sound)
    elif arguments.measure == "false-stops":
        print_false_stops(sound, arguments.sessions)
    else:
        print_cost(sound)


if __name__ == "__main__":
    main()

"""Gestures on msak0: yields and medians, planted differences, false findings, and cost."""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from gesture_designs import (
    ALL_MEASURES,
    as_speaker,
    compared,
    gestures_of,
    half_of,
    speech_of,
    with_a_third_lost,
    with_bump,
    with_jittered_labels,
)
from planting import Recorded, read_msak0

from artiscope.gestures.measures import median_table
from artiscope.gestures.names import GESTURE_MEASURES
from artiscope.phonetics.vowels import VOWEL_CLASSES


def print_reference(sound: Recorded, _: int) -> None:
    speech = speech_of(sound)
    _, _, gestures, lags, _ = gestures_of(speech)
    context = as_speaker(speech).tokens.set_index("token")[["previous_class", "next_class"]].isin(VOWEL_CLASSES)
    oral = gestures.query("kind == 'oral' and articulator != ''").join(context, on="token")
    usable = oral[["closing_reason", "opening_reason"]] == ""
    print(f"{len(oral)} consonants: {usable.all(axis=1).mean():.0%} whole, {usable.any(axis=1).mean():.0%} with a half")
    print(pd.concat([oral.closing_reason, oral.opening_reason]).value_counts(normalize=True).round(3))
    between = usable.all(axis=1)[oral.previous_class & oral.next_class]
    print(f"Between vowels {between.mean():.0%} are whole:", between.groupby(oral.phone).mean().round(2).to_dict())
    print(median_table(oral).set_index("phone").loc[list("pmftsk"), list(GESTURE_MEASURES)].round(3).to_string())
    lags = lags.join(context, on="other_token")
    clusters = lags.query("token != other_token and next_class").groupby(["phone", "other_phone"]).plateau_lag
    print(clusters.agg(["median", "count", "size"]).loc[list(zip("sspkk", "pkllt", strict=True))].round(3))
    nasals = lags.query("token == other_token and phone in ('m', 'n')")
    print(nasals.groupby(["previous_class", "next_class"]).target_lag.median().round(3))


def print_planted(sound: Recorded, count: int) -> None:
    takes = sound.scattered(len(sound) // 2, 0)
    slow = as_speaker(speech_of(sound.slowed(takes, 1.2)))
    differences = compared(slow, sound.names(takes), measures=ALL_MEASURES).differences
    print(
        "Half of the takes slowed by a fifth:",
        differences.groupby("measure").significant.agg(["sum", "size"]),
        sep="\n",
    )
    speaker = as_speaker(speech_of(sound))
    for name, only in (("TDy of [k] alone", {"phones": ["k"], "channels": ["TDy"]}), ("All of [k]", {"phones": ["k"]})):
        lags = []
        for seed in range(count):
            bumped = with_bump(speaker, half_of(sound, seed), 1.0, 0.08)
            curves = compared(bumped, half_of(sound, seed), seed, over_time=True, **only).curves
            found = curves[curves.significant & (curves.channel == "TDy")]
            lags += [found.lag.median()] if len(found) else []
        print(f"{name}: the bump is found in {len(lags)} of {count}, about the lags", np.percentile(lags, [5, 50, 95]))


def print_nulls(sound: Recorded, count: int) -> None:
    speaker = as_speaker(speech_of(sound))
    in_measures = in_curves = 0
    for seed in range(count):
        half = half_of(sound, seed)
        in_measures += compared(speaker, half, seed, measures=ALL_MEASURES, shuffles=500).differences.significant.any()
        curves = compared(speaker, half, seed, over_time=True, phones=list("ksmt"), shuffles=500).curves
        in_curves += curves.significant.any()
    print(f"Of {count} random halvings, {in_measures} have a finding in the measures, and {in_curves} in the curves")


def print_losses(sound: Recorded, count: int) -> None:
    speech = speech_of(sound)
    gestures = gestures_of(speech).gestures
    changes = {
        "A third flattened at random": lambda half, seed: with_a_third_lost(
            speech, gestures, half, seed, weakest=False
        ),
        "The weakest third flattened": lambda half, seed: with_a_third_lost(speech, gestures, half, seed, weakest=True),
        "Labels jittered by 40 ms": lambda half, seed: with_jittered_labels(speech, half, seed),
    }
    for name, changed in changes.items():
        outcomes: Counter[str] = Counter()
        for seed in range(count):
            half = half_of(sound, seed)
            settings = {"measures": ["displacement"], "phones": ["t", "d"], "shuffles": 500}
            found = compared(as_speaker(changed(half, seed)), half, seed, **settings).differences.query("significant")
            outcomes.update(set(found.measure + np.where(found.difference > 0, " larger", " smaller")))
        print(f"{name}, of {count} runs: {dict(outcomes)}", flush=True)


def print_definitions(sound: Recorded, _: int) -> None:
    speech = speech_of(sound)
    ours, theirs = (gestures_of(speech, definition=definition) for definition in ("projection", "mview"))
    is_whole = (ours.gestures.plateau_duration + theirs.gestures.plateau_duration).notna() & (
        ours.gestures.kind == "oral"
    )
    print(f"{is_whole.sum()} oral gestures are whole by both definitions")
    for measure in GESTURE_MEASURES:
        first, second = (each.gestures[measure][is_whole] for each in (ours, theirs))
        print(
            f"{measure}: medians {first.median():.3f} and {second.median():.3f}, correlation {first.corr(second):.2f}"
        )
    for lag in ("plateau_lag", "onset_lag"):
        first, second = (each.lags.query("token != other_token")[lag] for each in (ours, theirs))
        gaps = 1000 * (first - second).dropna()
        print(
            f"{lag}: ours is {gaps.median():.0f} ms larger; {(gaps.abs() > 20).mean():.0%} over 20 ms apart;", end=" "
        )
        print(f"correlation {first.corr(second):.2f}")


def print_cost(sound: Recorded, _: int) -> None:
    for copies in (1, 10):
        speech = speech_of(sound.copied(np.tile(sound.part(0), copies)).jittered(0.1), confirmed=["placement"])
        start = time.process_time()
        median_table(gestures_of(speech).gestures)
        print(f"{copies} noisy copies: {time.process_time() - start:.2f} CPU s", flush=True)


def main() -> None:
    measures = {"reference": print_reference, "planted": print_planted, "nulls": print_nulls, "cost": print_cost}
    measures |= {"losses": print_losses, "definitions": print_definitions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="msak0_v1.1.tar.gz")
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--count", type=int, default=200, help="seeded halvings")
    arguments = parser.parse_args()
    measures[arguments.measure](read_msak0(arguments.archive), arguments.count)


if __name__ == "__main__":
    main()

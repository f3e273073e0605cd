"""Gestures on msak0: yields and medians, planted differences, false findings, and cost. The tests use this too."""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from planting import Recorded, read_msak0

from artiscope.ema.midpoints import sampling_summary
from artiscope.ema.settings import SamplingSettings
from artiscope.ema.timeline import FRAME_RATE
from artiscope.gestures.measures import measures_by_articulator, median_table, token_measures, with_gestures
from artiscope.gestures.measuring import Measured, Speech, measure_gestures
from artiscope.gestures.names import GESTURE_MEASURES, LAG_MEASURES
from artiscope.gestures.settings import GestureSettings
from artiscope.phonetics.vowels import VOWEL_CLASSES
from artiscope.roles.settings import RoleSettings
from artiscope.studies.comparisons.comparison import Compared, compare_levels, divide
from artiscope.studies.comparisons.settings import Comparison
from artiscope.studies.comparisons.speakers import SpeakerTokens
from artiscope.studies.tokens.settings import TokenSettings
from artiscope.studies.tokens.table import tabulate_tokens

ALL_MEASURES = ["duration", *GESTURE_MEASURES, *LAG_MEASURES]


def speech_of(recorded: Recorded, **settings: Any) -> Speech:
    midpoints = recorded.sampled(drift_correction=False, **settings)
    sampling = sampling_summary(midpoints, SamplingSettings())
    samples = midpoints.samples
    return Speech(midpoints.signals, samples, midpoints.all_samples.tokens, recorded.tokens, recorded.phones, sampling)


def gestures_of(speech: Speech) -> Measured:
    return measure_gestures(speech, GestureSettings(), RoleSettings(), None, None)


def as_speaker(speech: Speech) -> SpeakerTokens:
    ranks = np.arange(len(speech.signals.utterances))
    earlier = (speech.segments, pd.DataFrame(), speech.signals, ranks, speech.samples)
    tokens = speech.samples.rows_of(
        tabulate_tokens("lab", *earlier, TokenSettings(), is_labelled_throughout=True).tokens
    )
    _, _, gestures, lags = gestures_of(speech)
    tokens = with_gestures(tokens, {"lab": token_measures(gestures, lags)})
    by_articulator = measures_by_articulator(gestures, lags).reindex(tokens.token).set_axis(tokens.index)
    return SpeakerTokens(
        "lab", tokens, speech.samples, RoleSettings(), [], gestures=by_articulator, signals=speech.signals
    )


def compared(speaker: SpeakerTokens, first: list[str], seed: int = 0, **settings: Any) -> Compared:
    """The `first` utterances against the others."""
    levels = np.where(speaker.tokens.utterance.isin(first), "a", "b")
    speakers = [replace(speaker, tokens=speaker.tokens.assign(half=levels))]
    comparison = Comparison(name="halves", by="half", **settings)
    return compare_levels(speakers, divide(speakers, comparison), comparison, seed)


def with_bump(speaker: SpeakerTokens, utterances: list[str], mm: float, lag: float) -> SpeakerTokens:
    """In TDy of those utterances' [k], with a standard deviation of 30 ms."""
    signals = speaker.signals
    values = signals.values.copy()
    column = [channel.name for channel in signals.channels].index("TDy")
    for token in speaker.tokens[(speaker.tokens.phone == "k") & speaker.tokens.utterance.isin(utterances)].itertuples():
        take = signals.utterances.index(token.utterance)
        own = values[signals.span(take), column]
        times = (signals.first_frames[take] + np.arange(len(own))) / FRAME_RATE
        own += mm * np.exp(-0.5 * ((times - (token.start + token.end) / 2 - lag) / 0.03) ** 2)
    return replace(speaker, signals=replace(signals, values=values))


def half_of(recorded: Recorded, seed: int) -> list[str]:
    return recorded.names(recorded.scattered(len(recorded) // 2, seed))


def print_reference(sound: Recorded, _: int) -> None:
    speech = speech_of(sound)
    _, _, gestures, lags = gestures_of(speech)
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


def print_cost(sound: Recorded, _: int) -> None:
    for copies in (1, 10):
        speech = speech_of(sound.copied(np.tile(sound.part(0), copies)).jittered(0.1), confirmed=["placement"])
        start = time.process_time()
        median_table(gestures_of(speech).gestures)
        print(f"{copies} noisy copies: {time.process_time() - start:.2f} CPU s", flush=True)


def main() -> None:
    measures = {"reference": print_reference, "planted": print_planted, "nulls": print_nulls, "cost": print_cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="msak0_v1.1.tar.gz")
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--count", type=int, default=200, help="seeded halvings")
    arguments = parser.parse_args()
    measures[arguments.measure](read_msak0(arguments.archive), arguments.count)


if __name__ == "__main__":
    main()

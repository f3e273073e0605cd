"""What the report says of the gestures."""

from collections.abc import Iterator

import pandas as pd

from artiscope.config import Config, Speaker
from artiscope.ema.analysis import PHONES
from artiscope.ema.report import in_symbols, symbols_of
from artiscope.english import counted, listing
from artiscope.gestures.analysis import GESTURE_FIGURES, GESTURE_MEDIANS, GESTURE_SIGNALS, GESTURES, LAGS
from artiscope.gestures.choice import ROLE_THRESHOLD, UNKNOWN
from artiscope.gestures.finding import LIMITS, OVERRUN_SECONDS
from artiscope.gestures.names import ORAL, VELIC
from artiscope.page.blocks import Block, Paragraph, Section, pictures, table
from artiscope.page.part import About, Part, Remark
from artiscope.support.results import Results

_TITLE = "Gestures: when each consonant's movement starts, arrives and ends"
_FEWEST_LAGS = 10
_REASONS = {
    "same organ": "the neighbour uses the same organ",
    "pause": "the neighbour is a pause",
    "gap or edge": "it runs into a gap or the recording's edge",
    "no peak": "the signal has no peak at the label",
    "runs over": "the plateau runs far past the label",
    "small": "the movement is too small",
    "claimed twice": "another token has the same plateau",
    "no articulator": "the phone has no articulator",
    "removed in Praat": "a landmark was removed in Praat",
}
_TERMS = (
    "A gesture closes from its onset to its target, holds a plateau until its release, and opens until its offset. "
    "The closing and the opening are judged apart, and a half that cannot be measured is empty. The plateau depends on "
    "the filter, and for a tap or a quick [t] it is only a turning point. LA is the distance between the lips."
)


def _findings(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    gestures = results.table(GESTURES)
    symbols = symbols_of(results, [speaker])
    rows = in_symbols(results.table(GESTURE_SIGNALS).merge(results.table(GESTURE_MEDIANS), how="left"), symbols)
    shown = rows[["phone", "articulator", "chosen_by"]].assign(
        **{name: rows[name].astype("Int64") for name in ("tokens", "whole")},
        closing_ms=1000 * rows.closing_duration,
        plateau_ms=1000 * rows.plateau_duration,
        opening_ms=1000 * rows.opening_duration,
        displacement=rows.displacement.map("{:.1f}".format, na_action="ignore"),
        peak_velocity=rows.peak_velocity,
    )
    reasons = pd.DataFrame({f"{half}s": gestures[f"{half}_reason"].value_counts() for half in ("closing", "opening")})
    reasons = reasons.drop(index="", errors="ignore").fillna(0).astype(int).rename(index=_REASONS)
    lags = in_symbols(results.table(LAGS).query("token != other_token"), symbols)
    clusters = (1000 * lags.plateau_lag).groupby("[" + lags.phone + " " + lags.other_phone + "]")
    clusters = clusters.agg(tokens="size", measured="count", median="median").rename_axis("cluster").reset_index()
    blocks: list[Block] = [Paragraph(f"{_TERMS} Every token is in {results.name(GESTURES)}.")]
    blocks += table(
        "Each phone's gesture, with medians. For a sensor, distances are in mm and speeds in mm/s", shown, 0
    )
    blocks += pictures(results, GESTURE_FIGURES)
    blocks += table("Halves that are not measured", reasons.rename_axis("because").reset_index())
    by_cluster = table(
        f"From the first consonant's release to the second one's target, in ms ({results.name(LAGS)})",
        clusters[clusters.measured >= _FEWEST_LAGS],
        0,
    )
    blocks += [Section("Lags in each cluster", by_cluster, folded=True, is_printed=False)] if by_cluster else []
    return [Section(_TITLE, blocks, folded=True)]


def _remarks(results: Results, config: Config, speaker: Speaker) -> Iterator[Remark]:
    signals = in_symbols(results.table(GESTURE_SIGNALS), symbols_of(results, [speaker]))
    gestures = results.table(GESTURES)
    if len(unknown := signals.phone[signals.chosen_by == UNKNOWN]):
        text = (
            f"No gestures were looked for in {listing(unknown, 12)}: nothing shows whether those are consonants. Name "
            "a table with the columns `phone` and `class` in `phones`."
        )
        yield Remark(text, section=_TITLE)
    if len(without := signals[(signals.articulator == "") & (signals.chosen_by != UNKNOWN)]):
        brief = f"{counted(len(without), 'consonant')} without a gesture"
        causes = [f"[{' '.join(own.phone)}] ({cause})" for cause, own in without.groupby("chosen_by")]
        yield Remark(f"{brief}: {'; '.join(causes)}. `gestures.articulators` can give them one.", brief, _TITLE)
    named = gestures[gestures.articulator != ""]
    if count := ((named.closing_reason != "") | (named.opening_reason != "")).sum():
        brief = f"{count:,} of {counted(len(named), 'gesture')} not whole"
        yield Remark(f"{brief}: the closing or the opening could not be measured.", brief, _TITLE)
    if count := gestures.corrected.sum():
        brief = f"{counted(count, 'gesture')} corrected"
        yield Remark(f"{brief}, by the TextGrids in {speaker.landmarks}.", brief, _TITLE)


def _idle_settings(results: Results, config: Config) -> Iterator[tuple[str, Remark]]:
    tables = [results.table(PHONES, speaker=speaker.name) for speaker in config.speakers]
    known = {label for own in tables for label in (*own.phone, *own.ipa)}
    if idle := [phone for phone in config.gestures.articulators if phone not in known]:
        yield "Gestures", Remark(f"`gestures.articulators` lists {listing(idle)}, which no speaker has.", section="")


def _methods(results: Results, config: Config) -> Iterator[str]:
    oral, velic = LIMITS[ORAL], LIMITS[VELIC]
    chosen = listing(f"{name} for {phone}" for phone, name in config.gestures.articulators.items())
    corrected = [speaker.name for speaker in config.speakers if speaker.landmarks]
    yield (
        f"Gestures (Browman and Goldstein, 1986) were found in the tracks as filtered at "
        f"{config.ema.cutoff_hz:g} Hz. The signal of a bilabial was the distance between the lips. For "
        "another consonant it was the first sensor, apart from the jaw and "
        f"the velum, that the phone table expects, or else that is critical in 2D at {ROLE_THRESHOLD:g}, projected "
        "on the line from the vowels' mean to the phone's. "
        + (f"We chose {chosen} ourselves. " if config.gestures.articulators else "")
        + f"Of the peaks with a prominence of {oral.prominence_mm:g} mm (the velum of nasals: "
        f"{velic.prominence_mm:g} mm), the one whose plateau overlapped the label most was taken. Onset, target, "
        f"release and offset lay where the velocity crossed {config.gestures.threshold:.0%} of its peak. A closing "
        "or opening was left out if its neighbour was a pause or used the same organ, if it moved under "
        f"{oral.least_mm:g} mm (velum: {velic.least_mm:g} mm), or if the plateau was claimed twice or ran over "
        f"{1000 * OVERRUN_SECONDS:g} ms (velum: {1000 * (OVERRUN_SECONDS + velic.slack_seconds):g} ms) past "
        "the label." + (f" Landmarks of {listing(corrected)} were corrected in Praat." if corrected else "")
    )


REPORT = Part(speaker=About(remarks=_remarks, findings=_findings), remarks=_idle_settings, methods=_methods)

"""What the report says of the gestures."""

from collections.abc import Iterator

import pandas as pd

from artiscope.config import Config, Speaker
from artiscope.ema.analysis import PHONES
from artiscope.ema.report import in_symbols, symbols_of
from artiscope.english import counted, listing
from artiscope.gestures.analysis import (
    GESTURE_FIGURES,
    GESTURE_MEDIANS,
    GESTURE_SIGNALS,
    GESTURES,
    LAGS,
    ONSETS,
    STABILITY,
)
from artiscope.gestures.choice import BY_LIPS, BY_PLACE, BY_ROLES, BY_TABLE, ROLE_THRESHOLD, UNKNOWN
from artiscope.gestures.constrictions import LIP_APERTURE
from artiscope.gestures.finding import LIMITS, OVERRUN_SECONDS
from artiscope.gestures.names import MVIEW, ORAL, VELIC
from artiscope.gestures.onsets import CONFIDENCE, INTERVALS, RESAMPLES
from artiscope.page.blocks import Block, Paragraph, Section, pictures, table
from artiscope.page.part import About, Part, Remark
from artiscope.support.results import Results

_TITLE = "Gestures: when each consonant's movement starts, arrives and ends"
_FEWEST_LAGS = 10
REASON_MEANINGS = {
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
    "the filter, and for a tap or a quick [t] it is only a turning point."
)
_CHOICES = {
    BY_LIPS: "The signal of a bilabial was the distance between the lips.",
    BY_TABLE: "A consonant's sensor was the first that the phone table expects, apart from the jaw and the velum.",
    BY_PLACE: "A consonant's sensor followed from its place of articulation.",
    BY_ROLES: f"Where the place was unknown, it was the first sensor that is critical in 2D at {ROLE_THRESHOLD:g}.",
}
_PROJECTION = (
    "Onset, target, release and offset lay where the velocity along that line crossed {} of its peak. That is not "
    "MVIEW's definition, which goes by the tangential speed, and gives longer plateaus and shorter closings."
)
_MVIEW = (
    "The landmarks then followed MVIEW's definition, which goes by the tangential speed and not by the velocity along "
    "that line. The maximum was the nearest minimum of speed. Onset, target, release and offset lay {} of the way "
    "from a minimum of speed to the peak beside it. Stiffness was the peak speed over the length of the path."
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
    reasons = reasons.drop(index="", errors="ignore").fillna(0).astype(int).rename(index=REASON_MEANINGS)
    lags = in_symbols(results.table(LAGS).query("token != other_token"), symbols)
    clusters = (1000 * lags.plateau_lag).groupby("[" + lags.phone + " " + lags.other_phone + "]")
    clusters = clusters.agg(tokens="size", measured="count", median="median").rename_axis("cluster").reset_index()
    of_lips = f" {LIP_APERTURE} is the distance between the lips." * (
        LIP_APERTURE in set(results.table(GESTURES).articulator)
    )
    blocks: list[Block] = [Paragraph(f"{_TERMS}{of_lips} Every token is in {results.name(GESTURES)}.")]
    blocks += table(
        "Each phone's gesture, with medians. For a sensor, distances are in mm and speeds in mm/s", shown, 0
    )
    blocks += pictures(results, GESTURE_FIGURES)
    blocks += table("Halves that are not measured", reasons.rename_axis("because").reset_index())
    by_cluster = table(
        f"From the first consonant's release to the second one's target, in ms, for those of the {len(clusters)} "
        f"clusters that have {_FEWEST_LAGS} measured tokens ({results.name(LAGS)})",
        clusters[clusters.measured >= _FEWEST_LAGS],
        0,
    )
    blocks += [Section("Lags in each cluster", by_cluster, folded=True, is_printed=False)] if by_cluster else []
    return [Section(_TITLE, [*blocks, *_on_onsets(results)], folded=True)]


def _on_onsets(results: Results) -> list[Block]:
    stability = results.table(STABILITY, text=["words"])
    if stability.empty:
        return []
    text = (
        "If a cluster is one onset, its centre keeps its distance from the rest of the word as consonants are added. "
        "If it is not, its right edge does. The centre's interval is the longer, which lowers its relative standard "
        f"deviation, so it is called steadier only if it is so in seconds too. Every word is in {results.name(ONSETS)}."
    )
    numbers = 100 * stability[[*INTERVALS, "difference", "low", "high"]]
    shown = stability[["words", "tokens"]].join(numbers)
    shown["steadier"] = stability.steadier.str.replace("_", " ").replace("", "unclear")
    caption = (
        f"Relative standard deviations in percent, and the centre's less the right edge's ({results.name(STABILITY)})"
    )
    return [Paragraph(text, "Onsets."), *table(caption, shown, 1)]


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
    if len(by_roles := signals.phone[signals.chosen_by == BY_ROLES]):
        brief = f"{counted(len(by_roles), 'articulator')} chosen by the roles"
        text = (
            f"The labels or the sensors' names do not show where [{' '.join(by_roles)}] is made, so the roles chose "
            "the articulator. In a word list that may be the vowel's. Check it, or name it in `gestures.articulators`."
        )
        yield Remark(text, brief, _TITLE)
    named = gestures[gestures.articulator != ""]
    with_usual = named.merge(results.table(GESTURE_SIGNALS), on=["phone", "kind"], suffixes=("", "_usual"))
    if len(kept := with_usual[with_usual.articulator != with_usual.articulator_usual]):
        pairs = listing(dict.fromkeys(kept.articulator + " for " + kept.phone))
        text = (
            f"{counted(len(kept), 'gesture')} keep the articulator of the tier that they were saved in: {pairs}. They "
            "are compared apart from the phone's other gestures. Remove their points to have them found again."
        )
        yield Remark(text, section=_TITLE)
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
    signals = pd.concat(results.table(GESTURE_SIGNALS, speaker=speaker.name) for speaker in config.speakers)

    def limit(of_oral: float, of_velum: float, unit: str) -> str:
        return f"{of_oral:g} {unit}" + f" (velum: {of_velum:g} {unit})" * (VELIC in set(signals.kind))

    sentences = [
        f"Gestures (Browman and Goldstein, 1986) were found in the tracks as filtered at {config.ema.cutoff_hz:g} Hz.",
        *(sentence for reason, sentence in _CHOICES.items() if reason in set(signals.chosen_by)),
    ]
    if chosen := [f"{name} for {phone}" for phone, name in config.gestures.articulators.items()]:
        sentences.append(f"We chose {listing(chosen)} ourselves.")
    sentences += [
        "A sensor was projected on the line from the vowels' mean to the phone's. Of the peaks with a prominence of "
        f"{limit(oral.prominence_mm, velic.prominence_mm, 'mm')}, the one whose plateau overlapped the label most was "
        "taken.",
        (_MVIEW if config.gestures.definition == MVIEW else _PROJECTION).format(f"{config.gestures.threshold:.0%}"),
        "A closing or opening was left out if its neighbour was a pause or used the same organ, if it moved under "
        f"{limit(oral.least_mm, velic.least_mm, 'mm')}, or if the plateau was claimed twice or ran over "
        f"{limit(1000 * OVERRUN_SECONDS, 1000 * (OVERRUN_SECONDS + velic.slack_seconds), 'ms')} past the label.",
    ]
    if corrected := [speaker.name for speaker in config.speakers if speaker.landmarks]:
        sentences.append(f"Landmarks of {listing(corrected)} were corrected in Praat.")
    if any(len(results.table(STABILITY, text=["words"], speaker=speaker.name)) for speaker in config.speakers):
        sentences.append(
            "In words that differed only in their first consonants, the onset's left edge, centre and right edge were "
            "timed to the target of the consonant after the vowel, or else to the vowel's end. Their standard "
            f"deviations were compared by {CONFIDENCE:.0%} intervals from {RESAMPLES:,} bootstrap samples of each "
            "cluster's tokens."
        )
    yield " ".join(sentences)


REPORT = Part(speaker=About(remarks=_remarks, findings=_findings), remarks=_idle_settings, methods=_methods)

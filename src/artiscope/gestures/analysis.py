"""Gestures: where their results lie, and when they are built."""

from artiscope.config import Speaker
from artiscope.gestures.settings import Gestures
from artiscope.page.part import Part
from artiscope.sources.listing import Reading
from artiscope.support.analysis import Analysis, Outputs

OUTPUTS = Outputs()
_GESTURES = "gestures/{speaker}/"
GESTURE_SIGNALS = OUTPUTS.add(_GESTURES + "signals.tsv")
GESTURES = OUTPUTS.add(_GESTURES + "gestures.tsv")
LAGS = OUTPUTS.add(_GESTURES + "lags.tsv")
ONSETS = OUTPUTS.add(_GESTURES + "onsets.tsv")
STABILITY = OUTPUTS.add(_GESTURES + "stability.tsv")
GESTURE_MEDIANS = OUTPUTS.add(_GESTURES + "medians.tsv")
PRAAT_FILES = OUTPUTS.add(_GESTURES + "praat", when=lambda config, keys: config.gestures.praat)
CONSTRICTIONS = _GESTURES + "work/constrictions.json"
EXAMPLE_TRACES = _GESTURES + "work/examples.tsv"
TRACKS = OUTPUTS.add("ema/{speaker}/tracks.tsv", when=lambda config, keys: config.gestures.tracks)
GESTURE_FIGURES = OUTPUTS.add("figures/gestures/{speaker}")


def landmark_files(speaker: Speaker) -> list[Reading]:
    """The user's corrected TextGrids, if there are any."""
    return [Reading(speaker.landmarks, (".textgrid",))] if speaker.landmarks else []


def _report() -> Part:
    from artiscope.gestures.report import REPORT

    return REPORT


ANALYSIS = Analysis(
    outputs=OUTPUTS, is_wanted=lambda config: config.asks_for("gestures"), settings=(Gestures,), report=_report
)

"""The stage that makes a speaker's frames, checks and midpoints."""

from typing import Any

from artiscope.config import Config, Speaker
from artiscope.ema.settings import Grand, Smoothing, TrackSettings
from artiscope.page.part import Part
from artiscope.support.analysis import Analysis, Outputs

OUTPUTS = Outputs()
_EMA = "ema/{speaker}/"
FRAMES = _EMA + "work/frames.npz"
FRAMES_LEDGER = OUTPUTS.add(_EMA + "work/frames.json")
QUALITY = OUTPUTS.add(_EMA + "quality.tsv")
EXCLUDED_TRACKS = OUTPUTS.add(_EMA + "excluded.tsv")
TRACK_CHECKS = OUTPUTS.add(_EMA + "checks.tsv")
TRACK_VERDICTS = OUTPUTS.add(_EMA + "work/verdicts.json")
PLACEMENT = _EMA + "work/placement.npz"
QUALITY_LEDGER = _EMA + "work/quality.json"
SPEAKER_LEDGER = OUTPUTS.add(_EMA + "work/ledger.json")
SAMPLING = OUTPUTS.add(_EMA + "work/sampling.json")
MIDPOINTS = OUTPUTS.add(_EMA + "midpoints.tsv")
DROPPED_TOKENS = OUTPUTS.add(_EMA + "dropped_tokens.tsv")
PHONES = OUTPUTS.add(_EMA + "phones.tsv")
OUTLIERS = OUTPUTS.add(_EMA + "outliers.tsv")
SENSOR_MEANS = OUTPUTS.add(_EMA + "sensor_means.tsv")
SIGNALS = _EMA + "work/signals.npz"
RECORDED_SIGNALS = _EMA + "work/recorded_signals.npz"
CONTOUR_SIGNALS = _EMA + "work/contours.npz"
CONTOURS = OUTPUTS.add(_EMA + "contours.tsv")
SAMPLES = _EMA + "work/samples.npz"
ALL_SAMPLES = _EMA + "work/all_samples.npz"
PORTRAIT = OUTPUTS.add(_EMA + "work/portrait.npz")
SPEAKER_FIGURES = OUTPUTS.add("figures/ema/{speaker}")


def track_settings(speaker: Speaker) -> dict[str, Any]:
    """Of the derived channels, only columns are read from the tracks."""
    settings = speaker.part(TrackSettings)
    columns = {name: each for name, each in settings["derived"].items() if each["column"]}
    return settings | {"derived": columns}


def grand_of(config: Config, speaker: Speaker) -> Grand:
    """The speaker's own choice of grand distribution, or else the study's."""
    return speaker.grand or config.roles.grand


def _report() -> Part:
    from artiscope.ema.report import REPORT

    return REPORT


ANALYSIS = Analysis(
    outputs=OUTPUTS, is_wanted=lambda config: bool(config.speakers), settings=(Smoothing,), report=_report
)

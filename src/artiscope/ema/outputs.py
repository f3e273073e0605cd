"""Where a speaker's frames, checks and midpoints lie."""

_EMA = "ema/{speaker}/"
FRAMES = _EMA + "work/frames.npz"
FRAMES_LEDGER = _EMA + "work/frames.json"
QUALITY = _EMA + "quality.tsv"
EXCLUDED_TRACKS = _EMA + "excluded.tsv"
TRACK_CHECKS = _EMA + "checks.tsv"
TRACK_VERDICTS = _EMA + "work/verdicts.json"
PLACEMENT = _EMA + "work/placement.npz"
QUALITY_LEDGER = _EMA + "work/quality.json"
SPEAKER_LEDGER = _EMA + "work/ledger.json"
SAMPLING = _EMA + "work/sampling.json"
MIDPOINTS = _EMA + "midpoints.tsv"
DROPPED_TOKENS = _EMA + "dropped_tokens.tsv"
PHONES = _EMA + "phones.tsv"
OUTLIERS = _EMA + "outliers.tsv"
SENSOR_MEANS = _EMA + "sensor_means.tsv"
SIGNALS = _EMA + "work/signals.npz"
SAMPLES = _EMA + "work/samples.npz"
ALL_SAMPLES = _EMA + "work/all_samples.npz"
PORTRAIT = _EMA + "work/portrait.npz"
SPEAKER_FIGURES = "figures/ema/{speaker}"


# The intermediates that the report reads.
FOR_THE_REPORT = [SPEAKER_LEDGER, SAMPLING, TRACK_VERDICTS, PORTRAIT]

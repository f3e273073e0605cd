"""Where each result lies below `results_dir`. The rules and the report know no other paths.

docs/outputs.md describes the files. Those under `sources/` and `work/` are intermediates, which may change in any
release.
"""

from pathlib import Path, PurePosixPath

FETCHED_SOURCE = "sources/fetched/{source}"
GENERATED_SOURCE = "sources/generated/{source}"

# For the speakers and corpora that use `align`.
ALIGNED = "labels/{aligned}"
ALIGNMENTS = "corpus/alignments/{aligned}.tsv"

# `section` is the config's: speakers or corpora.
_CORPUS = "corpus/{section}/{name}/"
UTTERANCES = _CORPUS + "utterances.tsv"
TOKENS = _CORPUS + "tokens.tsv"
PHONE_SET = _CORPUS + "work/phones.tsv"
CORPUS_LEDGER = _CORPUS + "work/ledger.json"

_EMA = "ema/{speaker}/"
FRAMES = _EMA + "work/frames.npz"
FRAMES_LEDGER = _EMA + "work/frames.json"
QUALITY = _EMA + "quality.tsv"
EXCLUDED_TRACKS = _EMA + "excluded.tsv"
TRACK_CHECKS = _EMA + "checks.tsv"
TRACK_VERDICTS = _EMA + "work/verdicts.json"
CENTRING = _EMA + "work/centring.npz"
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
PORTRAIT = _EMA + "work/portrait.npz"
SPEAKER_TOKENS = _EMA + "work/tokens.tsv"
OTHER_SAMPLES = _EMA + "work/other_samples"
METADATA_NOTES = _EMA + "work/metadata.json"
WITHOUT_METADATA = _EMA + "without_metadata.tsv"
TRAJECTORIES = _EMA + "trajectories.tsv"

# For the speakers that are `scored_by` a corpus.
ACOUSTIC_TOKENS = "ema/{scored}/acoustics.tsv"
TONGUE_CHECK = "ema/{scored}/tongue_check.tsv"

COARTICULATION = "roles/{speaker}/coarticulation.tsv"

_ROLES = "roles/{speaker}/{dimension}d/"
STATISTICS = _ROLES + "work/statistics.npz"
CORRELATIONS = _ROLES + "correlations.tsv"
SHIFTS = _ROLES + "shifts.tsv"
ORDERS = _ROLES + "work/{method}.json"
ORDERS_SHARE = _ROLES + "work/es/{share}-of-{shares}.json"
STAGES = _ROLES + "work/stages.npz"
ROLES = _ROLES + "{method}-{threshold}.tsv"
LEVELS = _ROLES + "levels.tsv"
IPA = _ROLES + "ipa.tsv"
CONVERGENCE = _ROLES + "convergence.tsv"
MATCHED_THRESHOLD = _ROLES + "matched_threshold.tsv"
SEARCH_AGREEMENT = _ROLES + "agreement.tsv"
IPA_COMPARISON = _ROLES + "ipa_comparison.tsv"
PARAMETERS = _ROLES + "parameters.tsv"
STABILITY = _ROLES + "stability-{threshold}.tsv"
CHANCE = _ROLES + "chance-{threshold}.tsv"
HELD_OUT = _ROLES + "held_out-{threshold}.tsv"
TIME_COURSE = _ROLES + "time_course.tsv"
DURATIONS = _ROLES + "work/durations.tsv"
LADDER = _ROLES + "work/ladder.json"
POINTS = _ROLES + "points-{threshold}.tsv"
ACTIVATIONS = _ROLES + "activations-{threshold}.tsv"
SENSITIVITY = _ROLES + "sensitivity-{threshold}.tsv"
TOKENS_NEEDED = _ROLES + "tokens_needed-{threshold}.tsv"
SPLIT_HALF = _ROLES + "split_half-{threshold}.tsv"

_COMPARISON = "comparisons/{comparison}/"
LEVEL_ROLES = _COMPARISON + "roles.tsv"
LEVEL_AGREEMENT = _COMPARISON + "agreement.tsv"
DIFFERENCES = _COMPARISON + "differences.tsv"
EFFECTS = _COMPARISON + "effects.tsv"
LEVEL_COUNTS = _COMPARISON + "counts.tsv"
COMPARISON_NOTES = _COMPARISON + "work/notes.json"

FRONT_END = "acoustics/{corpus}/work/front_end.json"
VECTORS = "acoustics/{corpus}/work/vectors"
VECTORS_LEDGER = "acoustics/{corpus}/work/ledger.json"

_CONTINUUM = "continuum/{corpus}/"
EXCLUDED_AUDIO = _CONTINUUM + "excluded.tsv"
AUDIO_QUALITY = _CONTINUUM + "quality.tsv"
AUDIO_CHECKS = _CONTINUUM + "checks.tsv"
AUDIO_VERDICTS = _CONTINUUM + "work/verdicts.json"
AUDIO_QUALITY_LEDGER = _CONTINUUM + "work/quality.json"
FRAME_LABELS = _CONTINUUM + "work/labels.npz"
AUDIO_LEDGER = _CONTINUUM + "work/ledger.json"
SPLIT = _CONTINUUM + "work/split.npz"
TRAINING_COUNTS = _CONTINUUM + "work/training_counts.json"
SPEAKER_SETS = _CONTINUUM + "speakers.tsv"
GEOMETRY = _CONTINUUM + "geometry.tsv"
ACCURACY = _CONTINUUM + "accuracy.tsv"
CONFUSION = _CONTINUUM + "confusion.tsv"
CUTS = _CONTINUUM + "cuts.tsv"
MODELS = _CONTINUUM + "models.tsv"
SCORE_SUMMARY = _CONTINUUM + "scores.tsv"
SCORED_TOKENS = _CONTINUUM + "tokens.tsv"
VOWEL_SEPARATION = _CONTINUUM + "vowel_separation.tsv"
VOWEL_MEANS = _CONTINUUM + "work/vowel_means.tsv"
FORMANTS = _CONTINUUM + "work/formants.tsv"
SCORE_HISTOGRAMS = _CONTINUUM + "work/histograms.tsv"
ROC_CURVES = _CONTINUUM + "work/roc.tsv"

_FEATURE = _CONTINUUM + "{feature}/"
TRIAL = _FEATURE + "grid/{system}/{point}.json"
GRID = _FEATURE + "{system}-grid.tsv"
MODEL = _FEATURE + "{system}.model"
MODEL_DESCRIPTION = _FEATURE + "{system}.json"
FIT = _FEATURE + "work/{system}-fit.json"
SCORES = _FEATURE + "work/{system}-scores.npz"
TOKEN_SCORES = _FEATURE + "work/{system}-tokens.tsv"

ALL_TOKENS = "summary/tokens.tsv"
SPEAKER_AGREEMENT = "summary/speaker_agreement.tsv"
MEAN_AGREEMENT = "summary/work/mean_agreement.tsv"
CRITICAL_COUNTS = "summary/work/critical_counts.tsv"
PUBLISHED = "summary/published.tsv"

SPEAKER_FIGURES = "figures/ema/{speaker}"
SEARCH_FIGURES = "figures/roles/{speaker}/{dimension}d/searches"
ROLE_FIGURES = "figures/roles/{speaker}/{dimension}d/{threshold}"
COARTICULATION_FIGURES = "figures/roles/{speaker}/coarticulation"
TONGUE_FIGURES = "figures/tongue_check/{scored}"
COMPARISON_FIGURES = "figures/comparisons/{comparison}"
AGREEMENT_FIGURES = "figures/agreement"
CONTINUUM_FIGURES = "figures/continuum/{corpus}"
REPORT = "report.html"
SPEAKER_PAGES = "reports"
WARNINGS = "summary/work/warnings.json"


def patterns() -> list[str]:
    return [pattern for name, pattern in globals().items() if name.isupper() and not name.startswith("_")]


def is_intermediate(pattern: str) -> bool:
    return is_source(pattern) or "/work/" in pattern


def is_source(pattern: str) -> bool:
    return PurePosixPath(pattern).parts[0] == "sources"


def filled(pattern: str, **keys: object) -> str:
    """The pattern with some of its keys given, and the others left open."""
    for key, value in keys.items():
        pattern = pattern.replace(f"{{{key}}}", str(value))
    return pattern


def of_speaker(pattern: str) -> str:
    """One of the corpus stage's results, for an articulograph speaker."""
    return filled(pattern, section="speakers", name="{speaker}")


def of_corpus(pattern: str) -> str:
    """One of the corpus stage's results, for an audio corpus."""
    return filled(pattern, section="corpora", name="{corpus}")


def captions_in(figures: Path) -> Path:
    """The file that names and describes the figures in one of their folders."""
    return figures / "captions.json"

"""Where a corpus's models and their scores lie."""

_CONTINUUM = "continuum/{corpus}/"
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
CONTINUUM_FIGURES = "figures/continuum/{corpus}"


# The intermediates that the report reads.
FOR_THE_REPORT = [AUDIO_LEDGER, TRAINING_COUNTS]

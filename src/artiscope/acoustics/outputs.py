"""Where a corpus's vectors and their checks lie."""

FRONT_END = "acoustics/{corpus}/work/front_end.json"
VECTORS = "acoustics/{corpus}/work/vectors"
VECTORS_LEDGER = "acoustics/{corpus}/work/ledger.json"
EXCLUDED_AUDIO = "continuum/{corpus}/excluded.tsv"
AUDIO_QUALITY = "continuum/{corpus}/quality.tsv"
AUDIO_CHECKS = "continuum/{corpus}/checks.tsv"
AUDIO_VERDICTS = "continuum/{corpus}/work/verdicts.json"
AUDIO_QUALITY_LEDGER = "continuum/{corpus}/work/quality.json"


# The intermediates that the report reads.
FOR_THE_REPORT = [FRONT_END]

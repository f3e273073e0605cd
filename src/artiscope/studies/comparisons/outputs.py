"""Where a comparison's results lie."""

_COMPARISON = "comparisons/{comparison}/"
LEVEL_ROLES = _COMPARISON + "roles.tsv"
LEVEL_AGREEMENT = _COMPARISON + "agreement.tsv"
DIFFERENCES = _COMPARISON + "differences.tsv"
CURVES = _COMPARISON + "curves.tsv"
CURVE_MEANS = _COMPARISON + "curve_means.tsv"
EFFECTS = _COMPARISON + "effects.tsv"
LEVEL_COUNTS = _COMPARISON + "counts.tsv"
COMPARISON_NOTES = _COMPARISON + "work/notes.json"
COMPARISON_FIGURES = "figures/comparisons/{comparison}"


# The intermediates that the report reads.
FOR_THE_REPORT = [COMPARISON_NOTES]

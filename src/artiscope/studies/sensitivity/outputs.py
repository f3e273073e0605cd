"""Where the results on sensitivity lie."""

OTHER_SAMPLES = "ema/{speaker}/work/other_samples"
SENSITIVITY = "roles/{speaker}/{dimension}d/sensitivity-{threshold}.tsv"
TOKENS_NEEDED = "roles/{speaker}/{dimension}d/tokens_needed-{threshold}.tsv"
SPLIT_HALF = "roles/{speaker}/{dimension}d/split_half-{threshold}.tsv"
SENSITIVITY_FIGURES = "figures/roles/{speaker}/sensitivity-{threshold}"

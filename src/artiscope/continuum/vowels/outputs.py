"""Where the results on vowels lie."""

# For the speakers that are `scored_by` a corpus.
ACOUSTIC_TOKENS = "ema/{scored}/acoustics.tsv"
TONGUE_CHECK = "ema/{scored}/tongue_check.tsv"
TONGUE_FIGURES = "figures/tongue_check/{scored}"

SCORED_TOKENS = "continuum/{corpus}/tokens.tsv"
VOWEL_SEPARATION = "continuum/{corpus}/vowel_separation.tsv"
FORMANT_ACCURACY = "continuum/{corpus}/formant_accuracy.tsv"
VOWEL_MEANS = "continuum/{corpus}/work/vowel_means.tsv"
FORMANTS = "continuum/{corpus}/work/formants-{batch}.tsv"
VOWEL_FIGURES = "figures/vowels/{corpus}"

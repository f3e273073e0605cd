"""Where the results on coarticulation lie."""

COARTICULATION = "roles/{speaker}/coarticulation.tsv"
COARTICULATION_FIGURES = "figures/roles/{speaker}/coarticulation"
VOWEL_COARTICULATION = "roles/{speaker}/vowel_coarticulation.tsv"

"""Where the aligner's results lie."""

# For the speakers and corpora that use `align`.
ALIGNED = "labels/{aligned}"
ALIGNMENTS = "corpus/alignments/{aligned}.tsv"

"""Where the results on each phone lie."""

_PHONES = "phones/{speaker}/"
POSITIONS = _PHONES + "positions.tsv"
PULLS = _PHONES + "pulls.tsv"
KINDS = _PHONES + "kinds.tsv"
MEAN_TRAJECTORIES = _PHONES + "mean_trajectories.tsv"
EXAMPLES = _PHONES + "work/examples.npz"
PHONE_FIGURES = "figures/phones/{speaker}"


# The intermediates that the report reads.
FOR_THE_REPORT = [EXAMPLES]

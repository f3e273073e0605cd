"""Where the tables of tokens lie."""

SPEAKER_TOKENS = "ema/{speaker}/work/tokens.tsv"
METADATA_NOTES = "ema/{speaker}/work/metadata.json"
WITHOUT_METADATA = "ema/{speaker}/without_metadata.tsv"
TRAJECTORIES = "ema/{speaker}/trajectories.tsv"
ALL_TOKENS = "summary/tokens.tsv"


# The intermediates that the report reads.
FOR_THE_REPORT = [METADATA_NOTES, SPEAKER_TOKENS]

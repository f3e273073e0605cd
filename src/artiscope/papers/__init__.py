"""The rest of the two papers: the exhaustive search, the baselines, the held-out fit and the published values."""

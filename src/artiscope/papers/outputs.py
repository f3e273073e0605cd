"""Where the papers' values lie, beside ours."""

PUBLISHED = "summary/published.tsv"

"""The self-contained HTML report, computed from the result tables."""

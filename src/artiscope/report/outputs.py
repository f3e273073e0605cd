"""Where the report lies."""

REPORT = "report.html"
SPEAKER_PAGE = "reports/{paged}.html"  # in a large study
WARNINGS = "summary/work/warnings.json"

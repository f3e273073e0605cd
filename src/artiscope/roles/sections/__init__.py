"""The pieces that `roles/report.py` puts together."""

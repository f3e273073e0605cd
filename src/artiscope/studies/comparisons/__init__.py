"""Tests of differences between conditions, contexts or groups."""

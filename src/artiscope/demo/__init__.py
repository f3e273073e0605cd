"""Seeded synthetic corpora with a planted truth, written in real file formats."""

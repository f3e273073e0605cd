"""Checks of a session as a whole, for faults that no single take shows. docs/checks.md explains them to users."""

"""Snakemake finds a logger plugin by the name of its package."""

from artiscope.workflow.terminal import Terminal as LogHandler

__all__ = ["LogHandler"]

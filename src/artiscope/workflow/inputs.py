"""The inputs of a rule that gathers many results."""

from artiscope.support.results import Results
from artiscope.workflow.jobs import Snakemake, place_of


def declared_results(snakemake: Snakemake) -> Results:
    """With the rule's wildcards as keys."""
    folder, _ = place_of(snakemake)
    return Results.of(folder, snakemake.input).within(**dict(snakemake.wildcards.items()))

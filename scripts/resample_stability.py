from artiscope.config import RoleSettings
from artiscope.pipeline.jobs import job
from artiscope.roles.samples import Samples
from artiscope.roles.stability import assess_stability
from artiscope.tables import write_table

inputs = snakemake.input
params = snakemake.params
wildcards = snakemake.wildcards

with job(snakemake) as outputs:
    stability = assess_stability(
        Samples.load(inputs.samples),
        int(wildcards.dimension),
        RoleSettings(**params.method),
        float(wildcards.threshold),
        resamples=params.resamples,
        seed=params.seed,
    )
    write_table(outputs.stability, stability.articulators)
    write_table(outputs.chance, stability.chance)

from artiscope.ema.samples import Samples
from artiscope.roles.settings import RoleSettings
from artiscope.roles.stability import assess_stability
from artiscope.tables import write_table
from artiscope.workflow.jobs import job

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
